#!/bin/sh
# The main job, in booted guests, with each kernel's whole vmlinux on a disk.
. "$(dirname "$0")/../lib/kernels.sh"

compile_reader() {
	compile "$1" gcc -O2 -static -o seeker "$FIXTURES/seeker.c"
}

for kernel in $ARCHES; do
	compile_reader "$kernel"
	[ "$kernel" = arm ] && memory=64 || memory=256
	guest_cases -d -m "$memory" -f seeker -f "$(kernel_source)/fs/read_write.c:/src/fs/read_write.c" \
		"$kernel" "$ROOT/tests/kernels/main-job.guest"
done
