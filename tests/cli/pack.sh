#!/bin/sh
# Packs of programs and modules: the same answers, parts, embedded source and damage.
. "$(dirname "$0")/../lib/cli.sh"

compare=$(tool pack-compare)
mkdir src
cp "$FIXTURES/packed.c" src

# expect_same_answer APPLET ARGUMENT...: from the program and from its pack.
expect_same_answer() {
	expect_ok probebox "$@" -x program
	cp "$STDOUT" expected
	expect_ok probebox "$@" -x all.pack
	expect_same_file "$STDOUT" expected
}

# damage FILE OFFSET: flips a byte's bits.
damage() {
	byte=$(od -An -tu1 -j "$2" -N 1 "$1")
	printf '%b' "\\0$(printf %o $((byte ^ 255)))" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

while read -r arch compiler flags; do
	test_case "a pack answers as its program does: $arch $compiler $flags"
	# shellcheck disable=SC2086 # several flags
	compile "$arch" "$compiler" -g $flags src/packed.c -o program
	expect_ok probebox pack -x program -o all.pack
	expect_ok "$compare" -x program all.pack
done <<END
arm gcc -O2 -mthumb
arm gcc -O1 -marm -mbig-endian -nostdlib -Wl,-e,main
arm64 gcc -O0
riscv64 gcc -Os
x86_64 clang -O2 -fuse-ld=lld
x86_64 gcc -O2 -flto
host g++ -O1
x86_64 gcc -O2
END

test_case 'the applets print the same from it'
expect_same_answer add -D 'run:7 job->name:string job->weight budget spent finished'
expect_same_answer add -D 'cost job->mode scale'
expect_same_answer add -D 'run%return $retval'
expect_same_answer add -D 'packed.c;budget-=*'
expect_same_answer add -D 'packed.c:26 budget'
expect_same_answer vars --externs --range run
expect_same_answer line 'r?n'
expect_same_answer funcs
expect_error 1 'did you mean cost' probebox add -D -x all.pack cots

test_case 'packing is reproducible, also from a pack'
expect_ok probebox pack -x program -o again.pack
expect_same_file again.pack all.pack
expect_ok probebox pack -x all.pack -o again.pack
expect_ok "$compare" -x program again.pack

test_case "it records the program's path on the board"
mkdir -p root/usr/bin
cp program root/usr/bin/jobs
expect_ok probebox pack --symfs root -x /usr/bin/jobs -o board.pack
expect_ok probebox add -D -x board.pack run
expect_stdout_has ' /usr/bin/jobs:0x'

test_case 'markers are kept'
compile x86_64 gcc -g -O2 "$FIXTURES/guest/markers.c" -o markers
expect_ok probebox pack -x markers -o markers.pack
marker=$(probebox funcs -x markers '%*' | head -n 1)
expect_ok probebox add -D -x markers.pack "$marker"
expect_stdout "$(probebox add -D -x markers "$marker")"

test_case 'modules are found in it by name'
for name in first second-one; do
	compile riscv64 gcc -O2 -g -c src/packed.c -o $name.ko
done
expect_ok probebox pack -m ./first.ko -m ./second-one.ko -o modules.pack
expect_ok "$compare" -m ./second-one.ko modules.pack
expect_ok probebox add -D -k modules.pack -m second-one 'run budget'
expect_stdout_has ' second_one:run'
expect_error 1 third probebox add -D -k modules.pack -m third run

test_case '--only keeps a part, and says what is outside it'
expect_ok probebox pack -x program --only 'estim*' -o part.pack
expect_ok "$compare" -x program part.pack
expect_error 1 'holds only estim*' probebox add -D -x part.pack run
expect_ok probebox add -D -x part.pack cost
expect_stderr_has 'cost has more code outside'

test_case '--only an inlined function keeps every copy; a folder keeps its files'
expect_ok probebox pack -x program --only cost -o part.pack
expect_ok probebox add -D -x part.pack 'cost scale'
expect_stdout "$(probebox add -q -D -x program 'cost scale')"
expect_stderr_lacks outside
expect_ok probebox pack -x program --only src/ -o part.pack
expect_stderr_has '3 functions'

test_case 'a request that fails leaves no file, and keeps the old one'
cp all.pack old.pack
expect_error 1 '--only nothing matches no' probebox pack -x program --only nothing -o old.pack
expect_same_file old.pack all.pack
expect_error 1 'cannot write' sh -c 'ulimit -f 1; trap "" XFSZ; exec probebox pack -x program --source -o full.pack'
expect_equal "$(echo old.pack.* full.pack*)" 'old.pack.* full.pack*'
expect_error 1 'is what is being packed' probebox pack -x program -o ./program
binutil x86_64 strip program -o stripped
expect_error 1 'nothing to pack' probebox pack -x stripped -o none.pack
expect_error 2 'with -o' probebox pack -x program
expect_error 2 'one program' probebox pack -x program -x markers -o none.pack

test_case '--source embeds the files'
mv src elsewhere
expect_error 1 'none of the source files' probebox pack -x program --source -o text.pack
expect_ok probebox pack -x program --source -s elsewhere -o text.pack
rm -r elsewhere
expect_ok probebox line -x text.pack run
expect_stdout_has 'budget -= price;'
expect_ok probebox add -D -x text.pack 'run;*finished++*'

test_case 'a pack of version 1 stays readable'
# It is packed.c, built by riscv64 GCC 12 with -O2 as /usr/bin/jobs, and packed with --source.
basenc --base16 -d "$FIXTURES/version-1.pack.hex" >old.pack
expect_ok probebox add -D -x old.pack -a 'run:7 job->name:string job->weight budget finished' -a 'cost job->mode'
expect_stdout_has '/usr/bin/jobs:0x1c2 name=+22(%a4):string weight=+20(%a4):b9@1/32 budget=%a0:s64 finished=@0x11268:s32'
expect_stdout_has '/usr/bin/jobs:0x20c mode=+16(%a0):s32'
expect_stdout_has '/usr/bin/jobs:0x1c2 mode=+16(%a4):s32'
expect_ok probebox line -x old.pack run
expect_stdout_matches '^ +7 .*budget -= price;'

test_case 'a newer, cut or converted pack says so'
cp all.pack bad.pack
damage bad.pack 9
expect_error 1 'this probebox reads up to 1' probebox funcs -x bad.pack
head -c $(($(wc -c <all.pack) - 9)) all.pack >bad.pack
expect_error 1 'cut short' probebox funcs -x bad.pack
tr -d '\r' <all.pack >bad.pack
expect_error 1 'damaged pack' probebox funcs -x bad.pack

test_case 'damage anywhere gives a message or the right answer'
spec='run:7 job->weight finished'
probebox add -q -D -x all.pack "$spec" >expected
refused=0
for offset in $(seq 12 $(($(wc -c <all.pack) - 1)) | sample 60); do
	cp all.pack bad.pack
	damage bad.pack "$offset"
	run probebox add -q -D -x bad.pack "$spec"
	if [ $status -eq 0 ]; then
		expect_same_file "$STDOUT" expected
	else
		expect_stderr_matches 'damaged pack|cut short'
		refused=$((refused + 1))
	fi
done
expect test $refused -gt 20
