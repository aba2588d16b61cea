"""Certifies and rechecks programs, and prints how many Coq accepts whole and in what CPU time.

Usage: python3 bench/program_certificates.py SUREFOOT [--OPTION=VALUE...] FILE...
"""

import statistics
import sys
import tempfile
from pathlib import Path

from certificates import timed


def measure(program: str, options: list[str], tasks: list[str], certificate: Path) -> None:
    proved = 0
    rows: list[tuple[float, float, float, float]] = []
    for task in tasks:
        verdict, plain = timed(program, "check", "-j1", *options, task)
        if verdict.returncode:
            continue
        proved += 1
        verdict, made = timed(program, "check", "-j1", *options, "--certificate", certificate, task)
        outcome, checked = timed(program, "recheck", certificate, task)
        if verdict.returncode or outcome.returncode:
            lines = [line for line in outcome.stdout.splitlines() if "not certified" in line]
            print(task, verdict.returncode, outcome.returncode, *lines[:1], flush=True)
        else:
            rows.append((plain, made, checked, certificate.stat().st_size / 1000))
    print(f"{len(rows)} rechecked of {proved} proved, of {len(tasks)}")
    names = ["check, s", "check --certificate, s", "recheck, s", "kB"]
    for name, values in zip(names, zip(*rows, strict=True), strict=False):
        print(f"{name}: median {statistics.median(values):.3g}, most {max(values):.4g}")


def main() -> None:
    options = [word for word in sys.argv[2:] if word.startswith("--")]
    tasks = [word for word in sys.argv[2:] if not word.startswith("--")]
    if not tasks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        measure(sys.argv[1], options, tasks, Path(folder, "certificate.json"))


if __name__ == "__main__":
    main()
