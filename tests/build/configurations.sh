#!/bin/sh
# Each configuration, and each applet alone, builds and does its job.
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/main-job.sh"

for config in tiny board; do
	test_case "$config has its applets, and probes the arm kernel"
	binary=$(static_probebox arm $config)
	expect_ok emulate arm "$binary" --list
	expect_stdout "$(sed -n 's/^APPLETS = //p' "$ROOT/configs/$config" | tr ' ' '\n')"
	expect_traces arm "$binary"
done

compile arm gcc -g -marm -o orders-arm "$ROOT/demo/orders.c"
test_case 'board resolves a line as full does'
expect_ok emulate arm "$(static_probebox arm board)" add -D -x orders-arm 'price:5 $vars'
expect_stdout "$(probebox add -D -x orders-arm 'price:5 $vars')"

test_case 'only full reads the other byte order'
compile armeb-linux-gnueabi clang -g -c -o big.ko "$FIXTURES/elf/module.c"
expect_error 1 'other byte order' emulate arm "$(static_probebox arm board)" funcs -m ./big.ko
expect_ok emulate arm "$(static_probebox arm)" funcs -m ./big.ko
expect_stdout "$(probebox funcs -m ./big.ko)"

test_case 'an option that is left out is not taken for the start of another'
expect_error 2 'leaves out --buffer;' emulate arm "$(static_probebox arm board)" trace --buffer top
expect_ok emulate arm "$(static_probebox arm board)" trace --help
expect_stdout_lacks '--buffer '

test_case 'tiny refuses a line, which needs DWARF'
expect_error 1 'build' emulate arm "$(static_probebox arm tiny)" add -D -x orders-arm price:5

test_case 'tiny applies definitions made on a host'
probebox add -D -k "$(vmlinux arm)" 'vfs_write count name=file->f_path.dentry->d_name.name:string' \
	>definitions
expect_ok boot -p "$(static_probebox arm tiny)" -f definitions arm - <<'EOF'
probebox trace - </definitions -- dd if=/dev/zero of=/tmp/x bs=123 count=1
EOF
expect_stdout_matches 'count=(123|0x7b) name="x"'

# job APPLET PROBEBOX: a job that needs no other applet.
job() {
	case $1 in
	add) "$2" add -D -x orders 'price:5 gross' ;;
	line | vars | funcs) "$2" "$1" -x orders price ;;
	where) "$2" where -x orders price+0x4 ;;
	pack) "$2" pack -q -x orders -o orders.pack && cksum orders.pack ;;
	probe) "$2" probe -x orders -V price ;;
	# These need a kernel.
	*) "$2" "$1" --help ;;
	esac
}

compile host gcc -g -o orders "$ROOT/demo/orders.c"
# Only the dispatcher reads the table of applets, so the library is not built again.
library=build/alone/libprobebox.a
mkdir -p "$ROOT/build/alone"
cp "$(build host/libprobebox.a)" "$ROOT/$library"
for applet in $(probebox --list); do
	test_case "$applet works alone"
	expect_ok make -C "$ROOT" -o $library APPLETS="$applet" build/alone/probebox
	expect_ok "$ROOT/build/alone/probebox" --list
	expect_stdout "$applet"
	expect_ok job "$applet" "$ROOT/build/alone/probebox"
	expect_stdout "$(job "$applet" probebox)"
done
