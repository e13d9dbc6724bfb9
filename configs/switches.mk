# Every feature switch. A configuration lists those it wants in FEATURES, and the code sees each
# as a 0/1 constant, CONFIG_NAME.

SWITCHES += DWARF          # lines, variables and inlined copies from DWARF
SWITCHES += BTF            # types and parameters from BTF
SWITCHES += PACK           # reading packs
SWITCHES += ZLIB           # compressed sections and files
SWITCHES += MODULES        # kernel module files and their relocations
SWITCHES += SDT            # statically defined tracepoints in programs
SWITCHES += DECODE         # instruction decoders
SWITCHES += VALUES         # trace: values finished by recipes, returns by pairing, summaries
SWITCHES += TRACE_DAT      # trace: writing trace.dat
SWITCHES += FTRACE_RECORDS # trace: ftrace's own records
SWITCHES += CXX            # C++ names and types
SWITCHES += SPLIT_DWARF    # .dwo and .dwp files
SWITCHES += NAMESPACES     # programs in other mount namespaces
SWITCHES += CACHE          # the probe cache
SWITCHES += BOOT           # add --bootconfig and --cmdline
SWITCHES += JSON           # --json
SWITCHES += WHERE          # decoding memory accesses; on whenever the where applet is
SWITCHES += BYTE_SWAP      # ELF files whose byte order is not this machine's
SWITCHES += ARCH_ARM       # arm targets
SWITCHES += ARCH_ARM64     # arm64 targets
SWITCHES += ARCH_RISCV     # riscv targets
SWITCHES += ARCH_X86       # x86 targets
