# shellcheck shell=sh
# Builds generated programs, and resolves their probes here, where it is quicker than in the guest.
generate=$(build host/tests/tools/generate-values)
probebox=$(build host/probebox)
seed=${SEED:-1}
levels='0 1 2 3 s'
builds="gcc:2 clang:2 $(echo 'gcc:0 clang:0 gcc:s clang:1 gcc:3 gcc:1 clang:s clang:3' | cut -d ' ' -f $((seed % 8 + 1)))"
functions=3
if [ "${EXHAUSTIVE:-0}" = 1 ]; then
	builds=$(for level in $levels; do echo "gcc:$level clang:$level"; done)
	functions=10
fi
[ "$ARCH" = arm ] && mode=-marm || mode=

mkdir -p values
for variant in $builds; do
	program=values/${variant%:*}-O${variant#*:}
	seed=$((seed * 31 % 1000003 + 1))
	"$generate" $seed $functions >"$program.c"
	cc -w -DTRUTH -o "$program" "$program.c"
	"./$program" >"$program.truth"
	compile "$ARCH" "${variant%:*}" -w -Wno-psabi -g $mode "-O${variant#*:}" -o "$program" "$program.c"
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
