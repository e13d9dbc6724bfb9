#!/bin/sh
# check against the kernel's configuration, and systems that lack something.
. "$(dirname "$0")/../lib/guest.sh"

# expect_verdict LABEL COMMAND...: the line says yes exactly if the command succeeds.
expect_verdict() {
	label=$1
	shift
	if "$@"; then
		expect_stdout_matches "^$label +yes"
	else
		expect_stdout_matches "^$label +no: "
	fi
}

takes_kretprobes() {
	echo 'r:test/r vfs_read' 2>/dev/null >>$TRACEFS/kprobe_events &&
		echo '-:test/r' >>$TRACEFS/kprobe_events
}

test_case 'check agrees with the kernel, fits 80 columns and leaves nothing'
if probebox --list | grep -qx check; then
	expect_ok probebox check
	expect_equal "$(tracefs_state)" ''
	expect_verdict kprobes true
	expect_verdict uprobes kernel_has UPROBE_EVENTS
	expect_stdout_matches "^return probes +$(takes_kretprobes && echo yes || echo by probing)"
	expect_verdict BTF kernel_has DEBUG_INFO_BTF
	expect_verdict 'kernel code' kernel_has PROC_KCORE
	expect_not grep '.\{80\}' "$STDOUT"
	[ "$ARCH" != riscv64 ] || expect_stdout_matches '^transport +perf events'
else
	skip "$CONFIG has no check"
fi

test_case 'check notices that kprobes are switched off'
switch=/sys/kernel/debug/kprobes/enabled
if probebox --list | grep -qx check; then
	echo 0 >$switch
	run probebox check
	echo 1 >$switch
	expect_stdout_matches '^kprobes +no: they are switched off'
else
	skip "$CONFIG has no check"
fi

test_case 'functions are probed by name while addresses are hidden'
probebox add -D vfs_write >saved
read -r restriction </proc/sys/kernel/kptr_restrict
echo 2 >/proc/sys/kernel/kptr_restrict
expect_ok probebox add vfs_write
expect_ok probebox add -D vfs_write
echo "$restriction" >/proc/sys/kernel/kptr_restrict
expect_stdout_matches '^p:probe/vfs_write vfs_write\+[048]$'
expect_ok probebox del vfs_write

test_case 'what needs an address then names kptr_restrict'
if [ "$KERNEL" = arm-vendor ]; then
	skip 'its vmlinux gives the addresses'
else
	echo 2 >/proc/sys/kernel/kptr_restrict
	expect_error 1 kptr_restrict probebox add -D type_show
	echo "$restriction" >/proc/sys/kernel/kptr_restrict
fi

test_case 'a user who is not root is told so'
echo 'nobody:x:65534:65534::/:/bin/sh' >>/etc/passwd
chmod a+x /
expect_error 1 'need root' su nobody -c "$PROBEBOX del x"

# A root with nothing but probebox in it, and no environment.
mkdir -p bare/proc bare/sys bare/elsewhere
cp $PROBEBOX bare
in_bare() {
	env -i /bin/chroot bare /probebox "$@"
}

test_case 'a missing /sys is named'
expect_error 1 'mount -t sysfs sysfs /sys' in_bare add - <saved

test_case 'a kernel with no tracefs, or no kallsyms, is told from that'
mkdir bare/sys/kernel
: >bare/proc/version
expect_error 1 'build it with CONFIG_FTRACE' in_bare add - <saved
expect_error 1 'build it with CONFIG_KALLSYMS' in_bare funcs vfs_write
rm -r bare/sys/kernel bare/proc/version

test_case 'tracefs is mounted when it is missing, with no /proc, /tmp or HOME, on a read-only root'
mount --bind bare bare
mount -o remount,bind,ro bare
expect_not touch bare/file 2>/dev/null
mount -t sysfs sysfs bare/sys
grep -v '^#' saved | expect_ok in_bare add -
expect_stderr_has 'mounted tracefs on /sys/kernel/tracing'
expect_ok in_bare del vfs_write
expect umount bare/sys/kernel/tracing

test_case 'a missing /proc is named'
expect_error 1 'mount -t proc proc /proc' in_bare funcs vfs_write

mount -t proc proc bare/proc
for type in tracefs debugfs; do
	test_case "tracefs is found through a $type that is mounted elsewhere"
	if ! mount -t $type none bare/elsewhere 2>/dev/null; then
		skip "this kernel has no $type"
		continue
	fi
	expect_ok in_bare add - <saved
	expect_stderr_lacks mounted
	expect_ok in_bare del vfs_write
	umount -l bare/elsewhere
done

test_case 'check unmounts the tracefs that it mounted'
if probebox --list | grep -qx check; then
	expect_ok in_bare check
	expect_stdout_matches '^kprobes +yes'
	expect_not test -e bare/sys/kernel/tracing/trace
else
	skip "$CONFIG has no check"
fi
umount -l bare/proc bare/sys bare
