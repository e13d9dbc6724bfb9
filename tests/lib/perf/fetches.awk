# Turns definitions into lines "ADDRESS NAME FETCH", and "ADDRESS - FUNCTION" for each site.
#
#   awk -f fetches.awk SYMBOLS OURS DEFINITIONS
#
# perf names a namesake by its symbol alone, so it is taken to mean the one in OURS.

function number(text,    i, value) {
	for (i = length(text) - 7; i <= length(text); i++)
		value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
	return value
}

function hex(value) {
	return sprintf("%04x%04x", value / 65536, value % 65536)
}

FILENAME == ARGV[1] { starts[$3] = starts[$3] " " $1; next }
FILENAME == ARGV[2] { ours[$1]; next }

{
	split($2, place, "+")
	for (i = split(starts[place[1]], namesakes, " "); i > 0; i--) {
		address = hex(number(namesakes[i]) + place[2])
		if (address in ours && !((address, $2) in taken))
			break
	}
	taken[address, $2]
	sub(/^[^\/]*\//, "", $1)
	print address, "-", $1
	for (i = 3; i <= NF; i++) {
		name = fetch = $i
		sub(/=.*/, "", name)
		sub(/^[^=]*=/, "", fetch)
		if (fetch ~ /deade12d/ || name ~ /_(case|missing)$/)
			continue
		if (sub(/_(raw[0-9]*|lo|hi)$/, "", name))
			fetch = "parts"
		print address, name, fetch
	}
}
