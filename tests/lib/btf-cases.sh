# shellcheck shell=sh
# What must work in a guest whose only debug information is BTF.

test_case "$KERNEL: members by name"
expect_ok probebox trace 'vfs_write count name=file->f_path.dentry->d_name.name:string' -- \
	dd if=/dev/zero of=/tmp/named bs=512 count=1
expect_stdout_has 'count=512 name="named"'

test_case "$KERNEL: register pairs, stack arguments, structs by value and typed results"
expect_ok probebox trace -a 'generic_file_llseek_size offset whence' \
	-a 'sk_setsockopt level optname optval.is_kernel optlen' \
	-a 'do_sock_setsockopt level optname optlen' -- /fixtures/calls
expect_stdout_has 'generic_file_llseek_size: offset=9468016785 whence=0'
expect_stdout_matches 'sk_setsockopt: level=1 optname=8 is_kernel=(0|false) optlen=4$'
expect_stdout_has 'do_sock_setsockopt: level=1 optname=8 optlen=4'
expect_ok probebox trace 'generic_file_llseek_size%return whence $retval' -- /fixtures/calls
expect_stdout_has 'whence=0 retval=9468016785'

test_case "$KERNEL: what BTF cannot vouch for is refused"
expect_error 1 'BTF' probebox add vfs_write:2
expect_error 1 'BTF' probebox add 'vfs_write ret'
# On x86, not every offset starts an instruction.
for offset in $(seq 64 79); do
	! probebox add -D "vfs_write+$offset" >/dev/null 2>&1 || break
done
expect_error 1 count probebox add -D "vfs_write+$offset count"
expect_equal "$(cat "$TRACEFS/kprobe_events")" ''
