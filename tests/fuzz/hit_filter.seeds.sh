# shellcheck shell=sh disable=SC2016 # $retval is probebox's
printf '%s' '$retval == -ENOENT && (size & 4 || name ~ "a*")' >either
printf '%s' '!(comm != "app") && (u8)size / cpu >= 1 ? true : name == "ab"' >choice
