#!/bin/sh
# How fast hits can be read, beside trace_pipe and trace-cmd. The guest is of this machine's
# architecture, so that it can run this machine's trace-cmd.
. "$(dirname "$0")/../lib/bench.sh"

mkdir -p overlay/bin overlay/lib overlay/lib64
cp "$(command -v trace-cmd)" overlay/bin
ldd overlay/bin/trace-cmd | grep -o '/[^ ]*' | xargs -I FILE cp -L --parents FILE overlay
kernel=$(uname -m | sed 's/aarch64/arm64/')

printf '\n%-22s %14s %14s %10s\n' "trace, $kernel guest" 'hits/s, no loss' 'CPU us per hit' 'peak MiB'
boot -c 2 -m 1500 -t 1200 -r overlay -f "$(build "fixtures-$kernel/programs/paced"):bin/paced" \
	-f "$ROOT/tests/lib/trace-bench.sh:bench" "$kernel" - <<-'END' || fail 'the guest failed'
	sh /bench
END
