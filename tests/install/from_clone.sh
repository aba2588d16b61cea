#!/usr/bin/env bash
# Clones the last commit by its URL, installs it, deletes the clone, and checks two programs.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "file://$root" clone
make -C clone install PREFIX="$scratch/prefix" "$@"
rm -rf clone
cp prefix/share/doc/surefoot/examples/{list.c,union_find.mlw} .
prefix/bin/surefoot check --each list.c union_find.mlw | grep ' proved, 0 refuted, 0 unknown$'
