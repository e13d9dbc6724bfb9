# shellcheck shell=sh
if [ "$ARCH" = arm ]; then
	compile arm gcc -O2 -mthumb -fPIE -pie -o thumb "$ROOT/tests/fixtures/guest/exit-with.c"
	binutil arm objdump -F -d thumb | sed -n 's/.*<main> (File Offset: \(.*\)):$/\1/p' >thumb-offset
fi
