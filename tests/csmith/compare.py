#!/usr/bin/env python3
"""Compares the checksums of Csmith programs under gcc and under the interpreter.

Csmith's programs have no undefined behaviour, so any fault counts as a disagreement. Every fourth
seed is compiled with -m32. Volatiles are off, since the interpreter takes their reads as arbitrary.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from enum import Enum
from pathlib import Path

HERE = Path(__file__).resolve().parent
DRIVER = HERE / "checksum.c"
CSMITH_OPTIONS = ["--no-argc", "--no-volatiles", "--no-volatile-pointers"]
NATIVE_CPU_SECONDS = 1


class Outcome(Enum):
    AGREED = "agreed"
    DISAGREED = "disagreed"
    SKIPPED = "did not finish under gcc"
    TOO_LONG = "used up the interpreter's steps"


def generate(seed: int, bits: int, folder: Path) -> Path:
    # Csmith reads the target's sizes from this file in its working directory.
    (folder / "platform.info").write_text(f"integer size = 4\npointer size = {bits // 8}\n")
    source = folder / f"seed{seed}.c"
    command = ["csmith", "--seed", str(seed), *CSMITH_OPTIONS, "--output", source.name]
    subprocess.run(command, cwd=folder, check=True)
    return source


def run_natively(source: Path, flags: list[str]) -> str | None:
    binary = source.parent / "native"
    subprocess.run(["gcc", *flags, source, DRIVER, "-o", binary, "-lm"], check=True)
    limited = ["prlimit", f"--cpu={NATIVE_CPU_SECONDS}", "--core=0", str(binary)]
    native = subprocess.run(limited, capture_output=True, text=True, check=False)
    return native.stdout if native.returncode == 0 else None


def compare(interpreter: Path, seed: int, bits: int, folder: Path, keep: Path | None) -> Outcome:
    source = generate(seed, bits, folder)
    flags = ["-w", f"-I{HERE}", *(["-m32"] if bits == 32 else [])]
    expected = run_natively(source, flags)
    if expected is None:
        return Outcome.SKIPPED
    command = [str(interpreter), "--entry", "checksum", str(source), str(DRIVER), "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode == 0 and run.stdout == expected:
        return Outcome.AGREED
    print(f"seed {seed}, {bits} bits: gcc {expected.strip()}")
    print(f"  status {run.returncode}: {(run.stdout + run.stderr).strip()}", flush=True)
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, keep)
    return Outcome.TOO_LONG if ": unfinished: " in run.stdout else Outcome.DISAGREED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpreter", type=Path, help="the interpret_c binary")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--keep", type=Path, help="a folder for the programs that do not agree")
    options = parser.parse_args()
    tally: Counter[tuple[Outcome, int]] = Counter()
    for seed in range(options.first, options.first + options.count):
        bits = 32 if seed % 4 == 0 else 64
        with tempfile.TemporaryDirectory() as folder:
            tally[compare(options.interpreter, seed, bits, Path(folder), options.keep), bits] += 1
    totals = {outcome: tally[outcome, 32] + tally[outcome, 64] for outcome in Outcome}
    for outcome, total in totals.items():
        print(f"{total} {outcome.value} ({tally[outcome, 32]} with -m32)")
    failures = totals[Outcome.DISAGREED] + totals[Outcome.TOO_LONG]
    return 0 if totals[Outcome.AGREED] and not failures else 1


if __name__ == "__main__":
    sys.exit(main())
