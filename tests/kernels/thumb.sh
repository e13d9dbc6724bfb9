#!/bin/sh
# The vendor's Thumb-2 kernel panics when a probe on a 16-bit push or pop is hit.
# shellcheck disable=SC2016 # the dollars are probebox's
. "$(dirname "$0")/../lib/kernels.sh"

kernel=$(vmlinux arm-vendor)
binutil arm objdump -d "$kernel" >code
binutil arm nm "$kernel" >symbols

# Prints the address of each definition that it reads.
addresses() {
	sed -n 's/^[pr][0-9]*:[^ ]* \([^ +]*\)+\([0-9]*\).*/\1 \2/p' | while read -r name offset; do
		printf '%x\n' $((0x$(grep -m 1 " $name\$" symbols | cut -d ' ' -f 1) / 2 * 2 + offset))
	done
}

test_case 'no entry, return or line is put on one'
awk -F '\t' '$2 ~ /^b[45cd].. *$/ { sub(":", "", $1); print $1 }' code >hazards
probebox funcs -k "$kernel" | grep -E '^[a-z0-9_]+$' | uniq -u | sample 30 | while read -r name; do
	for point in "$name" "$name%return" "$name:2" "$name:4"; do
		probebox add -q -D -k "$kernel" "$point" 2>/dev/null
	done
done | addresses >sites
expect test "$(wc -l <sites)" -gt 30
expect_equal "$(grep -xFf hazards sites)" ''

test_case 'a return that would need one is refused'
expect_error 1 'first instruction' probebox add -D -k "$kernel" vfs_rmdir%return

test_case 'the dead copy of a weak function, where the kernel takes no return probe, is left out'
expect_ok probebox add -D -k "$kernel" copy_from_kernel_nofault_allowed%return
expect_equal "$(grep -c '^r:' "$STDOUT")" 1

test_case 'a pack decides alike'
expect_ok probebox pack -k "$kernel" --only vfs_rmdir -o kernel.pack
expect_ok probebox add -D -k kernel.pack vfs_rmdir
expect_stdout_has ' vfs_rmdir+2'
expect_error 1 'first instruction' probebox add -D -k kernel.pack vfs_rmdir%return

test_case 'a file with no code is refused'
binutil arm objcopy --only-keep-debug "$kernel" no-code
expect_error 1 'can crash this Thumb-2 kernel' probebox add -D -k no-code vfs_rmdir

test_case 'a kernel whose emulation leaves r7 alone loses nothing'
cp "$kernel" sound
for routine in push pop_nopc pop_pc; do
	binutil arm objdump -dF --disassemble=t16_emulate_$routine "$kernel" >listing
	start=$(sed -n 's/^\([0-9a-f]*\) <t16.*Offset: \(0x[0-9a-f]*\)):$/\2 - 0x\1/p' listing)
	load=$(awk '$2 == "cfff" { sub(":", "", $1); print "0x" $1 }' listing)
	# shellcheck disable=SC2004 # $start is a sum
	printf '\0\277' | dd of=sound bs=1 seek=$(($start + load)) conv=notrunc status=none
done
expect_ok probebox add -D -k sound -a vfs_rmdir -a vfs_rmdir%return
expect_stdout_matches '^p:probe/vfs_rmdir vfs_rmdir\+0$'
expect_stdout_matches '^r:probe/vfs_rmdir__return vfs_rmdir\+0$'

probebox add -D -k "$kernel" 'vfs_rmdir name=dentry->d_name.name:string' >saved
guest_cases -d -f saved -f "$(static_probebox arm tiny):tiny" arm-vendor - <<'END'
test_case 'with the vmlinux, a function that starts with one is hit, and so is a return'
mkdir gone
expect_ok probebox trace -k /debug/vmlinux -a 'vfs_rmdir name=dentry->d_name.name:string' \
	-a 'vfs_write%return $retval' -- sh -c 'rmdir gone; echo 1234 >/dev/null'
expect_stdout_has 'vfs_rmdir: name="gone"'
expect_stdout_matches 'vfs_write__return: .*=5$'

test_case "tiny applies the host's text"
mkdir gone
expect_ok /tiny trace - -- rmdir gone </saved
expect_stdout_has 'vfs_rmdir: name="gone"'

test_case 'whatever cannot see the code is refused, and check says why'
for program in probebox /tiny; do
	expect_error 1 'can crash this Thumb-2 kernel' $program add vfs_rmdir
	echo 'p:probe/plain vfs_rmdir' | expect_error 1 'can crash this Thumb-2 kernel' $program add -
done
expect_error 1 'add -D' /tiny add -k /debug/vmlinux vfs_rmdir
expect_equal "$(tracefs_state)" ''
expect_ok probebox check
expect_stdout_matches '^Thumb-2 '
END
