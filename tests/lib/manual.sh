# shellcheck shell=sh
# Runs the examples of a manual page, and compares their output with what the page shows.
# Needs kernels.sh. docs/testing.md describes the form of an example.

# split_examples PAGE KERNEL: writes examples/N.command and N.shown, and prints "N host|board".
split_examples() {
	rm -rf examples && mkdir examples
	awk -v kernel="$2" '
		/^```/ { wanted = $1 == "```console" && (NF == 1 || $2 == kernel); next }
		!wanted { next }
		match($0, /^(host\$|board#) +/) {
			file = "examples/" ++count
			print count, /^host/ ? "host" : "board"
			printf "" >(file ".shown")
			$0 = substr($0, RLENGTH + 1)
			in_command = 1
		}
		{ print >(file (in_command ? ".command" : ".shown")); in_command = in_command && /\\$/ }' "$1"
}

# blur FILE: its distinct lines, less all that changes with the run, the CPU or the kernel's build.
# A histogram's rows and a kernel log's own lines go altogether.
blur() {
	sed -E -f - "$1" <<-'END' | sort -u
		/^ +[0-9.]+ [num]?s \.\. /d
		/^\[ *[0-9.]+\]/d
		s/-[0-9]+ \[[0-9]+\] +[0-9.]+:/-PID [CPU] TIME:/
		s/[0-9.]+ [num]?s\b/TIME/g
		s/"(pid|time|latency_ns)":[0-9.]+/\1/g
		s/[0-9]+ (functions|kB)/N \1/g
		s/\b6\.12\.[0-9]+/6.12/
		s/(\.[chS]):[0-9]+/\1:LINE/g
		s/at .*tests\/fixtures/at tests\/fixtures/
		s/\+(0x[0-9a-f]+|[0-9]+)|, offset [0-9]+//g
		s/0x[0-9a-f]{2,}|\b[0-9a-f]{16,}\b/HEX/g
		s/^  [a-z][0-9]+: /REGISTER: /
		s/[[:space:]]+/ /g
		s/ $//
		/^$/d
	END
}

# expect_as_shown OUTPUT SHOWN: the same lines in any order, since a command's own output races
# with its hits. A line "..." allows more, but no error.
expect_as_shown() {
	run cat "$1"
	blur "$1" >printed
	blur "$2" | grep -vx ' *\.\.\.' >shown
	expect_equal "$(comm -13 printed shown)" ''
	grep -qx ' *\.\.\.' "$2" && unshown='^probebox:' || unshown=''
	expect_equal "$(comm -23 printed shown | grep -e "$unshown")" ''
}

# run_on_board KERNEL N...: in one boot, with the host's plain files. One named cmdline is booted with.
run_on_board() {
	[ $# -gt 1 ] || return 0
	kernel=$1
	shift
	rm -rf board && mkdir board
	find host -maxdepth 1 -type f -exec cp {} board \;
	echo "cd /board; for n in $*; do sh /examples/\$n.command >/out/\$n.output 2>&1; done; true" |
		boot -f board -f examples -o examples -m 128 -t 400 -a "$(cat board/cmdline 2>/dev/null)" \
			"$kernel" - || fail "the $kernel guest failed"
}

# run_examples PAGE KERNEL: in order, with the folder "host" as the host's working directory.
# shellcheck disable=SC2086 # $waiting is a list of numbers
run_examples() {
	test_case ''
	split_examples "$ROOT/$1" "$2" >order
	waiting=''
	while read -r number place <&3; do
		if [ "$place" = board ]; then
			waiting="$waiting $number"
		else
			run_on_board "$2" $waiting
			waiting=''
			(cd host && sh "../examples/$number.command") >"examples/$number.output" 2>&1 </dev/null
		fi
	done 3<order
	run_on_board "$2" $waiting
	while read -r number place; do
		test_case "$1, $2, on the $place: $(head -n 1 "examples/$number.command" | cut -c -70)"
		expect_as_shown "examples/$number.output" "examples/$number.shown"
	done <order
}
