# shellcheck shell=sh
# The quoted strings of the unit test are specs, ranges and filters, right and wrong.
grep -o '"[^"]*"' "$ROOT/tests/unit/spec.c" | tr -d '"' | split -l 1 - seed-
