#!/bin/sh
# make install, and what it installs: the links, the man page, completion and the initramfs hook.
. "$(dirname "$0")/../lib/kernels.sh"

test_case 'install honours PREFIX and DESTDIR'
expect_ok flock "$ROOT/build/host/lock" make -C "$ROOT" install PREFIX=/opt/pb DESTDIR="$PWD/a stage"
prefix="$PWD/a stage/opt/pb"
expect_equal "$(ls "a stage")" opt
expect_equal "$(ls "$prefix/bin")" "$({ probebox --list | sed 's/^/probe-/' && echo probebox; } | sort)"
expect_ok "$prefix/bin/probe-funcs" -x "$prefix/bin/probebox" main
expect_stdout main
expect_in has "$prefix/share/probebox/initramfs-hook" "'/opt/pb/bin/probebox'"

test_case 'the man page says what --help says, word for word'
expect_ok groff -ww -man -Tascii -P-cbou -rHY=0 -rLL=500n "$prefix/share/man/man1/probebox.1"
expect_stderr ''
sed '1,/^SYNOPSIS/d; /^PROBES/,$d' "$STDOUT" | grep -oE '[^ ]+' >manual
{
	probebox --help && echo APPLETS
	for applet in $(probebox --list); do
		echo "$applet" && probebox "$applet" --help
	done
} | sed 's/^Usage://' | grep -oE '[^ ]+' >help
expect_same_file manual help

# offer LINE [WORD]: what bash offers. WORD is the text that readline would replace.
offer() {
	run env COMP_LINE="$1" bash -c '. "$0"; COMP_POINT=${#COMP_LINE}; _probebox "$1" "$2"
		printf "%s\n" "${COMPREPLY[@]}"' "$prefix/share/bash-completion/completions/probebox" \
		"${1%% *}" "${2-${1##* }}"
}
compile host gcc -g -o orders "$ROOT/demo/orders.c"

test_case 'bash completes applets and options'
offer 'probebox tr'
expect_stdout trace
offer 'probebox add --vml'
expect_stdout --vmlinux
offer 'probebox --ins'
expect_stdout --install

test_case 'bash completes functions'
offer 'probebox add -x orders pri'
expect_stdout price
offer 'probe-line -x orders pri'
expect_stdout price
offer 'probebox add -D -x orders cost=pri' pri
expect_stdout price

test_case 'bash completes variables, inside quotes too'
offer 'probebox trace -x orders price:5 gr'
expect_stdout gross
offer "probebox add -x orders 'price:5 gross d" 'price:5 gross d'
expect_stdout 'price:5 gross discount'

test_case 'bash leaves file names and commands to its default'
offer 'probebox add -x pri'
expect_stdout ''
offer 'probebox trace -x orders price -- o'
expect_stdout ''

test_case 'the hook makes an initramfs whose shell can trace'
[ "$(uname -m)" = x86_64 ] || skip_rest 'mkinitramfs copies this machine'"'"'s programs, which are not x86_64'
expect_ok flock "$ROOT/build/host/lock" make -C "$ROOT" install PREFIX="$PWD/live"
mkdir -p settings/hooks settings/conf.d settings/scripts
printf 'MODULES=list\nBUSYBOX=n\nCOMPRESS=zstd\nCOMPRESSLEVEL=1\nRESUME=none\n' >settings/initramfs.conf
ln -s "$PWD/live/share/probebox/initramfs-hook" settings/hooks/probebox
# It insists on the kernel's configuration in /boot, where a test has no business writing.
sed "s|/boot/config-\${version}|$(kernel_config x86_64)|" /usr/sbin/mkinitramfs >mkinitramfs
expect_ok sh mkinitramfs -d "$PWD/settings" -o initrd "$(cat "$(fetch kernel x86_64)/release")"

# Types once the shell's prompt is there.
type_commands() {
	until grep -q '(initramfs)' console || [ -e stopped ]; do
		sleep 1
	done
	echo "probe-trace 'vfs_write count' -- dd if=/dev/zero of=/x bs=123 count=1; reboot"
}
: >console
# With scripts/boot's own panic=, initramfs-tools would reboot rather than give a shell.
type_commands | {
	"$ROOT/scripts/boot" -t 400 -m 512 -e "cp $PWD/initrd" -a 'break=top panic=' x86_64 shell >console
	: >stopped
}
run tail -n 20 console
expect_stdout_matches 'dd-[0-9]+ .* count=123'
