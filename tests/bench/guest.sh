#!/bin/sh
# The 32-bit build in the arm guest, with the vmlinux on a disk. probebox has 64 MB; perf gets 1 GB.
. "$(dirname "$0")/../lib/bench.sh"

debug_functions "$(vmlinux arm)" 3 >names
measure=$(build arm-full/tests/tools/measure)

# in_guest MEGABYTES COMMAND OPTION...: measures COMMAND with each name. The first is not counted.
in_guest() {
	memory=$1 command=$2
	shift 2
	boot -d -m "$memory" -t 900 -f "$measure:bin/measure" -f names "$@" arm - <<-END
		measure 1 $command vfs_read >/dev/null
		for name in \$(cat /names); do measure 1 $command "\$name \\\$params"; done
	END
}

# Only the libraries that perf loads: all that its package depends on would not fit.
perf_root=$(fetch perf arm)/root
mkdir -p overlay/lib overlay/bin
cp "$perf_root/usr/bin/perf" overlay/bin
qemu-arm-static "$perf_root/usr/lib/ld-linux-armhf.so.3" --list \
	--library-path "$perf_root/usr/lib/arm-linux-gnueabihf" overlay/bin/perf |
	grep -o "${perf_root}[^ ]*" | xargs cp -L -t overlay/lib

section 'arm guest'
in_guest 1024 'perf probe -k /debug/vmlinux -D' -r overlay >perf.costs
for memory in 1024 64; do
	in_guest "$memory" 'probebox add -k /debug/vmlinux -D' >ours.costs
	cp perf.costs theirs.costs
	row "add: a name, in $memory MB" "$([ "$memory" = 64 ] || echo 10)"
done
