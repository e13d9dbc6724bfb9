#!/bin/sh
# Wrong calls of trace are refused before tracefs is touched.
. "$(dirname "$0")/../lib/cli.sh"

test_case 'it needs something to trace'
expect_error 2 'say what to trace' probebox trace
expect_error 2 'say what to trace' probebox trace -- true
expect_error 2 'a command must follow' probebox trace -e a:b --

test_case 'numbers are checked'
for duration in 0 -1 1x . 1e3 99999999999999999999; do
	expect_error 2 '--duration takes seconds' probebox trace -e a:b --duration=$duration
done
for size in 0 1K 2G 4096M K 1MM; do
	expect_error 2 '--buffer-size takes' probebox trace -e a:b --buffer-size=$size
done
expect_error 2 '--count takes a positive number' probebox trace -e a:b --count 0
expect_error 2 'ftrace or perf' probebox trace -e a:b --transport post

test_case 'options that contradict each other are named'
expect_error 2 '--pid or a command' probebox trace -e a:b -p 1 -- true
expect_error 2 '--buffer and --stack' probebox trace --buffer top --stack
expect_error 2 '--latency and --event' probebox trace --latency -e a:b
expect_error 2 'takes no SPEC' probebox trace --buffer top vfs_read
