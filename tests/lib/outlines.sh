# shellcheck shell=sh
# For tests that hold outlines against objdump. Needs cli.sh.

outline=$(tool outline) || exit

# expect_as_objdump ARCH KIND FILE LEAST [START END STOP]: at least LEAST steps, and all of them agree.
expect_as_objdump() {
	case $1 in
	i386) tools=x86_64 ;;
	riscv32) tools=riscv64 ;;
	*) tools=$1 ;;
	esac
	# Functions that start before END may run on until STOP.
	binutil "$tools" objdump -dwz ${5:+"--start-address=0x$5"} ${7:+"--stop-address=0x$7"} "$3" \
		>disassembly
	expect_ok "$outline" "$2" "$3" ${5:+"$5" "$6"}
	awk -v arch="$1" -f "$ROOT/tests/lib/objdump.awk" disassembly "$STDOUT" >differences
	expect_equal "$(grep -v '^compared' differences | head -n 20)" ''
	expect test "$(sed -n 's/^compared //p' differences)" -ge "$4"
}
