# shellcheck shell=sh
field() {
	printf '\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:%s;\n' "$@"
}

{
	printf 'name: e\nID: 7\nformat:\n'
	field 'unsigned long __probe_ip' 8 4 0 '__data_loc char[] a' 12 4 1 '__rel_loc u16 b[]' 16 4 0
	field '__data_loc char[][2] c' 12 8 1 's16 d[2]' 20 4 1 'u8 e' 21 1 0 'char buf[]' 22 0 0
	printf 'print fmt: "d=0x%%x e=%%c"\n\0001234567890a\30\0\3\0\4\0\4\0abcdef\0ghij'
} >probe
field 'local_t commit' 8 8 1 'char data' 16 4080 0 >header_page
printf '%%-*s %%#08llx %%.3hd %%c\0abcdefgh\0ijklmnopqrstuvwxyz' >packed
