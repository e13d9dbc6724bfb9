# The toolchain of build/ARCH-CONFIG: musl, libelf and zlib from scripts/sysroot, all built for size.

TRIPLE := $(shell . scripts/lib.sh; triple $(STATIC_ARCH))
SYSROOT := $(shell scripts/sysroot $(STATIC_ARCH))
ifndef SYSROOT
$(error could not build musl, libelf and zlib for $(STATIC_ARCH))
endif

override CC := $(strip $(file <$(SYSROOT)/cc))
override AR := $(strip $(file <$(SYSROOT)/ar))
SHARED_CFLAGS := $(strip $(file <$(SYSROOT)/cflags))
# It sets SMALLER and SMALLER_LINK.
include mk/$(if $(filter clang,$(CC)),clang,gcc).mk

# There are no threads, and musl's fork() is _Fork() inside a kilobyte of locks.
override CPPFLAGS = -isystem $(SYSROOT)/include -Dfork=_Fork
override CFLAGS = $(SHARED_CFLAGS) $(SMALLER) -g1 -ffile-prefix-map=$(CURDIR)=. \
	$(EXTRA_CFLAGS)
override LDFLAGS = -static -nostdlib -L$(SYSROOT)/lib $(SMALLER_LINK) \
	-Wl,--build-id=none,-z,norelro,-z,noseparate-code,-z,noexecstack,--sort-section=alignment \
	-Wl,-z,common-page-size=16 $(EXTRA_LDFLAGS)
LIB_CFLAGS =
# Only trace's values are ever floating point.
PRINTF = $(if $(filter VALUES,$(ENABLED)),,$(SYSROOT)/lib/integer-printf.o)
LIBS = $(SYSROOT)/lib/crt1.o $(PRINTF) -lelf -lz -Wl,--start-group -lc -lgcc -Wl,--end-group
UNSTRIPPED = .unstripped

$O/probebox: $O/probebox.unstripped
	$(call show,STRIP) $(TRIPLE)-strip -R .comment -R .ARM.attributes -R .riscv.attributes -o $@ $<
