#!/bin/sh
# Captures made in guests are opened here by the real trace-cmd.
. "$(dirname "$0")/../lib/kernels.sh"

for kernel in arm riscv64; do
	mkdir "$kernel"
	guest_cases -c 2 -o "$kernel" "$kernel" - <<-'END'
		. /tests/lib/trace.sh
		mkdir -p /out
		test_case "$KERNEL: captures are written"
		for transport in ftrace perf; do
			expect_ok probebox trace --transport $transport -o /out/$transport.dat \
				-x $TRACED "step number=$ARG1:u32" -- $TRACED parallel 1000
			expect_stdout ''
		done
		expect_ok probebox trace -o /out/kernel.dat --stack "w=vfs_write size=$ARG3:u32" -- \
			dd if=/dev/zero of=/dev/null bs=512 count=3
		expect_tidy
	END

	for transport in ftrace perf; do
		test_case "$kernel: trace-cmd reads every hit of a capture through $transport"
		expect_ok trace-cmd report -i "$kernel/$transport.dat"
		expect_equal "$(grep -cE '^ *traced-.*\[000\].* step: .* number=[0-9]{1,3}$' "$STDOUT")" 1000
		expect_equal "$(grep -cE '^ *traced-.*\[001\].* step: .* number=1000...$' "$STDOUT")" 1000
	done

	test_case "$kernel: trace-cmd reads a kprobe's hits, and names their callers"
	expect_ok trace-cmd report -i "$kernel/kernel.dat"
	expect_equal "$(grep -c '^ *dd-.* w: .* size=512$' "$STDOUT")" 3
	expect_stdout_matches '=> .*sys_write'
done
