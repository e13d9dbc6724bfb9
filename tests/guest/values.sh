#!/bin/sh
# Every value that trace shows of a generated program must be the true one.
. "$(dirname "$0")/../lib/guest.sh"

# compare TRUTH HITS: prints a line for each fault, and then how many values were right.
compare() {
	awk 'FILENAME == ARGV[1] {
		pass = ++passes[$1]
		for (i = 2; i <= NF; i++) {
			split($i, pair, "=")
			truth[$1, pass, pair[1]] = pair[2] ""
		}
		next
	}
	{
		gsub(/<optimized out>/, "gone")
		name = $4
		sub(/:$/, "", name)
		event = name
		sub(/_.*/, "", event)
		if (++hits[name] > passes[event]) {
			print name ": one hit too many"
			next
		}
		# Copies may be optimised away, or share an address, so a hit may be of any pass.
		for (pass = 1; pass <= passes[event]; pass++) {
			right = 0
			for (i = 5; i <= NF; i++) {
				split($i, pair, "=")
				if (pair[2] == "gone" || !((event, pass, pair[1]) in truth))
					continue
				if (truth[event, pass, pair[1]] != pair[2] "")
					break
				right++
			}
			if (i > NF) {
				total += right
				next
			}
			wrong = $i ", not " truth[event, pass, pair[1]]
		}
		print name ": " wrong
	}
	END { print total + 0 }' "$1" "$2"
}

for probes in /values/*.probes; do
	program=${probes%.probes}
	test_case "every value is right under ${program##*/}"
	expect_ok probebox trace - -- "$program" <"$probes"
	compare "$program.truth" "$STDOUT" >verdict
	expect_equal "$(sed '$d' verdict)" ''
	known=$(tr -cd = <"$program.truth" | wc -c)
	echo "# ${program##*/}: $(tail -n 1 verdict) of $known values shown"
	case $program in
	*-O0) least=80 ;;
	*-tracking* | */clang*) least=4 ;;
	*) least=15 ;;
	esac
	expect [ "$(tail -n 1 verdict)" -ge $((known * least / 100)) ]
done
