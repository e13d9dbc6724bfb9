#!/bin/sh
# The probe language, and what line, vars and funcs print.
# shellcheck disable=SC2016 # $params and the like are the language's own
. "$(dirname "$0")/../lib/cli.sh"

cp "$FIXTURES/language.c" 'a+b.c'
compile x86_64 gcc -O2 -g -o app 'a+b.c'

# definitions ARGUMENT...: leaves "EVENT FIELDS" for each site in $STDOUT, and the sites in ./sites.
definitions() {
	expect_ok probebox add -D -x app "$@"
	sed -n 's/^[pr]:[^ ]* [^ ]*:\([^ ]*\).*/\1/p' "$STDOUT" >sites
	sed -i '/^#/d; s|probe_app/||; s/ [^ ]*//' "$STDOUT"
}

site_of() {
	definitions "$1"
	cat sites
}

refused() {
	expect_error "$1" "$2" probebox add -D -x app "$3"
	expect_stdout ''
}

f_int=$(printf '%#x' "0x$(nm app | sed -n 's/ T f_int$//p')")

test_case "events and fields get perf's default names and types"
definitions -a 'f_int a b c' -a f_int:4 -a 'f_int%return' -a f_item+0 -a "$f_int" -a 'g:e=f_item'
expect_stdout "p:f_int a=%di:s32 b=%si:x8 c=%dx:s64
p:f_int_L4
r:f_int__return
p:f_item
p:abs_${f_int#0x}
p:g/e"
definitions 'f_item item->next->weight text:string n=item->weight:u item->label[1] %di +8(%si):u16'
expect_stdout 'p:f_item weight=+0(+16(%di)):s32 text_string=+0(%si):string n=+0(%di):u32 label=+5(%di):s8 %di +8(%si):u16'

test_case 'user memory, arrays, and a long that holds an address'
definitions 'f_item item->weight@user text:ustring item:x8[4]'
expect_stdout 'p:f_item weight=+u0(%di):s32 text_ustring=+0(%si):ustring item_x8_4=+0(%di):x8[4]'
definitions 'f_text address:string'
expect_stdout 'p:f_text address_string=+0(%di):string'
refused 1 'int is not a string' 'f_int a:string'

test_case 'generated names are unique'
definitions 'f_item item->weight item->next->weight'
expect_stdout_matches ' weight=.* weight_2='
refused 1 'given twice' 'f_int n=a n=b'

test_case 'a glob gives an event for each function, and aliases share one probe'
definitions 'f_i*'
expect_equal "$(sort "$STDOUT")" 'p:f_int
p:f_item'
definitions 'f_[ai][ln]*'
expect_equal "$(cat sites)" "$f_int"
expect_equal "$(site_of f_alias)" "$f_int"

test_case 'every way to name a line gives one site'
line=$(site_of f_int:4)
expect [ "$line" != "$f_int" ]
for point in 'a\+b.c:15' 'a*.c:15' 'f_int@a\+b.c:4' 'f_int:4@a\+b.c' 'f_int;use(sq)*' 'a\+b.c;*(sq);' \
	'f_int;use\ (\ sq\ );' "f_int+$((line - f_int))" "$line"; do
	expect_equal "$(site_of "$point")" "$line"
done
definitions 'f_int;use*'
expect_equal "$(wc -l <sites)" 2

test_case 'what cannot be probed is refused with the way forward'
refused 1 'try f_int:2 or f_int:4' f_int:3
refused 1 'or a+b.c:15' f_int:15
refused 1 'did you mean f_int' f_itn
refused 1 'did you mean weight' 'f_item item->wieght'
refused 1 'did you mean $retval' 'f_int%return retval'
refused 1 'write ->weight' 'f_item item.weight'
refused 1 'outside an array of 8' 'f_item item->label[8]'
refused 1 'floating-point register' 'f_float real'
refused 1 'thread-local' 'main per_thread'
refused 1 'no instruction starts there' f_int+1
refused 1 'try * at its ends' 'f_int;sq'
refused 1 'leave out the @FILE' f_int@other.c
refused 1 'name the library' malloc

test_case 'a spec that does not parse is a wrong call'
for spec in 'f_int:4%return' 'f_int+' '1x=f_int' 'f_int a[b]' 'f_int:4 $retval' 'f_int n=$params'; do
	refused 2 "See 'probebox add --help'" "$spec"
done
refused 2 'use trace -e' sched:sched_switch

test_case 'one spec that fails fails them all'
expect_error 1 nothing probebox add -D -x app -a f_int -a nothing
expect_stdout ''

test_case 'an IFUNC is said to be the resolver, whose registers are not offered as arguments'
expect_ok probebox add -D -x app pick
expect_stderr_has 'pick is an IFUNC'
expect_stderr_has 'pick_fast, pick_slow'
refused 1 'the resolver' 'pick %di'

test_case 'line takes every form of range'
expect_ok probebox line -x app f_int:2+3
expect_stdout "<f_int@$SCRATCH/a+b.c:2>
      2  	int sq = a * a;
         
      4  	use(sq);"
cp "$STDOUT" counted
expect_ok probebox line -x app f_int@a*.c:2-4
expect_same_file "$STDOUT" counted
expect_ok probebox line -x app 'a\+b.c:15-16'
expect_stdout "<$SCRATCH/a+b.c:15>
     15  	use(sq);
     16  	use(b + (int)c);"
expect_ok probebox line -x app f_int
expect_equal "$(tail -n 1 "$STDOUT" | cut -c 10-)" '}'
expect_error 2 'ends before it starts' probebox line -x app f_int:4-2

test_case 'a source with CRLF line ends gives the same lines'
mkdir crlf && sed 's/$/\r/' 'a+b.c' >'crlf/a+b.c'
expect_ok probebox line -x app -s crlf f_int:2+3
expect_equal "$(tail -n +2 "$STDOUT")" "$(tail -n +2 counted)"

test_case 'add takes every line and variable that line and vars offer'
for function in f_int f_item f_float main; do
	for number in $(probebox line --json -x app $function | jq 'select(.probeable).relative'); do
		names=$(probebox vars -q --json -x app "$function:$number" | jq -r .name | sort -u)
		# shellcheck disable=SC2086 # a list of words
		expect_ok probebox add -D -x app "$function:$number" $names
	done
done

test_case 'vars sorts by type, and adds globals, ranges and a filter'
expect_ok probebox vars -x app f_item
expect_stdout 'Available variables at f_item
	@<f_item+0>
		char*	text
		struct item*	item'
expect_ok probebox vars -x app --externs --filter 'g_* & !g_count' f_item
expect_stdout_matches '^		char\[\]	g_text$'
expect_stdout_lacks count
expect_ok probebox vars -x app --range f_item
expect_stdout_matches '^		\[VAL\]	struct item\*	item	@<f_item\+\[0-[0-9]+'
expect_ok probebox vars -x app f_float
expect_stdout_lacks real
expect_ok probebox vars -x app _hidden
expect_stdout_has '(No matched variables)'

test_case 'funcs takes filters, and hides what starts with an underscore'
expect_ok probebox funcs -x app '(f_i* | use) & !f_int'
expect_stdout 'f_item
use'
expect_ok probebox funcs -x app
expect_stdout_lacks _hidden
expect_stdout_lacks g_count
expect_ok probebox funcs -x app --json '_h*'
expect_stdout '{"name":"_hidden","kind":"function"}'
expect_ok probebox funcs -x app f_
expect_stderr_has 'try * at its ends'
expect_error 2 '' probebox funcs -x app '(f_*'

test_case "a file's text cannot drive the terminal"
mkdir hostile && sed "15s/\$/ \/* $(printf '\033')[2J *\//" 'a+b.c' >'hostile/a+b.c'
expect_ok probebox line -x app -s hostile f_int:4+1
expect_stdout_has '\x1b[2J'

test_case 'big-endian arm, riscv32 and i386 resolve on this host'
cat >pair.c <<'END'
struct bits { unsigned first : 3, second : 7; };
volatile long long sink;
void _start(struct bits *bits, long long wide) { sink = wide + bits->second; }
END
for case in 'armeb-linux-gnueabi second=+0(%r0):b7@22/32 wide_lo=%r3:x32 wide_hi=%r2:x32' \
	'riscv32-linux-gnu second=+0(%a0):b7@3/32 wide_lo=%a1:x32 wide_hi=%a2:x32' \
	'i386-linux-gnu second=+0(+4($stack)):b7@3/32 wide=+8($stack):s64'; do
	case $case in
	armeb*) arm-linux-gnueabihf-gcc -mbig-endian -marm -O2 -g -nostdlib -static -o app pair.c ;;
	riscv32*) riscv64-linux-gnu-gcc -march=rv32imac -mabi=ilp32 -O2 -g -nostdlib -static -o app pair.c ;;
	*) compile x86_64 gcc -m32 -fno-pie -O2 -g -nostdlib -static -o app pair.c ;;
	esac
	definitions '_start bits->second wide'
	expect_stdout "p:_start ${case#* }"
done

test_case 'with -fno-var-tracking, only what the convention vouches for is read'
compile x86_64 gcc -O2 -g -fno-var-tracking -o app 'a+b.c'
definitions 'f_int a c'
expect_stdout 'p:f_int a=%di:s32 c=%dx:s64'
refused 1 -fno-var-tracking 'f_int:5 c'

test_case 'one name finds each clone and namesake, and no cold part'
cat >first.c <<'END'
void __attribute__((cold)) stop(int);
void use(int), other(int);
static __attribute__((noinline)) void twin(int n) { use(n); use(n + 1); }
static int split(int n)
{
	if (__builtin_expect(n < 5, 1))
		return n;
	for (int i = 0; i < n; i++) { use(i); use(i * n); use(i + n); use(i - n); use(i ^ n); }
	return 0;
}
__attribute__((noinline)) void chilly(int n) { if (n == 7) { stop(n); use(1); stop(2); } use(n); }
int (*volatile kept)(int) = split;
int main(int n, char **words) { twin(n); twin(!words); other(n); chilly(n); return split(n) + split(n + 2); }
END
cat >second.c <<'END'
volatile int sink;
__attribute__((noinline)) void use(int n) { sink = n; }
__attribute__((noinline, cold)) void stop(int n) { sink = -n; }
static __attribute__((noinline)) void twin(int n) { use(n * 2); use(n); }
void other(int n) { twin(n); twin(sink); }
END
# expect_sites_of NAME SYMBOL: the sites of NAME include every symbol like it but a cold part.
expect_sites_of() {
	nm app >symbols
	expect_in has symbols " $2"
	definitions "$1"
	grep " $1" symbols | grep -v '\.cold' | while read -r address _; do
		expect_in has sites "$(printf '%#x' "0x$address")"
	done
}
compile x86_64 gcc -O2 -g -o app first.c second.c
expect_sites_of twin twin
expect_equal "$(wc -l <sites)" 2
expect_sites_of split split.part.0
expect_sites_of chilly chilly.cold
expect_equal "$(wc -l <sites)" 1
compile x86_64 gcc -O2 -g -flto=2 -flto-partition=max -o app first.c second.c
expect_sites_of twin twin.lto_priv
compile x86_64 clang -O2 -g -flto=thin -fuse-ld=lld -Wl,--image-base=0,-z,separate-loadable-segments \
	-o app first.c second.c
expect_sites_of twin twin.llvm.

test_case "a Go function's arguments are read past its stack check, and its returns are instructions"
cat >add.go <<'END'
package main

//go:noinline
func add(a int, b int) int {
	println(a)
	return a + b
}

func main() { add(4, 6) }
END
expect_ok env GOCACHE="$SCRATCH/go" GOOS=linux GOARCH=amd64 go build -o app add.go
objdump -d --no-show-raw-insn --disassemble=main.add app >code
offset_of() {
	printf '%#x\n' $((0x$(sed -n "s/^ *\([0-9a-f]*\):.$1.*/\1/p" code | head -n 1) - 0x400000))
}
definitions 'main.add a b'
expect_stdout 'p:main_add a=%ax:s64 b=%bx:s64'
expect_equal "$(cat sites)" "$(offset_of 'sub .*rsp')"
definitions 'main.add%return %ax'
expect_stdout 'p:main_add__return %ax'
expect_equal "$(cat sites)" "$(offset_of ret)"
definitions 'add.go:6 b'
refused 1 'Go does not say' 'main.add%return $retval'
