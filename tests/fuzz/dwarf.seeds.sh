# shellcheck shell=sh
fixtures=$ROOT/tests/fixtures/dwarf

# seed NAME ARCH COMPILER FLAG...
seed() {
	name=$1 arch=$2 compiler=$3
	shift 3
	compile "$arch" "$compiler" -g -O2 "$@" -c "$fixtures/main.c" "$fixtures/other.c" "$fixtures/third.c"
	compile "$arch" "$compiler" -g -O2 "$@" -nostdlib -static -Wl,-N,--build-id=none \
		main.o other.o third.o -o "$name" 2>/dev/null
	rm main.o other.o third.o
}

# packaged NAME TOOL: adds the sections of the seed's package to it.
packaged() {
	"$2" -e "$1" -o package
	for section in $(readelf -SW package | grep -o '\.debug_[a-z_.]*'); do
		objcopy --dump-section "$section=contents" package
		objcopy --add-section "$section=contents" "$1"
	done
	rm package contents ./*.dwo
}

seed arm arm gcc
seed big-endian arm gcc -mbig-endian -gdwarf-2
seed types arm64 gcc -gdwarf-4 -fdebug-types-section -O0
seed lto host gcc -flto -gdwarf64
seed clang host clang -ffunction-sections
seed split4 host gcc -gdwarf-4 -gsplit-dwarf && packaged split4 dwp
seed split5 host clang -gsplit-dwarf && packaged split5 llvm-dwp
compile host g++ -g -O1 -fno-exceptions -fno-rtti -nostdlib -static -Wl,-N,-emain \
	"$fixtures/classes.cc" -o classes 2>/dev/null
