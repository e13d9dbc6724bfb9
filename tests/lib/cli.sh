# shellcheck shell=sh disable=SC2034 # the tests use these variables
# The start of every command-line test:  . "$(dirname "$0")/../lib/cli.sh"
#
# $PROBEBOX, also on the PATH as probebox, is build/host's, or that of build/$TEST_BUILD.

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
. "$ROOT/tests/lib/host.sh"
. "$ROOT/tests/lib/expect.sh"

FIXTURES=$ROOT/tests/fixtures
ARCHES='arm arm64 riscv64 x86_64'
TEST_BUILD=${TEST_BUILD:-host}

# No test may reach this machine's tracefs.
export TRACEFS_PATH="$SCRATCH/tracefs"
mkdir "$TRACEFS_PATH"

# A test of a tool alone sets PROBEBOX=none first.
PROBEBOX=${PROBEBOX:-$(build "$TEST_BUILD/probebox")} || exit 1
[ "$PROBEBOX" = none ] || PATH=${PROBEBOX%/*}:$PATH

# tool NAME: builds tests/tools/NAME.c and prints the program's path.
tool() {
	build "$TEST_BUILD/tests/tools/$1" || fail "could not build tests/tools/$1.c"
}

# static_probebox ARCH [CONFIG]: builds it and prints its path.
static_probebox() {
	build "$1-${2:-full}/probebox" || fail "could not build probebox for $1"
}
