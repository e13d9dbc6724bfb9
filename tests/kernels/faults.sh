#!/bin/sh
# Faults in add and trace on a real kernel, with the host's dynamic build and a preloaded library.
. "$(dirname "$0")/../lib/kernels.sh"

test_case 'the host build runs in a guest'
[ "$(uname -m)" = x86_64 ] || skip_rest 'it needs an x86_64 host'
mkdir root
expect compile host gcc -O1 -shared -fPIC -o root/faults.so "$FIXTURES/tracefs/faults.c"
dynamic=$(build host/probebox)
ldd "$dynamic" | grep -o '/[^ ]*/lib\(elf\|z\|zstd\)[-.][^ ]*' | while read -r library; do
	mkdir -p root/lib && cp -L "$library" root/lib
done

guest_cases -p "$dynamic" -r root -t 900 x86_64 - <<'END'
everything() {
	tracefs_state
	cd $TRACEFS && cat set_event set_event_pid tracing_on buffer_size_kb && grep -v '^#' trace
}

probebox add -D -a 'w=vfs_write %dx' -a 'vfs_read%return' >saved
echo 'p:theirs/e vfs_symlink' >>$TRACEFS/kprobe_events
echo 1 >$TRACEFS/events/theirs/e/enable
echo 'their record' >$TRACEFS/trace_marker
before=$(everything)

# each_fault KIND STRIDE ARGUMENT...: every STRIDE'th chance, from a seeded start.
each_fault() {
	fault=$1 stride=$2
	shift 2
	[ "$EXHAUSTIVE" = 0 ] || stride=1
	test_case "$1: $fault faults leave tracefs as it was"
	at=$((SEED % stride + 1)) strikes=-1
	: >struck
	while [ -e struck ]; do
		rm struck
		run timeout -s KILL 60 env FAULT="$fault" FAULT_AT=$at FAULT_SIGN=struck \
			LD_PRELOAD=/faults.so probebox "$@" <saved
		[ $status != 137 ] || { fail "$fault $at made it hang" && return; }
		[ "$1:$status" != add:0 ] || probebox del -q '*'
		[ "$(everything)" = "$before" ] || { fail "$fault $at left: $(everything)" && return; }
		at=$((at + stride)) strikes=$((strikes + 1))
	done
	expect_status 0
	expect [ $strikes -gt 0 ]
}

each_fault write 1 add -
each_fault allocation 37 add -
each_fault signal 13 add -
each_fault write 1 trace - -- true
each_fault allocation 1 trace - -- true
each_fault allocation 7 trace --transport perf - -- true
each_fault signal 23 trace - -- true

test_case 'a full disk leaves the cache as it was'
mkdir disk && mount -t tmpfs -o size=16k none disk
export XDG_CACHE_HOME=$PWD/disk
expect_ok probebox add -D --cache - <saved
cache=$(ls -l disk/probebox/events; cat disk/probebox/events/*)
cat /dev/zero >disk/filler 2>/dev/null
sed 's|probe/w |probe/v |' saved | expect_error 1 'No space left' probebox add --cache -
expect_equal "$(ls -l disk/probebox/events; cat disk/probebox/events/*)" "$cache"
expect_equal "$(everything)" "$before"
umount disk

test_case 'lockdown is named'
mount -t securityfs none /sys/kernel/security
echo confidentiality >/sys/kernel/security/lockdown
expect_error 1 'lockdown=integrity' probebox add - <saved
run probebox check
expect_status 1
expect_stdout_has 'locked down'
END
