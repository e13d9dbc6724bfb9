#!/bin/sh
# What the demo does inside the guest.
set -e

# show COMMENT COMMAND
show() {
	printf '\n# %s\n$ %s\n' "$1" "$2"
	eval "$2"
}

echo "This is Debian's Linux $(uname -r) on $(uname -m), with BusyBox and nothing else."
echo "probebox is one static file of $(($(wc -c </bin/probebox) / 1024)) KiB."
cd /demo

show 'The lines of a function that can be probed:' \
	'probebox line -x orders price'
show 'The variables that can be read at one of them:' \
	'probebox vars -x orders price:5'
show 'Their values as the program runs:' \
	"probebox trace -x orders 'price:5 order->customer->name:string gross discount' -- ./orders"
show 'The kernel too, here from its own BTF, with no debug file:' \
	"probebox trace 'vfs_write count file->f_path.dentry->d_name.name:string' -- dd if=/dev/zero of=/tmp/hello bs=512 count=2 status=none"
show 'Nothing is left behind:' \
	'probebox list'
