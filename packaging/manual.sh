#!/usr/bin/env bash
# Usage: manual.sh SUREFOOT PAGE. Writes the man page from the --help of each command.
set -euo pipefail
surefoot=$1 page=$2
export LC_ALL=C.UTF-8

describe() {
  "$surefoot" "$1" --help | sed -e 's/\\/\\e/g; s/-/\\-/g; s/…/.../; s/^[.'\'']/\\\&&/' |
    awk -v command="$1" '
      /^Usage:/ { printf ".SH SUREFOOT %s\n", toupper(command); getline; sub(/^ +/, ""); print ".B"; print; next }
      /^$/ { is_apart = 1; next }
      /^[A-Z].*:$/ { part = $0; sub(/:$/, ""); if (part != "Other commands:") print ".SS " $0; is_apart = 0; next }
      part == "Other commands:" { next }
      part == "Options:" {
        sub(/^ +/, "")
        gap = index($0, "  "); text = substr($0, gap); sub(/^ +/, "", text)
        print ".TP\n\\fB" substr($0, 1, gap - 1) "\\fR\n\\&" text; next
      }
      { if (is_apart) print ".PP"; is_apart = 0; sub(/^ +/, ""); print }'
}

commands=$("$surefoot" --help | sed -n '/^Other commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
{
  echo ".TH SUREFOOT 1 \"\" \"$("$surefoot" --version)\" \"User Commands\""
  echo '.SH NAME'
  echo 'surefoot \- prove C, WhyML and Smallfoot programs correct, or find their bugs'
  echo '.SH SYNOPSIS'
  echo '\fBsurefoot\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIFILE\fR...]'
  for command in check $commands; do describe "$command"; done
  echo '.SH SEE ALSO'
  echo 'The full manual is in \fIshare/doc/surefoot\fR, under the prefix of the installation.'
} >"$page.new"
mv "$page.new" "$page"
