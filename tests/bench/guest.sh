#!/bin/sh
# The 32-bit build in the arm guest, with the vmlinux on a disk. probebox has 64 MB; perf gets 1 GB.
. "$(dirname "$0")/../lib/bench.sh"

debug_functions "$(vmlinux arm)" 2 >names
debug_functions "$(vmlinux arm)" 700 >many
measure=$(build arm-full/tests/tools/measure)

# in_guest MEGABYTES OPTION...: runs standard input, with the vmlinux as far in the cache as it fits.
in_guest() {
	memory=$1
	shift
	{
		echo 'cat /debug/vmlinux >/dev/null'
		cat
	} | boot -d -m "$memory" -t 900 -f "$measure:bin/measure" -f many "$@" arm -
}

# by_name LABEL COMMAND: prints a guest's script, whose lines of output start with LABEL.
by_name() {
	while read -r name; do
		echo "echo $1 \$(measure 1 $2 '$name \$params')"
	done <names
}

# costs LABEL
costs() {
	sed -n "s/^$1 //p" measured
}

# Only the libraries that perf loads: all that its package depends on would not fit.
perf_root=$(fetch perf arm)/root
mkdir -p overlay/lib overlay/bin
cp "$perf_root/usr/bin/perf" overlay/bin
qemu-arm-static "$perf_root/usr/lib/ld-linux-armhf.so.3" --list \
	--library-path "$perf_root/usr/lib/arm-linux-gnueabihf" overlay/bin/perf |
	grep -o "${perf_root}[^ ]*" | xargs cp -L -t overlay/lib

{
	by_name perf 'perf probe -k /debug/vmlinux -D'
	by_name large 'probebox add -k /debug/vmlinux -D'
	cat <<-'END'
		echo floor $(measure 1 dd if=/debug/vmlinux bs=64k count=3052)
		echo check $(measure 1 probebox check)
		echo add $(measure 1 probebox add -k /debug/vmlinux 'vfs_read count')
		echo del $(measure 1 probebox del vfs_read)
		# The kernel refuses some.
		while read -r name; do
			echo "p:probe/$name $name" 2>/dev/null >>/sys/kernel/tracing/kprobe_events && echo
		done </many | head -n 500 >/dev/null
		echo list $(measure 1 probebox list -k /debug/vmlinux)
	END
} | in_guest 1024 -r overlay >measured
by_name small 'probebox add -k /debug/vmlinux -D' | in_guest 64 >>measured
by_name dual 'probebox add -k /debug/vmlinux -D' | in_guest 1024 -c 2 >>measured

section 'arm guest'
costs large >ours.costs
costs perf >theirs.costs
row 'add: a name, in 1024 MB' 10
costs dual >ours.costs
costs perf >theirs.costs
row 'add: a name, with two CPUs' 10
costs floor >ours.costs
row 'dd: 200 MB of the file'
costs small >ours.costs
row 'add: a name, in 64 MB'
for applet in check add del; do
	costs $applet >ours.costs
	row "$applet, live"
done
costs list >ours.costs
row 'list: 500 events'
