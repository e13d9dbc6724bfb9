#!/bin/sh
# Definitions made on the host: applied by the small builds, and by the kernel while it boots.
# shellcheck disable=SC2016 # $retval is probebox's
. "$(dirname "$0")/../lib/kernels.sh"

spec='w=vfs_write count name=file->f_path.dentry->d_name.name:string'

for kernel in arm riscv64; do
	test_case "$kernel: the host makes the text and the boot parameter"
	expect_ok probebox add -D -k "$(vmlinux $kernel)" "$spec"
	sed 's/^/[    1.500000] /; s/$/\r/' "$STDOUT" >saved
	expect_ok probebox add --cmdline -k "$(vmlinux $kernel)" 'early=do_one_initcall fn'
	[ $kernel = arm ] || expect_stderr_has 'only be counted'
	parameter=$(cat "$STDOUT")
	expect_ok probebox add -D -k "$(vmlinux x86_64)" "$spec"
	cp "$STDOUT" foreign

	guest_cases -p "$(static_probebox $kernel tiny)" -f saved -f foreign -a "$parameter" $kernel - <<'END'
test_case "$KERNEL: the boot parameter sees early hits"
expect_in matches $TRACEFS/kprobe_profile ' early +[1-9][0-9]{2}'
[ $KERNEL = riscv64 ] || expect_in matches $TRACEFS/trace 'swapper.* early: .* fn=0xc'

test_case "$KERNEL: a boot event, which may have no folder, is seen to be enabled, and removed"
expect_error 1 'probe:early is enabled' probebox del early
expect_ok probebox del -f early
expect_in is $TRACEFS/kprobe_events ''

test_case "$KERNEL: tiny refuses another kernel's text, and applies its own"
expect_error 1 'another build of the kernel' probebox add - </foreign
expect_ok probebox add - </saved
expect_ok probebox trace -e probe:w -- dd if=/dev/zero of=/tmp/x bs=512 count=1
expect_stdout_matches 'w: count=(512|0x200) name="x"'
expect_ok probebox del w

test_case "$KERNEL: tiny traces the text directly"
expect_ok probebox trace - -- dd if=/dev/zero of=/tmp/x bs=512 count=1 </saved
expect_stdout_matches 'w: count=(512|0x200) name="x"'
expect_in lacks $TRACEFS/kprobe_events vfs_write
END
done

test_case 'arm: the host makes text whose values need recipes'
expect_ok probebox add -D -k "$(vmlinux arm)" 'vfs_rmdir%return $retval'
{ printf '\357\273\277' && sed 's/$/\r/' "$STDOUT"; } | iconv -f UTF-8 -t UTF-16LE >windows
sed 's/^/[    1.500000] \x1b[0m/; s/$/\r\r\n[    1.6] random: crng init done\r/' "$STDOUT" >console

guest_cases -p "$(static_probebox arm board)" -f windows -f console arm - <<'END'
for text in windows console; do
	test_case "board finishes the values of $text text"
	mkdir -p full/folder
	run probebox trace - -- rmdir full </$text
	expect_stdout_matches 'vfs_rmdir__return: .*ENOTEMPTY'
	expect_equal "$(tracefs_state)" ''
done
END

test_case "the kernel's own tool reads the bootconfig block"
tool=$(kernel_source)/tools/bootconfig
expect compile host gcc -w -I"$tool/include" -o bootconfig "$tool/main.c" "$tool/../../lib/bootconfig.c"
expect_ok probebox add --bootconfig -k "$(vmlinux arm)" -a 'vfs_read count' -a 'r=vfs_read%return'
cp "$STDOUT" boot.conf
expect_ok ./bootconfig -l boot.conf
expect_stdout 'ftrace.event.kprobes.vfs_read.probes = "vfs_read+0 count=%r2:x32"
ftrace.event.kprobes.vfs_read.enable = ""
ftrace.event.kprobes.r.probes = "vfs_read+0%return"
ftrace.event.kprobes.r.enable = ""'
