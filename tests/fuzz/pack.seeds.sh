# shellcheck shell=sh
basenc --base16 -d "$ROOT/tests/fixtures/version-1.pack.hex" >../sample.pack
printf 'seed' >one-change
