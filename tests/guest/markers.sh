#!/bin/sh
# SDT markers, live.
. "$(dirname "$0")/../lib/guest.sh"
program=$FIXTURES/markers

test_case 'funcs lists the markers'
expect_ok probebox funcs -x $program '*sdt*'
expect_stdout_has sdt_demo:tick

for program in $program $program-O0; do
	test_case "arguments in registers, constants and memory, and a semaphore: ${program##*/}"
	expect_equal "$($program)" semaphore=0
	expect_ok probebox trace -x "$program" -a %sdt_demo:tick -a %sdt_demo:widths \
		-a %sdt_demo:twice -a %sdt_demo:guarded -- "$program"
	expect_stdout_has 'tick: arg1=11 arg2=22 arg3=33'
	expect_stdout_has 'widths: arg1=-5 arg2=-5000000000 arg3=-300 arg4='
	expect_stdout_has 'twice: arg1=1'
	expect_stdout_has 'twice: arg1=2'
	expect_stdout_has 'guarded: arg1=44'
	expect_stdout_has semaphore=1
	expect_equal "$($program)" semaphore=0
done
