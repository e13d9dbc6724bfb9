#!/bin/sh
# shellcheck disable=SC2016 # the dollars are the assembler's
# Where a probe goes for each instruction of small functions, and which are their exits.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
outline=$(tool outline) || exit

# assemble TARGET KIND CODE [MORE]: outlines the function f, whose instructions end in semicolons.
# MORE follows it. TARGET is an architecture or thumb; KIND is program or module.
assemble() {
	case $1 in
	arm) arch=arm head='.syntax unified; .arch armv7ve; .fpu vfpv3; .arm' ;;
	thumb) arch=arm head='.syntax unified; .arch armv7ve; .fpu vfpv3; .thumb' ;;
	arm64) arch=arm64 head='.arch armv8.5-a' ;;
	riscv64) arch=riscv64 head='.attribute arch, "rv64gc"; .option norelax' ;;
	*) arch=$1 head= ;;
	esac
	printf '%s\n.text; .type f, %%function; f: %s\n.size f, . - f\n%s\n' "$head" "$3" "${4-}" >f.s
	expect_ok binutil "$arch" as f.s -o f.o
	expect_ok "$outline" "$2" f.o
}

# field N: that field of each step.
field() {
	awk -v n="$1" '$1 != "function" { printf "%s%s", gap, $n; gap = " " }' "$STDOUT"
}

# How far each step's probe moves, in instructions.
expect_places() {
	expect_equal "$(field 6 | sed 's/+0/0/g')" "$1"
}

expect_exits() {
	expect_equal "$(awk '$NF ~ /^(exit|tail)$/ { printf "%s%d:%s", gap, NR - 2, $NF; gap = " " }' \
		"$STDOUT")" "$1"
}

test_case 'arm: a probe leaves conditional and floating-point instructions'
assemble arm program 'add r0, r1; addne r0, #1; vldr s0, [r0]; sdiv r0, r0, r1; bx lr'
expect_places '0 +3 +2 +1 0'

test_case 'arm: a conditional branch is probed at the comparison before it, or on both ways on'
assemble arm module 'cmp r0, #0; blt 1f; subs r0, #1; blt 1f; subs r0, #1; blt 1f; 1: bx lr'
expect_places '0 -1 0 0/+1 0 none 0'

test_case 'a probe never moves onto a label, or past a call'
assemble arm program 'b 1f; vmov s0, r0; 1: adds r0, #1; blne g; b 1b'
expect_places '0 none 0 none 0'

test_case 'nor where a switch may have a case'
assemble arm program 'vmov s0, r0; mov r1, r0; add pc, pc, r0, lsl #2; nop; vmov s0, r0; bx lr'
expect_places '+1 0 0 0 none 0'

test_case 'arm: the cases of a table in .rodata are labels, and the rest is not'
assemble arm module 'ldr r3, 9f; cmp r0, #1; bhi 2f; ldrb r3, [r3, r0]; add pc, pc, r3, lsl #2; nop
	0: dmb; mov r0, #1; dmb; 1: mov r0, #2; 2: bx lr; 9: .word 8f' \
	'.section .rodata; 8: .byte 0, (1b - 0b) / 4'
expect_places '0 0 -1 0 0 0 +1 0 none 0 0 none'

test_case 'Thumb: IT blocks, branches, cbz, a table and a literal'
assemble thumb module 'adds r0, #1; ite eq; moveq r0, #1; movne r0, #2; cbz r0, 2f; beq 2f
	tbb [pc, r0]; 0: .byte (1f - 0b) / 2, (2f - 0b) / 2; 1: ldr r0, 3f; 2: bx lr; 3: .word 0xe800e800'
expect_places '0 0 -1 +1 0 0/+1 0 none 0 0 none'
expect_equal "$(field 5)" '- - conditional conditional - conditional - data - - data'

test_case 'Thumb in a program takes no probe'
assemble thumb program 'adds r0, #1; bx lr'
expect_equal "$(field 5)" 'thumb thumb'
expect_places 'none none'

test_case 'nothing inside an exclusive sequence is probed'
assemble arm program 'nop; ldrex r1, [r0]; add r1, #1; strex r2, r1, [r0]; bx lr'
expect_places '0 +3 +2 +1 0'
assemble arm64 program '1: ldxr w1, [x0]; add w1, w1, 1; stxr w2, w1, [x0]; cbnz w2, 1b; ret'
expect_places '+3 +2 +1 0 0'
assemble riscv64 program '1: lr.w a1, (a0); bne a1, a2, 2f; sc.w a3, a4, (a0); bnez a3, 1b; 2: ret'
expect_places 'none none +1 0 0'

test_case 'arm64 kernels take what follows ldar for such a sequence'
assemble arm64 module 'ldar w1, [x0]; add w1, w1, 1; stlr w1, [x0]; ret'
expect_places '0 +2 +1 0'
assemble arm64 program 'ldar w1, [x0]; add w1, w1, 1; stlr w1, [x0]; ret'
expect_places '0 0 0 0'

test_case 'each kernel is entered where it takes a kprobe'
assemble riscv64 module 'nop; nop; nop; nop; addi a0, a0, 1; ret'
expect_places '+4 +3 +2 +1 0 0'
assemble arm64 module 'bti c; nop; nop; paciasp; autiasp; ret'
expect_places '0 0 +1 0 +1 0'
assemble x86_64 module 'endbr64; call __fentry__; lock incl (%rdi); jmp __x86_return_thunk'
expect_places '+1 0 +1 0'
expect_equal "$(field 3)" 'pad pad next return'
assemble arm module 'push {r4, lr}; push {lr}; bl __gnu_mcount_nc; pop {r4, pc}'
expect_places '0 0 +1 0'

test_case 'a program is entered at its first byte'
assemble riscv64 program 'nop; nop; nop; nop; ret'
expect_places '0 0 0 0 0'
assemble x86_64 program 'endbr64; vzeroupper; ret'
expect_places '0 +1 0'

test_case 'a jump label is a branch that takes no probe'
assemble arm64 module 'mov x0, 1; 1: nop; msr daifset, 1; 2: ret' \
	'.section __jump_table, "aw"; .long 1b - ., 2b - .; .quad 0'
expect_places '0 none none 0'
assemble arm64 module 'mov x0, 1; 1: nop; ret; 2: mov x0, 2; ret' \
	'.section __jump_table, "aw"; .long 1b - ., 2b - .; .quad 0'
expect_places '0 +2/+1 0 0 0'

test_case 'an alternative takes a probe only at its start, if both versions do'
assemble arm64 module 'mov x0, 1; 1: mov x1, 1; mov x2, 1; 2: nop; ret' '3: nop; nop; 4: msr pan, 1
	.section .altinstructions, "a"; .long 1b - ., 3b - .; .byte 0, 0, 8, 8
	.long 2b - ., 4b - .; .byte 0, 0, 4, 4'
expect_places '0 0 +2 +1 0'

test_case 'riscv: returns and tail calls are exits, and a switch is not'
assemble riscv64 program 'addi sp, sp, -16; lw a5, 0(a0); add a5, a5, a1; jr a5
	addi sp, sp, 16; ret; ld a5, 0(a0); addi sp, sp, 16; jr a5; addi sp, sp, 16; tail g'
expect_exits '5:exit 8:tail 11:tail'
assemble riscv64 program 'ld a5, 0(a0); jr a5'
expect_exits '1:tail'

test_case 'a jump to the cold part is no exit, with no debug information either'
assemble x86_64 program 'test %edi, %edi; jne f.cold; 1: ret' \
	'.type f.cold, %function; f.cold: inc %eax; jmp 1b; .size f.cold, . - f.cold'
expect_stdout_matches '^function f [0-9a-f]+ - exits'

test_case 'exits that a probe cannot tell are refused'
assemble riscv64 program 'ld a5, 0(a0); jr a5; li a0, 1; ret'
expect_stdout_has 'at +2 may or may not leave'
assemble x86_64 program 'test %edi, %edi; jne g; ret'
expect_stdout_has 'at +2 leaves the function only sometimes'
assemble arm64 program '1: b 1b'
expect_stdout_has 'never returns'

test_case 'arm: a conditional exit fires just when it is taken'
assemble arm program 'cmp r0, #0; bxeq lr; bgt g; pop {r4, pc}'
expect_exits '1:exit 2:tail 3:exit'
