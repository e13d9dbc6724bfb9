# shellcheck shell=sh
# What everything that runs on the host shares. Needs $ROOT, the top of the source tree.

. "$ROOT/scripts/lib.sh"

export ROOT LC_ALL=C DEBUGINFOD_URLS=
export ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
unset MAKEFLAGS MAKELEVEL MFLAGS PROBEBOX_VMLINUX

# build GOAL: makes build/GOAL and prints its path. Tests run side by side, hence the lock.
build() {
	mkdir -p "$ROOT/build/${1%%/*}"
	flock "$ROOT/build/${1%%/*}/lock" make -s -j"$(nproc)" -C "$ROOT" V=1 "build/$1" >&2 &&
		echo "$ROOT/build/$1"
}

# fetch ITEM...: see scripts/fetch.
fetch() {
	"$ROOT/scripts/fetch" "$@"
}

# compile ARCH gcc|g++|clang|clang++ ARGUMENT...: ARCH is host, arm, arm64, riscv64 or x86_64, or
# for clang any target triple.
compile() (
	arch=$1 compiler=$2
	shift 2
	case $arch:$compiler in
	host:*) "$compiler" "$@" ;;
	*-*:clang*) "$compiler" --target="$arch" -fuse-ld=lld -Qunused-arguments "$@" ;;
	*:clang*) "$compiler" --target="$(triple "$arch")" "$@" ;;
	*) "$(triple "$arch")-$compiler" "$@" ;;
	esac
)

# binutil ARCH TOOL ARGUMENT...: objdump, nm, objcopy and the like.
binutil() (
	tool=$2
	[ "$1" = host ] || tool=$(triple "$1")-$2
	shift 2
	"$tool" "$@"
)

# emulate ARCH PROGRAM ARGUMENT...
emulate() (
	triple=$(triple "$1")
	shift
	"qemu-${triple%%-*}-static" -L "/usr/$triple" "$@"
)
