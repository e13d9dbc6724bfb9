#!/bin/sh
# Arguments that a return probe names are read at the first instruction, by the calling convention.
. "$(dirname "$0")/../lib/guest.sh"

test_case 'arguments and results of every shape have their known values'
[ "$CONFIG" != tiny ] || skip_rest 'this configuration reads no debug information'
kernel_has UPROBE_EVENTS || skip_rest 'this kernel has no uprobes'
expect_ok probebox trace -x /fixtures/calls \
	-a 'spread%return a b d e f g h i j $retval' \
	-a 'among_floats%return a b ma=m.a c $retval' \
	-a 'by_value%return a wa=w.a wb=w.b pa=p.a pb=p.b sa=s.a la=l.a le=l.e z ra=$retval.a' \
	-a 'hidden%return a b' -a 'variadic%return a $retval' -- /fixtures/calls
expect_stdout_has ' a=1 b=5000000000 d=-6000000000 e=-5 f=6 g=7 h=8 i=9 j=7000000000 retval=6000000029'
expect_stdout_has ' a=2 b=4 ma=6 c=7 retval=24'
expect_stdout_has ' a=1 wa=5000000000 wb=3 pa=4 pb=5 sa=-6 la=8 le=12 z=13 ra=29'
expect_stdout_has 'hidden__return: a=1 b=5000000000'
expect_stdout_has 'variadic__return: a=3 retval=5'
