# shellcheck shell=sh disable=SC2034 # the tests use these variables
# The start of every guest test:  . "$(dirname "$0")/../lib/guest.sh"
#
# In the guest, probebox is on the PATH, tests/fixtures/guest/NAME.c is built as /fixtures/NAME,
# and $KERNEL, $ARCH and $CONFIG say what is running.
# On the host, "sh tests/guest/NAME.sh [KERNEL]" boots a guest for that one test.

if [ ! -f /tests/settings ]; then
	exec "$(dirname "$0")/../lib/run-guest" "${1:-riscv64}" "$(basename "$0" .sh)"
fi

read -r guest_settings </tests/settings
eval "$guest_settings"
. /tests/lib/expect.sh

TRACEFS=/sys/kernel/tracing
FIXTURES=/fixtures
PROBEBOX=/bin/probebox

# kernel_has OPTION: the kernel was built with CONFIG_OPTION.
kernel_has() {
	grep -q "^CONFIG_$1=[ym]" /tests/settings
}

# Prints every probe event and instance.
tracefs_state() {
	cat $TRACEFS/kprobe_events $TRACEFS/uprobe_events
	ls $TRACEFS/instances
}

reset_tracefs() {
	rmdir $TRACEFS/instances/* 2>/dev/null
	echo 0 >$TRACEFS/events/enable
	echo >$TRACEFS/kprobe_events
	echo >$TRACEFS/uprobe_events
	echo >$TRACEFS/trace
	echo 1 >$TRACEFS/tracing_on
}

# run_guest_tests NAME...: each starts from an empty tracefs.
run_guest_tests() {
	for name; do
		read -r start _ </proc/uptime
		timeout -s KILL 180 sh "/tests/guest/$name.sh" >"$name.log" 2>&1
		result=$?
		read -r end _ </proc/uptime
		sed -E "s/^(ok|not ok|skip) - /&$name: /" "$name.log"
		echo "# $name took $((${end%.*} - ${start%.*})) s"
		if ! grep -q '^not ok - ' "$name.log"; then
			[ $result -eq 0 ] || echo "not ok - $name ended with status $result"
			grep -qE '^(ok|skip) - ' "$name.log" || echo "not ok - $name checked nothing"
		fi
		reset_tracefs
	done
	test_case 'the kernel reported no fault'
	dmesg >kernel.log
	expect_equal "$(grep -A 12 -E 'BUG:|Oops|Internal error|WARNING: CPU' kernel.log)" ''
}
