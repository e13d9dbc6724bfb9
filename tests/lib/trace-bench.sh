#!/bin/sh
# The guest's half of tests/bench/trace.sh. Every reader has 1 MiB of buffer for each CPU, and
# writes text to a file in memory. The rate doubles until hits are lost, and is then bisected.
set -u
T=/sys/kernel/tracing
PROBES=8 # on one system call, so that the readers and not the caller set the limit
LENGTH=2 # seconds

for i in $(seq $PROBES); do
	# shellcheck disable=SC2016 # the kernel's own variables
	printf 'p:bench/hit%s %s depth=$stack:u32 word=$stack1:x64\n' "$i" \
		"$(grep -om 1 '__[a-z0-9]*_sys_getppid' /proc/kallsyms)" >>$T/kprobe_events
done

start() {
	case $1 in
	trace_pipe)
		echo 1024 >$T/buffer_size_kb
		echo 1 >$T/events/bench/enable
		echo 1 >$T/tracing_on
		exec cat $T/trace_pipe
		;;
	trace-cmd) exec trace-cmd stream -b 1024 -e bench ;;
	*) exec probebox trace -e 'bench:*' --buffer-size 1M --transport "${1#probebox-}" ;;
	esac
}

# Nanoseconds on a CPU, and peak KiB less any mapped kernel buffers, of all the reader's processes.
costs() {
	for process in $(pidof cat trace-cmd probebox); do
		cat "/proc/$process/schedstat" "/proc/$process/status"
		grep -A 4 perf_event "/proc/$process/smaps"
	done | awk 'NF == 3 && $1 + 0 == $1 { time += $1 } /^VmHWM/ { memory += $2 }
		/^Rss:/ { memory -= $2 } END { printf "%.0f %d\n", time, memory }'
}

# attempt READER RATE: if no hit was lost, sets $result and succeeds.
attempt() {
	: >/tmp/hits
	(start "$1") >/tmp/hits 2>/tmp/errors &
	reader=$!
	until grep -q hit1 /tmp/hits; do
		paced 200 1 >/dev/null
	done
	usleep 300000
	before="$(wc -l </tmp/hits) $(costs)"
	reached=$(paced $(($2 / PROBES)) $LENGTH)
	usleep 300000
	after=$(costs)
	kill -INT $reader
	[ "$1" != trace_pipe ] || kill $reader
	wait $reader 2>/dev/null
	echo 0 >$T/events/bench/enable
	echo >$T/trace
	echo "$before $(wc -l </tmp/hits) $after" | awk -v rate=$((reached * PROBES)) \
		-v sent=$(($2 / PROBES * PROBES * LENGTH)) '$4 - $1 < sent { exit 1 }
		{ printf "%14d %14.2f %10.1f", rate, ($5 - $2) / sent / 1000, $6 / 1024 }' >/tmp/row &&
		result=$(cat /tmp/row)
}

for name in trace_pipe trace-cmd probebox-ftrace probebox-perf; do
	good=0 bad=30000 result='lost hits at every rate' limit=''
	while [ -z "$limit" ] && attempt $name $bad; do
		good=$bad bad=$((bad * 2))
		[ $((reached * PROBES * 10)) -ge $((good * 8)) ] || limit='  (the kernel makes no more)'
	done
	for _ in 1 2 3; do
		[ -z "$limit" ] || break
		rate=$(((good + bad) / 2))
		if attempt $name $rate; then good=$rate; else bad=$rate; fi
	done
	printf '%-22s  %s%s\n' $name "$result" "$limit" | tee -a /tmp/rows
done

awk '$1 ~ /^trace/ && $2 > 0 { if ($2 > rate) rate = $2; if (!cost || $3 < cost) cost = $3 }
	$1 == "probebox-ftrace" && rate && $2 > 0 {
		printf "%-22s  %13.1fx %13.1fx %10s  (goal: 2x, 2x, 4)\n", "against the better",
			$2 / rate, cost / $3, $4
	}' /tmp/rows
