#!/bin/sh
# Reading a buffer that somebody else set up, and ftrace's own records in it.
. "$(dirname "$0")/../lib/guest.sh"
. /tests/lib/trace.sh

theirs=$TRACEFS/instances/theirs
mkdir $theirs

settings() {
	cd "$1" && cat trace_options trace_clock tracing_on buffer_size_kb set_event current_tracer
}

test_case 'markers, events and stacks are read, and no setting changes'
echo 1 >$theirs/options/stacktrace
echo 1 >$theirs/events/sched/sched_process_exec/enable
"$TRACED" steps
echo 0 >$theirs/events/sched/sched_process_exec/enable
printf 'hello \033[2J\n' >$theirs/trace_marker
before=$(settings $theirs)
expect_ok probebox trace --buffer theirs --duration 0.1
expect_stdout_matches '^traced-[0-9]+ .*: sched_process_exec: filename="/fixtures/traced" pid=[0-9]+ '
expect_stdout_matches ': print: tracing_mark_write: hello \\x1b\[2J$'
expect_stdout_has ': kernel_stack:'
expect_stdout_matches '^    .*execve.*\+0x'
expect_equal "$(settings $theirs)" "$before"

test_case 'a record of another kind is shown field by field'
printf '\1\0\0\0abcd' >$theirs/trace_marker_raw
expect_ok probebox trace --buffer theirs --duration 0.1
expect_stdout_matches ': raw_data: id=(1|0x1) buf="abcd'

test_case 'a buffer that does not exist is refused with those that do'
expect_error 1 'choose from: theirs, top' probebox trace --buffer nobody

# run_tracer NAME: runs one of the top-level buffer's tracers over one write.
run_tracer() {
	echo 0 >$TRACEFS/tracing_on
	echo ksys_write vfs_write rw_verify_area >$TRACEFS/set_ftrace_filter
	echo "$1" >$TRACEFS/current_tracer
	echo 1 >$TRACEFS/tracing_on
	echo >/dev/null
	echo 0 >$TRACEFS/tracing_on
	run probebox trace --buffer top --duration 0.1
	echo nop >$TRACEFS/current_tracer
	echo >$TRACEFS/set_ftrace_filter
}

test_case 'function-graph records make a call tree with durations'
if kernel_has FUNCTION_GRAPH_TRACER; then
	run_tracer function_graph
	expect_stdout_matches 'funcgraph_entry: +\|   vfs_write\(\) \{$'
	expect_stdout_matches 'funcgraph_exit: +[0-9.]+ [num]s \|     rw_verify_area\(\);$'
	expect_stdout_matches 'funcgraph_exit: +[0-9.]+ [num]s \|   \} /\* vfs_write \*/$'
else
	skip 'this kernel has no function-graph tracer'
fi

test_case 'a function record names its caller'
if kernel_has FUNCTION_TRACER; then
	run_tracer function
	expect_stdout_matches ': function: rw_verify_area <- vfs_write$'
else
	skip 'this kernel has no function tracer'
fi
