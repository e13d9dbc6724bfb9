# What makes a static build smaller with GCC.

# Passes that -Os leaves on, and that cost 3% in this code. The loops that scan DWARF need them.
PASSES = -fno-expensive-optimizations -fno-move-loop-invariants -fno-tree-loop-optimize \
	-fno-tree-dominator-opts -fno-tree-pre -fno-code-hoisting -fno-schedule-insns2 \
	-fno-caller-saves -fno-jump-tables -fno-shrink-wrap --param=uninlined-function-insns=0 \
	$(PASSES_$(STATIC_ARCH))
PASSES_arm = -fno-optimize-sibling-calls -fno-if-conversion -fira-algorithm=priority \
	-fno-forward-propagate -fno-reorder-blocks --param=sra-max-scalarization-size-Osize=32
PASSES_riscv64 = -fno-ssa-phiopt
PASSES_x86_64 = -fno-optimize-sibling-calls -fno-if-conversion -fno-forward-propagate \
	--param=large-function-insns=300 --param=large-function-growth=20
$O/minidwarf/%.o: private PASSES =

# By default every string is padded to eight bytes, and few variables are in reach of gp.
TUNING_riscv64 = -malign-data=natural -mtune=size -msmall-data-limit=64
LAYOUT_riscv64 = -T mk/rodata-first.ld

SMALLER = $(TUNING_$(STATIC_ARCH)) $(PASSES)
SMALLER_LINK = -no-pie -flto-partition=one $(LAYOUT_$(STATIC_ARCH))
