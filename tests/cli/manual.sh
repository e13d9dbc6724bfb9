#!/bin/sh
# The manual's links and options, and how probebox behaves on a terminal.
# tests/kernels/manual.sh runs the examples.
. "$(dirname "$0")/../lib/cli.sh"

pages=$(cd "$ROOT" && echo ./*.md docs/*.md)

# anchors PAGE: its headings, as links spell them.
anchors() {
	awk '/^```/ { in_code = !in_code } !in_code && sub(/^#+ /, "")' "$1" |
		tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_case 'every link leads to a file, and to a heading that it has'
for page in $pages; do
	grep -oE '\]\([^) ]+\)' "$ROOT/$page" | sed 's/^](//; s/)$//; /:\/\//d' | while read -r link; do
		file=$ROOT/${page%/*}/${link%%#*}
		case $link in '#'*) file=$ROOT/$page ;; esac
		case $link in
		*'#'*) anchors "$file" | grep -qxF -e "${link#*#}" ;;
		*) [ -e "$file" ] ;;
		esac
		judge $? "$page links to $link"
	done
done

test_case "the README's table has every page"
for page in "$ROOT"/docs/*.md; do
	expect grep -q "^| \[.*\](docs/${page##*/})" "$ROOT/README.md"
done

test_case 'every applet has its section in the manual'
for applet in $(probebox --list); do
	expect grep -qx "## $applet" "$ROOT/docs/applets.md"
done

test_case 'every option that a page gives to an applet is in its --help'
for applet in $(probebox --list); do
	probebox "$applet" --help >help
	for page in $pages; do
		# One command: up to its closing backquote, a pipe, or the command that trace runs.
		sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join' -e '}' "$ROOT/$page" |
			grep -oE "(probebox |\`)$applet [^\`|]*" | sed "s/'[^']*'//g; s/ -- .*//" |
			grep -oE ' --?[a-zA-Z][a-z-]*' | while read -r option; do
			grep -qE -e " $option([ ,[]|\$)" help
			judge $? "$page gives $option to $applet"
		done
	done
done

test_case 'help fits 80 columns, and each applet has an example'
probebox --help >help
for applet in $(probebox --list); do
	expect_ok probebox "$applet" --help
	expect_stdout_matches "^  probebox $applet( |\$)"
	cat "$STDOUT" >>help
done
expect_equal "$(awk 'length > 80' help)" ''

test_case '--install links each applet, and none as perf'
mkdir links
expect_ok probebox --install links
expect_equal "$(ls links)" "$(probebox --list | sed 's/^/probe-/' | sort)"
expect_ok links/probe-funcs -x "$PROBEBOX" main
expect_stdout main
expect_ok probebox --install -s links

# on_terminal COMMAND: what it writes to a pseudo-terminal, less the terminal's own line ends.
on_terminal() {
	expect_ok script -qec "stty -onlcr; $1" /dev/null </dev/null
}
compile host gcc -g -o orders "$ROOT/demo/orders.c"
size=$(nm -S orders | awk '$4 == "price" { print $2 }')
printf 'RIP: price+0x0/%#x\n' "0x$size" >log
decoration="[$(printf '\033\r')]"

for command in 'where -x orders - <log' 'pack -x orders -o orders.pack'; do
	test_case "${command%% *} uses colour or shows progress only on a terminal, and without NO_COLOR"
	on_terminal "NO_COLOR= probebox $command"
	expect_stdout_matches "$decoration"
	on_terminal "NO_COLOR=1 probebox $command"
	expect_not grep "$decoration" "$STDOUT"
	expect_ok sh -c "NO_COLOR= probebox $command"
	expect_not grep "$decoration" "$STDOUT" "$STDERR"
done
