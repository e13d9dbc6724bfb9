# shellcheck shell=sh
# Builds generated programs, and resolves their probes here, where it is quicker than in the guest.
generate=$(build host/tests/tools/generate-values)
probebox=$(build host/probebox)
seed=${SEED:-1}

# A build is a compiler and its options. Kernels before 5.10 are built with the last but one, and
# those with CONFIG_DEBUG_INFO_REDUCED with the last.
usual='gcc,-O2 clang,-O2'
others='gcc,-O0 clang,-O0 gcc,-Os clang,-O1 gcc,-O3 gcc,-O1 clang,-Os clang,-O3
	gcc,-Og gcc,-O2,-gdwarf-4 gcc,-O2,-flto
	gcc,-O2,-fno-var-tracking-assignments gcc,-O2,-fno-var-tracking'
functions=10
if [ "${EXHAUSTIVE:-0}" != 1 ]; then
	# shellcheck disable=SC2086 # a list of words
	others=$(printf '%s\n' $others | sed -n "$(((seed + ${#ARCH}) % 13 + 1))p")
	functions=3
fi
mode=
[ "$ARCH" != arm ] || mode=-marm

mkdir -p values
for variant in ${BUILDS:-$usual $others}; do
	program=values/$(echo "$variant" | tr -d ,)
	seed=$((seed * 31 % 1000003 + 1))
	case $variant in
	clang,-O[1-3s] | *-assignments | *-flto) steady=-DSTEADY ;;
	*) steady= ;;
	esac
	"$generate" $seed $functions >"$program.c"
	cc -w -Wno-psabi -Wno-packed-bitfield-compat -fwrapv -DTRUTH $steady -o "$program" "$program.c"
	"./$program" >"$program.truth"
	# shellcheck disable=SC2046 # a list of words
	compile "$ARCH" $(echo "$variant" | tr , ' ') -w -Wno-psabi -Wno-packed-bitfield-compat -fwrapv -g $mode $steady \
		-o "$program" "$program.c"
	set --
	sed -n 's|.*/\* probe: \(.*\) \*/|\1|p' "$program.c" >"$program.specs"
	while read -r spec; do
		# A refusal is no wrong value. The guest checks that enough is left.
		if "$probebox" add -D -q --symfs "$PWD" -x "/$program" "$spec" >/dev/null 2>>"$program.refused"; then
			set -- "$@" -a "$spec"
		fi
	done <"$program.specs"
	"$probebox" add -D -q --symfs "$PWD" -x "/$program" "$@" >"$program.probes"
done
