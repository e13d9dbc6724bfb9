# What static builds take out of musl. A line that no longer matches only costs bytes.

# Nothing prints wide characters or hexadecimal floats.
s/wctomb(mb, \*ws++)/-1/
s/(t|32)=='a'/0/

# Nor are arguments numbered, which printf looks for in a pass of its own.
s/isdigit(s\[.\]) && s\[.\]=='\$'/0/
s/printf_core(0, fmt, &ap2, nl_arg, nl_type) < 0/0/

# Nothing prints a long double, which on arm64 and riscv brings 9 kB of arithmetic.
s/long double/double/g
s/LDBL_/DBL_/g
s/frexpl/frexp/

# The clock is read once for many hits, so a system call will do.
s/^#ifdef VDSO_CGT_SYM/#if 0/
