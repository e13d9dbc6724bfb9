#!/bin/sh
# where on a small program: addresses, reasons, logs and refusals.
. "$(dirname "$0")/../lib/cli.sh"

source=$FIXTURES/where/sample.c
printf 'static __attribute__((used)) int twin(int n)\n{\n\treturn n * n * n / 7;\n}\n' >twin.c
compile arm gcc -g -O2 -marm -fno-pie -no-pie -nostdlib -Wl,-e,caller -o sample "$source" twin.c \
	"$FIXTURES/where/outside.c"

line_of() {
	grep -n "$1" "$source" | cut -d : -f 1
}

# size_of FUNCTION: in hex, with 0x.
size_of() {
	llvm-nm -S sample | sed -n "s/^[0-9a-f]* 0*\([0-9a-f]*\) . $1\$/0x\1/p"
}

# every FUNCTION: the address of each of its instructions.
every() {
	seq 0 4 $(($(size_of "$1") - 4)) | sed "s/^/$1+/"
}

# says FUNCTION TEXT
says() {
	test_case "$1: $2"
	expect_ok probebox where -x sample "$(every "$1")"
	expect_stdout_has "$2"
}

test_case 'the inline chain, the member and a probe that add accepts'
expect_ok probebox where -x sample inlined+4
expect_stdout_matches "^inlined\+4   .*sample.c:$(line_of innermost)\$"
expect_stdout_matches "^  in number_of, inlined at .*sample.c:$(line_of middle)\$"
expect_stdout_matches "^  in port_number, inlined at .*sample.c:$(line_of outermost)\$"
expect_stdout_has '  reads 4 bytes: port->number   (struct port, offset 0)'
expect_ok probebox where -x sample indexed+4
expect_stdout_has "'indexed+0x0 port'"
expect_ok probebox add -D -x sample 'indexed+0x0 port'

says indexed 'reads 2 bytes: port->counts[]   (struct port, offset 20)'
says bits 'port->{ready, busy}'
says global 'first_port.link.previous   (struct port, offset 12)'
says through_union 'port->{peer | other}'
says through_union 'unknown: pointer from a union'
says untyped 'unknown: no type   (at port->private)'
says integer 'unknown: not a pointer'
says beyond 'unknown: offset past the end'
says either 'unknown: paths disagree'
says caller 'register save or restore'
says many 'writes 4 bytes: an argument of take_five()   (argument)'

test_case 'answers come in the order of the questions'
expect_ok probebox where -x sample indexed+4 bits indexed
expect_equal "$(grep -o '^[a-z][^ ]*' "$STDOUT" | xargs)" 'indexed+4 bits indexed'

test_case 'an address inside an instruction gets no member'
expect_ok probebox where -x sample inlined+5
expect_stdout_has 'access unknown: no instruction starts there'

test_case 'the suggested command can be pasted, whatever the path'
cp sample "it's \$(x)"
expect_ok probebox where -x "it's \$(x)" indexed+4
sed -n 's/^  probe it: probebox trace/probebox add -D/p' "$STDOUT" >suggested
eval "set -- $(cat suggested)"
expect_equal "$5" "$PWD/it's \$(x)"

test_case 'assembler has lines, and its labels end the sizes that a kernel prints'
printf '%s\n' .text '.global bare, inner, after' '.type bare, %function' 'bare: nop' \
	'inner: ldr r0, [r0]' '.size bare, 8' 'after: nop' >bare.S
compile arm gcc -g -marm -nostdlib -Wl,-e,bare -o bare bare.S
expect_ok probebox where -x bare bare+0/4 inner+0/4 after+0/4
expect_equal "$(grep -o 'bare.S:.*' "$STDOUT" | xargs)" 'bare.S:4 bare.S:5 bare.S:7'

test_case '-v shows the steps and the registers'
expect_ok probebox where -v -x sample chained+4 indexed
expect_stdout_has '  reads 4 bytes: board->port->number '
expect_stdout_matches '^    from \+0x0: r[0-9] = board->port$'
expect_stdout_has '  r1: i'

test_case 'JSON has one object for each address'
expect_ok probebox where --json -x sample inlined+4 "$(llvm-nm sample | sed -n 's/ T integer$//p')"
expect_stdout_matches '"function":"inlined",.*"line":[0-9]+,"inlined":\[\{"function":"number_of".*"member":"number","offset":0'
expect_stdout_matches '"function":"integer",.*"inlined":\[\],"access":null,"reason":"not a pointer"'

test_case 'SIZE picks among namesakes, and exposes another build'
expect_error 1 'is ambiguous' probebox where -x sample twin+0
expect_ok probebox where -x sample twin+0/8
expect_stdout_has sample.c
expect_ok probebox where -x sample "twin+0/$(size_of twin | grep -v '^0x8$')"
expect_stdout_has twin.c
expect_error 1 'from another build' probebox where -x sample inlined+4/0x400
expect_error 1 'from another build' probebox where -x sample inlined+4/8

test_case 'wrong addresses are refused, and the others still answered'
expect_error 1 'has no function nothing' probebox where -x sample nothing+4 inlined+4
expect_stdout_has 'port->number'
expect_error 1 'does not fit' probebox where -x sample inlined+0x400
expect_error 1 'has no function at' probebox where -x sample 0x7000000
expect_error 2 'is not SYMBOL+OFFSET' probebox where -x sample inlined+x
expect_error 2 'name an address' probebox where -x sample

after_call=$(llvm-objdump -d --disassemble-symbols=caller sample | awk '/^ *[0-9a-f]+:/ { n += 4 } /\tbl\t/ { print n }')
cat >log <<-END
	PC is at chained+0x4/$(size_of chained)
	LR is at caller+$(printf %#x "$after_call")/$(size_of caller)
	r3 : 00000000  r2 : 00000007  r1 : 00000001  r0 : 00000000
END

test_case 'a log gets the NULL pointer, and a caller gets the line of its call'
expect_ok probebox where -x sample - <log
expect_stdout_has '  board->port is NULL'
expect_stdout_matches "^  calls at .*sample.c:$(line_of 'the call')\$"

test_case 'prefixes, colours and CRLF change nothing'
probebox where --json -x sample - <log >plain
sed 's/^/Jan  2 10:00:01 board kernel: \x1b[32m[ 1.500000] \x1b[0m/; s/$/\r/' log >saved
expect_ok probebox where --json -x sample - <saved
expect_same_file "$STDOUT" plain

test_case 'a log may be named'
expect_ok probebox where --json -x sample saved
expect_same_file "$STDOUT" plain

test_case 'a log with no address is refused'
expect_error 1 'has no address' probebox where -x sample - <twin.c

test_case 'a pack gives lines and variables, and says what needs the code'
expect_ok probebox pack -x sample -o sample.pack
expect_ok probebox where -v -x sample.pack indexed
expect_stdout_has 'sample.c:'
expect_stdout_has '  r1: i'
expect_stdout_has 'holds no code'
