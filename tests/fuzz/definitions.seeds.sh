# shellcheck shell=sh
cp "$ROOT/tests/fixtures/tracefs/saved.txt" saved
grep -v '^#' saved >plain
sed 's/^/[    1.500000] \x1b[1m/; s/$/\r/' saved >console
