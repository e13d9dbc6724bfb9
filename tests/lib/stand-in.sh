# shellcheck shell=sh
# An old kernel's tracefs in a folder, for command-line tests. Load it after cli.sh.

compile host gcc -O1 -shared -fPIC -o stand_in.so "$FIXTURES/tracefs/stand_in.c" || exit 1
ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0
EVENTS=$TRACEFS_PATH/kprobe_events

# stand_in 4.9|4.19: starts it afresh, with one event of somebody else's.
stand_in() {
	export STAND_IN="$1"
	rm -rf "$TRACEFS_PATH"
	mkdir -p "$TRACEFS_PATH/events/theirs/w"
	echo 0 >"$TRACEFS_PATH/events/theirs/w/enable"
	echo 'p:theirs/w vfs_read' >"$EVENTS"
	: >"$TRACEFS_PATH/kprobe_profile"
	: >"$TRACEFS_PATH/set_event"
	{
		# shellcheck disable=SC2016 # the kernel's own words
		echo 'fetcharg: $stack, $retval, $comm  type: s8/16/32/64, u8/16/32/64, x8/16/32/64, string'
		[ "$1" = 4.9 ] || echo 'r[maxactive][:[<group>/]<event>]  place (kretprobe): <symbol>[+<offset>]'
	} >"$TRACEFS_PATH/README"
}

# old ARGUMENT...: probebox on that kernel.
old() {
	LD_PRELOAD=$SCRATCH/stand_in.so probebox "$@"
}
