#!/bin/sh
# Programs: a small one, a large C++ library, and growth from one size to ten times that.
. "$(dirname "$0")/../lib/bench.sh"

section 'programs'
compile host gcc -g -O2 -o orders "$ROOT/demo/orders.c"
ours add -D -x orders 'price order->quantity'
theirs -x "$PWD/orders" -D 'price order->quantity'
row 'add: a small program' 5

library=$(fetch cxx-library)/libstdc++.so
for name in __cxa_throw __cxa_begin_catch __dynamic_cast __cxa_guard_acquire; do
	ours add -D -x "$library" "hit=$name \$params"
	theirs -x "$library" -D "hit=$name \$params"
done
row "add: libstdc++, $(($(wc -c <"$library") / 1000000)) MB" 5
ours funcs -x "$library" '*basic_filebuf*'
theirs -x "$library" -F '*basic_filebuf*'
row 'funcs: libstdc++' 2

# One unit with many types and functions, linked again and again, stands in for a large program.
awk 'BEGIN {
	for (i = 0; i < 400; i++) {
		printf "struct s%d { long a, b, c, d; struct s%d *next; };\n", i, i
		printf "__attribute__((used)) static long f%d(struct s%d *p, long n) {\n", i, i
		print "long sum = 0; for (long i = 0; i < n; i++, p = p->next) sum += p->a; return sum; }"
	}
}' >filler.c
compile host gcc -g -O1 -c filler.c
section 'growth'
for units in 300 3000; do
	# shellcheck disable=SC2046 # a list of words
	compile host gcc -g -fuse-ld=lld -o large$units $(yes filler.o | head -n $units) "$ROOT/demo/orders.c"
	megabytes=$(($(wc -c <large$units) / 1000000))
	ours add -D -x large$units 'price:5 gross'
	theirs -x "$PWD/large$units" -D 'price:5 gross'
	row "add: a name, $megabytes MB"
	ours add -D -x large$units orders.c:20
	theirs -x "$PWD/large$units" -D orders.c:20
	row "add: FILE:LINE, $megabytes MB"
done
