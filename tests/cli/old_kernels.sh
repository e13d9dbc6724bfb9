#!/bin/sh
# add and del on stand-ins for the tracefs of Linux 4.9 and 4.19.
# shellcheck disable=SC2016 # $retval is the kernel's
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/stand-in.sh"

saved=$FIXTURES/tracefs/saved.txt
theirs='p:theirs/w vfs_read'

for version in 4.9 4.19; do
	test_case "$version gets numbered events, and neither constants nor ustring"
	stand_in $version
	expect_ok old add - <"$saved"
	expect_stderr_has 'count is always (u32)7'
	expect_in has "$EVENTS" 'p:probe/w vfs_write+4 count=%r2:x32 pos_lo=%r0:x32 pos_hi=%r1:x32 buf=+0(%r1):string
p:probe/w_1 _stext+12 pos_lo=%r4:x32 buf=+0(%r5):string'
	case $version in
	4.9) expect_in has "$EVENTS" 'r:probe/f__return vfs_read $retval' ;;
	*) expect_in has "$EVENTS" 'r16:probe/f__return vfs_read+0 $retval' ;;
	esac

	test_case "$version: an event is never replaced"
	cp "$EVENTS" before
	expect_error 1 'probe:w is in use' old add - <"$saved"
	echo 'p:theirs/w vfs_write' | expect_error 1 'theirs:w is in use' old add -
	expect_same_file "$EVENTS" before
	expect_ok old add -f - <"$saved"
	expect_in has "$EVENTS" "$(cat before)
p:probe/w_2 vfs_write+4"
	expect_in has "$EVENTS" 'p:probe/w_2_1 _stext+12'

	test_case "$version: a numbered name that is in use is not replaced either"
	stand_in $version
	echo 'p:probe/w_1 vfs_read' | expect_ok old add -
	expect_error 1 'probe:w_1 is in use' old add - <"$saved"
	expect_in is "$EVENTS" "$theirs
p:probe/w_1 vfs_read+0"

	test_case "$version: a refusal undoes the rest, and is explained with no error_log"
	stand_in $version
	printf 'p:probe/a vfs_read\np:probe/b vfs_read +0(%%r0):u8\np:probe/c no_such_function\n' |
		expect_error 1 'no_such_function' old add -
	expect_in is "$EVENTS" "$theirs"
done

test_case '4.9 refuses a return probe that is not at a bare symbol'
stand_in 4.9
echo 'r:probe/x _stext+64' | expect_error 1 'Linux 4.12' old add -

test_case 'del keeps to its own groups, and says what it left'
expect_ok old add - <"$saved"
expect_ok old del -n '*'
expect_equal "$(wc -l <"$EVENTS")" 5
expect_ok old del '*'
expect_stderr_has 'Removed event: probe:w_1'
expect_stderr_matches 'left in other groups.* theirs:w'
expect_in is "$EVENTS" "$theirs"
expect_error 1 'did you mean theirs:w' old del thiers:w
expect_error 1 'did you mean theirs:w' old del theirs/w
expect_error 2 'name the events' old del

test_case 'del refuses an enabled event, and -f disables it first'
echo 1 >"$TRACEFS_PATH/events/theirs/w/enable"
expect_error 1 'theirs:w is enabled' old del theirs:w
expect_ok old del -f theirs:w
expect_in is "$EVENTS" ''

test_case "the names of a group's own files are never given to an event"
echo 'p:new/enable vfs_read' | expect_error 1 'new:enable is in use' old add -
echo 'p:new/filter vfs_read' | expect_ok old add -f -
expect_in is "$EVENTS" 'p:new/filter_1 vfs_read+0'
stand_in 4.9

test_case 'UTF-16 from a Windows editor gives the same events'
expect_ok old add - <"$saved"
cp "$EVENTS" clean
for order in LE BE; do
	stand_in 4.9
	{ printf '\357\273\277' && sed 's/$/\r/' "$saved"; } | iconv -f UTF-8 -t UTF-16$order |
		expect_ok old add -
	expect_same_file "$EVENTS" clean
done

test_case 'a kernel with no probe events names the option'
rm "$EVENTS"
expect_error 1 CONFIG_KPROBE_EVENTS old add - <"$saved"
expect_error 1 CONFIG_KPROBE_EVENTS old del w
echo "p:probe/u $PROBEBOX:0" | expect_error 1 CONFIG_UPROBE_EVENTS old add -
