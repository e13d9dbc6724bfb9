#!/bin/sh
# DWARF, BTF and packs past their limits get a refusal, in 64 MB and with little CPU time.
. "$(dirname "$0")/../lib/cli.sh"

# refused TEXT ARGUMENT...: a sanitizer needs far more address space.
refused() {
	text=$1
	shift
	[ "$TEST_BUILD" = sanitize ] && limits='' || limits='ulimit -v 65536; ulimit -t 2;'
	expect_error 1 "$text" sh -c "$limits"' exec probebox "$@"' sh "$@"
}

# assemble FILE: the bytes of the directives on standard input.
assemble() {
	compile x86_64 gcc -c -x assembler - -o bytes.o
	binutil x86_64 objcopy -O binary -j .text bytes.o "$1"
}

# with_section NAME: ./changed is ./changed with that section assembled from standard input.
with_section() {
	assemble contents
	binutil x86_64 objcopy --update-section "$1=contents" changed
}

# with_entries: a program whose one unit holds f, with what standard input gives inside it.
# Abbreviation 3 is a block, 4 a variable whose type is at offset 13, and 5 a typedef of that.
with_entries() {
	cp program changed
	with_section .debug_abbrev <<-END
		.byte 1, 0x11, 1, 0x13, 0x0b, 0, 0
		.byte 2, 0x2e, 1, 0x03, 0x08, 0x11, 0x01, 0x12, 0x0b, 0, 0
		.byte 3, 0x0b, 1, 0, 0
		.byte 4, 0x34, 0, 0x03, 0x08, 0x49, 0x11, 0x1c, 0x0b, 0, 0
		.byte 5, 0x16, 0, 0x49, 0x11, 0, 0, 0
	END
	with_section .debug_info <<-END
		.long 9f - 1f; 1: .short 4; .long 0; .byte 8
		.byte 1, 0x0c, 5, 13, 2; .asciz "f"; .quad 0x$(nm program | sed -n 's/ T f$//p'); .byte 1
		$(cat)
		.byte 0, 0; 9:
	END
}

echo 'void f(void) {}' >f.c
compile x86_64 gcc -g -O1 -nostdlib -static -Wl,-e,f f.c -o program

test_case 'DWARF: the made-up unit is sound, and a typedef of itself is refused'
echo '.byte 4; .asciz "v"; .byte 13, 0' | with_entries
expect_ok probebox add -D -x changed f
refused 'a type contains itself' add -D -x changed 'f v'

test_case 'DWARF: nesting, variables, entries and names'
echo '.fill 100000, 1, 3' | with_entries
refused 'nested too deeply' add -D -x changed f
echo '.rept 20000; .byte 4; .asciz "v"; .byte 13, 0; .endr' | with_entries
refused 'a function is too large' add -D -x changed f
echo '.fill 1100000, 2, 3' | with_entries
refused 'a function is too large' add -D -x changed f
echo '.byte 4; .fill 300000, 1, 65; .byte 0, 13, 0' | with_entries
refused 'a string is too long' add -D -x changed f

test_case 'DWARF: units and abbreviations'
echo '.rept 270000; .long 9; .short 4; .long 0; .byte 8, 1, 0x0c; .endr' | with_section .debug_info
refused 'too many units' add -D -x changed f
: | with_entries
echo '.rept 270000; .byte 1, 0x11, 0, 0, 0; .endr' | with_section .debug_abbrev
refused 'too many abbreviations' add -D -x changed f

test_case 'DWARF: strings that claim to go on far past the end of the file'
cp program changed
headers=$(readelf -h changed | awk '/Start of section headers/ { print $5 }')
number=$(readelf -SW changed | sed -n 's/^ *\[ *\([0-9]*\)\] .debug_str .*/\1/p')
printf '\001' | dd of=changed bs=1 seek=$((headers + number * 64 + 39)) conv=notrunc 2>/dev/null
refused 'changed' add -D -x changed function

test_case 'BTF: sizes, and a typedef of itself'
echo '.long 0x1eb9f, 24, 0, 0x2000000, 0, 1' | assemble large.btf
refused 'over the limit of 16 MiB' vars -k large.btf f
assemble cycle.btf <<END
.long 0x1eb9f, 24, 0, 2f - 1f, 2f - 1f, 3f - 2f
1: .long 3, 1 << 24, 8, 64
.long 8, 4 << 24 | 1, 8, 16, 1, 0
.long 1, 8 << 24, 3
.long 0, 13 << 24 | 1, 0, 1, 3
.long 1, 12 << 24, 4
2: .asciz "", "f", "long", "pt_regs", "orig_ax"; 3:
END
refused 'a type contains itself' add -D -k cycle.btf 'f f'

test_case 'packs: a block that claims to be huge, and one that is larger than it claims'
head -c 100000000 /dev/zero | gzip -1 | tail -c +11 >zeros
for size in 0x7fffffff 0x1400000; do
	assemble bomb.pack <<-END
		.ascii "\\211PBXPK\\r\\n"; .long 1; .quad 20
		.long 2f - 1f, $size; 1: .byte 0x78, 1; .incbin "zeros"; 2:
	END
	refused 'damaged pack' funcs -x bomb.pack
done
