#!/bin/sh
# BTF and the calling conventions against the DWARF of Debian's kernels, and in small guests.
. "$(dirname "$0")/../lib/kernels.sh"

conventions=$(tool conventions)
for arch in $ARCHES; do
	vmlinux=$(vmlinux "$arch")
	btf=$vmlinux
	if [ "$arch" = arm ]; then
		btf=arm.btf
		pahole --btf_encode_detached=$btf "$vmlinux"
	fi
	test_case "$arch: every parameter that BTF vouches for is where DWARF has it"
	binutil "$arch" nm "$vmlinux" | awk '$2 ~ /^[tTW]$/ && $3 !~ /^[$.]/ { print $3 }' | sort -u |
		sample 300 >names
	expect_ok "$conventions" "$vmlinux" "$btf" <names
	echo "# $arch: $(tail -n 1 "$STDOUT")"
done

test_case 'a raw BTF file alone gives definitions, for the CPU that it describes'
expect_ok probebox add -D -k arm.btf 'vfs_llseek offset whence'
expect_stdout_matches ' vfs_llseek(\+0)? offset_lo=%r2:x32 offset_hi=%r3:x32 whence=\+0\(%sp\):s32$'

guest_cases -f arm.btf arm - <<'END'
export PROBEBOX_VMLINUX=/arm.btf
. /tests/lib/btf-cases.sh
END

test_case 'a 128 MB riscv64 guest traces members by name with no file at all'
expect_ok boot -m 128 -p "$(static_probebox riscv64 board)" riscv64 - <<'END'
probebox trace 'vfs_write count name=file->f_path.dentry->d_name.name:string' -- \
	dd if=/dev/zero of=/tmp/x bs=512 count=1
END
expect_stdout_has 'count=512 name="x"'
