# The toolchain of build/ARCH-CONFIG: musl, libelf and zlib from scripts/sysroot, all built for size.

TRIPLE := $(shell . scripts/lib.sh; triple $(STATIC_ARCH))
SYSROOT := $(shell scripts/sysroot $(STATIC_ARCH))
ifndef SYSROOT
$(error could not build musl, libelf and zlib for $(STATIC_ARCH))
endif

# Passes that -Os leaves on, and that cost 3% in this code. The loops that scan DWARF need them.
SMALLER = -fno-expensive-optimizations -fno-move-loop-invariants -fno-tree-loop-optimize \
	-fno-tree-dominator-opts -fno-tree-pre -fno-code-hoisting -fno-schedule-insns2 \
	-fno-caller-saves -fno-jump-tables -fno-shrink-wrap --param=uninlined-function-insns=0 \
	$(SMALLER_$(STATIC_ARCH))
SMALLER_arm = -fno-optimize-sibling-calls -fno-if-conversion -fira-algorithm=priority
SMALLER_riscv64 = -fno-ssa-phiopt
SMALLER_x86_64 = -fno-optimize-sibling-calls -fno-if-conversion -fno-forward-propagate \
	--param=large-function-insns=300 --param=large-function-growth=20
$O/minidwarf/%.o: private SMALLER =

# By default every string is padded to eight bytes.
TUNING_riscv64 = -malign-data=natural -mtune=size -msmall-data-limit=64
LAYOUT_riscv64 = -T mk/rodata-first.ld
# One instruction reaches any address, as long as the program and its static data fit in 1 MiB.
TUNING_arm64 = -mcmodel=tiny

override CC = $(TRIPLE)-gcc
override AR = $(TRIPLE)-gcc-ar
# There are no threads, and musl's fork() is _Fork() inside a kilobyte of locks.
override CPPFLAGS = -nostdinc -isystem $(SYSROOT)/include -iwithprefix include -Dfork=_Fork
override CFLAGS = $(file <$(SYSROOT)/cflags) $(TUNING_$(STATIC_ARCH)) $(SMALLER) -flto -g1 \
	-ffile-prefix-map=$(CURDIR)=. $(EXTRA_CFLAGS)
override LDFLAGS = -static -no-pie -nostdlib -flto-partition=one -L$(SYSROOT)/lib \
	-Wl,--build-id=none,-z,norelro,-z,noseparate-code,-z,noexecstack,--sort-section=alignment \
	-Wl,-z,common-page-size=16 $(LAYOUT_$(STATIC_ARCH)) $(EXTRA_LDFLAGS)
LIB_CFLAGS =
# Only trace's values are ever floating point.
PRINTF = $(if $(filter VALUES,$(ENABLED)),,$(SYSROOT)/lib/integer-printf.o)
LIBS = $(SYSROOT)/lib/crt1.o $(PRINTF) -lelf -lz -Wl,--start-group -lc -lgcc -Wl,--end-group
UNSTRIPPED = .unstripped

$O/probebox: $O/probebox.unstripped
	$(call show,STRIP) $(TRIPLE)-strip -R .comment -R .ARM.attributes -R .riscv.attributes -o $@ $<
