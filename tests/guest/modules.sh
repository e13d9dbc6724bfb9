#!/bin/sh
# Modules as distributions install them: compressed, with symbols and no DWARF.
. "$(dirname "$0")/../lib/guest.sh"
installed=/lib/modules/$(uname -r)/kernel/drivers/net

hits() {
	awk -v name="$1" '$1 == name { print $2 }' $TRACEFS/kprobe_profile
}

test_case 'a module that is neither loaded nor installed is named as such'
[ -f /modules/dummy.ko ] || skip_rest 'this kernel has no dummy module'
rmmod dummy 2>/dev/null
at_exit "rmmod dummy 2>/dev/null; rm -f $installed/dummy.ko.gz"
expect_error 1 'no module dummy is loaded' probebox add -m dummy dummy_setup

test_case 'probes set before loading fire as it loads, in init code too'
if [ "$CONFIG" = tiny ]; then
	skip 'this configuration reads no module files'
	load_module dummy
else
	mkdir -p "$installed"
	gzip -c /modules/dummy.ko >"$installed/dummy.ko.gz"
	expect_ok probebox add -m dummy -a setup=dummy_setup -a start=dummy_init_module
	echo 1 >$TRACEFS/events/probe/enable
	load_module dummy numdummies=2
	expect_equal "$(hits setup) $(hits start)" '2 1'
	expect_ok probebox list
	expect_stdout_matches 'on dummy_setup.* in dummy'
	expect_ok probebox del -f '*'

	test_case 'once it is loaded, its init code is gone'
	expect_error 1 init probebox add -m dummy dummy_init_module

	test_case 'its function is found without -m, whatever the kernel is read from'
	expect_ok probebox add -n dummy_change_carrier
	expect_stdout_has 'in dummy'

	test_case 'a file from another build is refused, showing both build-ids'
	cp /modules/dummy.ko other.ko
	id=$(tail -c 20 /sys/module/dummy/notes/.note.gnu.build-id | od -An -tx1 | tr -d ' \n')
	before=$(head -c 16384 other.ko | od -An -v -tx1 | tr -d ' \n' | sed "s/$id.*//")
	printf '\0\0' | dd of=other.ko bs=1 seek=$((${#before} / 2)) conv=notrunc 2>/dev/null
	expect_error 1 "build-id is 0000${id#????}, not $id" probebox add -m other.ko dummy_setup
	expect_equal "$(cat $TRACEFS/kprobe_events)" ''
	gzip -c other.ko >"$installed/dummy.ko.gz"
	run probebox add -n -m dummy dummy_setup
	[ "$KERNEL" = arm-vendor ] || expect_status 0
	expect_stderr_has 'dummy.ko.gz is from another build'
	rm "$installed/dummy.ko.gz"
fi

test_case 'a loaded module needs no file, with -m or without, unless it is Thumb code'
if [ "$KERNEL" = arm-vendor ]; then
	expect_error 1 'can crash this Thumb-2 kernel' probebox add -m dummy dummy_change_carrier
	exit 0
fi
expect_ok probebox add -m dummy named=dummy_change_carrier
expect_ok probebox add bare=dummy_change_carrier
echo 1 >$TRACEFS/events/probe/enable
[ -d /sys/class/net/dummy0 ] || ip link add dummy0 type dummy
ip link set dummy0 up
echo 0 >/sys/class/net/dummy0/carrier
expect_equal "$(hits named) $(hits bare)" '1 1'
expect_ok probebox del -f '*'

test_case "a loaded module's BTF names its parameters, with -m or without"
if [ -f /sys/kernel/btf/dummy ] && [ "$CONFIG" != tiny ]; then
	expect_ok probebox trace -m dummy 'dummy_change_carrier dev->name:string' -- \
		sh -c 'echo 1 >/sys/class/net/dummy0/carrier'
	expect_stdout_has 'name="dummy0"'
	expect_ok probebox add -n 'dummy_change_carrier new_carrier'
	expect_stdout_has 'in dummy with new_carrier'
else
	skip 'no BTF for modules'
fi
