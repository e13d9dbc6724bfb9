#!/bin/sh
# The real kernels' instructions, against objdump.
PROBEBOX=none
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/outlines.sh"

# block_address N: N times 64 KiB into .text. Shells cannot add to a whole 64-bit address.
block_address() {
	text=$(binutil "$arch" objdump -h -j .text "$kernel" | awk '$2 == ".text" { print $4 }')
	high=${text%????????}
	printf '%s%08x' "$high" $((0x${text#"$high"} + $1 * 65536))
}

for arch in $ARCHES; do
	test_case "$arch: lengths, flows, targets and data"
	kernel=$(vmlinux "$arch")
	if [ "${EXHAUSTIVE:-0}" = 1 ]; then
		expect_as_objdump "$arch" kernel "$kernel" 2000000
	else
		block=$(seq 16 140 | sample 1)
		expect_as_objdump "$arch" kernel "$kernel" 1000 "$(block_address "$block")" \
			"$(block_address $((block + 2)))" "$(block_address $((block + 3)))"
	fi

	test_case "$arch: a module's functions have their ftrace sites and their exits"
	expect_ok "$outline" module "$(debug_module "$arch" dummy)"
	expect_stdout_matches '^function dummy_xmit [0-9a-f]+ - exits$'
	expect_stdout_matches '^function dummy_init_module [0-9a-f]+ init '
done
