#!/bin/sh
# Which hits trace takes, through both transports, and what it leaves behind.
. "$(dirname "$0")/../lib/guest.sh"
. /tests/lib/trace.sh

test_case 'a kprobe gives the hits of the command alone, under its name, and its status'
"$TRACED" endless 99 &
bystander=$!
at_exit "kill $bystander"
run probebox trace "w=vfs_write size=$ARG3:u32" -- \
	sh -c 'dd if=/dev/zero of=x bs=512 count=2 2>&-; exit 7'
expect_status 7
expect_stdout_matches '^dd-[0-9]+ .*: w: size=512$'
expect_equal "$(grep -c size=512 "$STDOUT")" 2
expect_tidy

probebox add -q -x "$TRACED" "step number=$ARG1:u32"
for transport in ftrace perf; do
	if [ $transport = perf ] && ! kernel_has PERF_EVENTS; then
		test_case 'perf carries hits too'
		skip 'this kernel has no perf events'
		continue
	fi

	test_case "$transport: hits on two CPUs all come, in time order"
	expect_ok probebox trace --transport "$transport" -e 'probe_traced:st*' -- "$TRACED" parallel 500
	expect_equal "$(grep -c '^traced-.* \[000\] .*number=[0-9]\{1,3\}$' "$STDOUT")" 500
	expect_equal "$(grep -c '^traced-.* \[001\] .*number=1000...$' "$STDOUT")" 500
	expect_equal "$(wc -l <"$STDOUT")" 1000
	expect awk '$3 + 0 < time { exit 1 } { time = $3 + 0 }' "$STDOUT"

	test_case "$transport: each hit is shown or counted as lost"
	expect_ok probebox trace --transport "$transport" -e step --buffer-size 16K -- "$TRACED" flood 3000
	lost=$(sed -n 's/^lost \([0-9]*\) events.*/\1/p' "$STDERR")
	expect test "${lost:-0}" -gt 0
	expect_equal $((${lost:-0} + $(wc -l <"$STDOUT"))) 3000
done

test_case 'nothing before the first instruction of the command is shown'
expect_ok probebox trace -e raw_syscalls:sys_enter -- true
expect_stdout_matches '^true-.*: sys_enter: id=[0-9]+ args=\{([0-9]+,){5}[0-9]+\}$'
expect_stdout_lacks probebox-

test_case 'a command that cannot run gives the status that a shell would'
expect_error 127 'cannot run no-such-command' probebox trace -e step -- no-such-command

test_case '--count ends the trace, and the command'
expect_ok probebox trace -e step --count 2 -- "$TRACED" endless 5
expect_hits 'step: number=5
step: number=5'

test_case '-p takes one process'
"$TRACED" endless 42 &
expect_ok probebox trace -e step -p $! --count 5
kill $!
expect_stdout_has number=42
expect_stdout_lacks number=99

test_case '--duration ends a trace, which says when it saw nothing'
expect_ok probebox trace -e step --filter 'number == 1' --duration 100ms
expect_stdout ''
expect_stderr_has 'no hits'

test_case 'a full disk leaves no capture, and a full output is a failure'
mkdir disk && mount -t tmpfs -o size=16k none disk
expect_error 1 'No space left' probebox trace -e step -o disk/full.dat -- "$TRACED" steps 1500
expect_equal "$(ls -A disk)" ''
expect_error 1 'No space left' sh -c "probebox trace -e step -- $TRACED steps 1500 >disk/text"
umount disk
expect_tidy
probebox del -q step

test_case 'two run at once, and a signal ends one tidily'
spec="step number=$ARG1:u32"
probebox trace -x "$TRACED" "$spec" >first 2>&1 &
first=$!
probebox trace -x "$TRACED" "$spec" >second 2>&1 &
second=$!
wait_for number=99 first
wait_for number=99 second
kill -TERM $first
expect wait $first
expect_equal "$(ls $TRACEFS/instances)" probebox_$second

test_case 'the next trace sweeps up after one that was killed, and a closed pipe ends it'
kill -KILL $second
wait $second 2>/dev/null
expect_ok sh -c "probebox trace -x $TRACED '$spec' | head -n 1"
expect_stderr_has 'removed what an earlier trace left'
expect_hits 'step: number=99'
expect_tidy

test_case 'output that is piped on does not feed back'
expect_ok sh -c "{ until [ -e one ] && [ -e two ]; do :; done; exec probebox trace -e raw_syscalls:sys_enter -c 30; } |
	{ : >one; exec cat; } | { : >two; exec cat; }"
expect_stdout_has sys_enter:
expect_stderr_matches 'leaving out .*, which carries this output'
expect_stdout_lacks cat-
expect_stdout_lacks probebox-

test_case 'nor does output to a pseudo-terminal'
if kernel_has UNIX98_PTYS; then
	mkdir -p /dev/pts && mount -t devpts none /dev/pts
	expect_ok "$TRACED" terminal probebox trace -e raw_syscalls:sys_enter -c 30
	expect_stdout_has sys_enter:
	expect_stdout_has 'leaving out relay-'
	expect_not grep ^relay- "$STDOUT"
	umount /dev/pts
else
	skip 'this kernel has no pseudo-terminals'
fi

test_case 'a process that joins the pipeline later is found'
probebox trace -e raw_syscalls:sys_enter 2>notes |
	{ head -n 1 && sh -c 'echo $$ >late; exec cat'; true; } >/dev/null &
wait_for . late
wait_for "-$(cat late), which carries" notes
expect kill "$(pidof probebox)"
wait $!

test_case 'a failure leaves nothing, and does not run the command'
expect_error 1 'did you mean sched_switch' \
	probebox trace -x "$TRACED" step -e sched:sched_swich -- touch ran
expect_not test -e ran
expect_tidy
expect_equal "$(cat $TRACEFS/set_event $TRACEFS/set_event_pid $TRACEFS/tracing_on)" 1
