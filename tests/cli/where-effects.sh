#!/bin/sh
# The effect decoders agree with llvm-objdump on each CPU's C library: on what an instruction
# writes, whether it touches memory, and the base, offset and size of the access.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/where.sh"

show=$(tool effect-show)

# compare NAME CPU FILE ARGUMENT...: the arguments are effect-show's.
compare() {
	test_case "$1"
	name=$1 cpu=$2 file=$3
	shift 3
	disassemble "$name" "$file" | head -n 30000 | "$show" "$@" |
		awk -v cpu="$cpu" -f "$FIXTURES/where/effects.awk" >verdict
	expect_in lacks verdict differs
	expect [ "$(tail -n 1 verdict)" -gt 3000 ]
}

# Debian's C library for arm mixes the two instruction sets, so each gets a program of its own.
awk -v seed="${SEED:-1}" -v functions=60 -f "$FIXTURES/where/generate.awk" >program.c
for set in arm thumb; do
	compile arm gcc -O1 -m$set -DQUALIFIER= -c -o $set.o program.c
done
compare arm arm arm.o 40 4
compare thumb arm thumb.o 40 4 thumb
compare arm64 arm64 "$(compile arm64 gcc -print-file-name=libc.so.6)" 183 8
compare riscv64 riscv "$(compile riscv64 gcc -print-file-name=libc.so.6)" 243 8
compare x86_64 x86 "$(compile x86_64 gcc -print-file-name=libc.so.6)" 62 8
