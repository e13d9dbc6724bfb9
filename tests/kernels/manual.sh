#!/bin/sh
# The manual's examples print what the pages show: all with the arm kernel, and the recipes with
# the riscv64 one too. $PAGES is a pattern that picks pages.
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/manual.sh"
. "$ROOT/tests/lib/where.sh"

# check_page PAGE KERNEL
check_page() {
	rm -rf host && mkdir host
	ln -s "$(vmlinux "$2")" host/vmlinux
	ln -s "$(kernel_source)" host/linux
	cp "$ROOT/demo/orders.c" "$2.oops/oops.txt" "$2.oops/dummy.ko" host
	[ "$2" = arm ] && mode=-marm || mode=''
	compile "$2" gcc -g -O0 -static ${mode:+"$mode"} -fdebug-prefix-map="$ROOT/demo=." \
		-o host/orders "$ROOT/demo/orders.c"
	run_examples "$1" "$2"
}

for kernel in arm riscv64; do
	mkdir $kernel.oops
	(cd $kernel.oops && crash $kernel && sed '1,/end trace/d' dmesg >oops.txt)
done
for page in $(cd "$ROOT" && grep -l '^```console' docs/*.md | grep -E -e "${PAGES-}"); do
	check_page "$page" arm
	[ "$page" != docs/recipes.md ] || check_page "$page" riscv64
done
