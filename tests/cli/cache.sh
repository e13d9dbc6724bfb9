#!/bin/sh
# The cache's files.
. "$(dirname "$0")/../lib/cli.sh"

export XDG_CACHE_HOME="$SCRATCH/cache"
folder=$XDG_CACHE_HOME/probebox/events

# saved EVENT IDENTITY [PLACE]
saved() {
	printf '%s\n' '# probebox definitions, format 1' "# event: probe:$1" "# build-id: $2" \
		"p:probe/$1 ${3:-f+0}" '# end of definitions, lines: 3'
}

test_case 'each build has a private file, in the format of add -D'
saved a 01ab | expect_ok probebox add -D --cache -
expect_in is "$folder/01ab.txt" "$(saved a 01ab)"
expect_equal "$(stat -c %a "$folder" "$folder/01ab.txt" | xargs)" '700 600'

test_case 'an event replaces its namesake of the same build only'
{ saved a 01ab g+0 && saved a 02cd; } | expect_ok probebox add -D --cache -
expect_in is "$folder/01ab.txt" "$(saved a 01ab g+0)"
expect_in is "$folder/02cd.txt" "$(saved a 02cd)"

test_case 'writers at once lose nothing'
for name in b c d e f g; do
	saved $name 01ab | probebox add -D --cache - >/dev/null &
done
wait
expect_equal "$(grep -c '^p:' "$folder/01ab.txt")" 7

test_case 'an identity cannot lead out of the folder'
saved a ../../x | expect_ok probebox add -D --cache -
expect_equal "$(find cache -type f ! -path '*/events/*')" ''

test_case 'del --cache removes from the cache, and needs no tracefs'
expect_ok probebox del --cache a
expect_stderr_has 'Removed cached event: probe:a'
expect_equal "$(ls "$folder")" 01ab.txt

test_case 'damage, a shared folder and a missing HOME are named'
sed -i '$d' "$folder/01ab.txt"
expect_error 1 '01ab.txt is damaged' probebox del --cache b
chmod 777 "$folder"
expect_error 1 'others can write' probebox del --cache b
expect_error 1 'set HOME or XDG_CACHE_HOME' env -u HOME -u XDG_CACHE_HOME probebox del --cache b
