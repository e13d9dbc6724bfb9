# Tests, found by wildcard. docs/testing.md says how to write and run each kind.

TEST_LIBS = $(LIBS) -lm
ifndef STATIC_ARCH
$O/tests/tools/% $O/tests/unit/%: private TEST_LIBS += -Wl,--as-needed -ldw
endif
$O/tests/fuzz/%: private TEST_LIBS += -fsanitize=fuzzer

programs_in = $(patsubst %.c,$O/%,$(wildcard tests/$1/*.c))
TEST_PROGRAMS = $(call programs_in,unit) $(call programs_in,tools) $(call programs_in,fuzz)

$(TEST_PROGRAMS): %: %.o $O/libprobebox.a
	$(call show,LD) $(LINK) -o $@ $^ $(TEST_LIBS)

# Each test builds what it needs, so that it also runs alone.
test:
	@scripts/setup test
	@tests/run $(if $(ONLY),-o '$(ONLY)') unit cli guest

test-kernels:
	@scripts/setup test
	@$(if $(ONLY),,for kernel in $(ARCHES) arm-vendor; do scripts/fetch debug $$kernel || exit; done)
	@tests/run $(if $(ONLY),-o '$(ONLY)') kernels board-guest

test-builds:
	@scripts/setup test
	@tests/run $(if $(ONLY),-o '$(ONLY)') build

FUZZ_SECONDS = 300
fuzz:
	@scripts/setup test
	@FUZZ_SECONDS=$(FUZZ_SECONDS) tests/run $(if $(ONLY),-o '$(ONLY)') fuzz

.PHONY: test test-kernels test-builds fuzz

# The guests' programs, linked dynamically as a user's would be. A line "/* cflags: ... */" in
# the source adds flags. Their sources are at /tests/fixtures/guest in a guest.
ifneq ($(filter fixtures-%,$(BUILD)),)
FIXTURE_ARCH = $(BUILD:fixtures-%=%)
FIXTURE_CC := $(shell . scripts/lib.sh; triple $(FIXTURE_ARCH))-gcc

$O/all: $(patsubst tests/fixtures/guest/%.c,$O/programs/%,$(wildcard tests/fixtures/guest/*.c))
	@mkdir -p $O/programs; touch $@

$O/programs/%: tests/fixtures/guest/%.c
	$(call show,CC) $(FIXTURE_CC) -g -O2 $(if $(filter arm,$(FIXTURE_ARCH)),-marm) \
		-fdebug-prefix-map=$(CURDIR)=/ -idirafter /usr/include \
		-idirafter /usr/include/$(shell cc -print-multiarch) -o $@ $< \
		$$(sed -n 's|^/\* cflags: \(.*\) \*/$$|\1|p' $<)
endif

lint:
	@scripts/setup lint
	@scripts/lint

lint-flags: $O/config.h
	@echo $(LANGUAGE) $(WARNINGS)

size:
	@scripts/setup static $(ARCHES)
	@scripts/size

.PHONY: lint lint-flags size

demo:
	@scripts/setup demo $(or $(ARCH),riscv64)
	@demo/run $(or $(ARCH),riscv64)

bench:
	@scripts/setup test
	@tests/lib/run-bench '$(ONLY)'

.PHONY: demo bench
