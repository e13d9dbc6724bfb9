#!/bin/sh
# What the other guest tests take for granted.
. "$(dirname "$0")/../lib/guest.sh"

test_case 'tracefs starts empty'
expect_ok tracefs_state
expect_stdout ''

test_case 'dynamically linked fixtures run'
run $FIXTURES/exit-with 7
expect_status 7

test_case 'a module loads'
expect_ok load_module dummy
expect_in has /proc/modules dummy
expect_ok rmmod dummy
