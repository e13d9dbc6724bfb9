#!/bin/sh
# shellcheck disable=SC2016 # the dollars are probebox's
# Probes on random functions and lines, under load: the kernel takes every definition, and is
# none the worse afterwards. EXHAUSTIVE=1 takes 500 for each kernel.
. "$(dirname "$0")/../lib/kernels.sh"

wanted=24
[ "${EXHAUSTIVE:-0}" != 1 ] || wanted=500
BATCH=50
# Few of all functions ever run, so half are drawn from those that files and processes keep busy.
BUSY='^_*(vfs|ksys|do|shmem|pipe|d|path|lookup|filemap|folio|vma|mas|copy|pick|update|wake|security)_'

draw() {
	EXHAUSTIVE='' sample "$1"
}

# spec_for NUMBER FUNCTION: an entry, a return or one of its lines, with variables.
spec_for() {
	case $(($1 % 6)) in
	0) echo "$2 \$params" ;;
	1) echo "$2%return" ;;
	*)
		probebox line -q -k "$kernel" "$2" 2>/dev/null |
			awk -v name="$2" '/^ {0,6}[0-9]+( |$)/ || /^ *[0-9]+$/ { print name ":" $1 " $vars" }' |
			SEED=$((${SEED:-1} + $1)) draw 1
		;;
	esac
}

# Leaves the definitions in batches/, and their number in $count.
choose_probes() {
	rm -rf batches
	mkdir batches
	probebox funcs -k "$kernel" | grep -E '^[a-z_][a-z0-9_]*$' | sort -u >functions
	grep -E "$BUSY" functions | draw $wanted >busy
	draw $wanted <functions | paste -d '\n' busy - | grep . >chosen
	count=0 tried=0
	while [ $count -lt $wanted ] && read -r function; do
		tried=$((tried + 1))
		spec=$(spec_for $tried "$function")
		if [ -n "$spec" ] && probebox add -D -k "$kernel" "s$tried=$spec" >one 2>>refusals; then
			cat one >>"batches/$((count / BATCH))"
			count=$((count + 1))
		fi
	done <chosen
	echo "# $count probes of $tried tried, at $(cat batches/* | grep -c '^[pr]') sites"
}

cat >load <<'EOF_LOAD'
for round in 1 2; do
	mkdir /tmp/load && cp /bin/busybox /tmp/load/copy && ls -lR /proc/1/ /tmp | sort | wc -l
	dd if=/tmp/load/copy bs=4k count=20 | md5sum
	mv /tmp/load/copy /tmp/load/$round && rm -r /tmp/load
done >/dev/null 2>&1
EOF_LOAD

cat >guest <<'EOF_GUEST'
test_case "$KERNEL: every definition is accepted, and can be hit and deleted"
mkdir -p /tmp
before=$(tracefs_state) hits=0
for batch in /batches/*; do
	expect_ok sh -c "probebox add - <$batch"
	expect_ok probebox trace -e 'probe:*' -- sh /load
	hits=$((hits + $(wc -l <"$STDOUT")))
	expect_ok probebox del 'probe:*'
done
echo "# $hits hits"
expect test $hits -gt 0

test_case "$KERNEL: an inlined copy that starts at a branch is hit whichever way that goes"
expect_ok sh -c 'probebox trace - -- /moved </pread'
expect_equal "$(grep -c ' pread:' "$STDOUT")" 6

test_case "$KERNEL: no oops and no leftover"
expect_equal "$(tracefs_state)" "$before"
expect_equal "$(dmesg | grep -A 12 -E 'BUG:|Oops|Internal error|WARNING: CPU')" ''
EOF_GUEST

for name in ${KERNELS:-$ARCHES arm-vendor}; do
	test_case "$name: most random functions and lines can be probed"
	kernel=$(vmlinux "$name")
	choose_probes
	expect_equal $count $wanted
	probebox add -q -D -k "$kernel" pread=ksys_pread64 >pread
	compile "${name%-*}" gcc -O2 -static "$FIXTURES/guest/moved.c" -o moved
	guest_cases -c 2 -m 512 -t $((100 + 2 * wanted)) -f batches -f load -f pread -f moved \
		"$name" guest
done
