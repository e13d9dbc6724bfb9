# shellcheck shell=sh
for arch in arm arm64 riscv64 x86_64; do
	compile $arch gcc -O2 -g -nostdlib -static -Wl,-e,cost "$ROOT/tests/fixtures/btf-kernel.c" -o ../$arch.elf
	pahole --btf_gen_floats --btf_encode_detached=$arch.btf ../$arch.elf
done
