# shellcheck shell=sh disable=SC2034 # the tests use these variables
# For guest tests of trace.

TRACED=$FIXTURES/traced

# The registers of a function's first three arguments.
case $ARCH in
arm) ARG1=%r0 ARG2=%r1 ARG3=%r2 ;;
arm64) ARG1=%x0 ARG2=%x1 ARG3=%x2 ;;
riscv64) ARG1=%a0 ARG2=%a1 ARG3=%a2 ;;
x86_64) ARG1=%di ARG2=%si ARG3=%dx ;;
esac

# expect_hits TEXT: the output, less the "COMM-PID [CPU] SECONDS: " that each hit must start with.
expect_hits() {
	sed -E 's/^[^ ]+-[0-9]+ \[[0-9]{3}\] [0-9]+\.[0-9]{6}: //; t; s/^/bad heading: /' \
		"$STDOUT" >hits
	expect_in is hits "$1"
}

# wait_for TEXT FILE: until the file has it, or for 20 seconds.
wait_for() {
	waits=0
	until grep -q -e "$1" "$2" 2>/dev/null; do
		waits=$((waits + 1))
		[ $waits -lt 200 ] || {
			fail "$2 never had '$1': $(cat "$2")"
			return
		}
		usleep 50000
	done
}

expect_tidy() {
	expect_equal "$(tracefs_state | grep probebox_)" ''
}
