#!/bin/sh
# Whatever befalls add, it adds all or nothing.
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/stand-in.sh"

saved=$FIXTURES/tracefs/saved.txt
theirs='p:theirs/w vfs_read'

test_case 'of several adds at once, one gets the name'
stand_in 4.19
for function in a b c d; do
	printf 'p:probe/w %s+4\np:probe/w %s+8\n' $function $function |
		{ STAND_IN_SLOW=1 old add -q - 2>/dev/null && echo $function >>winners; } &
done
wait
winner=$(cat winners)
expect_in is "$EVENTS" "$theirs
p:probe/w $winner+4
p:probe/w_1 $winner+8"

test_case 'faults, each in turn'
[ "$TEST_BUILD" = host ] || skip_rest 'the sanitizers have their own allocator'
expect compile host gcc -O1 -shared -fPIC -o faults.so "$FIXTURES/tracefs/faults.c"
stand_in 4.19
expect_ok old add - <"$saved"
whole=$(cat "$EVENTS")

for fault in allocation write signal; do
	test_case "$fault faults leave all or nothing, and the status says which"
	stand_in 4.19
	at=0 undone=0
	: >struck
	while [ -e struck ]; do
		rm struck
		at=$((at + 1))
		# A subshell keeps this shell from announcing the signal.
		result=$(
			FAULT=$fault FAULT_AT=$at FAULT_SIGN=struck \
				LD_PRELOAD=$SCRATCH/faults.so:$SCRATCH/stand_in.so probebox add - <"$saved" >log 2>&1
			echo $?
		) 2>/dev/null
		case $result:$(cat "$EVENTS") in
		1:"$theirs" | 143:"$theirs") undone=$((undone + 1)) ;;
		0:"$whole") stand_in 4.19 ;;
		*)
			fail "$fault $at gave status $result and left: $(cat "$EVENTS" log)"
			break
			;;
		esac
	done
	expect [ $undone -ge 4 ]
done
