#!/bin/sh
# Packs of Debian's arm kernel: their size, their answers, and their use in a small guest.
. "$(dirname "$0")/../lib/kernels.sh"

compare=$(tool pack-compare)
functions=400
[ "${EXHAUSTIVE:-0}" != 1 ] || functions=0
# The last cases use the arm pack, so it comes last.
kernels="$(echo "${KERNELS-}" | tr " " "\n" | grep -xE "arm64|riscv64|x86_64") arm"

# expect_same_answer APPLET ARGUMENT...: from $vmlinux and from kernel.pack.
expect_same_answer() {
	expect_ok probebox "$@" -q -k "$vmlinux" -s "$source"
	cp "$STDOUT" expected
	expect_ok probebox "$@" -q -k kernel.pack -s "$source"
	expect_same_file "$STDOUT" expected
}

source=$(kernel_source)
for kernel in $kernels; do
	vmlinux=$(vmlinux "$kernel")
	dummy=$(debug_module "$kernel" dummy)

	test_case "$kernel: the pack is at most a twentieth of the vmlinux"
	expect_ok probebox pack -k "$vmlinux" -m "$dummy" -o kernel.pack
	expect test $(($(wc -c <kernel.pack) * 20)) -le "$(wc -c <"$vmlinux")"

	test_case "$kernel: it answers as the vmlinux and the module do"
	expect_ok "$compare" -k "$vmlinux" kernel.pack $functions
	echo "# $kernel: $(tail -n 1 "$STDOUT")"
	expect_ok "$compare" -m "$dummy" kernel.pack
	expect_same_answer add -D 'vfs_write $params file->f_path.dentry->d_name.name:string jiffies'
	expect_same_answer add -D 'fsnotify_access file'
	expect_same_answer add -D 'vfs_llseek%return $retval'
	expect_same_answer add -D 'vfs_read;*rw_verify_area*'
	expect_same_answer add -D 'ksys_p*64'
	expect_same_answer line fs/open.c:1400-1440
	expect_same_answer vars --externs do_sys_openat2
	expect_same_answer funcs
done

test_case 'drivers/mmc and block take at most 700 kB, and say what is outside them'
expect_ok probebox pack -k "$vmlinux" --only drivers/mmc --only block -o part.pack
expect test "$(wc -c <part.pack)" -le 700000
expect_ok "$compare" -k "$vmlinux" part.pack $functions
cp kernel.pack whole.pack
cp part.pack kernel.pack
expect_same_answer add -D 'mmc_start_request mrq->cmd->opcode'
expect_error 1 'holds only drivers/mmc, block' probebox add -D -k part.pack vfs_read

test_case "a 64 MB arm guest traces a line's locals from the whole kernel's pack"
line=$(probebox line -k whole.pack -s "$source" do_sys_openat2 | awk '/putname\(tmp\)/ { print $1 }')
# By default the files of an initramfs may fill only half of the memory.
expect_ok boot -m 64 -a rootfstype=ramfs -p "$(static_probebox arm board)" -f whole.pack arm - <<END
probebox trace -k /whole.pack 'do_sys_openat2:$line tmp->name:string fd' -- cat /proc/version
END
expect_stdout_has 'name="/proc/version" fd=3'
