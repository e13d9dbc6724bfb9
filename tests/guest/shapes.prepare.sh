# shellcheck shell=sh
mode=
[ "$ARCH" != arm ] || mode=-marm
mkdir -p shapes
source=$ROOT/tests/fixtures/guest/shapes.c
compile "$ARCH" gcc -w $mode -O0 -gdwarf-4 -no-pie -o shapes/plain "$source"
compile "$ARCH" clang++ -w $mode -std=c++17 -O1 -g -fno-exceptions -fno-rtti -nostdlib++ -Wl,--as-needed -o shapes/classes \
	"$ROOT/tests/fixtures/classes.cc"
