#!/bin/sh
# Each applet and each kind of spec on Debian's arm vmlinux and its pack; a name on the others.
. "$(dirname "$0")/../lib/bench.sh"

# pair FILE APPLET FLAG ARGUMENT: the same query through both tools. perf always reads the vmlinux.
pair() {
	case $2 in
	add) ours add -D -k "$1" "$4" ;;
	*) ours "$2" -k "$1" "$4" ;;
	esac
	theirs -k "$vmlinux" -s "$source" "$3" "$4"
}

# each LIST FILE APPLET FLAG [SUFFIX]: a pair for each line of LIST.
each() {
	while read -r word; do
		pair "$2" "$3" "$4" "$word${5-}"
	done <"$1"
}

# Lists of things to ask for, drawn from the seed.
draw_names() {
	# Those in init code or on the kernel's blacklist would be refused.
	debug_functions "$vmlinux" $(($1 * 4)) | while read -r name; do
		"$PROBEBOX" add -q -D -k "$vmlinux" "$name" >/dev/null 2>&1 && echo "$name"
	done | head -n "$1" >drawn
	head -n "$NAMES" drawn >names
}

draw_queries() {
	draw_names 100
	sed 's/\(...\)./\1Q/' names >misspelt
	sed 's/$/z/' misspelt >garbled
	sed 's/..$/*/' names >globs
	llvm-nm "$vmlinux" | awk 'NR == FNR { wanted[$1]; next } $3 in wanted { print "0x" $1 }' names - \
		>addresses
	# perf takes a function's heading, and refuses most lines near it.
	llvm-symbolizer --verbose --no-inlines -e "$vmlinux" <addresses |
		sed -nE 's|.*Filename: .*/([^/]*/[^/]*)$|\1|p; s/.*start line: //p' | paste -d : - - >lines
	printf '%s\n' fsnotify_access fsnotify_modify file_start_write >inlined
}

by_name() {
	each names "$1" add -D
	row 'add: a name' "$2"
	each names "$1" add -D ' $params'
	row 'add: a name, $params' "$2"
	each inlined "$1" add -D
	row 'add: a much-inlined name' "$2"
	each names "$1" line -L
	row 'line' "$2"
	each names "$1" vars -V
	row 'vars' "$2"
}

other_queries() {
	each globs "$vmlinux" add -D
	row 'add: a glob' 5
	each lines "$vmlinux" add -D
	row 'add: FILE:LINE' 5
	ours add -D -k "$vmlinux" -s "$source" 'vfs_read;*rw_verify_area*'
	theirs -k "$vmlinux" -s "$source" -D 'vfs_read;*rw_verify_area*'
	row 'add: a lazy pattern' 5
	each misspelt "$vmlinux" add -D
	row 'add: a misspelt name' 5 1
	each garbled "$vmlinux" add -D
	row 'add: a name with two slips' 5 1
	pair "$vmlinux" add -D 'vfs_read generic_ro_fops.llseek'
	row 'add: a global' 5
	each names "$vmlinux" add -D %return
	row 'add: %return' 2
	pair "$vmlinux" funcs -F 'vfs_*'
	row 'funcs' 2
	ours probe -k "$vmlinux" -D 'vfs_read count'
	theirs -k "$vmlinux" -D 'vfs_read count'
	row 'probe' 20
	while read -r address; do
		ours where -k "$vmlinux" "$address"
	done <addresses
	row 'where'
}

# shellcheck disable=SC2046 # lists of words
many_at_once() {
	ours add -D -k "$vmlinux" $(sed 's/^/-a /' drawn)
	# perf takes over a minute.
	[ "${EXHAUSTIVE:-0}" != 1 ] || theirs -k "$vmlinux" $(sed 's/^/-D /' drawn)
	row 'add: 100 specs in one call' 5
}

# without_dwarf KERNEL SUFFIX: what is left of the vmlinux is BTF, or else its symbols.
without_dwarf() {
	binutil "$1" objcopy --strip-debug "$vmlinux" stripped
	while read -r name; do
		ours add -D -k stripped "$name$2"
	done <names
}

source=$(kernel_source)
vmlinux=$(vmlinux arm)
draw_queries
section "arm vmlinux, $(($(wc -c <"$vmlinux") / 1000000)) MB"
by_name "$vmlinux" 20
other_queries
many_at_once
module=$(debug_module arm virtio_blk)
ours add -D -m "$module" 'virtblk_done vq'
theirs -m "$module" -D 'virtblk_done vq'
row 'add: in a module' 5
without_dwarf arm ''
row 'add: a name, from symbols'
RUNS=1 ours pack -k "$vmlinux" -o kernel.pack
row 'pack'

section "arm pack, $(($(wc -c <kernel.pack) / 1000)) kB"
by_name kernel.pack 100

section 'arm vmlinux, compressed'
binutil arm objcopy --compress-debug-sections=zlib "$vmlinux" compressed
vmlinux=$PWD/compressed
RUNS=1 each names "$vmlinux" add -D ' $params'
row 'add: a name, $params' 2

for kernel in riscv64 arm64 x86_64; do
	vmlinux=$(vmlinux $kernel)
	draw_names "$NAMES"
	section "$kernel vmlinux, $(($(wc -c <"$vmlinux") / 1000000)) MB"
	each names "$vmlinux" add -D
	row 'add: a name' 20
	without_dwarf $kernel ' $params'
	row 'add: a name, $params, by BTF'
done
