#!/bin/sh
# Modules' sections, read in random pieces, against what a linker makes of them.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/relocations.sh"
show=$(tool elf-show) || exit 1
[ -x "$show" ]

while read -r arch compiler flags; do
	test_case "code, data and debug sections match the linker's: $arch $compiler $flags"
	# shellcheck disable=SC2086 # several flags
	expect_ok compile "$arch" "$compiler" -O2 -g -fno-pic $flags -c "$FIXTURES/elf/module.c" -o module.ko
	expect_as_linked module.ko '^\.(debug|text|init|data)'
done <<-END
	arm gcc -marm
	arm gcc -mthumb
	arm64 gcc
	riscv64 gcc -mno-relax -mcmodel=medany
	riscv64 gcc -mno-relax -mcmodel=medlow
	x86_64 gcc -mcmodel=kernel
	x86_64 gcc -gz=zlib
	aarch64_be-linux-gnu clang
	riscv32-linux-gnu clang -mno-relax
	i386-linux-gnu clang
END

# branches ARCH FLAG INSTRUCTION...: each goes to another section, once forwards and once back.
branches() {
	test_case "branches between sections match the linker's: $1 $2"
	arch=$1 flag=$2
	shift 2
	for pair in one:two two:one; do
		printf '.section .text.%s,"ax"\n.globl %s\n.type %s, %%function\nnop\n%s:\n' \
			"${pair%:*}" "${pair%:*}" "${pair%:*}" "${pair%:*}"
		printf "%s ${pair#*:}\n" "$@"
	done | sed '1i .ifdef UNIFIED\n.syntax unified\n.endif' >branches.s
	expect_ok compile "$arch" gcc "$flag" -c branches.s
	expect_as_linked branches.o text
}
branches arm -Wa,--defsym,UNIFIED=1 b bl beq
branches arm -Wa,--defsym,UNIFIED=1,-mthumb b.w bl beq.w
branches arm64 -g b bl b.eq 'cbz x0,' 'tbz x1, 3,' 'adr x2,' 'ldr w3,'
branches riscv64 -mno-relax jal call tail '.reloc ., R_RISCV_BRANCH,' '.4byte 0x63 #' \
	'.reloc ., R_RISCV_RVC_BRANCH,' '.2byte 0xc101 #' '.reloc ., R_RISCV_RVC_JUMP,' '.2byte 0xa001 #'

# set_type FILE NUMBER TYPE: changes an entry of .rela.debug_loclists, for types that are newer
# than the assembler.
set_type() {
	table=$(readelf -rW "$1" | sed -n 's/.*debug_loclists. at offset \(0x[0-9a-f]*\).*/\1/p')
	printf '%b' "\\0$(printf %o "$3")" |
		dd of="$1" bs=1 seek=$((table + 24 * $2 + 8)) conv=notrunc status=none
}

test_case 'a riscv ULEB128 pair gives the difference, in the length that the assembler chose'
compile riscv64 gcc -x assembler -c -o uleb.o - <<-END
	low: .skip 300
	high: nop
	.section .debug_loclists
	.byte 0x11
	.reloc ., R_RISCV_SET8, high
	.reloc ., R_RISCV_SUB8, low
	.byte 0x80, 0x80, 0, 0x22
END
set_type uleb.o 0 60
set_type uleb.o 1 61
expect_equal "$("$show" uleb.o bytes .debug_loclists | od -An -tx1)" ' 11 ac 82 00 22'

test_case 'an unknown type in a debug section is an error'
set_type uleb.o 1 190
expect_error 1 '.debug_loclists of uleb.o has a relocation of type 190' \
	"$show" uleb.o bytes .debug_loclists

test_case 'big-endian arm has its addends in its own byte order'
printf '.data\n.word 0\nitem: .word item + 0x102\n' |
	compile armeb-linux-gnueabi clang -x assembler -c -o big.o -
data=$("$show" big.o sections | sed -n 's/^\.data //p')
expect_equal "$("$show" big.o bytes .data | od -An -tx1 | tr -d ' ')" \
	"$(printf '00000000%08x' $((data + 4 + 0x102)))"

test_case 'pointers that only the loader fills are read as it would fill them'
echo 'static int item = 1; int *pointer __attribute__((section("table"))) = &item;' |
	compile aarch64-linux-gnu clang -x c -fPIC -shared -nostdlib -o loaded.so -
expect_equal "$("$show" loaded.so bytes table | od -An -tx8 | tr -d ' ')" \
	"$(nm loaded.so | sed -n 's/ d item$//p')"
