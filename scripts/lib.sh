# shellcheck shell=sh
# What the set-up scripts and the tests share: the cache, and the names of each architecture.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/probebox

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

# debian_arch ARCH
debian_arch() {
	case $1 in
	arm) echo armhf ;;
	arm64 | riscv64) echo "$1" ;;
	x86_64) echo amd64 ;;
	*) die "unknown architecture '$1': use arm, arm64, riscv64 or x86_64" ;;
	esac
}

# triple ARCH: the prefix of its compiler and binutils.
triple() {
	case $1 in
	arm) echo arm-linux-gnueabihf ;;
	arm64) echo aarch64-linux-gnu ;;
	riscv64 | x86_64) echo "$1-linux-gnu" ;;
	*) die "unknown architecture '$1': use arm, arm64, riscv64 or x86_64" ;;
	esac
}

# kernel_arch KERNEL: a kernel is named ARCH or ARCH-VARIANT.
kernel_arch() {
	echo "${1%%-*}"
}

# cached NAME COMMAND...: prints the cache's folder NAME, which COMMAND fills the first time.
# COMMAND runs in a scratch folder and writes to $out. The result appears whole or not at all.
cached() (
	folder=$CACHE/$1
	shift
	if [ ! -d "$folder" ]; then
		mkdir -p "${folder%/*}"
		exec 9>"$folder.lock"
		flock 9
		[ -d "$folder" ] || fill_cache "$@"
	fi
	echo "$folder"
)

fill_cache() {
	echo "Preparing $folder" >&2
	out=$folder.new
	rm -rf "$out" "$folder.work"
	mkdir "$out" "$folder.work"
	# A subshell that is part of a condition would ignore "set -e".
	set +e
	(
		set -e
		cd "$folder.work"
		# Variables on the command line of our make must not reach another project's.
		unset MAKEFLAGS MAKELEVEL MFLAGS
		"$@"
	) >"$folder.log" 2>&1 </dev/null
	status=$?
	set -e
	if [ "$status" -ne 0 ]; then
		tail -n 20 "$folder.log" >&2
		die "could not prepare $folder; the full log is $folder.log"
	fi
	rm -rf "$folder.work" "$folder.log"
	mv "$out" "$folder"
}
