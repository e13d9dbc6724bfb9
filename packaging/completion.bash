# shellcheck shell=bash
# Bash completion for probebox and its probe-APPLET links. Applets, options, functions, variables
# and events all come from probebox itself.

# Sorts the finished words into the caller's applet, target and spec.
_probebox_read_words() {
	local help value
	[[ $applet ]] || { applet=${1-} && shift; }
	[[ $applet ]] && help=$("$probebox" "$applet" --help 2>/dev/null)
	while (($#)); do
		case $1 in
		--) in_command=yes && return ;;
		-k | -m | -x | --vmlinux | --module | --exec | --symfs)
			value=${2-}
			target+=("$1" "${value/#\~\//$HOME/}") && shift
			;;
		-[kmx]?* | --vmlinux=* | --module=* | --exec=* | --symfs=*) target+=("$1") ;;
		-a | --add | -V | --vars | -L | --line) spec=() ;;
		-*) _probebox_takes_value "$1" && [[ $applet != probe ]] && shift ;;
		*) spec+=("$1") ;;
		esac
		shift
	done
	_probebox_takes_value "$previous" && wants_value=yes
}

_probebox_takes_value() {
	[[ $1 == -* && ${help-} =~ \ "$1"(,\ --[a-z-]+)?\ [A-Z] ]]
}

_probebox_events() {
	"$probebox" list -q 2>/dev/null | awk '{ print $1 }'
}

# Prints what could stand in place of the caller's stem.
_probebox_candidates() {
	if [[ $current == -* ]]; then
		"$probebox" ${applet:+"$applet"} --help | grep -oE -e '--[a-z][a-z-]*'
	elif [[ ! $applet ]]; then
		"$probebox" --list
	elif [[ $previous == -e || $previous == --event || $applet == del || $applet == list ]]; then
		_probebox_events
	elif [[ $wants_value && ! $previous =~ ^-(a|D|L|V|-add|-definition|-line|-vars)$ ]]; then
		return
	elif ((${#spec[@]} == 0)); then
		# A whole kernel's functions are no help.
		[[ $stem || ${target[*]} =~ -(x|m|-exec|-module) ]] &&
			"$probebox" funcs -q "${target[@]}" "$stem*"
	elif [[ ${current#*=} == "$stem" ]]; then
		"$probebox" vars -q "${target[@]}" "${spec[0]#*=}" | awk -F '\t' 'NF > 3 { print $4 }'
	fi
}

_probebox() {
	local probebox=${1/#\~\//$HOME/} applet='' in_command='' wants_value=''
	local line=${COMP_LINE:0:COMP_POINT} words target=() spec=() name current previous stem

	if [[ ${probebox##*/} == probe-* ]]; then
		applet=${probebox##*/probe-} applet=${applet#probe-}
		probebox=${probebox%probe-*}probebox
	fi
	# Bash's own words break at = and :, and keep a quoted spec in one piece.
	read -ra words <<<"${line//[\'\"]/}_"
	current=${words[-1]%_} previous=${words[-2]}
	_probebox_read_words "${words[@]:1:${#words[@]}-2}"
	COMPREPLY=()
	[[ $in_command ]] && return

	stem=${current##*[^[:alnum:]_.]}
	[[ $current == -* || $previous == -e || $applet == del || $applet == list ]] && stem=$current
	while read -r name; do
		# $2 is the text that readline replaces. It may start before the stem, or inside it.
		[[ $name == "$stem"* ]] && COMPREPLY+=("$2${name#"$stem"}")
	done < <(_probebox_candidates 2>/dev/null | sort -u)
	return 0
}

complete -o default -F _probebox probebox \
	probe-{add,list,del,line,vars,funcs,trace,where,pack,check,probe}
