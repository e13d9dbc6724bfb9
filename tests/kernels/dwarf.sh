#!/bin/sh
# minidwarf against libdw, and the search's filter against a plain walk, on real kernels.
PROBEBOX=none
. "$(dirname "$0")/../lib/kernels.sh"
show=$(tool dwarf-show) && compare=$(tool dwarf-compare) || exit 1

one_in=50 names=20
[ "${EXHAUSTIVE:-0}" = 0 ] || one_in=1 names=1000

for kernel in $ARCHES; do
	test_case "entries, locations, rows and frames are those that libdw reads: $kernel"
	expect_ok "$compare" "$(vmlinux "$kernel")" $one_in
	expect_stdout_matches 'entries=[1-9].* locations=[1-9].* rows=[1-9].* frame_rows=[1-9]'

	test_case "searching finds all that a plain walk does: $kernel"
	expect_ok "$show" "$(vmlinux "$kernel")" check-search $names
done

test_case 'one CPU finds the same sites as two'
if [ "$(nproc)" -lt 2 ]; then
	skip 'this machine has one CPU'
else
	expect_ok taskset 1 "$show" "$(vmlinux arm)" search fsnotify_access
	expect test "$(wc -l <"$STDOUT")" -gt 1
	cp "$STDOUT" alone
	expect_ok "$show" "$(vmlinux arm)" search fsnotify_access
	expect_same_file "$STDOUT" alone
fi

test_case 'every function loads, and under 1 in 500 locations is of a kind that is not reduced'
expect_ok "$show" "$(vmlinux arm)" load-all
# shellcheck disable=SC2016 # awk's fields
expect awk '/found/ { found = $1 } /cannot follow/ { lost = $1 } END { exit !(found > 500 * lost) }' \
	"$(cp "$STDOUT" losses && echo losses)"
