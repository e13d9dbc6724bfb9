#!/bin/sh
# Symbols and compressed sections, against binutils.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
show=$(tool elf-show) || exit 1
[ -x "$show" ]

# names FILE PATTERN: what is found, as sorted NAME:FLAGS words.
names() {
	"$show" "$1" find "$2" | awk '{ print $1 ":" $4 }' | sort | xargs
}

# address FILE NAME, in hex
address() {
	"$show" "$1" find "$2" | awk '{ print $2; exit }'
}

# name_at FILE NAME OFFSET
name_at() {
	printf '%x\n' $((0x$(address "$1" "$2") + $3)) | "$show" "$1" at | cut -d' ' -f1
}

for arch in $ARCHES; do
	test_case "versions, aliases and IFUNCs, with each symbol once and no labels: $arch"
	thumb=
	[ "$arch" != arm ] || thumb=t
	expect_ok compile "$arch" gcc -O1 -g -fPIC -shared "$FIXTURES/elf/library.c" -o library.so \
		-Wl,--version-script="$FIXTURES/elf/library.map"
	binutil "$arch" strip -o stripped.so library.so
	for file in library.so stripped.so; do
		expect_equal "$(names $file greet)" "greet@@V2:Fg$thumb greet@V1:Fg$thumb"
		expect_equal "$(names $file pick)" "pick@@V1:Fgi$thumb"
		expect_equal "$(names $file counter)" 'counter@@V1:Dg'
		expect_equal "$(name_at $file __internal_work 9)" 'work@@V1'
		expect_equal "$(name_at $file counter 3)" 'counter@@V1'
	done
	expect_equal "$(names library.so 'pick_*')" "pick_generic:F$thumb"
	expect_equal "$(names stripped.so 'pick_*')" ''
	[ -z "$thumb" ] || expect_equal $((0x$(address library.so work) % 2)) 0
	expect_ok "$show" library.so functions
	expect_equal "$(sort "$STDOUT" | uniq -d)" ''
	expect_not grep -E 'label|^[$.]' "$STDOUT"
done

test_case 'a name finds its clones, and no name that merely ends or starts like it'
for name in weigh weigh.isra.0 weigh.part.1.cold outweigh weighed; do
	printf '.type %s, @function\n%s: ret\n.size %s, 1\n' $name $name $name
done | compile x86_64 gcc -x assembler -shared -nostdlib -o clones.so -
expect_equal "$(names clones.so weigh)" 'weigh.isra.0:F weigh.part.1.cold:F weigh:F'
expect_equal "$(names clones.so weigh.isra.0)" 'weigh.isra.0:F'
expect_equal "$(names clones.so 'w*h')" 'weigh.isra.0:F weigh.part.1.cold:F weigh:F'

test_case 'every name and address of a large table is found, before and after the index is sorted'
awk -v seed="${SEED:-1}" 'BEGIN { srand(seed)
	for (i = 0; i < 9000; i++) {
		name = sprintf("f%0" int(rand() ^ 6 * 600 + 1) "d", i); size = int(rand() * 9) + 1
		printf ".type %s, @function\n%s: .skip %d\n.size %s, %d\n.byte 0\n", name, name, size, name, size
	} }' | compile x86_64 gcc -x assembler -shared -nostdlib -o large.so -
readelf -sW large.so | awk '$4 == "FUNC" { sub(/^0*/, "", $2); print $8, $2, $3, "F" }' >truth
expect_equal "$(wc -l <truth)" 9000
cut -d' ' -f1 truth | xargs "$show" large.so find >found
expect_same_file found truth
while read -r _ start size _; do
	printf '%x\n%x\n' $((0x$start + size - 1)) $((0x$start + size))
done <truth | "$show" large.so at >found
sed 'a none' truth >expected
expect_same_file found expected

test_case 'a table too large to index at once gives the same answers, in batches and then whole'
awk 'BEGIN { for (i = 0; i < 400000; i++) printf ".type f%d, @function\nf%d: .byte 0, 0\n.size f%d, 1\n", i, i, i
	print ".set alias, f19999" }' | compile x86_64 gcc -x assembler -shared -nostdlib -o huge.so -
readelf -sW huge.so | awk '$4 == "FUNC" && ++seen % 20000 == 0 { sub(/^0*/, "", $2); print $8, $2, $3, "F" }' >truth
expect_equal "$(wc -l <truth)" 20
cut -d' ' -f1 truth | xargs "$show" huge.so find >found
expect_same_file found truth
cut -d' ' -f2 truth | "$show" huge.so at >found
expect_same_file found truth

test_case 'an address after a nested symbol belongs to the one around it'
compile x86_64 gcc -x assembler -shared -nostdlib -o nested.so - <<-END
	.type outer, @function; .type inner, @function
	outer: .skip 4
	inner: .skip 2; .size inner, 2
	.skip 4; .size outer, 10
END
expect_equal "$(name_at nested.so outer 5) $(name_at nested.so outer 6)" 'inner outer'

seq 400000 >numbers
printf '.section .debug_info\n.incbin "numbers"\n' >numbers.s
for form in zlib-gabi zlib-gnu zstd; do
	test_case "a section compressed as $form reads the same in any order"
	compile x86_64 gcc -c numbers.s
	expect_ok binutil x86_64 objcopy --compress-debug-sections=$form numbers.o $form.o
	expect test "$(wc -c <$form.o)" -lt 1500000
	"$show" $form.o bytes .debug_info >ours
	expect cmp ours numbers
done

test_case 'a damaged stream is reported'
printf 'damage' | dd of=zlib-gabi.o bs=1 seek=300000 conv=notrunc status=none
expect_error 1 'zlib-gabi.o is damaged (.debug_info)' "$show" zlib-gabi.o bytes .debug_info
