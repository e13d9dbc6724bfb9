#!/bin/sh
# make demo works, and prints the README's transcript.
PROBEBOX=none
. "$(dirname "$0")/../lib/kernels.sh"
. "$ROOT/tests/lib/manual.sh"

test_case 'the demo shows what the README says, and leaves no probe'
static_probebox riscv64 >/dev/null
expect_ok "$ROOT/demo/run" riscv64
expect_stdout_has 'Probes left behind: 0'
cp "$STDOUT" demo
{ sed -n '/^```console/,/^```$/ { /^```/!p; }' "$ROOT/README.md" && echo ...; } >transcript
expect_in has transcript 'board# probebox trace'
expect_as_shown demo transcript
