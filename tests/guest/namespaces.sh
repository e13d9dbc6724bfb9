#!/bin/sh
# A program that exists only in another mount namespace.
. "$(dirname "$0")/../lib/guest.sh"

test_case 'the path is taken in the namespace, where even an absolute link stays'
[ "$CONFIG" = full ] || skip_rest 'this configuration has no --target-ns'
mkdir box
cp /bin/busybox box/app
mkfifo ready go
unshare -m sh -c "mount -t tmpfs none box && cp $FIXTURES/markers box/real &&
	ln -s $PWD/box/real box/app; echo >ready; read -r _ <go; box/app" >/dev/null &
pid=$!
read -r _ <ready
expect_error 1 'tick' probebox add -x "$PWD/box/app" 'tick first'
expect_ok probebox add --target-ns $pid -x "$PWD/box/app" 'inside=tick first'
expect_ok probebox list
expect_stdout_matches 'on tick.*markers\.c'
echo 1 >$TRACEFS/events/probe_real/inside/enable
echo >go
wait $pid
expect_in has $TRACEFS/trace 'first=11'

test_case 'once the process is gone, the event is still listed and removed'
expect_ok probebox list
expect_stdout_has probe_real:inside
expect_ok probebox del -f inside
expect_error 1 "namespace of process $pid" probebox add --target-ns $pid -x /bin/sh main
