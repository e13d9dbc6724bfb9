#!/bin/sh
# The DWARF source and minidwarf, on one program as many toolchains build it.
PROBEBOX=none
. "$(dirname "$0")/../lib/cli.sh"
show=$(tool dwarf-show) && compare=$(tool dwarf-compare) || exit 1
cp "$FIXTURES"/dwarf/* .

# link ARCH COMPILER FLAG...: makes ./program.
link() {
	rm -f ./*.dwo program program.dwp
	arch=$1 compiler=$2
	shift 2
	expect_ok compile "$arch" "$compiler" -g -O2 -ffunction-sections "$@" -c main.c other.c third.c
	expect_ok compile "$arch" "$compiler" -g -O2 "$@" -nostdlib -static -Wl,--gc-sections \
		main.o other.o third.o -o program
}

ask() {
	expect_ok "$show" program "$@"
}

expect_libdw_agrees() {
	expect_ok "$compare" program
	expect_stdout_matches 'entries=[1-9].* locations=[1-9].* rows=[1-9].* frame_rows=[1-9]'
}

expect_functions() {
	ask check-search 12
	ask search note weigh never_called
	sed 's/\..*//' "$STDOUT" | sort >found
	expect_in is found "$(printf '%s\n' 'note: in_other_unit' 'note: one' 'note: two' 'weigh: weigh')"
	ask show weigh
	expect_stdout_matches '^function weigh entry=\+0\.. declared=main.c:37 '
	expect_equal "$(awk '$1 == "parameter" { printf "%s ", $NF }' "$STDOUT")" 'length unused scale '
	ask show with_cold_part
	expect_stdout_matches '^function with_cold_part entry=\+0\.0 '
	ask line shared.h 9 9
	expect_equal "$(wc -l <"$STDOUT")" 3
	ask show on_stack
	expect_stdout_matches 'slot: .* \[r[0-9]+( [-+] [0-9]+)?\]'
}

expect_constants() {
	ask show two
	expect_stdout_matches '^inlined note .* declared=shared.h:7 called=main.c:34 '
	# clang 14 forgets this one for riscv32.
	[ "$arch" = riscv32-linux-gnu ] || expect_stdout_matches 'value: .* 42$'
	ask show through
	expect_stdout_matches 'small: .* -28$'
	expect_stdout_matches 'large: .* (228|-28)$'
}

expect_types() {
	ask type receive packet
	expect_stdout 'size=20
kind bit=0 bits=3 size=4
priority bit=3 bits=5 size=4
level bit=10 bits=12 size=4 signed
- bit=32 bits=0 size=12
mood bit=128 bits=0 size=4 signed
tail bit=160 bits=0 size=0 [0]'"$1"
	ask type receive mood
	expect_stdout "$(printf 'size=4 signed\nSAD=-2\nGLAD=200')"
}

expect_other_units() {
	ask type through hidden
	expect_stdout_has 'second bit=32 bits=0 size=4'
	expect_error 1 'no one definition of struct twofold' "$show" program type through unclear
	for name in counter table; do
		ask global receive $name
		expect_stdout_has "always [@$(nm program | sed -n "s/^0*\(.*\) . $name\$/\1/p")]"
	done
	ask global receive level
	expect_stdout_has 'variable int level'
	ask global in_other_unit level
	expect_stdout_matches 'variable short( int)? level'
	ask global receive secret
	expect_stdout ''
}

# expect_everything ARCH
expect_everything() {
	expect_functions
	expect_constants
	case $1 in
	host | x86_64 | i386-*) expect_types ' signed' ;;
	*) expect_types '' ;;
	esac
	expect_other_units
}

while read -r arch compiler flags; do
	test_case "functions, types and globals are found: $arch $compiler $flags"
	# shellcheck disable=SC2086 # several flags
	link "$arch" "$compiler" $flags
	expect_everything "$arch"
	case $flags in
	*split*) ;;
	*) expect_libdw_agrees ;;
	esac
done <<-END
	host gcc
	host gcc -gdwarf-2
	host gcc -gdwarf-4 -fdebug-types-section -gz=zlib
	host gcc -gdwarf-5 -gdwarf64 -fdebug-types-section
	host gcc -gdwarf-3 -fno-merge-debug-strings
	host gcc -gdwarf-4 -gsplit-dwarf
	host gcc -gdwarf-5 -gsplit-dwarf -fdebug-types-section
	host clang -gdwarf-5 -fuse-ld=lld -Qunused-arguments
	host clang -gdwarf-5 -gsplit-dwarf
	arm gcc -mthumb -Os
	arm gcc -mbig-endian -gdwarf-4
	arm64 gcc -O3 -fno-ipa-cp-clone
	riscv64 gcc
	aarch64_be-linux-gnu clang -gdwarf-4
	riscv32-linux-gnu clang -mno-relax
	i386-linux-gnu clang
END

for compiler in gcc clang; do
	test_case "unoptimised code is told apart, and its variables are on the stack: $compiler"
	link host "$compiler" -O0
	expect_functions
	expect_libdw_agrees
	ask show receive
	expect_stdout_matches '^symbol receive conventional$'
	expect_stdout_matches 'packet: .* \[r6 - [0-9]+\] blanket'
	link host "$compiler"
	ask show receive
	expect_stdout_matches '^symbol receive optimized .*conventional$'
	expect_stdout_matches 'packet: \+0\.0 .* r5'

	test_case "origins in other units are followed after link-time optimisation: $compiler"
	link host "$compiler" -flto -fuse-ld="$([ "$compiler" = gcc ] && echo bfd || echo lld)"
	expect_everything host
	expect_libdw_agrees
done

for version in 4 5; do
	test_case "a package stands in for the .dwo files: DWARF $version"
	if [ $version = 4 ]; then
		link host gcc -gdwarf-4 -gsplit-dwarf -fdebug-types-section
		expect_ok dwp -e program -o program.dwp
	else
		link host clang -gdwarf-5 -gsplit-dwarf
		expect_ok llvm-dwp -e program -o program.dwp
	fi
	rm ./*.dwo
	expect_everything host
done

test_case 'a .dwo that is missing is named'
rm program.dwp
ask search receive
expect_stdout ''
expect_stderr_has 'main.dwo is missing or from another build'

test_case 'what dwz moved to another file is found'
link host gcc
cp program twin
expect_ok dwz -m common.debug program twin
expect_everything host
expect_libdw_agrees

test_case 'views are those that readelf counts'
link arm64 gcc -fno-function-sections -fpatchable-function-entry=2 -mbranch-protection=standard
ask rows '*'
awk '{ print $1, $2 }' "$STDOUT" | sort -u >ours
readelf --debug-dump=decodedline program |
	awk '$2 ~ /^[0-9]+$/ && $3 ~ /^0x/ { print $3, $4 + 0 }' | sort -u >theirs
expect test -s ours
expect_equal "$(comm -23 ours theirs)" ''

test_case 'an address in the entry pad belongs to its function'
ask at "$(nm program | awk '$3 == "receive" { print $1 }')"
expect_stdout_has ': receive'

test_case 'with a separate debug file, frames come from the program'
link host gcc
ask show on_stack
cp "$STDOUT" together
objcopy --only-keep-debug program program.debug
strip program
ask show on_stack
expect_same_file "$STDOUT" together
rm program.debug
link host gcc

test_case 'a misspelt inline function gets its name suggested'
ask suggest nots
expect_stdout 'nots; did you mean note?'

test_case 'a damaged file gets a message that names the section and the offset'
link host gcc
objcopy --dump-section .debug_info=info program
printf '\177' | dd of=info bs=1 seek=12 conv=notrunc 2>/dev/null
objcopy --update-section .debug_info=info program
expect_error 1 'is damaged in .debug_info at 0xd: an abbreviation is unknown' "$show" program search receive

while read -r compiler flags; do
	test_case "C++ names, classes and conventions: $compiler $flags"
	# shellcheck disable=SC2086 # several flags
	expect_ok compile host "$compiler" -g -O1 -fno-exceptions $flags classes.cc -o program
	ask check-search 12
	ask search send board::Port::send 'board::*ke' board::hidden 'measure<board::Port>'
	expect_equal "$(sed 's/: .*//' "$STDOUT" | uniq -c | awk '{ printf "%s ", $1 }')" '3 2 1 1 1 '
	ask show Port::poke
	expect_stdout_matches '^inlined board::Port::poke '
	expect_stdout_has 'Port* this'
	ask type Port::send peer
	expect_stdout "$(printf 'size=8\n- bit=0 bits=0 size=4\nspeed bit=32 bits=0 size=2 signed')"
	ask type slots hub
	expect_stdout_has 'slots bit=64'
	expect_stdout_lacks '- bit='
	ask global by_value Port::count
	expect_stdout_has 'board::Port::count: always [@'
	ask show by_value
	expect_stdout_has conventional
	ask show guarded
	expect_stdout_lacks conventional
done <<-END
	g++
	g++ -gdwarf-4 -fdebug-types-section
	clang++ -fstandalone-debug
	clang++ -fstandalone-debug -fdebug-types-section
END
