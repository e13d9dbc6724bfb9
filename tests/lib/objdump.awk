# awk -v arch=ARCH -f objdump.awk DISASSEMBLY OUTLINES
#
# Holds tests/tools/outline's steps against "objdump -dwz": starts, lengths, flows, targets, and
# what is data. Prints each difference, and then how many steps it compared.

function arm_flow(name, operands) {
	sub(/\.[nw]$/, "", name)
	if (name ~ "^blx?" CONDITION "$") return "call"
	if (name ~ "^(b" CONDITION "|cbn?z)$") return "jump"
	if (name ~ /^bx/) return operands ~ /^lr/ ? "return" : "indirect"
	if (name ~ /^(pop|ldm)/ && operands ~ /pc}/) return "return"
	if (name ~ /^tb[bh]/) return "indirect"
	if (operands ~ /^pc,/ && name !~ /^(st|cm|tst|teq)/)
		return operands ~ /^pc, (lr$|\[sp\],)/ ? "return" : "indirect"
	return name ~ /^udf/ ? "stop" : "next"
}

function arm64_flow(name) {
	if (name ~ /^bl(r|raa|rab|raaz|rabz)?$/) return "call"
	if (name ~ /^(b|bc?\..*|cbn?z|tbn?z)$/) return "jump"
	if (name ~ /^br(a[ab]z?)?$/) return "indirect"
	if (name ~ /^ret/) return "return"
	return name ~ /^(brk|udf|eret)/ ? "stop" : "next"
}

function riscv_flow(name, operands) {
	if (name ~ /^jalr?$/) return "call"
	if (name ~ /^(j|b(eq|ne|lt|ge|gt|le)[uz]?)$/) return "jump"
	if (name == "jr") return operands ~ /#/ ? "jump" : "indirect"
	if (name == "ret") return "return"
	return name ~ /^(ebreak|unimp|[sm]ret)$/ ? "stop" : "next"
}

function x86_flow(name, operands) {
	if (name ~ /^call/) return "call"
	if (name ~ /^(j|loop)/ && operands ~ /<__x86_return_thunk>/) return "return"
	if (name ~ /^(j|loop)/) return operands ~ /^\*/ ? "indirect" : "jump"
	if (name ~ /^ret/) return "return"
	return name ~ /^(int3|ud[012]|iret|lret|ljmp)/ ? "stop" : "next"
}

function differ(what) {
	print function_name, $0 ": " what " in \"" text[$1] "\""
}

BEGIN { CONDITION = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?" }

FILENAME == ARGV[1] {
	if (split($0, column, "\t") < 3 || column[1] !~ /^ *[0-9a-f]+:$/) next
	address = column[1]
	gsub(/[ :]/, "", address)
	gsub(/ /, "", column[2])
	size[address] = length(column[2]) / 2
	text[address] = column[3] " " column[4] " " column[5]
	next
}

# What no probe can go in is often assembly, with tricks that objdump does not follow either.
$1 == "function" { function_name = $2; is_skipped = $4 !~ /^(-|init)$/; next }
text[$1] ~ /\(bad\)|^finit/ { is_skipped = 1 }
is_skipped { next }

{
	compared++
	line = text[$1]
	sub(/^((lock|repz?|repnz|bnd|notrack|cs|ds|data16|addr32|rex[.A-Z]*) +)+/, "", line)
	name = operands = line
	sub(/ .*/, "", name)
	sub(/^[^ ]* */, "", operands)
	sub(/ +$/, "", operands)
	is_data = name ~ /^\.(word|short|byte)$/
	if ($5 == "data") {
		if (line != "" && !is_data) differ("code taken for data")
		next
	}
	# Assemblers mark their own padding as data, and instructions that were given as numbers.
	if (is_data && ($5 == "refused" || operands ~ /^0x0+$/)) next
	if (is_data) { differ("data taken for code"); next }
	if (size[$1] != $2) { differ("length " size[$1]); next }

	if (arch == "arm") flow = arm_flow(name, operands)
	else if (arch == "arm64") flow = arm64_flow(name)
	else if (arch ~ /^riscv/) flow = riscv_flow(name, operands)
	else flow = x86_flow(name, operands)
	found = $3 ~ /^(switch|table|indirect-tail)$/ ? "indirect" : $3
	# What a kernel patches may flow otherwise than the file's instruction does.
	if (found == "pad" || (name ~ /^(nop|xchg|jmp)/ && found == "jump" && $7 == "sometimes")) next
	if (found != flow) { differ("flow " flow); next }
	if (flow ~ /^(jump|call)$/ && operands !~ /^\*/ && match(operands, /[0-9a-f]+ </) &&
	    substr(operands, RSTART, RLENGTH - 2) != $4 "")
		differ("target")
}

END { print "compared " compared + 0 }
