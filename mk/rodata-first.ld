/* For riscv, which builds an address below 128 KiB with a compressed instruction. Most are strings'. */
SECTIONS {
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
	/DISCARD/ : { *(.eh_frame) }
} INSERT BEFORE .text;
