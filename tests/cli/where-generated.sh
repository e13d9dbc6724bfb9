#!/bin/sh
# where names no wrong member, and most of the right ones, in programs whose accesses are known.
. "$(dirname "$0")/../lib/cli.sh"

seed=${SEED:-1}
levels='-O0 -O1 -O2 -Os -O3'

# check ARCH COMPILER LEVEL QUALIFIER OPTION...
check() {
	arch=$1 compiler=$2 level=$3 qualifier=$4
	shift 4
	seed=$((seed + 1))
	test_case "$arch $compiler $level $qualifier $*"
	awk -v seed=$seed -v functions=8 -f "$FIXTURES/where/generate.awk" >program.c
	expect_ok compile "$arch" "$compiler" -g "$level" -DQUALIFIER="$qualifier" -nostdlib \
		-Wl,--unresolved-symbols=ignore-all,-e,f0 -o program program.c "$FIXTURES/where/outside.c" "$@"
	llvm-objdump -d --no-show-raw-insn program |
		awk '/>:$/ { inside = /<f[0-9]+>/ || (inside && /<\$/) } inside && /^ *[0-9a-f]+: / { print "0x" $1 }' |
		tr -d : >addresses
	xargs probebox where --json -x program <addresses >answers 2>between-functions
	awk -v by_line="$([ -n "$qualifier" ] && echo 1)" -f "$FIXTURES/where/judge.awk" program.c answers >verdict
	expect_equal "$(grep wrong verdict)" ''
	tail -n 1 verdict >counts
	read -r named unknown <counts
	expect [ "$named" -gt $((unknown + 40)) ]
}

for target in 'arm -marm' 'arm -mthumb' 'arm64 -fpie' 'riscv64 -fpie' 'x86_64 -fpie'; do
	# shellcheck disable=SC2086
	set -- $target
	for compiler in gcc clang; do
		# shellcheck disable=SC2086
		for level in $(printf '%s\n' $levels | SEED=$seed sample 1); do
			check "$1" $compiler "$level" volatile "$2"
		done
	done
	check "$1" gcc -O2 '' "$2" -fno-pie -no-pie
done

# Here a variable's range ends between the auipc and the addi that reuse its register.
seed=230
check riscv64 gcc -Os volatile -fpie
