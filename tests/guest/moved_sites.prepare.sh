# shellcheck shell=sh
mkdir -p fixtures
flags=
[ "$ARCH" != arm ] || flags=-marm
compile "$ARCH" gcc -g -O0 $flags "$ROOT/tests/fixtures/guest/moved.c" -o fixtures/moved-O0
