#!/usr/bin/env bash
# Usage: lint.sh BUILD_DIR JOBS. Runs every linter, and fails if any of them does.
set -uo pipefail
build=$1 jobs=$2 status=0

echo "Checking the layers"
python3 scripts/check_layers.py src || status=1

echo "Running clang-format"
find . \( -path './build*' -o -path './.*' \) -prune -o \
  \( -name '*.c' -o -name '*.h' -o -name '*.cpp' \) -print0 |
  xargs -0 clang-format --dry-run --Werror || status=1

# Only what is compiled: the C files that are Surefoot's input have bugs on purpose.
echo "Running clang-tidy"
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
  grep -vF "$(realpath "$build")/" | sort -u |
  xargs -d '\n' -n 1 -P "$jobs" clang-tidy --quiet -p "$build" 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d' || status=1

exit "$status"
