# What static builds take out of zlib. A line that no longer matches only costs bytes.

# A pack is written by one method, which the linker cannot tell from a table of them.
s/deflate_\(stored\|fast\)}/deflate_slow}/
s/s->[a-z]* == [A-Z_0]* ? deflate_/0 ? deflate_/

# probebox words its own messages.
s/strm->msg = (char \*)"[^"]*";//

# Tables are computed when first needed, as BUILDFIXED has it for inflate.
s/^#if defined(GEN_TREES_H) || !defined(STDC)/#if 1/

# send_bits() is the function that zlib has for debugging, and not a macro at twenty places.
/Send a value on a given number of bits/,/^}/{
	s/^#ifdef ZLIB_DEBUG/#if 1/
	/bits_sent/d
}
