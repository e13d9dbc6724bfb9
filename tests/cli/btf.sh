#!/bin/sh
# BTF offline: raw files and .BTF sections, made by pahole from a stand-in kernel.
. "$(dirname "$0")/../lib/cli.sh"

# make_kernel ARCH COMPILER [FLAG...]: vmlinux with only BTF, and the same as kernel.btf.
make_kernel() {
	compile "$@" -O2 -g -w -DSECOND -c "$FIXTURES/btf-kernel.c" -o second.o
	compile "$@" -O2 -g -w -nostdlib -static -Wl,-e,cost "$FIXTURES/btf-kernel.c" second.o -o full
	rm -f kernel.btf
	pahole --btf_encode_detached=kernel.btf full
	binutil "$1" objcopy --strip-debug --add-section .BTF=kernel.btf full vmlinux
}

# expect_fetches FILE SPEC FETCHES
expect_fetches() {
	expect_ok probebox add -D -k "$1" "$2"
	expect_equal "$(sed -n 's/^[pr]:[^ ]* [^ ]* //p' "$STDOUT")" "$3"
}

test_case 'arm: register pairs start at an even register, and the rest goes to the stack'
make_kernel arm gcc -marm
expect_fetches kernel.btf 'cost budget job->weight' \
	'budget_lo=%r2:x32 budget_hi=%r3:x32 weight=+4(+0(%sp)):b9@1/32'
expect_fetches vmlinux 'build first span.length last' 'first=%r1:s32 length=+0(%sp):s32 last=+8(%sp):s32'
expect_fetches vmlinux 'cost%return $retval' 'retval_lo=$retval:x32 retval_hi=%r1:x32'

test_case 'big-endian arm has the halves the other way round'
make_kernel arm gcc -marm -mbig-endian
expect_fetches kernel.btf 'cost budget' 'budget_lo=%r3:x32 budget_hi=%r2:x32'

test_case "arm64: the result's address moves no argument"
make_kernel arm64 gcc
expect_fetches kernel.btf 'build first span.length last' 'first=%x0:s32 length=%x2:s32 last=%x3:s32'

test_case 'riscv64: it moves them all, and is gone on return'
make_kernel riscv64 gcc
expect_fetches kernel.btf 'build first span.length last' 'first=%a1:s32 length=%a3:s32 last=%a4:s32'
expect_error 1 'has since been reused' probebox add -D -k vmlinux 'build%return $retval.words[1]'

test_case 'x86-64: it comes back; a declared struct is completed; unions and variadics work'
make_kernel x86_64 gcc
expect_fetches kernel.btf 'build first span.length last' 'first=%si:s32 length=%cx:s32 last=%r8:s32'
expect_fetches kernel.btf 'build%return second=$retval.words[1]' 'second=+8($retval):s64'
expect_fetches kernel.btf 'cost job->state->secret job->name:string' 'secret=+0(+24(%dx)):s32 name=+8(%dx):string'
expect_fetches kernel.btf 'variadic $params' 'layout=%di:x64'
expect_ok probebox add -D -k kernel.btf 'cost job->mode'
expect_stdout_has 'enum(SLOW=-1,FAST=7)'

test_case 'namesakes, clones and what follows a packed struct are refused'
expect_fetches vmlinux 'after_packed first' 'first=%di:s32'
expect_error 1 'calling convention' probebox add -D -k vmlinux 'after_packed last'
expect_error 1 'calling convention' probebox add -D -k vmlinux 'twin value'
expect_error 1 scale probebox add -D -k vmlinux 'shrunk scale'
expect_error 1 'is BTF, which has no lines' probebox line -k kernel.btf cost

test_case "a static function is trusted under GCC, and not under clang, which changes them unseen"
expect_fetches vmlinux 'local value' 'value=%di:s32'
make_kernel x86_64 clang
expect_fetches vmlinux 'cost budget' 'budget=%si:s64'
expect_error 1 'calling convention' probebox add -D -k vmlinux 'local value'

test_case "an old pahole gives a function the prototype of an inlined namesake, which is refused"
cat >inlined.c <<END
static inline int shadow(int right, int left) { return right * 3 - left; }
int caller(int value) { return shadow(value, value >> 2); }
END
cat >real.c <<END
struct pair { int first, second; };
int before(struct pair *pair) { return pair->first; }
int shadow(int left, int right) { return left * 5 - right; }
int after(struct pair *pair) { return pair->second; }
int last(struct pair *pair) { return -pair->second; }
END
compile x86_64 gcc -O2 -g -w -nostdlib -static -fno-toplevel-reorder -Wl,-e,caller inlined.c real.c -o full
rm kernel.btf
pahole --btf_encode_detached=kernel.btf full
binutil x86_64 objcopy --strip-debug --add-section .BTF=kernel.btf full vmlinux
expect_fetches vmlinux 'after pair' 'pair=%di:x64'
run probebox add -D -k vmlinux 'shadow left'
expect_stdout_lacks 'left=%si'

test_case 'a cut file says so'
head -c 100 kernel.btf >cut.btf
expect_error 1 'cut short' probebox vars -k cut.btf cost
