# shellcheck shell=sh
# What any probebox, however it was built, must do. For the tests of tests/build.

# expect_resolves COMMAND...: COMMAND, a probebox, reads DWARF.
expect_resolves() {
	[ -f orders ] || compile x86_64 gcc -g -O0 -o orders "$ROOT/demo/orders.c"
	expect_ok "$@" add -D -x orders 'price:5 gross order->quantity'
	expect_stdout_matches '^p:probe_orders/price_L5 .*orders:0x[0-9a-f]+ gross=.*:s32 quantity=\+8\('
}

# expect_traces ARCH PROBEBOX: in a guest it adds, lists, traces and deletes a probe.
expect_traces() {
	case $1 in
	arm) count=%r2 ;;
	*) count='$arg3' ;;
	esac
	expect_ok boot -p "$2" "$1" - <<-EOF
		set -e
		probebox add 'w=vfs_write count=$count:u32'
		probebox list
		probebox trace -e probe:w -- dd if=/dev/zero of=/tmp/x bs=123 count=1
		probebox del w
		echo "left: \$(wc -l </sys/kernel/tracing/kprobe_events)"
	EOF
	expect_stdout_matches '^ *probe:w +\(on vfs_write'
	expect_stdout_matches 'dd-[0-9]+ .* count=123$'
	expect_stdout_has 'left: 0'
}
