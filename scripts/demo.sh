#!/usr/bin/env bash
# Usage: demo.sh SUREFOOT. Expects the examples to be proved, and those in bugs/ refuted.
set -euo pipefail
surefoot=$1
surprises=0

expect() {
  local expected=$1 file status
  for file in "${@:2}"; do
    printf '\n$ %s check %s\n' "$surefoot" "$file"
    status=0
    "$surefoot" check "$file" || status=$?
    if ((status != expected)); then
      echo "$file: expected exit status $expected, got $status" >&2
      surprises=$((surprises + 1))
    fi
  done
}

expect 0 examples/*.c examples/*.sf examples/*.mlw
expect 1 examples/bugs/*.c examples/bugs/*.sf
((surprises == 0))
printf '\nEvery example is proved, and every bug in examples/bugs is found.\n'
