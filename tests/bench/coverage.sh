#!/bin/sh
# The share of variables that have a value, by probebox's own resolver over the real kernels.
. "$(dirname "$0")/../lib/bench.sh"

[ "${EXHAUSTIVE:-0}" = 1 ] && stride=1 || stride=10
for kernel in $ARCHES; do
	printf '\n%s: variables with a value, in one function in %s\n' "$kernel" "$stride"
	"$(tool census)" "$(vmlinux "$kernel")" "$stride" || fail "the census of $kernel failed"
done
