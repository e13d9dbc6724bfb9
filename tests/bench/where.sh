#!/bin/sh
# where: how many accesses it names, and its speed beside eu-addr2line and llvm-symbolizer.
. "$(dirname "$0")/../lib/bench.sh"
. "$ROOT/tests/lib/where.sh"

# Assembler has no variables, so it is left out, like register saves and restores.
count_accesses() {
	awk '
		/"file":null|"file":"[^"]*\.S"|"error":|no memory access|register save|no instruction starts/ { next }
		{ total++ }
		match($0, /"storage":"[a-z]*/) { named++; kinds[substr($0, RSTART + 11, RLENGTH - 11)]++ }
		/"expression":"[^"]* \| / { unions++ }
		match($0, /"reason":"[^"]*/) { reasons[substr($0, RSTART + 10, RLENGTH - 10)]++ }
		END {
			printf "named %.1f%% of %d loads and stores%s\n", 100 * named / total, total,
				named < 0.9 * total ? "  BELOW 90%" : ""
			for (kind in kinds)
				printf "%7d  named: %s\n", kinds[kind], kind | "sort -k 2,2 -k 1,1nr"
			for (reason in reasons)
				printf "%7d  unknown: %s\n", reasons[reason], reason | "sort -k 2,2 -k 1,1nr"
			close("sort -k 2,2 -k 1,1nr")
			printf "%7d  of the named are one of the listed members of a union\n", unions
		}'
}

# race LABEL ADDRESS...
race() {
	label=$1
	shift
	{
		"$MEASURE" 3 "$PROBEBOX" where -k "$vmlinux" "$@"
		"$MEASURE" 1 eu-addr2line -f -i -e "$vmlinux" "$@"
		"$MEASURE" 1 llvm-symbolizer -e "$vmlinux" "$@"
	} | awk -v label="$label" '
		NR == 1 { ours = $1; printf "%-16s %.0f ms, %.1f MiB%s", label, $1 / 1000, $2 / 1024, ($2 > 8192 ? " OVER 8" : "") }
		NR > 1 { printf "; %s %.1fx%s", NR == 2 ? "eu-addr2line" : "llvm-symbolizer", $1 / ours, $1 < 2 * ours ? " BELOW 2x" : "" }
		END { print "" }'
}

for kernel in ${KERNELS:-$ARCHES arm-vendor}; do
	vmlinux=$(vmlinux "$kernel")
	printf '\nwhere, %s: ' "$kernel"
	instructions "$kernel" "${FUNCTIONS:-1000}" >addresses
	xargs probebox where --json -k "$vmlinux" <addresses | count_accesses
	# shellcheck disable=SC2046
	race 'one address' $(EXHAUSTIVE=0 sample 1 <addresses)
	# shellcheck disable=SC2046
	race '1,000 addresses' $(EXHAUSTIVE=0 sample 1000 <addresses)
done
