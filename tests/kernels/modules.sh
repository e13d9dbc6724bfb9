#!/bin/sh
# A real module's DWARF, live: before and after loading, and from each place where it may be.
. "$(dirname "$0")/../lib/kernels.sh"

cat >cases <<'END'
debug=/debug/modules/dummy.ko
carrier() {
	expect_ok probebox trace "$@" 'dummy_change_carrier dev->name:string numdummies' -- \
		sh -c 'echo 0 >/sys/class/net/dummy1/carrier'
	expect_stdout_has 'name="dummy1" numdummies=3'
}

test_case "$KERNEL: before loading, init code and a global of the module"
expect_ok probebox trace -m $debug 'dummy_init_module numdummies' -- load_module dummy numdummies=3
expect_stdout_has 'numdummies=3'
ip link set dummy1 up

test_case "$KERNEL: after loading, by path"
carrier -m $debug

test_case "$KERNEL: by name, with the debug file and the vmlinux where Debian puts them"
folder=lib/modules/$(uname -r)/kernel
mkdir -p "/$folder" "/usr/lib/debug/$folder" /usr/lib/debug/boot
cp /modules/dummy.ko "/$folder"
cp $debug "/usr/lib/debug/$folder"
ln -s /debug/vmlinux "/usr/lib/debug/boot/vmlinux-$(uname -r)"
carrier -m dummy
expect_ok probebox add -v -n -m "/$folder/dummy.ko" dummy_xmit:2
expect_stderr_has "/usr/lib/debug/$folder/dummy.ko"
expect_ok probebox add -v -n 'ksys_write count'
expect_stderr_has 'using /debug/vmlinux'

test_case "$KERNEL: a file of another build or architecture is refused"
expect_error 1 'is not the kernel that is running' probebox add -k /other-kernel main
expect_error 1 "but this kernel is for $ARCH" probebox add -x /foreign main
[ "$ARCH" != arm64 ] || expect_error 1 'is a 32-bit program' probebox add -x /narrow main

if [ "$ARCH" = x86_64 ]; then
	test_case "$KERNEL: a 32-bit program's pointers are not followed"
	expect_ok probebox add -x /i386 'take n'
	expect_error 1 32-bit probebox add -x /i386 'main words[0]:string'
	sed 's/^.*:0x/p:probe\/chain \/i386:0x/; s/ n=.*/ +0(+4(%sp))/' $TRACEFS/uprobe_events |
		expect_error 1 'whose pointers this kernel would misread' probebox add -
fi
END

compile arm gcc -marm "$FIXTURES/elf/program.c" -o narrow
compile x86_64 gcc -m32 -O2 -g -nostdlib -static -Wl,-e,main "$FIXTURES/elf/program.c" -o i386
for arch in ${KERNELS:-$ARCHES}; do
	other=x86_64
	[ "$arch" != $other ] || other=arm64
	compile $other gcc "$FIXTURES/elf/program.c" -o foreign
	compile "$arch" gcc -nostdlib -static -Wl,-e,main "$FIXTURES/elf/program.c" -o other-kernel
	guest_cases -d -f foreign -f narrow -f i386 -f other-kernel "$arch" cases
done
