#!/bin/sh
# where on real kernels: a real warning and oops, and agreement with other tools.
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/where.sh"

line_of() {
	grep -n "$2" "$1" | head -n 1 | cut -d : -f 1
}

source=$(kernel_source)/fs/read_write.c
warning=$(line_of "$source" 'WARN_ON_ONCE(!(file->f_mode & FMODE_WRITE))')
call=$(line_of "$source" 'return __kernel_write_iter(')

check_crash() {
	test_case "$kernel: a warning and an oops are explained"
	crash "$kernel"
	expect_ok probebox where -k "$vmlinux" -m dummy.ko - <dmesg
	expect_stdout_matches "^  at .*fs/read_write.c:$warning\$"
	expect_stdout_matches '^  reads 4 bytes: file->f_mode +\(struct file, offset [0-9]+\)$'
	expect_stdout_has '  file is NULL'
	expect_stdout_matches ': file = 0x0$'
	expect_stdout_matches "^  calls at .*fs/read_write.c:$call\$"
	for text in filp_open\(\" '__kernel_write(0'; do
		expect_stdout_matches "^  calls at .*crash.c:$(line_of "$FIXTURES/where/crash.c" "$text")\$"
	done

	test_case "$kernel: the serial console's copy gives the same answers"
	probebox where --json -k "$vmlinux" -m dummy.ko dmesg | grep -m 1 '"null":' >from-dmesg
	expect_ok probebox where --json -k "$vmlinux" -m dummy.ko log
	expect_stdout_has "$(cat from-dmesg)"
	expect [ -s from-dmesg ]

	test_case "$kernel: another kernel's vmlinux is exposed"
	expect_error 1 'from another build' probebox where -k "$(vmlinux "$([ "$kernel" = arm ] && echo arm64 || echo arm)")" - <dmesg

	test_case "$kernel: the sizes that the kernel prints fit"
	function_symbols "$vmlinux" >functions
	awk 'NR == FNR { known[$3]++; next }
		{ address = ("0x" substr($1, length($1) - 6)) }
		name in known && known[name] == 1 && address != last { print name, last, address }
		address != last { name = $3; last = address }' functions kallsyms |
		# Two C functions have a label inside, which where does not see; the linker's veneers have an @.
		grep -vE '^(cci_enable_port_for_self|int3_selftest) |@' | sample 200 |
		while read -r name start end; do
			printf '%s+0x0/%#x\n' "$name" $(((end - start) & 0xfffffff))
		done >sized
	expect [ "$(wc -l <sized)" -ge 200 ]
	expect_ok xargs probebox where -k "$vmlinux" <sized
}

check_lines() {
	test_case "$kernel: lines and inline chains agree with eu-addr2line"
	instructions "$kernel" 40 | sample 300 >addresses
	our_chains "$vmlinux" <addresses >ours
	cut -d ' ' -f 1 ours | their_chains eu-addr2line "$vmlinux" >theirs
	expect [ "$(wc -l <ours)" -ge 290 ]
	# It takes some gaps between an inlined copy's ranges for a part of it. LLVM judges those.
	grep -vxF -f theirs ours >disputed
	expect [ $((20 * $(wc -l <disputed))) -lt "$(wc -l <ours)" ]
	if [ -s disputed ]; then
		cut -d ' ' -f 1 disputed | their_chains llvm-addr2line "$vmlinux" >judged
		expect_same_file disputed judged
	fi

	test_case "$kernel: add accepts the suggested probes"
	xargs probebox where -k "$vmlinux" <addresses | sed -n "s/^  probe it: probebox trace '\(.*\)'/\1/p" |
		sample 12 >probes
	expect [ -s probes ]
	while read -r probe; do
		expect_ok probebox add -D -k "$vmlinux" "$probe"
	done <probes
}

for kernel in ${KERNELS:-$ARCHES arm-vendor}; do
	[ "$kernel" != arm-5.10 ] || continue
	vmlinux=$(vmlinux "$kernel")
	# The vendor's kernel has no module to put a crash in.
	[ "$kernel" = arm-vendor ] || check_crash
	check_lines
done
