# The toolchain of build/ARCH-CONFIG: musl, libelf and zlib from scripts/sysroot, all built for size.

TRIPLE := $(shell . scripts/lib.sh; triple $(STATIC_ARCH))
SYSROOT := $(shell scripts/sysroot $(STATIC_ARCH))
ifndef SYSROOT
$(error could not build musl, libelf and zlib for $(STATIC_ARCH))
endif

# Passes that -Os leaves on, and that cost 2% in this code. The loops that scan DWARF need them.
SMALLER = -fno-expensive-optimizations -fno-move-loop-invariants -fno-tree-loop-optimize \
	-fno-thread-jumps -fno-tree-dominator-opts -fno-tree-pre -fno-code-hoisting \
	-fno-schedule-insns2 -fno-caller-saves $(SMALLER_$(STATIC_ARCH))
SMALLER_arm = -fno-optimize-sibling-calls -fno-if-conversion -fira-algorithm=priority
SMALLER_x86_64 = -Oz
$O/minidwarf/%.o: private SMALLER =

# By default every string is padded to eight bytes.
TUNING_riscv64 = -malign-data=natural -mtune=size

override CC = $(TRIPLE)-gcc
override AR = $(TRIPLE)-gcc-ar
# There are no threads, and musl's fork() is _Fork() inside a kilobyte of locks.
override CPPFLAGS = -nostdinc -isystem $(SYSROOT)/include -iwithprefix include -Dfork=_Fork
override CFLAGS = $(file <$(SYSROOT)/cflags) $(TUNING_$(STATIC_ARCH)) $(SMALLER) -flto -g1 \
	-ffile-prefix-map=$(CURDIR)=. $(EXTRA_CFLAGS)
override LDFLAGS = -static -no-pie -nostdlib -flto-partition=one -L$(SYSROOT)/lib \
	-Wl,--build-id=none,-z,norelro,-z,noseparate-code,-z,noexecstack,--sort-section=alignment \
	-Wl,-z,common-page-size=16 \
	$(EXTRA_LDFLAGS)
LIB_CFLAGS =
# Only trace's values are ever floating point.
PRINTF = $(SYSROOT)/lib/$(if $(filter VALUES,$(ENABLED)),double,integer)-printf.o
LIBS = $(SYSROOT)/lib/crt1.o $(PRINTF) -lelf -lz -Wl,--start-group -lc -lgcc -Wl,--end-group
UNSTRIPPED = .unstripped

$O/probebox: $O/probebox.unstripped
	$(call show,STRIP) $(TRIPLE)-strip -R .comment -R .ARM.attributes -R .riscv.attributes -o $@ $<
