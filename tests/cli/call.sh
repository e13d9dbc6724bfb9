#!/bin/sh
# The dispatcher, and the options that every applet reads alike.
. "$(dirname "$0")/../lib/cli.sh"
compile host gcc -g -o orders "$ROOT/demo/orders.c"

test_case 'help is given however it is asked for'
for word in help --help -h; do
	expect_ok probebox $word
	expect_stdout_has 'Usage: probebox APPLET'
	expect_ok probebox $word funcs
	expect_stdout "$(probebox funcs --help)"
done

test_case 'a link names the applet'
ln -s "$PROBEBOX" probe-funcs
expect_ok ./probe-funcs -x orders price
expect_stdout price

test_case 'an option is taken in any position and spelling'
for options in '-x orders' -xorders '--exec orders' --exec=orders '--exe orders' '-qx orders'; do
	# shellcheck disable=SC2086 # several words
	expect_ok probebox funcs price $options
	expect_stdout price
done

test_case 'each wrong call has its own message'
while IFS=: read -r words message; do
	# shellcheck disable=SC2086 # several words
	expect_error 2 "$message" probebox $words
	expect_stderr_has --help
done <<-END
	lsit:did you mean list?
	-x orders funcs:the applet comes first
	record -e x:trace -e
	funcs -Z:unknown option -Z
	funcs --filtre x:did you mean --filter?
	funcs --s x:ambiguous option --s
	funcs -x:--exec needs FILE
	funcs --quiet=1:takes no value
	funcs -q -v:contradict
	trace f --:a command must follow
	--install:takes one directory
END

test_case 'escapes in a word do not reach the terminal'
expect_error 2 '\x1b[2J' probebox "$(printf '\033[2J')"

test_case 'output that is lost is a failure'
expect_error 1 'cannot write the output' sh -c 'probebox funcs -x orders >/dev/full'
expect_error 1 'cannot write the output' sh -c 'probebox funcs -x orders >&-'

test_case 'no file can take the place of a closed standard output or error'
mkfifo input
probebox add -D - <input >&- 2>&- &
{
	# This is more than a pipe holds, so probebox is running once it is written.
	yes '' | head -c 200000
	readlink /proc/$!/fd/1 /proc/$!/fd/2 >held
} >input
wait
expect_equal "$(tr '\n' ' ' <held)" '/ / '
