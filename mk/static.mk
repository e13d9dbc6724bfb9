# The toolchain of build/ARCH-CONFIG: musl, libelf and zlib from scripts/sysroot, all built for size.

TRIPLE := $(shell . scripts/lib.sh; triple $(STATIC_ARCH))
SYSROOT := $(shell scripts/sysroot $(STATIC_ARCH))
ifndef SYSROOT
$(error could not build musl, libelf and zlib for $(STATIC_ARCH))
endif

override CC = $(TRIPLE)-gcc
override AR = $(TRIPLE)-gcc-ar
override CPPFLAGS = -nostdinc -isystem $(SYSROOT)/include -iwithprefix include
override CFLAGS := $(file <$(SYSROOT)/cflags) -flto -g1 -ffile-prefix-map=$(CURDIR)=. \
	$(EXTRA_CFLAGS)
override LDFLAGS = -static -no-pie -nostdlib -flto-partition=one -L$(SYSROOT)/lib \
	-Wl,--build-id=none,-z,norelro,-z,noseparate-code,-z,noexecstack,--sort-section=alignment \
	-Wl,-z,common-page-size=16 \
	$(EXTRA_LDFLAGS)
LIB_CFLAGS =
LIBS = $(SYSROOT)/lib/crt1.o -lelf -lz -Wl,--start-group -lc -lgcc -Wl,--end-group
UNSTRIPPED = .unstripped

$O/probebox: $O/probebox.unstripped
	$(call show,STRIP) $(TRIPLE)-strip -R .comment -R .ARM.attributes -R .riscv.attributes -o $@ $<
