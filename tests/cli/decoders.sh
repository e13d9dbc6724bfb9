#!/bin/sh
# Lengths, flows, targets and data agree with objdump, on what compilers and libraries hold.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/outlines.sh"

# compiled ARCH TARGET COMPILER FLAG...
compiled() {
	arch=$1
	shift
	test_case "$*"
	expect_ok compile "$@" -nostdlib -static -Wl,-e,callee,--unresolved-symbols=ignore-all \
		"$FIXTURES/instructions.c" -o program
	expect_as_objdump "$arch" program program 80
}

for compiler in gcc clang; do
	compiled arm arm $compiler -O2 -marm -fno-pie
	compiled arm arm $compiler -O2 -marm -fpie
	compiled arm arm $compiler -Os -mthumb -fno-pie
	compiled arm64 arm64 $compiler -O3 -mbranch-protection=standard -mno-outline-atomics
	compiled x86_64 x86_64 $compiler -O3 -march=skylake-avx512 -fcf-protection
done
compiled arm arm gcc -O0 -mthumb -fno-pie
compiled arm arm gcc -O2 -marm -mbig-endian -fno-pie
compiled riscv64 riscv64 gcc -O2
compiled riscv32 riscv64 gcc -O2 -march=rv32gc -mabi=ilp32d
compiled i386 x86_64 gcc -O3 -m32 -march=haswell

for arch in arm64 riscv64 x86_64; do
	test_case "the C library of $arch"
	echo 'int main(void) { return 0; }' >empty.c
	expect_ok compile $arch gcc -static empty.c -o program
	expect_as_objdump $arch program program 50000
done
