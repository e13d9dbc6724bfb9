# shellcheck shell=sh
fixtures=$ROOT/tests/fixtures
small='-nostdlib -shared -fPIC -O1 -Wl,-z,max-page-size=16,-z,common-page-size=16,-z,norelro'
for arch in arm arm64 riscv64 x86_64; do
	compile $arch gcc -O2 -g -gz=zlib -c "$fixtures/elf/module.c" -o $arch.ko
	# shellcheck disable=SC2086 # several flags
	compile $arch gcc $small "$fixtures/elf/library.c" -o $arch.so \
		-Wl,--version-script="$fixtures/elf/library.map"
	# shellcheck disable=SC2086
	compile $arch gcc $small -idirafter /usr/include -idirafter "/usr/include/$(cc -print-multiarch)" \
		"$fixtures/guest/markers.c" -o $arch-markers.so
done
