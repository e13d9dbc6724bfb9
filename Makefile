# make, make install          with your toolchain and libraries; no network
# make static ARCH=arm        build/ARCH-CONFIG/probebox, static and small (also arm64, riscv64, x86_64)
# make demo                   probe a real kernel in a small guest
# make test                   also test-kernels and test-builds; ONLY=pattern picks tests
# make size, lint, bench, fuzz, sanitize, dist, clean
#
# CONFIG=tiny|board|full picks a file of configs/. WERROR=1 makes warnings errors. V=1 shows commands.

VERSION = 0.1.0

all:

# One run of make works in one folder, build/$(BUILD). A goal such as build/sanitize/probebox
# names it too.
BUILD := $(or $(word 2,$(subst /, ,$(filter build/%,$(MAKECMDGOALS)))),host)
O = build/$(BUILD)

ARCHES = arm arm64 riscv64 x86_64
STATIC_ARCH := $(filter $(ARCHES),$(firstword $(subst -, ,$(BUILD))))
CONFIG = $(if $(STATIC_ARCH),$(word 2,$(subst -, ,$(BUILD))),full)

ifeq ($(origin CC),default)
CC = $(CROSS_COMPILE)$(if $(CROSS_COMPILE),gcc,cc)
endif
ifeq ($(origin AR),default)
AR = $(CROSS_COMPILE)ar
endif
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
LIBS = $(shell $(PKG_CONFIG) $(if $(filter -static,$(LDFLAGS)),--static) --libs libelf zlib \
	2>/dev/null || echo -lelf -lz)
LIB_CFLAGS := $(shell $(PKG_CONFIG) --cflags libelf zlib 2>/dev/null)

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
ifeq ($(BUILD),sanitize)
override CFLAGS = -O1 -g $(SANITIZERS)
else ifeq ($(BUILD),fuzz)
override CC = clang
override CFLAGS = -O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link
else ifdef STATIC_ARCH
include mk/static.mk
endif

OWN_ARCH := $(shell $(CC) -dumpmachine 2>/dev/null | sed -nE \
	's/^(aarch64|arm64).*/ARCH_ARM64/p; s/^arm.*/ARCH_ARM/p; s/^riscv.*/ARCH_RISCV/p; \
	s/^(x86_64|i.86).*/ARCH_X86/p')
include configs/switches.mk configs/$(CONFIG)
APPLETS := $(foreach applet,$(APPLETS),$(if $(wildcard applets/$(applet).c),$(applet)))
ENABLED = $(filter-out $(WITHOUT),$(FEATURES) $(if $(filter where,$(APPLETS)),WHERE))
ifneq ($(filter-out $(SWITCHES),$(ENABLED)),)
$(error configs/switches.mk has no switch $(filter-out $(SWITCHES),$(ENABLED)))
endif

SOURCES := $(sort $(shell find applets core minidwarf -name '*.c' 2>/dev/null))
LIBRARY_OBJECTS = $(patsubst %.c,$O/%.o,$(filter-out applets/main.c,$(SOURCES)))

LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$O
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -ffunction-sections -fdata-sections $(LIB_CFLAGS) \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) -Wl,--gc-sections $(LDFLAGS)

# $(call show,VERB) starts a recipe line: it prints "VERB target" in place of the command.
show = $(if $V,,@printf '  %-4s %s\n' $1 $@;) mkdir -p $(@D);
# Ends a recipe that wrote $@.new. An unchanged file keeps its time, so nothing is rebuilt.
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

all: $O/probebox

$O/config.h: FORCE
	@mkdir -p $(@D); { \
		echo '/* Generated from configs/$(CONFIG). */'; \
		echo '#define PROBEBOX_VERSION "$(VERSION)"'; \
		echo '#define APPLETS(X) $(patsubst %,X(%),$(APPLETS))'; \
		printf '#define CONFIG_%s %s\n' \
			$(foreach name,$(SWITCHES),$(name) $(if $(filter $(name),$(ENABLED)),1,0)); \
	} >$@.new; $(replace_if_changed)

# These two record what file times cannot show: a changed flag, a deleted source.
$O/flags: FORCE
	@mkdir -p $(@D); echo '$(subst ','\'',$(COMPILE) $(LINK))' >$@.new; $(replace_if_changed)

$O/sources: FORCE
	@mkdir -p $(@D); echo $(SOURCES) >$@.new; $(replace_if_changed)

$O/%.o: %.c $O/flags | $O/config.h
	$(call show,CC) $(COMPILE) $(if $(WERROR),-Werror) -MMD -MP -c -o $@ $<

# Everything always compiles. The table of applets and the switches decide what the linker keeps.
$O/libprobebox.a: $(LIBRARY_OBJECTS) $O/sources
	$(call show,AR) rm -f $@; $(AR) qcs $@ $(LIBRARY_OBJECTS)

$O/probebox$(UNSTRIPPED): $O/applets/main.o $O/libprobebox.a
	$(call show,LD) $(LINK) -o $@ $^ $(LIBS)

static:
	$(if $(filter $(ARCH),$(ARCHES)),,$(error give one of $(addprefix ARCH=,$(ARCHES))))
	@scripts/setup static $(ARCH)
	@$(MAKE) BUILD=$(ARCH)-$(CONFIG)

sanitize:
	@$(MAKE) BUILD=sanitize

clean:
	rm -rf build

include mk/install.mk mk/tests.mk
-include $(shell find $O -name '*.d' 2>/dev/null)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all static sanitize clean FORCE
.DELETE_ON_ERROR:
