#!/bin/sh
# Seeded-random functions, inlines and lines, against perf 6.12, by address and by fetch. Where the
# two differ, llvm-dwarfdump's reading of the DWARF must bear probebox out.
. "$(dirname "$0")/../lib/kernels.sh"

JUDGES=$ROOT/tests/lib/perf
outline=$(tool outline) || exit
[ "${EXHAUSTIVE:-0}" = 1 ] && each=20 || each=2

# The kernel's names for registers, by DWARF number.
registers_of() {
	case $1 in
	arm) echo r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 fp ip sp lr pc ;;
	arm64) echo "$(seq -s ' ' -f x%g 0 29) lr sp" ;;
	riscv64) echo zero ra sp gp tp t0 t1 t2 s0 s1 "$(seq -s ' ' -f a%g 0 7) $(seq -s ' ' -f s%g 2 11)" t3 t4 t5 t6 ;;
	x86_64) echo ax dx cx bx si di bp sp "$(seq -s ' ' -f r%g 8 15)" ;;
	esac
}

# Functions come from the symbol table; inlines and lines from addresses within those functions.
choose_points() {
	awk '$3 == "_stext" { on = 1 } $3 == "_etext" { on = 0 } on && $3 ~ /^[a-z][a-z0-9_]*$/' symbols |
		EXHAUSTIVE=0 sample $((8 * each)) >chosen
	head -n "$each" chosen | cut -d ' ' -f 3
	sed 's/^/0x/; s/.. . .*/c0/' chosen | llvm-symbolizer --obj="$vmlinux" |
		awk -v each="$each" 'BEGIN { RS = ""; FS = "\n" }
			NF > 2 && !seen[$1]++ && inlines++ < each { print $1 }
			NF == 2 && match($2, /[^\/]*\/[^\/]*\.c:[1-9][0-9]*/) && !seen[$1]++ && lines++ < each {
				print substr($2, RSTART, RLENGTH)
			}'
}

# resolve POINT WILDCARD: leaves the files perf, ours and notes. A refusal leaves no sites.
resolve() {
	probebox add -D -v --max-probes 16 -k "$vmlinux" "$1 $2" 2>notes | grep -v '^#' >ours.text
	{ [ "$kernel" != riscv64 ] && perf probe --max-probes 16 -k "$vmlinux" -D "$1 $2"; } >perf.text 2>/dev/null ||
		perf probe --max-probes 16 -k "$vmlinux" -D "$1" >perf.text 2>/dev/null
	awk -f "$JUDGES/fetches.awk" symbols /dev/null ours.text | sort -u >ours
	awk -f "$JUDGES/fetches.awk" symbols ours perf.text | sort -u >perf
	grep -o '[A-Za-z0-9_.]*+[0-9]*: ' notes | sed 's/^/- /; s/: $//' |
		awk -f "$JUDGES/fetches.awk" symbols perf - | sed 's/^/skipped /' >skipped
}

# judge_function WANTED START END ADDRESS
judge_function() {
	llvm-dwarfdump --lookup="0x$4" -p "$vmlinux" >found
	entry=$(sed -n 's/: *DW_TAG_subprogram//p' found | head -n 1)
	table=$(sed -n 's/.*DW_AT_stmt_list.(\(.*\))/\1/p' found | head -n 1)
	llvm-dwarfdump ${entry:+--debug-info="$entry" -c} --debug-line="${table:-0}" "$vmlinux" >dump
	origin=$(sed -n "s/.*abstract_origin.(\(0x[0-9a-f]*\) \"$1\")/\1/p" dump | head -n 1)
	[ -z "$origin" ] || [ -s heading ] ||
		llvm-dwarfdump --debug-info="$origin" "$vmlinux" | sed '$a0x0 NULL' >heading
	cat heading >>dump
	"$outline" kernel "$vmlinux" "$2" "$3" >steps
	awk -v wanted="$1" -v registers=" $(registers_of "$kernel") " -f "$JUDGES/judge.awk" \
		dump steps skipped perf ours
}

# The symbols that hold an address of standard input, as START END ADDRESS.
holders() {
	sed 's/ .*/ ~/' | cat - low_symbols | sort -k 1,1 -k 2,2 |
		awk '$2 == "~" { held = substr(start, 1, length(start) - 8) $1; next }
			{ if (held != "" && $2 "" != start) { print start, $2, held; held = "" } start = $2 "" }'
}

for kernel in ${KERNELS:-$ARCHES}; do
	test_case "$kernel: every difference from perf is perf's fault, or is meant"
	vmlinux=$(vmlinux "$kernel")
	binutil "$kernel" nm -n "$vmlinux" | grep ' [tTW] [^.$]' >symbols
	sed 's/^\([0-9a-f]*\([0-9a-f]\{8\}\)\) .*/\2 \1/' symbols >low_symbols
	choose_points >points
	: >verdicts
	while read -r point; do
		# shellcheck disable=SC2016 # the language's own words
		case $point in
		*:*) resolve "$point" '$vars' ;;
		*) resolve "$point" '$params' ;;
		esac
		if grep -q 'more than 16 sites' notes; then
			echo "too many sites to compare | $point"
			continue
		fi
		: >heading
		comm -12 perf ours | sed 's/^[^ ]* - .*/same site/; s/^[0-9a-f]* [^ ]* .*/same value/'
		comm -3 perf ours | tr -d '\t' | holders | while read -r start end address; do
			judge_function "${point#*:}" "$start" "$end" "$address" | sed "s,\$, $point,"
		done
	done <points >>verdicts
	echo "# $(wc -l <points) points"
	sed 's/ |.*//' verdicts | sort | uniq -c | sort -rn | sed 's/^/# /'
	expect_equal "$(grep '^wrong' verdicts)" ''
	expect grep -q '^same site' verdicts
done
