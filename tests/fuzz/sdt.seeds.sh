# shellcheck shell=sh
printf '%s' '-4@16(%rbx,%rax,4) 1@%ch 8@$s+8 4@4+s(%rip) 4@%fs:s@tpoff' >x86
printf '%s' '4@[r1, -r2, lsl #2] -8@r2 4@#-5 8f@[x0, w1, sxtw 3] 4@[x1, #:lo12:s+4]' >arm
printf '%s' '-4@-20(s0) 4@%lo(s+8)(a5) 8@zero 8f@fa0' >riscv
printf '\10\0\0\0\4\0\0\0\3\0\0\0stapsdt\0abcd' >note
