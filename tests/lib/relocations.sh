# shellcheck shell=sh
# lld as the oracle for relocations. Needs $show, the path of the tool elf-show.

# expect_as_linked OBJECT PATTERN: each section whose name matches reads as it does once lld has
# linked the object at the same addresses.
expect_as_linked() {
	{
		"${show:?}" "$1" imports | awk '{ print "\"" $1 "\" = " $2 ";" }'
		echo 'SECTIONS {'
		"$show" "$1" sections | awk '$1 !~ /^\.(ARM|eh_frame)/ {
			print $1, $2 " : SUBALIGN(1) { *(" $1 ") }" }'
		echo '/DISCARD/ : { *(.ARM.ex* .eh_frame) } }'
	} >layout.ld
	# At -O0 it merges no strings, so offsets stay.
	expect_ok ld.lld -O0 -e 0 --no-relax -T layout.ld -o linked "$1"
	for section in $(readelf -rW "$1" | sed -n "s/^Relocation section '\.rela\{0,1\}\([^']*\)'.*/\1/p" | grep -E "$2"); do
		"$show" "$1" bytes "$section" >ours
		"$show" linked bytes "$section" >theirs
		cmp ours theirs >difference 2>&1 && [ -s ours ]
		judge $? "$section of $1: $(cat difference)"
	done
}
