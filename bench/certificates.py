"""Certifies and rechecks SL-COMP problems, and prints how many Coq accepts and in what CPU time.

Usage: python3 bench/certificates.py SUREFOOT FILE_OR_FOLDER...
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

CPU_SECONDS = 60  # for each process


def timed(*words: str | Path) -> tuple[subprocess.CompletedProcess[str], float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(program: str, tasks: list[Path], certificate: Path) -> None:
    solved = 0
    making: list[float] = []
    checking: list[float] = []
    sizes: list[int] = []
    for task in tasks:
        answer, made = timed(program, "solve", task, "--certificate", certificate)
        if answer.returncode in (2, 3):
            continue
        solved += 1
        outcome, checked = timed(program, "recheck", certificate, task, "--timeout", "600")
        if answer.returncode or outcome.returncode:
            lines = [line for line in outcome.stdout.splitlines() if not line.startswith(" ")]
            print(task, *[line for line in lines if "Coq proved" not in line][:1], flush=True)
            continue
        making.append(made)
        checking.append(checked)
        sizes.append(certificate.stat().st_size)
    print(f"{len(checking)} rechecked of {solved} solved, of {len(tasks)}")
    for name, values in [("solve, s", making), ("recheck, s", checking), ("bytes", sizes)]:
        if values:
            print(f"{name}: median {statistics.median(values):.5g}, most {max(values):.5g}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    places = [Path(word) for word in sys.argv[2:]]
    tasks = [task for place in places for task in sorted(place.rglob("*.smt2")) or [place]]
    with tempfile.TemporaryDirectory() as folder:
        measure(sys.argv[1], tasks, Path(folder, "certificate.json"))


if __name__ == "__main__":
    main()
