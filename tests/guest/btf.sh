#!/bin/sh
# Probing by name with no file but the kernel's own BTF.
. "$(dirname "$0")/../lib/guest.sh"

test_case 'vars shows the parameters'
[ "$CONFIG" != tiny ] || skip_rest 'this configuration reads no BTF'
kernel_has DEBUG_INFO_BTF || skip_rest 'this kernel has no BTF'
expect_ok probebox vars vfs_write
expect_stdout_matches 'struct file\*.file$'
expect_stdout_matches 'size_t.count$'

. /tests/lib/btf-cases.sh

test_case "a module's BTF continues the kernel's"
at_exit 'rmmod dummy'
load_module dummy
ip link set dummy0 up
expect_ok probebox trace -m dummy 'dummy_change_carrier dev->name:string dev->mtu' -- \
	sh -c 'echo 0 >/sys/class/net/dummy0/carrier'
expect_stdout_has 'name="dummy0" mtu=1500'
