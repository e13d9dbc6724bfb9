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

# instructions KERNEL COUNT: the addresses in COUNT seeded functions, but for nops: those at
# riscv's entries have no rows, so other tools give them the line of the function before.
instructions() {
	file=$(vmlinux "$1")
	function_symbols "$file" | EXHAUSTIVE=0 sample "$2" >drawn
	# On riscv, labels end the listing of a symbol, so they go first.
	binutil "${1%-*}" objcopy -g -w -N '.L*' "$file" stripped
	# The listing has their namesakes too, and the padding that follows each.
	disassemble "$1" --no-show-raw-insn stripped \
		--disassemble-symbols="$(cut -d ' ' -f 3 drawn | paste -s -d ,)" | awk '
		function low(address,    i, sum) {
			for (i = length(address) - 6; i <= length(address); i++)
				sum = sum * 16 + index("123456789abcdef", substr(address, i, 1))
			return sum - sum % 2 * is_thumb
		}
		NR == FNR { size[low($1)] = $2; next }
		/>:$/ && $2 !~ /^<\$/ { end = low($1) + size[low($1)] }
		/^ *[0-9a-f]+:/ && !/\t(\.word|\.short|\.byte|nop$)/ && sub(/:/, "", $1) && low($1) < end { print "0x" $1 }
	' is_thumb="$([ "$1" = arm-vendor ] && echo 1)" drawn -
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

# their_chains TOOL FILE <ADDRESSES: the same from eu-addr2line or llvm-addr2line.
their_chains() {
	xargs "$1" -a -f -i -s -e "$2" | awk '
		/^0x/ { printf "%s%s", ending, $0; ending = "\n"; count = 0; next }
		count++ % 2 == 0 { inner = name; name = $1; next }
		{ split($1, part, ":"); printf " %s%s:%s", (count > 2 ? inner " " : ""), part[1], part[2] }
		END { print "" }'
}

# crash KERNEL: makes dummy.ko, whose init function warns and then crashes, and runs it.
# The kernel's messages go to ./dmesg, and the console's to ./log.
crash() {
	case $1 in
	arm) options='-marm -mfloat-abi=soft -fshort-wchar' ;;
	arm64) options=-mbranch-protection=bti ;;
	riscv64) options='-march=rv64imac -mabi=lp64 -mno-relax -fpie' ;;
	x86_64) options='-mcmodel=kernel -mno-red-zone -fcf-protection=branch' ;;
	esac
	# shellcheck disable=SC2086
	compile "$1" gcc -g -O2 -fno-pie -fno-asynchronous-unwind-tables -fno-omit-frame-pointer \
		$options -c -o crash.o "$FIXTURES/where/crash.c"
	# The new code has no checksums of the functions that it calls, so the module shows none.
	binutil "$1" objcopy --rename-section __versions=.unused -W init_module \
		"$(debug_module "$1" dummy)" weak.ko
	binutil "$1" ld -r -o dummy.ko crash.o weak.ko
	"$ROOT/scripts/boot" -o . -f dummy.ko "$1" - >log <<-'END'
		echo 0 >/proc/sys/kernel/panic_on_oops
		grep ' [tTW] [^	]*$' /proc/kallsyms >/out/kallsyms
		dmesg -c >/dev/null
		insmod /dummy.ko
		dmesg >/out/dmesg
		dmesg -n 1 # an oops turns the console up, and /out leaves through it
	END
}
