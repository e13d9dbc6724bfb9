#!/bin/sh
# trace on a board with no debug information: definitions from the host, and hits from boot.
# shellcheck disable=SC2016 # $retval is probebox's
. "$(dirname "$0")/../lib/kernels.sh"

test_case 'the host makes the text and the boot parameter'
expect_ok probebox add -D -k "$(vmlinux arm)" -a 'do_truncate length' \
	-a 'do_sys_openat2%return filename=filename:ustring $retval'
cp "$STDOUT" saved
expect_ok probebox add --cmdline -k "$(vmlinux arm)" 'early=platform_probe%return $retval'

guest_cases -p "$(static_probebox arm board)" -f "$(static_probebox arm full):bin/full" -f saved \
	-a "$(cat "$STDOUT")" arm - <<'END'
test_case 'hits from boot are decoded, although the kernel gives their event no folder'
expect_ok full trace --buffer top --duration 0.1
expect_stdout_matches ': early: .*=(0|0x0)$'
expect_stdout_lacks unknown_
expect_equal "$(ls $TRACEFS/instances)" ''

test_case 'the board joins a register pair, and pairs a return with its entry'
expect_ok probebox trace - -- sh -c 'truncate -s 5000000000 big; cat /no/file; true' </saved
expect_stdout_matches '^truncate-.*: do_truncate: length=5000000000$'
expect_stdout_has 'do_sys_openat2__return: filename="/no/file" retval=-2 (ENOENT)'
END
