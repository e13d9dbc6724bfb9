#!/bin/sh
# perf probe's flags, layouts and streams, through a link named perf.
# shellcheck disable=SC2016 # $retval is the language's own
. "$(dirname "$0")/../lib/cli.sh"
. "$ROOT/tests/lib/stand-in.sh"

compile x86_64 gcc -O2 -g -o app "$FIXTURES/language.c"
ln -s "$PROBEBOX" perf
app=$SCRATCH/app
f_int=$(printf '%#x' "0x$(nm app | sed -n 's/ T f_int$//p')")

# same_as 'APPLET ARGUMENT...' ARGUMENT...: perf probe with the latter prints what the applet does.
same_as() {
	# shellcheck disable=SC2086 # a list of words
	expect_ok probebox $1
	cp "$STDOUT" wanted
	shift
	expect_ok ./perf probe "$@"
	expect_same_file "$STDOUT" wanted
	expect [ -s wanted ]
}

test_case '-D prints bare definitions, under each spelling'
wanted="p:probe_app/f_int $app:$f_int a=%di:s32"
expect_ok ./perf probe -x app -D 'f_int a'
expect_stdout "$wanted"
expect_ok ./perf probe --exec=app --definition 'f_int a'
expect_stdout "$wanted"
expect_ok ./perf probe -qxapp '-Df_int a'
expect_stdout "$wanted"
expect_ok ./perf probe -D 'f_int a' -D 'f_int%return $retval' --no-inlines --max-probes=4 -x app
expect_stdout "$wanted
r:probe_app/f_int__return $app:$f_int \$retval:s32"

test_case 'an absolute path as the first word is the program'
expect_ok ./perf probe -D 'f_int a' "$app"
expect_stdout "$wanted"

test_case 'each -D goes with the -x before it'
cp app other
expect_ok ./perf probe -x app -D f_int -x other -D f_int
expect_stdout "p:probe_app/f_int $app:$f_int
p:probe_other/f_int $SCRATCH/other:$f_int"

test_case '-L, -V and -F are line, vars and funcs'
same_as "line -x app -s $FIXTURES f_int:2-5" -x app --source "$FIXTURES" -L f_int:2-5
same_as 'line -x app f_item' -x app --line f_int --line f_item
same_as 'vars -x app --externs --range f_int f_item' -x app -V f_int --vars f_item --externs --range
same_as 'vars -x app --filter a f_int' -x app -V f_int --filter a
same_as 'funcs -x app' -x app -F
same_as 'funcs -x app f_int' -x app -F f_int
same_as 'funcs -x app f_int' -x app --funcs=f_int --demangle --demangle-kernel --no-demangle-kernel
same_as 'funcs -x app f_int' -x app -F --filter f_int

test_case '-F gives qualified names, and --no-demangle the symbols'
compile host g++ -O1 -fno-inline -g -o names "$FIXTURES/cases/names.cc"
expect_ok ./perf probe -x names -F '*send*'
expect_stdout 'board::Port::send
board::Port::send'
expect_ok ./perf probe -x names --no-demangle -F '*send*'
expect_stdout_matches '^_ZN5board4Port4sendE'

test_case '-F names a function that shares its address with an empty one'
compile host clang++ -O2 -g -x c++ -o empty - <<-'END'
	namespace n {
	void never(int) { __builtin_unreachable(); }
	int real(int number) { return number * 3; }
	}
	int main(int count, char **) { return n::real(count); }
END
expect_ok ./perf probe -x empty -F 'n::*'
expect_stdout 'n::real'

test_case '--symfs reads the copy, and writes the path on the board'
mkdir -p root/bin && cp app root/bin
expect_ok ./perf probe --symfs root -x /bin/app -D f_int
expect_stdout "p:probe_app/f_int /bin/app:$f_int"

test_case 'actions that exclude each other, or none, are a wrong call'
expect_error 2 'cannot be used together' ./perf probe -x app -V f_int -L f_int
expect_error 2 'give a SPEC' ./perf probe -x app
expect_error 2 'contradict' ./perf probe -q -v -l
expect_error 2 'did you mean --externs' ./perf probe --extrens

test_case '-l and -d reach every group, and speak on the streams that perf does'
stand_in 4.19
expect_ok old probe -l
expect_stdout_matches '^  theirs:w             \(on vfs_read'
expect_ok old probe --list=nothing
expect_stdout ''
expect_ok old probe -n -d '*'
expect_in has "$EVENTS" theirs/w
expect_ok old probe --del '*'
expect_stdout ''
expect_stderr 'Removed event: theirs:w'
