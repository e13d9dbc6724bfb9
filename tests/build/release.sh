#!/bin/sh
# From outside the checkout: a clone and the tarball each build, install and do the main job.
PROBEBOX=none
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/main-job.sh"

# install_from FOLDER NAME SETTING...: as a packager would. The binary is NAME/usr/bin/probebox.
install_from() {
	folder=$1 name=$2
	shift 2
	expect_ok make -j"$(nproc)" -C "$folder" install PREFIX=/usr DESTDIR="$PWD/$name" "$@"
}

# install_on_musl FOLDER ARCH SETTING...
install_on_musl() {
	folder=$1 arch=$2 musl=$("$ROOT/scripts/sysroot" "$2")
	shift 2
	install_from "$folder" "musl-$arch" PKG_CONFIG=false CFLAGS=-O0 \
		CPPFLAGS="-nostdinc -isystem $musl/include -iwithprefix include" \
		LDFLAGS="-static -B$musl/lib" "$@"
}

test_case 'make dist gives a tarball, a binary and their checksums'
[ -e "$ROOT/.git" ] || skip_rest 'this is not a git checkout'
expect_ok git clone "file://$ROOT" clone
expect_ok make -C clone dist ARCHES=arm
cp -R clone/build/dist first
expect_ok sh -c 'cd first && sha256sum -c SHA256SUMS'
expect_equal "$(wc -l <first/SHA256SUMS)" 2

test_case 'the tarball does not depend on the time or the umask'
find clone -name '*.md' -exec touch {} +
expect_ok sh -c 'umask 077; make -C clone dist ARCHES=arm'
expect_same_file clone/build/dist/SHA256SUMS first/SHA256SUMS

test_case 'the tarball, elsewhere, builds the same static binary'
mkdir unpacked
expect_ok tar -x -C unpacked --strip-components=1 -f first/*.tar.gz
expect_ok make -j"$(nproc)" -C unpacked static ARCH=arm
expect cmp unpacked/build/arm-full/probebox first/*-arm

test_case 'the clone builds natively with glibc'
install_from clone glibc CFLAGS=-O0
expect_resolves glibc/usr/bin/probebox
expect test -s glibc/usr/share/man/man1/probebox.1

test_case 'the clone builds with CROSS_COMPILE and musl'
install_on_musl clone arm CROSS_COMPILE=arm-linux-gnueabihf-
expect_resolves emulate arm musl-arm/usr/bin/probebox
expect_traces arm musl-arm/usr/bin/probebox

test_case 'the tarball builds natively with musl'
native=$(uname -m | sed 's/aarch64/arm64/')
if [ "$native" = arm64 ]; then
	skip 'the libraries at hand for arm64 can be linked only by clang'
else
	install_on_musl unpacked "$native"
	expect_resolves "musl-$native/usr/bin/probebox"
	expect_traces "$native" "musl-$native/usr/bin/probebox"
fi

test_case 'the tarball builds with CROSS_COMPILE and glibc'
libraries=$(fetch arm64-libraries)
install_from unpacked glibc-arm64 CROSS_COMPILE=aarch64-linux-gnu- PKG_CONFIG=false CFLAGS=-O0 \
	CPPFLAGS="-isystem $libraries/include" LDFLAGS="-L$libraries/lib -Wl,-rpath,$libraries/lib"
expect_resolves emulate arm64 glibc-arm64/usr/bin/probebox
