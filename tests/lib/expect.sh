# shellcheck shell=sh
# Cases and expectations for shell tests, on the host and in guests. A test starts in $SCRATCH.
#
#   test_case 'del names an event that is absent'
#   run probebox del nothing
#   expect_status 1
#   expect_stderr_has nothing
#
# A case ends at the next one, and passes if it expected something and all of it held. State is
# kept in files, so expectations also count inside pipelines and subshells.

set -u
expect_state=$(mktemp -d)
SCRATCH=$expect_state/scratch
STDOUT=$expect_state/stdout
STDERR=$expect_state/stderr
expect_case='' expect_cleanup='' expect_failed=0
status=0
mkdir "$SCRATCH"
cd "$SCRATCH" || exit 1
trap finish_tests EXIT
trap 'exit 1' HUP INT TERM

test_case() {
	finish_case
	expect_case=$*
}

finish_case() {
	if [ -s "$expect_state/failures" ]; then
		echo "not ok - ${expect_case:-set-up}"
		sed 's/^/#   /' "$expect_state/failures"
		expect_failed=1
	elif [ -s "$expect_state/skipped" ]; then
		read -r expect_why <"$expect_state/skipped"
		echo "skip - ${expect_case:-${0##*/}}: $expect_why"
	elif [ -n "$expect_case" ] && [ -s "$expect_state/checked" ]; then
		echo "ok - $expect_case"
	elif [ -n "$expect_case" ]; then
		echo "not ok - $expect_case: expects nothing"
		expect_failed=1
	fi
	: >"$expect_state/failures" 2>"$expect_state/skipped" 3>"$expect_state/checked" \
		4>"$expect_state/command"
}

finish_tests() {
	expect_exit=$?
	[ "$expect_exit" -eq 0 ] || fail "the script ended with status $expect_exit"
	finish_case
	eval "$expect_cleanup"
	cd / && rm -rf "$expect_state"
	exit "$expect_failed"
}

# at_exit COMMAND: use this instead of trapping EXIT.
at_exit() {
	expect_cleanup="$1; $expect_cleanup"
}

# skip WHY: marks the case as skipped. The caller leaves out its commands.
skip() {
	printf '%s\n' "$*" >"$expect_state/skipped"
}

# skip_rest WHY: skips the case, and ends the script.
skip_rest() {
	skip "$@"
	exit 0
}

# fail WHY: fails the case, showing the last command run.
fail() {
	{
		printf '%s\n' "$*"
		if [ -s "$expect_state/command" ]; then
			cat "$expect_state/command"
			head -n 20 "$STDOUT" | sed 's/^/  stdout: /'
			head -n 30 "$STDERR" | sed 's/^/  stderr: /'
			: >"$expect_state/command"
		fi
	} >>"$expect_state/failures"
}

# judge STATUS WHY: counts an expectation, which held if STATUS is 0.
judge() {
	echo yes >"$expect_state/checked"
	[ "$1" -eq 0 ] || fail "$2"
}

# run COMMAND...: sets $status and fills the files $STDOUT and $STDERR. A crash fails the case.
run() {
	printf '  after: %s\n' "$*" >"$expect_state/command"
	status=0
	"$@" >"$STDOUT" 2>"$STDERR" || status=$?
	echo "$status" >"$expect_state/status"
	case $status in
	99) fail 'a sanitizer found a fault' ;;
	132 | 134 | 135 | 136 | 139) fail "crashed with signal $((status - 128))" ;;
	esac
}

# expect COMMAND...: it succeeds. The last run's output is kept.
expect() {
	"$@" >/dev/null
	judge $? "expected to hold: $*"
}

expect_not() {
	! "$@" >/dev/null
	judge $? "expected not to hold: $*"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
	[ "$1" = "$2" ]
	judge $? "expected '$2', got '$1'"
}

# expect_same_file ACTUAL EXPECTED
expect_same_file() {
	expect_difference=$(diff -u "$2" "$1" 2>&1)
	judge $? "$(printf '%s\n' "$expect_difference" | head -n 30)"
}

expect_status() {
	read -r status <"$expect_state/status"
	[ "$status" -eq "$1" ]
	judge $? "expected status $1, got $status"
}

# expect_ok COMMAND...: runs it, expecting status 0.
expect_ok() {
	run "$@"
	expect_status 0
}

# expect_error STATUS TEXT COMMAND...: runs it, expecting STATUS, and TEXT on standard error.
expect_error() {
	expect_wanted=$1 expect_text=$2
	shift 2
	run "$@"
	expect_status "$expect_wanted"
	expect_stderr_has "$expect_text"
}

# expect_in is|has|lacks|matches FILE TEXT: TEXT is all of FILE (but for final newlines), a part
# of it, no part of it, or an extended regular expression that one of its lines matches.
expect_in() {
	case $1 in
	is) [ "$(cat "$2")" = "$3" ] ;;
	has) file_has "$2" "$3" ;;
	lacks) [ -r "$2" ] && ! file_has "$2" "$3" ;;
	matches) grep -qE -e "$3" "$2" ;;
	*) false ;;
	esac
	judge $? "expected that ${2##*/} $1: $3"
}

file_has() {
	case $(cat "$1") in
	*"$2"*) ;;
	*) false ;;
	esac
}

expect_stdout() { expect_in is "$STDOUT" "$1"; }
expect_stdout_has() { expect_in has "$STDOUT" "$1"; }
expect_stdout_lacks() { expect_in lacks "$STDOUT" "$1"; }
expect_stdout_matches() { expect_in matches "$STDOUT" "$1"; }
expect_stderr() { expect_in is "$STDERR" "$1"; }
expect_stderr_has() { expect_in has "$STDERR" "$1"; }
expect_stderr_lacks() { expect_in lacks "$STDERR" "$1"; }
expect_stderr_matches() { expect_in matches "$STDERR" "$1"; }

# sample N: N lines of standard input, drawn by $SEED; with EXHAUSTIVE=1, all of them.
sample() {
	if [ "${EXHAUSTIVE:-0}" = 1 ]; then
		cat
	else
		awk -v seed="${SEED:-1}" -v count="$1" 'BEGIN { srand(seed) }
			{ slot = NR <= count ? NR - 1 : int(rand() * NR); if (slot < count) kept[slot] = $0 }
			END { for (i = 0; i < count && i < NR; i++) print kept[i] }'
	fi
}
