#!/bin/sh
# What programs and libraries bring: versions, aliases, IFUNCs, odd paths, and Go.
. "$(dirname "$0")/../lib/cli.sh"

# In this library, GNU ld gives code its address as its offset.
offset_of() {
	binutil x86_64 nm "$1" | sed -n "s/^0*\([0-9a-f]*\) . $2\$/0x\1/p"
}

# expect_offsets FILE POINT OFFSET...
expect_offsets() {
	expect_ok probebox add -D -x "$1" "$2"
	shift 2
	expect_equal "$(sed -n 's/^p:.*:\(0x[0-9a-f]*\)$/\1/p' "$STDOUT" | sort | xargs)" \
		"$(printf '%s\n' "$@" | sort | xargs)"
}

compile x86_64 gcc -O2 -g -shared -fPIC -Wl,--version-script="$FIXTURES/elf/library.map" \
	"$FIXTURES/elf/library.c" -o full.so
binutil x86_64 strip -o stripped.so full.so
old=$(offset_of full.so greet_old) new=$(offset_of full.so greet_new)

for file in full.so stripped.so; do
	test_case "$file: a bare name includes the default version, and each can be named"
	expect_ok probebox add -D -x $file greet
	expect_stdout_has ":${new:?}"
	expect_offsets $file 'greet\@V1' "$old"
	expect_offsets $file 'greet\@\@V2' "$new"

	test_case "$file: aliases get one probe"
	expect_offsets $file 'w=*work' "$(offset_of full.so __internal_work)"

	test_case "$file: an IFUNC is its resolver, and the implementations are named if they can be"
	expect_offsets $file pick "$(offset_of full.so resolve_pick)"
	expect_stderr_has resolver
	[ $file = stripped.so ] || expect_stderr_has pick_generic
done

test_case 'a path that would break the definition is refused, and a hard link cures it'
for folder in 'my files' 'a#b' "$(printf 'x\n-:probe')"; do
	mkdir "$folder"
	cp full.so "$folder"
	expect_error 1 'the kernel would misread' probebox add -D -x "$folder/full.so" work
	expect_stdout ''
done
expect_stderr_has 'hard link'
ln 'my files/full.so' linked.so
expect_ok probebox add -D -x linked.so work

test_case "a path's escapes do not reach the terminal"
escape=$(printf '\033')
cp full.so "a${escape}[2J"
expect_error 1 '\x1b[2J' probebox add -D -x "./a${escape}[2J" work
expect_stderr_lacks "$escape"

test_case 'a Go program gets no return probe'
binutil x86_64 objcopy --add-section .go.buildinfo="$FIXTURES/elf/library.map" full.so go.so
expect_ok probebox add -D -x go.so 'work%return'
expect_not grep '^r' "$STDOUT"
echo "r:probe/r $PWD/go.so:$new" >plain
: >"$TRACEFS_PATH/uprobe_events"
[ "$(uname -m)" != x86_64 ] || expect_error 1 'Go programs' probebox add - <plain

test_case "a path that is not here is said to be the text's"
echo 'p:probe/p /no/such/program:0x10' | expect_error 1 'use --symfs on the host' probebox add -

test_case 'a cached event comes back with no debug information'
export XDG_CACHE_HOME="$SCRATCH/cache"
expect_ok probebox add -D --cache -x full.so 'kept=greet_new n'
fields=$(sed -n 's/^p:.*:0x/0x/p' "$STDOUT")
expect_ok probebox add -D -x stripped.so %kept
expect_stdout_has "/stripped.so:${fields:?}"
expect_ok probebox list --cache
expect_stdout_has 'greet_new n'
expect_ok probebox del --cache kept
expect_error 1 'add it with --cache first' probebox add -D -x stripped.so %kept
