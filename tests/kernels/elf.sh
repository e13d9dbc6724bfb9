#!/bin/sh
# Real kernels' symbols against readelf, and real modules' relocations against lld.
PROBEBOX=none
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/relocations.sh"
show=$(tool elf-show) || exit 1
[ -x "$show" ]

for arch in $ARCHES; do
	vmlinux=$(vmlinux "$arch")

	test_case "$arch: the functions are readelf's, and each is found by name and by address"
	readelf -sW "$vmlinux" | awk '$4 == "FUNC" && $7 != "ABS" && $8 !~ /^__(pfx|cfi)_/ {
		sub(/^0*/, "", $2); print $8, $2 }' | sort -u >truth
	"$show" "$vmlinux" functions | cut -d' ' -f1,2 | sort -u >ours
	expect test "$(wc -l <truth)" -gt 40000
	# Code that the kernel only copies elsewhere is kept in data sections.
	expect test "$(comm -13 ours truth | wc -l)" -lt 40
	expect_not grep -E '^(\.L|\$)' ours
	sed 's/[@ ].*//' ours | xargs "$show" "$vmlinux" find | cut -d' ' -f1,2 | sort -u >found
	expect_equal "$(comm -13 found ours)" ''
	cut -d' ' -f2 ours >addresses
	"$show" "$vmlinux" at <addresses | cut -d' ' -f2 >found
	expect_same_file found addresses

	test_case "$arch: the image knows its build-id, and whether it can move"
	expect_ok "$show" "$vmlinux" image
	expect_stdout_has "identity=$(readelf -n "$vmlinux" | sed -n 's/.*Build ID: //p')"
	case $arch in
	arm | riscv64) expect_stdout_has fixed=1 ;;
	*) expect_stdout_has fixed=0 ;;
	esac

	test_case "$arch: a boot image is not taken for a vmlinux"
	expect_error 1 'is a boot image' "$show" "$(kernel_image "$arch")" image

	test_case "$arch: a module reads as the linker would make it"
	expect_as_linked "$(debug_module "$arch" virtio_blk)" '^(\.debug|\.text|\.init|\.data|__[a-z]*_table)'

	test_case "$arch: an installed module has the functions of its debug copy"
	"$show" "$(installed_module "$arch" dummy)" functions | sort >ours
	"$show" "$(debug_module "$arch" dummy)" functions | sort >truth
	expect_in has ours dummy_xmit
	expect_same_file ours truth
done
