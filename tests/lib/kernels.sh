# shellcheck shell=sh
# The start of every test on Debian's debug kernels:  . "$(dirname "$0")/../lib/kernels.sh"
# It has all of cli.sh too. Each function fetches what it needs. KERNEL is as in scripts/fetch.

. "$(dirname "$0")/../lib/cli.sh"

# These print a path.
vmlinux() { echo "$(fetch debug "$1")/vmlinux"; }
kernel_image() { echo "$(fetch kernel "$1")/image"; }
kernel_config() { echo "$(fetch kernel "$1")/config"; }
kernel_source() { echo "$(fetch linux)/source"; }

# debug_module KERNEL NAME: with DWARF. scripts/fetch lists the names.
debug_module() { echo "$(fetch debug "$1")/modules/$2.ko"; }

# installed_module KERNEL NAME: as Debian installs it, compressed and without DWARF.
installed_module() { find "$(fetch kernel "$1")/root/lib/" -name "$2.ko*"; }

# perf ARGUMENT...: perf 6.12, kept away from this machine's tracefs.
perf() {
	HOME=$SCRATCH "$(fetch perf)/perf" "$@"
}

# boot [OPTION...] KERNEL SCRIPT: scripts/boot, with the full static probebox unless -p names one.
boot() {
	"$ROOT/tests/lib/boot-probebox" "$@"
}

# guest_cases [OPTION...] KERNEL SCRIPT: runs SCRIPT in a guest with guest.sh loaded, and counts
# its cases as this test's. The options are scripts/boot's.
guest_cases() {
	test_case ''
	"$ROOT/tests/lib/boot-probebox" -T "$@" || fail "the guest failed: $*"
}
