#!/bin/sh
# Types, locations and sites, live, on programs whose values are known.
. "$(dirname "$0")/../lib/guest.sh"

# hits PROGRAM SPEC...: leaves "EVENT: VALUES" for each hit in $STDOUT.
hits() {
	program=$1
	shift
	for spec; do
		set -- "$@" -a "$spec"
		shift
	done
	expect_ok probebox trace -x "$program" "$@" -- "$program"
	sed -i 's/^[^:]*: //' "$STDOUT"
}

for shapes in /fixtures/shapes /shapes/plain; do
	test_case "members, pairs, structs by value and globals are right in $shapes"
	hits $shapes 'take_record r->kind r->level r->big r->colour r->high r->m[1][2] r->flexible[2]' \
		'b=take_record r->pts[0].x r->pts[1].x r->arr r->name:string r->tag:string r->ratio' \
		'c=take_record stats.hits quiet_static record.name:string' \
		'take_record%return $retval stats.hits' 'take_pair%return offset $retval' \
		'take_structs s w.a w.c' 'take_float after'
	expect_stdout_has 'kind=5 level=-3 big=1000 colour=RED high=2 m=6 flexible=33'
	expect_stdout_has 'x=7 x_2=9 arr_0=1 arr_1=2 arr_2=3 arr_3=4 name="eth0" tag="tag" ratio=2.5'
	expect_stdout_has 'hits=2 quiet_static=77 name="eth0"'
	expect_stdout_has 'take_record__return: retval=1082 hits=3'
	expect_stdout_has 'take_pair__return: offset=-5000000000 retval=-4999999999'
	expect_stdout_has 'take_structs: s_x=3 s_y=-4 a=100 c=300'
	expect_stdout_has 'take_float: after=4'

	test_case "one pass through a line is one hit in $shapes"
	hits $shapes 'loop:7 i'
	expect_equal "$(tr -d '\n' <"$STDOUT")" 'loop_L7: i=0loop_L7: i=1loop_L7: i=2loop_L7: i=3loop_L7: i=4'
done

if [ "$ARCH" = riscv64 ] && ! probebox add -D -x /fixtures/shapes 'inner v w' >/dev/null 2>&1; then
	test_case 'computed values are finished'
	skip 'this compiler gives riscv no location there'
else
	test_case 'computed values are finished'
	hits /fixtures/shapes 'inner:2 v w c'
	expect_stdout 'inner_L2: v=21 w=60 c=99'
fi

test_case 'a value that is gone at one site is never shown as the marker'
hits /fixtures/shapes 'sometimes flag number text:string'
expect_stdout_has 'sometimes: flag=45 number=6 text="here"'
expect_equal "$(wc -l <"$STDOUT")" 2
expect_stdout_lacks '-559029971'

test_case 'an exit by tail call is a hit with no result'
# A global makes the probes go on the return instructions.
hits /fixtures/shapes 'forward%return n $retval stats.pad'
expect_stdout 'forward__return: n=5 retval=5 pad=1
forward__return: n=-1 retval=<optimized out> pad=1'

test_case 'C++ members, bases, references and overloads are right'
hits /shapes/classes 'board::Port::send this->id this->count this->name:string bytes peer.id'
expect_stdout 'board_Port_send: id=1 count=3 name="eth0" bytes=41 id_2=<optimized out>
board_Port_send: id=1 count=3 name="eth0" bytes=<optimized out> id_2=2'

test_case "list maps a program's sites back, and shows other tools' events"
expect_ok probebox add -x /fixtures/shapes -a take_pair -a inner -a 'loop:7 i'
expect_ok probebox add theirs:open=do_sys_openat2
expect_ok probebox list
expect_stdout_matches '^  probe_shapes:take_pair \(on take_pair@.*shapes.c in /fixtures/shapes\)$'
expect_stdout_matches '^  probe_shapes:inner   \(on computed:2@.*shapes.c in /fixtures/shapes\)$'
expect_stdout_matches '^  probe_shapes:loop_L7 \(on loop:7@.*shapes.c in /fixtures/shapes with i'
expect_stdout_matches '^  theirs:open          \(on do_sys_openat2(\+[0-9]+|[@:].*)?\)$'

test_case 'list shows states and counts with -v and in JSON'
echo 1 >$TRACEFS/events/probe_shapes/take_pair/enable
/fixtures/shapes
expect_ok probebox list -v take_pair
expect_stdout_has ') enabled, 1 hits, 0 missed'
expect_ok probebox list --json 'take_pair | inner'
expect_stdout_matches '"event":"take_pair".*"enabled":true,"hits":1,"misses":0'
expect_stdout_matches '"event":"inner".*"function":"computed".*"enabled":false,"hits":0'
echo 0 >$TRACEFS/events/probe_shapes/take_pair/enable

test_case "a link named perf takes perf's flags, and prints its layouts on its streams"
ln -s /bin/probebox perf
expect_ok ./perf probe -d '*'
expect_stderr_has 'Removed event: theirs:open'
expect_ok ./perf probe /fixtures/shapes 'take_record r->name:string'
expect_stdout ''
expect_stderr 'Added new event:
  probe_shapes:take_record (on take_record in /fixtures/shapes with name=r->name:string)

You can now use it in all perf tools, such as:

	perf record -e probe_shapes:take_record -aR sleep 1'
expect_error 1 take_record ./perf probe -x /fixtures/shapes take_record
expect_ok ./perf probe -f -x /fixtures/shapes take_record
expect_ok ./perf probe -n -x /fixtures/shapes loop
expect_ok ./perf probe -l
expect_equal "$(awk '{ print $1 }' "$STDOUT" | tr '\n' ' ')" 'probe_shapes:take_record probe_shapes:take_record_1 '
