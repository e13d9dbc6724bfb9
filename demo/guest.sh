#!/bin/sh
# What the demo does inside the guest. The README quotes it.

# show COMMENT: shows and runs the command on standard input.
show() {
	read -r command
	printf '\n%s\nboard# %s\n' "$1" "$command"
	eval "$command"
}

echo "This is Debian's Linux $(uname -r) on $(uname -m), with BusyBox and nothing else."
echo "probebox is one static file of $(($(wc -c </bin/probebox) / 1024)) KiB."
cd /demo || exit

show "There is no debug file for this kernel, but its BTF names a function's parameters:" <<'END' || exit
probebox vars vfs_write
END
show 'Their values and members, while a command runs:' <<'END' || exit
probebox trace 'vfs_write count file->f_path.dentry->d_name.name:string' -- dd if=/dev/zero of=/tmp/hello bs=512 count=1 status=none
END
# trace passes on the status of cat, which fails.
show 'Which file fails to open, and why:' <<'END'
probebox trace 'do_sys_openat2%return filename:ustring $retval' --filter '$retval < 0' -- cat /etc/app.conf
END
show 'With DWARF, as in this program, lines can be probed too. These have a number:' <<'END' || exit
probebox line -x orders price
END
show 'Local variables at line 5:' <<'END' || exit
probebox trace -x orders 'price:5 order->customer->name:string gross discount' -- ./orders
END
printf '\nProbes left behind: %s\n' "$(probebox list | wc -l)"
