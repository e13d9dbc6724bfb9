#!/bin/sh
# Finding and refusing files: programs, debug files, sysroots, modules and kernels.
. "$(dirname "$0")/../lib/cli.sh"
HERE=$(pwd -P)

# program OUTPUT FLAG...
program() {
	output=$1
	shift
	compile x86_64 "${compiler:-gcc}" -O2 -g -Wl,--build-id "$@" "$FIXTURES/elf/program.c" -o "$output"
}

build_id() {
	readelf -n "$1" 2>/dev/null | sed -n 's/.*Build ID: //p'
}

# by_build_id ROOT FILE: makes the folder, and prints the path with no suffix.
by_build_id() {
	place=$1/usr/lib/debug/.build-id/$(build_id "$2" | sed 's|..|&/|')
	mkdir -p "${place%/*}"
	echo "$place"
}

# split FILE [OBJCOPY_FLAG...]: strips it, and leaves FILE.debug.
split() {
	file=$1
	shift
	binutil x86_64 objcopy --only-keep-debug "$file" "$file.debug"
	binutil x86_64 objcopy --strip-all "$@" "$file"
}

offset_of_take() {
	binutil x86_64 objdump -dF "$1" | sed -n 's/^[0-9a-f]* <take> (File Offset: \(0x[0-9a-f]*\)).*/\1/p'
}

# expect_take PATH OFFSET OPTION...
expect_take() {
	path=$1 offset=$2
	shift 2
	expect_ok probebox add -D "$@" 'take n'
	expect_stdout_has "/take $path:$offset n=%di:s32"
}

test_case 'offsets are right in the layouts of GNU ld and lld'
program pie
program fixed -no-pie
compiler=clang program lld -fuse-ld=lld
compiler=gcc
for file in pie fixed lld; do
	expect_take "$HERE/$file" "$(offset_of_take $file)" -x $file
done
offset=$(offset_of_take pie)

test_case 'a program is found in PATH and through links, and its own path is written'
mkdir bin
cp pie bin/tool
ln -s bin/../bin/tool link
expect_take "$HERE/bin/tool" "$offset" -x ./link
expect_ok env PATH="/nowhere:$HERE/bin" "$PROBEBOX" add -D -x tool take
expect_stdout_has "$HERE/bin/tool:"
expect_error 1 'no absent-tool here or in PATH' probebox add -D -x absent-tool take
ln -s loop loop
expect_error 1 'cannot open ./loop' probebox add -D -x ./loop take

test_case 'a debug link is followed, and the offset is that of the file that runs'
cp pie app
split app --add-gnu-debuglink=app.debug
mkdir .debug
mv app.debug .debug
expect_take "$HERE/app" "$offset" -x app
expect_error 1 'give -x the file that runs' probebox add -D -x .debug/app.debug take

test_case "another build's debug file is refused, showing both build-ids"
program other -DSTEP=2
cp other .debug/app.debug
expect_error 1 "$(build_id other)" probebox add -D -x app take
expect_stderr_has "$(build_id app)"

test_case "with no build-id, the link's checksum decides"
program plain -Wl,--build-id=none
plain_offset=$(offset_of_take plain)
split plain --add-gnu-debuglink=plain.debug
expect_take "$HERE/plain" "$plain_offset" -x plain
echo >>plain.debug
expect_error 1 'from another build' probebox add -D -x plain take

test_case "a sysroot's copy is read, with its links and debug files, and the board's path written"
mkdir -p root/usr/bin root/opt
cp pie root/opt/app
split root/opt/app
mv root/opt/app.debug "$(by_build_id root pie).debug"
ln -s /opt/app root/usr/bin/app
for name in /opt/app /usr/bin/app app root/usr/bin/app "$HERE/root/opt/app" /../opt/app; do
	expect_take /opt/app "$offset" --symfs root/ -x "$name"
done
expect_error 1 'root/bin/sh' probebox add -D --symfs root -x /bin/sh main

test_case 'a program with no section headers still finds its debug file'
printf '\0\0\0\0\0\0\0\0' | dd of=root/opt/app bs=1 seek=40 conv=notrunc status=none
printf '\0\0\0\0' | dd of=root/opt/app bs=1 seek=60 conv=notrunc status=none
expect_take /opt/app "$offset" --symfs root -x /opt/app

test_case "a program's pack is found beside it, or by build-id"
expect_ok probebox pack -x pie -o root/opt/app.pack
rm "$(by_build_id root pie).debug"
expect_take /opt/app "$offset" --symfs root -x /opt/app
mv root/opt/app.pack "$(by_build_id root pie).pack"
expect_take /opt/app "$offset" --symfs root -x /opt/app

test_case 'a stripped program says so'
binutil x86_64 strip -o bare pie
expect_error 1 'is stripped' probebox add -D -x bare take

test_case 'MiniDebugInfo gives the symbols'
binutil x86_64 objcopy --only-keep-debug pie symbols
binutil x86_64 strip --strip-debug symbols
xz symbols
binutil x86_64 objcopy --add-section .gnu_debugdata=symbols.xz bare mini
expect_ok probebox add -D -x mini take
expect_stdout_has "mini:$offset"
expect_error 1 'needs the program xz' env PATH=/nowhere "$PROBEBOX" add -D -x mini take

test_case 'compressed sections give the same probe'
for form in zlib-gabi zlib-gnu zstd; do
	binutil x86_64 objcopy --compress-debug-sections=$form pie $form
	expect_take "$HERE/$form" "$offset" -x $form
done
expect_error 1 'needs the program zstd' env PATH=/nowhere "$PROBEBOX" add -D -x zstd 'take n'

test_case "dwz's shared file is found, and another one refused"
for form in '' --dwarf-5; do
	cp pie one
	cp other two
	expect_ok dwz $form -m shared.debug -M shared.debug one two
	expect_take "$HERE/one" "$offset" -x one
	cp fixed shared.debug
	expect_error 1 'shared.debug is from another build' probebox add -D -x one 'take n'
	rm shared.debug
	expect_error 1 'shared.debug is missing' probebox add -D -x one 'take n'
done

for arch in $ARCHES; do
	test_case "a module gives the same probes compressed, or with a debug file: $arch"
	compile "$arch" gcc -O2 -g -fno-pic -c "$FIXTURES/elf/module.c" -o module.o
	binutil "$arch" ld -r --build-id module.o -o renamed.ko
	expect_ok probebox add -D -m renamed.ko -a 'second:3 i' -a 'start c'
	expect_stdout_matches ' demo_mod:second\+[1-9][0-9]* i='
	# On arm it is Thumb code, and starts with a 16-bit push.
	expect_stdout_has " demo_mod:start+$([ "$arch" = arm ] && echo 2 || echo 0) c="
	expect_stderr_has init
	cp "$STDOUT" expected
	xz -kf renamed.ko
	gzip -kf renamed.ko
	zstd -qf renamed.ko
	binutil "$arch" objcopy --only-keep-debug renamed.ko split.ko.debug
	binutil "$arch" objcopy --strip-debug renamed.ko split.ko
	for file in renamed.ko.xz renamed.ko.gz renamed.ko.zst split.ko; do
		expect_ok probebox add -D -m $file -a 'second:3 i' -a 'start c'
		expect_same_file "$STDOUT" expected
	done
done

test_case "a module is found by name, under the release of the kernel that is named"
printf '%s' 'const char linux_banner[] = "Linux version 9.1-demo (x) #1\n"; void _stext(void) {}' |
	compile x86_64 gcc -x c -nostdlib -static -Wl,--build-id=none,-e,0 -o kernel -
mkdir -p root/lib/modules/9.1-demo/kernel/drivers
cp renamed.ko.xz root/lib/modules/9.1-demo/kernel/drivers/demo-mod.ko.xz
expect_ok probebox add -D -k kernel --symfs root -m demo_mod 'first a'
expect_stdout_has ' demo_mod:first'
expect_error 1 'no module absent is installed' probebox add -D -k kernel --symfs root -m absent first

test_case 'the environment can name the kernel'
expect_ok env PROBEBOX_VMLINUX=kernel "$PROBEBOX" funcs '*stext'
expect_stdout _stext

test_case 'a build tree stands for its vmlinux'
mkdir tree
cp kernel tree/vmlinux
expect_ok probebox funcs -k tree '*stext'
expect_stdout _stext

test_case 'each wrong file has its own message'
head -c 5000 pie >short
head -c 900 renamed.ko.xz >short.ko.xz
echo 'int main;' >text
: >empty
printf '#!/bin/sh\n' >script
{ head -c 514 /dev/zero && echo HdrS; } >bzImage
{ head -c 56 /dev/zero && echo ARMd; } | gzip >Image.gz
binutil x86_64 strip -o stripped-kernel kernel
cp pie mips
printf '\10' | dd of=mips bs=1 seek=18 conv=notrunc status=none
mkfifo fifo
while read -r option file message; do
	expect_error 1 "$message" probebox funcs "$option" "./$file"
done <<-END
	-x short is truncated
	-m short.ko.xz xz cannot unpack
	-x text is not an ELF file
	-k empty is not an ELF file
	-x script name its interpreter
	-k bzImage is a boot image
	-k Image.gz is a boot image
	-k stripped-kernel is stripped
	-x mips mips:
	-k fifo not a regular file
	-k pie give it to -x
	-m pie give it to -x
	-k renamed.ko give a module to -m
	-x renamed.ko give a module to -m
END

test_case 'a file that unpacks without end is stopped'
head -c 200M /dev/zero | zstd -q >huge.ko.zst
expect_error 1 'unpacks to more than' probebox funcs -m huge.ko.zst

test_case '--target-ns takes a live process, and a program'
expect_error 1 'takes a process id' probebox add -D --target-ns ../1 -x /bin/sh main
expect_error 1 'name it with -x' probebox add -D --target-ns $$ main
expect_take "/proc/$$/root$HERE/pie" "$offset" --target-ns $$ -x "$HERE/pie"
