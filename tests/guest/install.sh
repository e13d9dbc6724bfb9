#!/bin/sh
# Adding and removing events on a real kernel.
# shellcheck disable=SC2016 # $stack is the kernel's
. "$(dirname "$0")/../lib/guest.sh"

events=$TRACEFS/kprobe_events
probebox add -D w=vfs_write >saved
place=$(sed -n 's/^p:[^ ]* //p' saved)
program=$FIXTURES/exit-with
echo "p:theirs/w $place" >>$events
before=$(tracefs_state)
identity=$(sed -nE 's/^# (build-id|banner): //p' saved)

# vouched DEFINITION...: plain lines; or for the Thumb-2 kernel, which refuses those, saved text.
vouched() {
	for line; do
		if [ "$KERNEL" = arm-vendor ]; then
			printf '%s\n' '# probebox definitions, format 1' '# event: any' \
				"# build-id: $identity" "$line" '# end of definitions, lines: 3'
		else
			printf '%s\n' "$line"
		fi
	done
}

test_case 'a refusal adds nothing, and shows the reason without emptying the log'
echo "p:theirs/bad $place %theirs" 2>/dev/null >>$events
vouched "p:probe/a $place" "p:probe/b $place n=%nonsense" |
	expect_error 1 'refused probe:b' probebox add -
expect_stderr_has 'Invalid register name'
expect_stderr_lacks theirs
expect_in has $TRACEFS/error_log %theirs
vouched 'p:probe/c no_such_function' | expect_error 1 'no function no_such_function' probebox add -
expect_equal "$(tracefs_state)" "$before"

test_case 'another build is refused, showing both; so is text that is cut short'
sed -E 's/^# (build-id|banner): .*/# build-id: 0123abcd/' saved |
	expect_error 1 0123abcd probebox add -
expect_stderr_has "${identity:?}"
sed '$d' saved | expect_error 1 'cut short' probebox add -
expect_equal "$(tracefs_state)" "$before"

test_case 'the kernel takes saved text as it is'
expect sh -c "cat saved >>$events"
expect_in has $events p:probe/w

test_case 'a name in use is refused, or with -f numbered; a tracepoint counts'
expect_error 1 'probe:w is in use' probebox add - <saved
expect_ok probebox add -f - <saved
expect_in has $events p:probe/w_1
vouched "p:sched/sched_switch $place" | expect_error 1 'is in use' probebox add -

test_case 'del refuses an event that is enabled in any instance, and removes no other'
mkdir $TRACEFS/instances/theirs
echo 1 >$TRACEFS/instances/theirs/events/probe/w/enable
expect_error 1 'probe:w is enabled' probebox del 'w*'
expect_in has $events p:probe/w_1

test_case 'hits are counted for the right group'
if [ "$CONFIG" = tiny ]; then
	skip 'it has no --json'
else
	expect_ok probebox list --json
	expect_stdout_matches '"probe".*"w".*"enabled":true.*"hits":[1-9]'
	expect_stdout_matches '"theirs".*"enabled":false.*"hits":0'
fi

test_case 'del -f disables first, and wildcards spare other groups'
expect_ok probebox del -f 'w*'
expect_stderr_matches 'left in other groups.* theirs:w'
rmdir $TRACEFS/instances/theirs
expect_equal "$(tracefs_state)" "$before"

test_case 'an event that a trigger holds is named'
echo 'traceon' >>$TRACEFS/events/theirs/w/trigger
expect_error 1 'held by a trigger' probebox del -f theirs:w
echo '!traceon' >>$TRACEFS/events/theirs/w/trigger
expect_ok probebox del '*:*'
expect_in is $events ''

# kept_whole EVENT: del fails while perf holds the event. Kprobes are put back, in another order;
# uprobes must never have gone, since the kernel would go on using them.
kept_whole() {
	sites=$(sort $events && cat $TRACEFS/uprobe_events)
	expect_error 1 'is using it' probebox trace --transport perf -e "$1" -- probebox del "$1"
	expect_equal "$(sort $events && cat $TRACEFS/uprobe_events)" "$sites"
}

test_case 'del leaves every site of an event that perf holds'
expect_ok probebox add 'two=ksys_[rw][er][ai][dt]*'
expect test "$(wc -l <$events)" -gt 1
kept_whole probe:two
expect_ok probebox trace -e probe:two -- dd if=/dev/zero of=/dev/null count=1
expect_stdout_has ' two:'
expect_ok probebox add -x $FIXTURES/calls 'some:two=[a-z]*'
expect test "$(wc -l <$TRACEFS/uprobe_events)" -gt 1
kept_whole some:two
echo 'their record' >$TRACEFS/trace_marker
expect_ok probebox del '*:two'
expect_in has $TRACEFS/trace 'their record'
expect_equal "$(tracefs_state)" ''

test_case 'a uprobe is checked against the file that is here'
probebox add -D -x $program main >saved
sed 's/^# build-id: /&00/' saved | expect_error 1 "another build of $program" probebox add -
offset=$(sed -n 's/^p:.*:\(0x[0-9a-f]*\).*/\1/p' saved)
[ "$ARCH" = x86_64 ] || echo "p:probe_x/m $program:$((offset + 1))" |
	expect_error 1 'nothing shows that an instruction starts' probebox add -
expect_equal "$(tracefs_state)" ''
expect_ok probebox add - <saved
expect_in has $TRACEFS/uprobe_events "$program"

test_case 'a uprobe on Thumb code is refused, however it arrives'
if [ "$ARCH" = arm ]; then
	read -r offset </thumb-offset
	echo "p:probe_x/t /thumb:$offset" | expect_error 1 Thumb probebox add -
	sed 's/^p:/r:/' saved | expect_error 1 'a return probe could crash' probebox add -f -
else
	skip 'only arm has Thumb'
fi

test_case "a module's function is found without -m, and checked against that module"
load_module dummy
if [ "$KERNEL" = arm-vendor ]; then
	probebox add -D -m /modules/dummy.ko dummy_xmit >saved
else
	probebox add -D dummy_xmit >saved
fi
expect_ok probebox add - <saved
expect_in has $events dummy:dummy_xmit
sed 's/^# build-id: /&00/' saved | expect_error 1 'another build of dummy' probebox add -f -
probebox del -q dummy_xmit

test_case "a module's global that the kernel would find elsewhere is refused"
sed -E 's/dummy:dummy_xmit/absent:f/; s/^p:.*/& n=@vfs_read/' saved |
	expect_error 1 'vfs_read from outside absent' probebox add -
rmmod dummy

test_case "the kernel's function is probed even when a module takes its name"
probebox add -D vfs_rmdir >saved
expect insmod /namesake.ko
expect_ok probebox add - <saved
expect_ok probebox trace -e probe:vfs_rmdir -- sh -c 'mkdir folder; rmdir folder'
expect_stdout_matches 'rmdir-.* vfs_rmdir:'
[ "$KERNEL" = arm-5.10 ] || expect_in has $events ' _stext+'
rmmod dummy
