#!/bin/sh
# Values as the source means them, returns with their arguments, filters and summaries.
# shellcheck disable=SC2016 # $retval is probebox's
. "$(dirname "$0")/../lib/guest.sh"
. /tests/lib/trace.sh

trace() {
	probebox trace -x "$TRACED" "$@"
}

values='inspect wide item->tilt item->is_ready item->mood item->ratio item->weight item->action
	item->label:string onward=item->next->ratio'

test_case 'each kind of value is finished, and a null pointer gives faults'
expect_ok trace "$values" -- "$TRACED" values
expect_hits 'inspect: wide=-81985529216486895 tilt=-3 is_ready=true mood=CROSS ratio=0.1 weight=-2.5e-07 action=step label="a\"b\n\x1b[2J" onward=<fault>
inspect: wide=1 tilt=<fault> is_ready=<fault> mood=<fault> ratio=<fault> weight=<fault> action=<fault> label=<fault> onward=<fault>'

test_case 'saved definitions are finished too, also after a serial console has had them'
sed 's/^[^ ]* [^ ]* [^ ]* //' "$STDOUT" >finished
probebox add -qD -x "$TRACED" "$values" | sed 's/^/[    1.500000] /; s/$/\r/' >saved
expect_ok probebox trace - -- "$TRACED" values <saved
expect_hits "$(cat finished)"

test_case 'JSON has the same values, and a filter knows enumerators'
expect_ok trace --json --filter 'mood == CROSS && tilt < 0' "$values" -- "$TRACED" values
expect_stdout_matches '^\{"comm":"traced","pid":[0-9]+,"cpu":[01],"time":[0-9]+\.[0-9]{9},"event":"inspect",'
expect_equal "$(sed 's/.*"args"://' "$STDOUT")" '{"wide":-81985529216486895,"tilt":-3,"is_ready":true,"mood":"CROSS","ratio":0.1,"weight":-2.5e-07,"action":"step","label":"a\"b\u000a\u001b[2J","onward":null},"missing":{"onward":"fault"}}'

test_case 'a return shows its own arguments, through recursion and after a longjmp'
expect_ok trace 'descend%return depth word:string $retval' -- "$TRACED" recursion
expect_hits 'descend__return: depth=0 word="c" retval=10
descend__return: depth=1 word="bc" retval=20
descend__return: depth=2 word="abc" retval=30'

test_case 'lost events never pair a return with the wrong entry'
expect_ok trace --buffer-size 16K 'descend%return depth $retval' -- "$TRACED" flood 600
expect_stderr_has 'lost '
expect_stdout_has 'depth=2 retval=30'
expect_equal "$(grep -vE 'depth=(0 retval=10|1 retval=20|2 retval=30|<entry not seen> .*)$' "$STDOUT")" ''

test_case 'the kernel does the filtering that it can'
expect_ok trace -v --filter 'number >= 2998 && number % 2' --buffer-size 16K 'step number' -- "$TRACED" flood 3000
expect_hits 'step: number=2999'
expect_stderr_lacks 'lost '

test_case 'a filter that could never pass is refused'
expect_error 1 'write (s32)number' trace --filter 'number < 0' 'step number' -- true

test_case 'a name that is no value is refused with those that are'
expect_error 1 'its values are mood, comm, pid, cpu' trace --count-by item 'inspect item->mood' -- true

test_case '--latency and --count-by summarise'
expect_ok trace --latency --count-by milliseconds 'nap milliseconds' -- "$TRACED" naps
expect_stdout_has 'nap__return: 10 calls'
expect_stdout_matches '^  min [0-9.]+ m?s .* p50 [0-9.]+ m?s .* max ([2-9][0-9][0-9] ms|[0-9.]+ s)$'
expect_equal "$(awk '/\|/ { calls += $6 } END { print calls }' "$STDOUT")" 10
expect_stdout_has '9  nap__return: milliseconds=1
         1  nap__return: milliseconds=200'

test_case '--stack names the frames of a program that has ended'
expect_ok trace --stack step -- "$TRACED" stack
expect_stdout_matches '^    step(\+0x[0-9a-f]+)? \[traced\] .*traced\.c:[0-9]+$'
expect_stdout_matches "^    middle\\+0x.*traced\\.c:$(
	sed -n '/the inner call/=' /tests/fixtures/guest/traced.c)\$"
expect_not grep -E '^    0x[0-9a-f]+$' "$STDOUT"

test_case "a kernel function's failure comes with its argument and errno's name"
if kernel_has DEBUG_INFO_BTF; then
	spec='do_sys_openat2%return filename:ustring $retval'
	expect_ok probebox trace -v "$spec" --filter '$retval < 0 && filename ~ "/no/*"' -- "$TRACED" open
	expect_hits 'do_sys_openat2__return: filename="/no/such/file" retval=-2 (ENOENT)'
	[ "$ARCH" = arm ] || expect_stderr_matches 'the kernel filters do_sys_openat2__return by retval<0'
else
	skip 'this kernel has no BTF'
fi

test_case "a kernel function's returns are paired with its entries"
expect_ok probebox trace --latency vfs_write -- sh -c 'echo >/dev/null; echo >/dev/null'
expect_stdout_has 'vfs_write__return: 2 calls'

test_case "--stack names the kernel's frames, the direct caller once"
expect_ok probebox trace --stack vfs_write -- sh -c 'echo >/dev/null'
expect_equal "$(grep -c '^    ksys_write+0x' "$STDOUT")" 1
expect_tidy
