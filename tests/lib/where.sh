# shellcheck shell=sh
# What the tests and the benchmark of where share. Those that take a KERNEL need kernels.sh.

# disassemble KERNEL OPTION... FILE
disassemble() {
	case $1 in
	arm) options=--triple=armv7a ;;
	arm64) options=--mattr=+v8.5a ;;
	riscv64) options=--mattr=+m,+a,+c,+d,+zba,+zbb ;;
	x86_64) options=-Mintel ;;
	*) options='--triple=thumbv7a --mattr=+neon,+hwdiv' ;;
	esac
	shift
	# shellcheck disable=SC2086
	llvm-objdump -d $options "$@"
}

# function_symbols FILE: "ADDRESS SIZE NAME" of the functions, but for padding and cold parts.
function_symbols() {
	llvm-readelf -s "$1" | awk '$4 == "FUNC" && $3 > 0 && $8 !~ /^__pfx_|\.cold/ { print $2, $3, $8 }' |
		sort -u -k 1,1
}

# instructions KERNEL COUNT: the address of each instruction in COUNT seeded functions.
instructions() {
	file=$(vmlinux "$1")
	names=$(function_symbols "$file" | EXHAUSTIVE=0 sample "$2" | cut -d ' ' -f 3 | paste -s -d ,)
	# On riscv, labels end the listing of a symbol, so they go first.
	binutil "$1" objcopy -g -w -N '.L*' "$file" stripped
	disassemble "$1" --no-show-raw-insn --disassemble-symbols="$names" stripped |
		awk '/^ *[0-9a-f]+:/ && !/\t\.(word|short|byte)/ { sub(/:/, "", $1); print "0x" $1 }'
}

# our_chains FILE <ADDRESSES: "ADDRESS FILE:LINE FUNCTION FILE:LINE...", from the innermost out.
our_chains() {
	xargs probebox where --json -k "$1" | awk '!/"file":null/ {
		sub(/\].*/, "")
		gsub(/"(module|caller)":("[^"]*"|null)|"file":"([^"]*\/)?|"(address|function|inlined)":/, "")
		gsub(/","line":/, ":")
		gsub(/[[{}",]+/, " ")
		$2 = ""
		print
	}' | tr -s ' '
}

# their_chains FILE <ADDRESSES: the same from eu-addr2line.
their_chains() {
	xargs eu-addr2line -a -f -i -s -e "$1" | awk '
		/^0x/ { printf "%s%s", ending, $0; ending = "\n"; count = 0; next }
		count++ % 2 == 0 { inner = name; name = $1; next }
		{ split($1, part, ":"); printf " %s%s:%s", (count > 2 ? inner " " : ""), part[1], part[2] }
		END { print "" }'
}
