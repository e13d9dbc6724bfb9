# shellcheck shell=sh
cp "$ROOT"/tests/fixtures/where/oops-*.txt .
