#!/bin/sh
# One small program for each kind of fault that users of other tools report.
. "$(dirname "$0")/../lib/cli.sh"

CASES=$FIXTURES/cases

# address_of ARCH FILE SYMBOL [OFFSET]
address_of() {
	printf '%#x' $((0x$(binutil "$1" nm "$2" | awk -v name="$3" '$3 == name { print $1 }') + ${4:-0}))
}

definitions() {
	expect_ok probebox add -D "$@"
	sed -i "/^#/d; s|$SCRATCH/||" "$STDOUT"
}

test_case 'a source name finds its clone, with its constant, and not its dropped pointer'
for arch in x86_64 arm64; do
	compile $arch gcc -O2 -g -o clone "$CASES/clone.c"
	definitions -x clone 'weigh scale'
	expect_stdout "p:probe_clone/weigh clone:$(address_of $arch clone weigh.constprop.0.isra.0) scale=\\7:s64"
	expect_error 1 'd->len is' probebox add -D -x clone 'weigh d->len'
	expect_stderr_has 'no longer passed'
done

test_case 'every inlined copy joins one event'
compile x86_64 gcc -O2 -g -o inl "$CASES/inl.c"
definitions -x inl 'note v'
expect_equal "$(cut -d ' ' -f 1,3 "$STDOUT" | sort | uniq -c | tr -s ' ')" ' 2 p:probe_inl/note v=%di:s32
 1 p:probe_inl/note v=\42:s32'
definitions -x inl --no-inlines note
expect_stdout "p:probe_inl/note inl:$(address_of x86_64 inl note)"
expect_error 1 'more than 2 sites' probebox add -D -x inl --max-probes 2 note

test_case 'a return probe says which inlined copies it leaves out'
definitions -x inl 'note%return'
expect_stdout "r:probe_inl/note__return inl:$(address_of x86_64 inl note)"
expect_stderr_has 'leaves out 2 inlined copies'

test_case 'a computed value is recorded under another name, and never read as an address'
compile arm64 gcc -O2 -g -o loc "$CASES/loc.c"
expect_ok probebox add -D -x loc 'work:3 next'
expect_stdout_has ' next_raw=%x0:x64'
expect_stdout_matches '^# .*next.*next_raw \+ 8'
expect_stdout_lacks '+8(%x0)'
expect_stderr_has 'cannot compute next'

test_case 'a line that shares the entry is probed there, with a note'
definitions -x loc 'work:3 n'
expect_stdout "p:probe_loc/work_L3 loc:$(address_of arm64 loc work) n=%x0:s64"
expect_stderr_has 'shares its address with the entry'

test_case 'an entry value that is gone is refused, naming where it can be read'
expect_error 1 'has since been reused; it can be read at work:0 to :3' probebox add -D -x loc 'work:4 n'

test_case 'unoptimised, variables are read after the prologue has stored them'
compile x86_64 gcc -O0 -g -o take "$CASES/entry.c"
definitions -x take 'take n'
expect_stdout "p:probe_take/take take:$(address_of x86_64 take take 12) n=-8(%bp):s64"
definitions -x take take
expect_stdout "p:probe_take/take take:$(address_of x86_64 take take)"

test_case 'behind an entry pad, the entry has its registers and the return its symbol'
compile arm64 gcc -O2 -g -fpatchable-function-entry=2 -mbranch-protection=standard -o take "$CASES/entry.c"
definitions -x take 'take n'
expect_stdout_matches ' n=%x0:s64$'
definitions -x take 'take%return'
expect_stdout "r:probe_take/take__return take:$(address_of arm64 take take)"
definitions -x take "$(address_of arm64 take take 4) n"
expect_stdout_matches ' n=%x0:s64$'

test_case 'file offsets follow the file that runs, under any linker'
compile x86_64 gcc -O2 -g -no-pie -o take "$CASES/entry.c"
definitions -x take 'take n'
expect_stdout "p:probe_take/take take:$(address_of x86_64 take take -0x400000) n=%di:s64"
compile x86_64 clang -O2 -g -fuse-ld=lld -o take "$CASES/entry.c"
definitions -x take 'take n'
expect_stdout "p:probe_take/take take:$(address_of x86_64 take take -0x1000) n=%di:s64"

test_case 'Thumb code is refused with the cures, and ARM code is not'
compile arm gcc -O2 -g -mthumb -o take "$CASES/entry.c"
expect_error 1 -marm probebox add -D -x take 'take n'
expect_stderr_has kprobe
compile arm gcc -O2 -g -marm -o take "$CASES/entry.c"
definitions -x take 'take n'
expect_stdout_matches ' n=%r0:s32$'

test_case 'a riscv module is anchored on its functions, with its own registers'
compile riscv64 gcc -O2 -g -mrelax -c -o demo-mod.ko "$CASES/mod.c"
definitions -m ./demo-mod.ko 'second:3 b'
expect_stdout 'p:probe/second_L3 demo_mod:second+16 b=%s0:s32'
definitions -m ./demo-mod.ko start
expect_stdout_matches '^p:probe/start demo_mod:start(\+0)?$'
expect_stderr_has 'init code'

test_case 'bitfields count from the low bit in both DWARF encodings, and strings are found'
for version in 4 5; do
	compile x86_64 gcc -O2 -gdwarf-$version -o data "$CASES/data.c"
	definitions -x data 'rx p->prio p->tag:string p->name:string'
	expect_stdout_matches ' prio=\+0\(%di\):b5@3/32 tag=\+1\(%di\):string name=\+0\(\+16\(%di\)\):string$'
done

test_case "a program's global is read from the pc, or by address where it is fixed"
definitions -x data 'rx stats.hits'
expect_stdout_has " hits=+$(($(address_of x86_64 data stats 4) - $(address_of x86_64 data rx)))(%ip):s32"
definitions -x data 'rx%return stats.hits'
expect_stdout_matches '^p:probe_data/rx__return .* hits=\+[0-9]+\(%ip\):s32$'
compile x86_64 gcc -O2 -g -no-pie -o data "$CASES/data.c"
definitions -x data 'rx%return stats.hits'
expect_stdout_matches "^r:.* hits=@$(address_of x86_64 data stats 4):s32\$"

test_case 'a C++ name finds every overload, under a legal event name'
compile host g++ -O1 -fno-inline -g -o names "$CASES/names.cc"
for name in board::Port::send Port::send send; do
	definitions -x names "$name this->id"
	expect_equal "$(grep -c '^p:probe_names/board_Port_send .* id=+0(%di):s32$' "$STDOUT")" 2
done
definitions -x names 'a_function_whose_name_*'
expect_stdout_matches '^p:probe_names/a_function_whose[a-z0-9_]{47} '

test_case 'with no source at hand, line prints the numbers and says where it looked'
cp "$CASES/entry.c" moved.c
compile x86_64 gcc -O2 -g -ffile-prefix-map="$PWD=/usr/src/debug/demo" -o take "$PWD/moved.c"
mkdir elsewhere && mv moved.c elsewhere
expect_ok probebox line -x take take
expect_stdout_matches '^      2$'
expect_stderr_has /usr/src/debug/demo/moved.c
expect_ok probebox line -x take -s elsewhere take
expect_stdout_has '      2  	sink = n;'
