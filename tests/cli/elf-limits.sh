#!/bin/sh
# Headers that claim too much are refused with the cause, in little memory.
. "$(dirname "$0")/../lib/cli.sh"
compile x86_64 gcc -O2 -g -c "$FIXTURES/elf/module.c" -o sound.ko
compile x86_64 gcc -O2 -g -gz=zlib -c "$FIXTURES/elf/module.c" -o packed.ko
function=$(nm sound.ko | sed -n 's/.* T //p' | head -n 1)

# put OFFSET SIZE VALUE: changes a little-endian number in bad.ko.
put() {
	for byte in $(seq 0 $(($2 - 1))); do
		printf '%b' "\\0$(printf %o $(($3 >> 8 * byte & 255)))"
	done | dd of=bad.ko bs=1 seek="$1" conv=notrunc status=none
}

# claim_size SECTION BYTES: the file grows by a hole, so that it is not merely truncated.
claim_size() {
	cp sound.ko bad.ko
	headers=$(readelf -h bad.ko | awk '/Start of section headers/ { print $5 }')
	number=$(readelf -SW bad.ko | sed -n "s/^ *\[ *\([0-9]*\)\] $1 .*/\1/p")
	put $((headers + 64 * number + 32)) 8 "$2"
	truncate -s 5G bad.ko
}

# The sanitizers reserve terabytes of address space.
[ "$TEST_BUILD" = host ] && cap=65536 || cap=unlimited
resolve() {
	sh -c 'ulimit -v "$0" && exec probebox add -D -m "$1" "$2 \$params"' "$cap" "$1" "$function"
}

test_case 'the unchanged files resolve under the cap'
expect_ok resolve ./sound.ko
expect_ok resolve ./packed.ko

while read -r section size message; do
	test_case "$section of $size bytes"
	claim_size "$section" "$size"
	expect_error 1 "$message" resolve ./bad.ko
done <<-END
	.shstrtab 1073741824 section names
	.text 2147483648 over 1 GiB
	.symtab 1073741824 over the limit
	.symtab 4294967344 over the limit
	.strtab 4294967296 over the limit
	.rela.debug_info 4294967320 is damaged (.rela.debug_info)
	.debug_info 9000000000 is truncated
END

test_case 'a compressed section that claims more than deflate can give'
cp packed.ko bad.ko
start=$(readelf -SW bad.ko | sed -n 's/.*\] \.debug_info  *PROGBITS  *[0-9a-f]* \([0-9a-f]*\).*/\1/p')
put $((0x$start + 8)) 8 1000000000
expect_error 1 'is damaged (.debug_info)' resolve ./bad.ko

test_case 'more sections than the header can count'
cp sound.ko bad.ko
put 60 2 0
expect_error 1 'sections, which is the limit' resolve ./bad.ko
