# Every feature switch. A configuration lists those it wants in FEATURES, and the code sees each
# as a 0/1 constant, CONFIG_NAME. The cost is what arm-full loses without that switch alone, so code
# that several switches share counts for none of them. "scripts/size switches" measures it again.

SWITCHES += DWARF          # 34.2 KiB: lines, variables and inlined copies from DWARF
SWITCHES += BTF            #  4.2 KiB: types and parameters from BTF
SWITCHES += PACK           #  7.9 KiB: reading packs
SWITCHES += ZLIB           #  1.9 KiB: compressed sections and files
SWITCHES += MODULES        #  2.9 KiB: kernel module files and their relocations
SWITCHES += SDT            #  3.6 KiB: statically defined tracepoints in programs
SWITCHES += DECODE         # 12.5 KiB: instruction decoders
SWITCHES += VALUES         # 11.4 KiB: trace: values finished by recipes, returns by pairing, summaries
SWITCHES += TRACE_DAT      #  2.3 KiB: trace: writing trace.dat
SWITCHES += FTRACE_RECORDS #  3.7 KiB: trace: ftrace's own records
SWITCHES += CXX            #  1.8 KiB: C++ names and types
SWITCHES += SPLIT_DWARF    #  1.2 KiB: .dwo and .dwp files
SWITCHES += NAMESPACES     #  0.1 KiB: programs in other mount namespaces
SWITCHES += CACHE          #  2.1 KiB: the probe cache
SWITCHES += BOOT           #  1.7 KiB: add --bootconfig and --cmdline
SWITCHES += JSON           #  2.2 KiB: --json
SWITCHES += WHERE          # 26.0 KiB: decoding memory accesses; on whenever the where applet is
SWITCHES += BYTE_SWAP      #  2.2 KiB: ELF files whose byte order is not this machine's
SWITCHES += ARCH_ARM       #  7.5 KiB: arm targets
SWITCHES += ARCH_ARM64     #  2.9 KiB: arm64 targets
SWITCHES += ARCH_RISCV     #  4.0 KiB: riscv targets
SWITCHES += ARCH_X86       #  5.4 KiB: x86 targets
