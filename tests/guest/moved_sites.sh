#!/bin/sh
# A probe that had to move still fires once on every pass.
. "$(dirname "$0")/../lib/guest.sh"

kernel_has UPROBE_EVENTS || skip_rest 'this kernel has no uprobes'

# expect_every_pass PROGRAM POINT...: each fires for all six calls, in one run.
expect_every_pass() {
	program=$1 specs='' count=0
	shift
	for point; do
		count=$((count + 1))
		specs="$specs -a at$count=$point"
	done
	# shellcheck disable=SC2086 # the specs have no blanks
	expect_ok probebox trace -x "$program" $specs -- "$program"
	for point; do
		expect_equal "at$count: $(grep -cE " at$count(_[0-9]+)?:" "$STDOUT")" "at$count: 6"
		count=$((count - 1))
	done
}

for program in /fixtures/moved /fixtures/moved-O0; do
	test_case "each line of $program, among conditions, floats and atomics"
	expect_every_pass $program straight straight:2 straight:3 straight:4 straight:6 straight:7
done

if [ "$ARCH" = arm ]; then
	test_case 'conditional moves, VFP and a conditional branch'
	expect_every_pass /fixtures/moved by_hand+4 by_hand+8 by_hand+12 by_hand+24

	test_case 'Thumb code is refused, with the cure'
	expect_error 1 '-marm' probebox add -x /fixtures/moved in_thumb
	expect_equal "$(cat $TRACEFS/uprobe_events)" ''
fi
