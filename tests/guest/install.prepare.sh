# shellcheck shell=sh
if [ "$ARCH" = arm ]; then
	compile arm gcc -O2 -mthumb -fPIE -pie -o thumb "$ROOT/tests/fixtures/guest/exit-with.c"
	binutil arm objdump -F -d thumb | sed -n 's/.*<main> (File Offset: \(.*\)):$/\1/p' >thumb-offset
fi

# A module with a function that the kernel has too.
find "$(fetch kernel "$KERNEL")/root/lib/" -name 'dummy.ko*' -exec xz -dcf {} + >namesake.ko
binutil "$ARCH" objcopy --redefine-sym dummy_xmit=vfs_rmdir namesake.ko
