# shellcheck shell=sh
# seed CHOICE ARCH FLAG...: the fixture's code, after the byte (in octal) that picks its CPU.
seed() {
	choice=$1 arch=$2
	shift 2
	compile "$arch" gcc -O2 -fno-pie "$@" -c "$ROOT/tests/fixtures/instructions.c" -o code.o
	binutil "$arch" objcopy -O binary -j .text code.o code
	printf '%b' "\\0$choice" | cat - code >"seed-$choice"
	rm code.o code
}

seed 10 arm -marm
seed 30 arm -mthumb
seed 13 arm64
seed 15 riscv64
seed 7 x86_64 -O3 -march=skylake-avx512
