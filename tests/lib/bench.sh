# shellcheck shell=sh
# The start of every benchmark:  . "$(dirname "$0")/../lib/bench.sh"
# It has all of kernels.sh too. probebox is the static build for this machine.
#
#   section 'arm vmlinux'
#   ours add -D -k "$vmlinux" vfs_read; theirs -k "$vmlinux" -D vfs_read
#   row 'a plain name' 20
#
# A row shows the median time and bytes read, and the largest peak memory, of the pairs before it.
# A run that was refused is counted and left out.

TEST_BUILD=$(uname -m | sed 's/aarch64/arm64/')-full
. "$(dirname "$0")/../lib/kernels.sh"
TEST_BUILD=host

# Built like probebox: a child's peak memory starts from its parent's.
MEASURE=$(build "$(uname -m | sed 's/aarch64/arm64/')-full/tests/tools/measure") || exit 1
PERF=$(fetch perf)/perf
export HOME="$SCRATCH" XDG_CACHE_HOME="${CACHE%/*}"
: >ours.costs
: >theirs.costs

# How many names each row draws.
NAMES=${NAMES:-3}

# section TITLE
section() {
	printf '\n%-30s|%21s |%21s |\n' "$1" probebox 'perf 6.12'
	printf '%-30s|%8s%6s%7s |%8s%6s%7s |%7s\n' '' ms MiB 'MB in' ms MiB 'MB in' faster
}

# ours ARGUMENT...: measures probebox.
ours() {
	"$MEASURE" "${RUNS:-3}" "$PROBEBOX" "$@" >>"$SCRATCH/ours.costs"
}

# theirs ARGUMENT...: measures "perf probe", once for each command however often it is asked. It maps
# its files, so its reading shows as memory.
theirs() {
	known=$SCRATCH/perf-$(printf '%s\n' "$@" | cksum | tr ' ' -)
	[ -s "$known" ] || "$MEASURE" "${PERF_RUNS:-1}" "$PERF" probe "$@" >"$known"
	cat "$known" >>"$SCRATCH/theirs.costs"
}

# row LABEL [GOAL [STATUS]]: GOAL is how many times faster probebox should be, or - for none.
# STATUS is the one that probebox should give (0).
row() {
	paste -d ' ' "$SCRATCH/ours.costs" "$SCRATCH/theirs.costs" |
		awk -v label="$1" -v goal="${2:--}" -v wanted="${3:-0}" -f "$ROOT/tests/lib/bench.awk" ||
		fail "probebox failed in every run of '$1'"
	: >"$SCRATCH/ours.costs"
	: >"$SCRATCH/theirs.costs"
}

# debug_functions FILE COUNT: seeded names of global functions written in C.
debug_functions() {
	llvm-nm --defined-only "$1" | awk '$2 == "T" && $3 ~ /^[a-z][a-z0-9_]*$/ { print $3 }' |
		sort -u | EXHAUSTIVE=0 sample "$2"
}
