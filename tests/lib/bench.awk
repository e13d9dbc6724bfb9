# Prints one row of a benchmark. Each input line is measure's output for probebox, then for perf
# if it has the same job.

function median(column, count,    sorted, i, j, value) {
	for (i = 1; i <= count; i++) {
		value = table[column, i]
		for (j = i; j > 1 && sorted[j - 1] > value; j--)
			sorted[j] = sorted[j - 1]
		sorted[j] = value
	}
	return (sorted[int((count + 1) / 2)] + sorted[int(count / 2) + 1]) / 2
}

function largest(column, count,    i, most) {
	for (i = 1; i <= count; i++)
		if (table[column, i] > most)
			most = table[column, i]
	return most
}

function costs(first, count) {
	if (!count)
		return sprintf("%21s ", "")
	return sprintf("%8.1f%6.1f%7.1f ", median(first, count) / 1000,
		largest(first + 1, count) / 1024, median(first + 2, count) / 1e6)
}

$4 != wanted { our_failures++; next }

{
	ours++
	for (i = 1; i <= 3; i++)
		table[i, ours] = $i
}

NF > 4 && ($8 != 0) != (wanted != 0) { their_failures++; next }

NF > 4 {
	theirs++
	for (i = 5; i <= 7; i++)
		table[i, theirs] = $i
	table["ratio", theirs] = $5 / $1
}

END {
	printf "%-30s|%s|%s|", label, costs(1, ours), costs(5, theirs)
	if (theirs)
		printf "%6.1fx", median("ratio", theirs)
	if (theirs && goal != "-" && median("ratio", theirs) < goal + 0)
		printf " BELOW %sx", goal
	if (our_failures)
		printf " (probebox refused %d of %d)", our_failures, NR
	if (their_failures)
		printf " (perf refused %d of %d)", their_failures, NR
	print ""
	exit !ours
}
