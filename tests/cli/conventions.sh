#!/bin/sh
# The calling conventions against GCC's own word on random prototypes, for every ABI.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"

conventions=$(tool conventions)
count=120
[ "${EXHAUSTIVE:-0}" != 1 ] || count=3000
awk -v seed="${SEED:-1}" -v count=$count -f "$FIXTURES/prototypes.awk" >prototypes.c
seq -f f%g 0 $((count - 1)) >names

while read -r arch flags; do
	test_case "parameters are where GCC has them: $arch $flags"
	# shellcheck disable=SC2086 # several flags
	expect_ok compile "$arch" gcc -O1 -g -w -Wno-psabi -nostdlib -static $flags prototypes.c \
		-Wl,-e,f0,--unresolved-symbols=ignore-all,--noinhibit-exec -o program
	expect_ok "$conventions" program <names
	expect_stdout_matches "^$count functions: [0-9]{3,} parameters agree, 0 disagree"
done <<END
arm -marm
arm -mfloat-abi=softfp
arm -mbig-endian
arm64
arm64 -mbig-endian
riscv64
riscv64 -mabi=lp64
riscv64 -march=rv32gc -mabi=ilp32d
riscv64 -march=rv32imafc -mabi=ilp32f
x86_64
END
