# Gives a verdict on each difference from perf within one function, by what llvm-dwarfdump shows.
#
#   awk -v wanted=FUNCTION|LINE -v registers='NAME...' -f judge.awk DUMP OUTLINE SKIPPED PERF OURS
#
# DUMP is the function's entries and its unit's line table. SKIPPED has the sites that
# probebox said it left out. PERF and OURS are from fetches.awk. A verdict starts with "wrong" if the
# dump does not bear probebox out.

function low(text) {
	gsub(/[^0-9a-fx]/, "", text)
	return substr(text, length(text) - 7)
}

function quoted(    parts) {
	split($0, parts, "\"")
	return parts[2]
}

function value_of(    text) {
	text = $0
	sub(/^[^(]*\(/, "", text)
	sub(/\)$/, "", text)
	return text
}

# The entry that has just been read in full.
function finish_entry() {
	if (tag ~ /subprogram|inlined/) {
		owner[depth] = name
		if (name == wanted || call_line == wanted)
			is_entry[entry_pc]
		if (name == wanted && decl_line)
			heading = decl_line
	} else {
		owner[depth] = owner[depth - 2]
	}
}

function add_location(start, end, expression) {
	count = ++locations[owner[depth - 2], name]
	starts[owner[depth - 2], name, count] = start ""
	ends[owner[depth - 2], name, count] = end ""
	sub(/\)$/, "", expression)
	expressions[owner[depth - 2], name, count] = expression
}

FILENAME == ARGV[1] && /^0x.*(DW_TAG|NULL)/ {
	finish_entry()
	tag = $2
	depth = match($0, /DW_TAG|NULL/)
	name = entry_pc = call_line = decl_line = ""
}
FILENAME == ARGV[1] && /DW_AT_(name|abstract_origin)/ { name = quoted() }
FILENAME == ARGV[1] && /DW_AT_(low|entry)_pc/ { entry_pc = low($2) }
FILENAME == ARGV[1] && /DW_AT_decl_line/ { decl_line = value_of() }
FILENAME == ARGV[1] && /DW_AT_call_line/ { call_line = value_of() }
FILENAME == ARGV[1] && /DW_AT_const_value/ { add_location("0", "g", "DW_OP_const") }
FILENAME == ARGV[1] && /DW_AT_location.*DW_OP/ { add_location("0", "g", value_of()) }
FILENAME == ARGV[1] && /^ *\[0x.*DW_OP/ { add_location(low($1), low($2), substr($0, index($0, "DW_OP"))) }
FILENAME == ARGV[1] && /^ *\[0x/ && entry_pc == "" { entry_pc = low($1) }
FILENAME == ARGV[1] && /^0x[0-9a-f]+ +[0-9]+ / {
	rows[low($1), $2]
	if (/is_stmt/)
		statements[low($1), $2]
}
FILENAME == ARGV[1] { next }

FILENAME == ARGV[2] {
	if ($1 != "function") {
		steps[++step_count] = low($1)
		obstacle[low($1)] = $5
		placed[step_count] = $6
		in_function[low($1)]
	}
	next
}
FILENAME == ARGV[3] { skipped[$2]; our_sites += $2 in in_function; next }
FILENAME == ARGV[4] { if ($1 in in_function) perf[$1, $2] = $3; next }
$1 in in_function { ours[$1, $2] = ours[$1, $2] " " $3; if ($2 == "-") our_sites++ }

function is_start(address,    line) {
	if (address in is_entry || (address, wanted) in statements)
		return 1
	# A copy that was duplicated after inlining has a row for its heading, and no entry.
	return (address, heading) in statements
}

# Whether a probe for a place that takes none was moved to the address.
function is_moved_to(address,    i, j, ways) {
	for (i = 1; i <= step_count; i++)
		if (obstacle[steps[i]] != "-" && is_start(steps[i]))
			for (j = split(placed[i], ways, "/"); j > 0; j--)
				if (ways[j] != "none" && steps[i + ways[j]] == address)
					return 1
	return 0
}

function judge_their_site(address) {
	if (address in skipped)
		return "perf probes where the kernel takes no probe"
	if (obstacle[address] != "-" && our_sites)
		return "perf probes an instruction that does not always fire"
	if (wanted ~ /^[0-9]/ && (address, wanted) in rows && our_sites)
		return "perf probes a line again within one pass"
	if (!is_start(address))
		return "perf probes where the point does not start"
	return "wrong: a site is lost"
}

function judge_our_site(address) {
	if (is_start(address))
		return "perf misses a site"
	return is_moved_to(address) ? "a probe is moved to where it always fires" : "wrong: a site is made up"
}

# A pattern for the location expressions that a fetch can stand for.
function pattern_of(fetch,    base) {
	sub(/:.*/, "", fetch)
	base = fetch
	gsub(/.*%|\).*/, "", base)
	if (fetch == "parts")
		return "stack_value|piece|^DW_OP_(reg|breg|fbreg|const|lit|addr)"
	if (fetch ~ /^[\\@]/)
		return "^DW_OP_(const|lit|addr|implicit_value)"
	if (fetch ~ /^%/)
		return "^DW_OP_b?reg" number_of[base] " |entry_value"
	return "^DW_OP_(fbreg|breg" number_of[base] " )"
}

# How many of the variable's locations match, at the address: inside their ranges, or also at the
# edges, where views decide.
function matching(address, owner, variable, pattern, with_edges,    i, start, end, count) {
	for (i = locations[owner, variable]; i > 0; i--) {
		start = starts[owner, variable, i]
		end = ends[owner, variable, i]
		if ((with_edges ? start <= address && address <= end : start < address && address < end) &&
		    expressions[owner, variable, i] ~ pattern)
			count++
	}
	return count
}

function is_part(owner, variable) {
	while (sub(/_[^_]*$/, "", variable))
		if ((owner, variable) in locations)
			return 1
	return 0
}

function judge_value(address, variable,    owner, theirs, mine, fetches, i) {
	owner = ours[address, "-"]
	sub(/.* /, "", owner)
	theirs = (address, variable) in perf ? perf[address, variable] : ""
	for (i = split(ours[address, variable], fetches, " "); i > 0; i--) {
		if (fetches[i] == theirs)
			return "same value"
		mine = fetches[i]
	}
	if (!((owner, variable) in locations) && !mine)
		return "perf adds a variable of another scope"
	if (!((owner, variable) in locations) && is_part(owner, variable))
		return "perf does not show members"
	if (mine && !matching(address, owner, variable, pattern_of(mine), 1))
		return is_start(address) && theirs == "" ? "the convention gives a value that perf lacks" : \
			is_moved_to(address) && mine ~ /^\\/ ? "a constant follows a moved probe" : "wrong: " mine
	if (!theirs)
		return "perf has no value"
	if (matching(address, owner, variable, "stack_value|piece", 1))
		return "perf reads only the first operation"
	if (mine ~ /%sp\)/ && theirs ~ /%sp\)/ && mine - theirs == 8 && registers ~ / lr /)
		return "perf follows GCC's wrong stack offset"
	if (matching(address, owner, variable, "", 1) > matching(address, owner, variable, "", 0))
		return "perf ignores location views"
	if (mine)
		return substr(mine, 1, index(mine, ":")) == substr(theirs, 1, index(theirs ":", ":")) ? \
			"wrong: the type of " mine : "wrong: " mine ", not " theirs
	if (matching(address, owner, variable, "^DW_OP_reg[^,]*$", 0) && !has_members(address, variable))
		return "wrong: " theirs " is lost"
	return "perf shows a struct, an array or memory that cannot be trusted as one word"
}

function has_members(address, variable,    key) {
	for (key in ours)
		if (index(key, address SUBSEP variable "_") == 1)
			return 1
	return 0
}

END {
	for (i = split(registers, names, " "); i > 0; i--)
		number_of[names[i]] = i - 1
	for (key in perf)
		keys[key]
	for (key in ours)
		keys[key]
	for (key in keys) {
		split(key, part, SUBSEP)
		is_theirs = (part[1], "-") in perf
		is_ours = (part[1], "-") in ours
		if (part[2] == "-")
			verdict = !is_ours ? judge_their_site(part[1]) : is_theirs ? "same site" : judge_our_site(part[1])
		else if (is_ours)
			verdict = judge_value(part[1] "", part[2])
		else
			continue
		if (verdict !~ /^same/)
			print verdict " | " part[1], part[2]
	}
}
