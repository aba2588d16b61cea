"""Measures `check -p` on real builds, beside Clang's static analyzer on the same units.

    python3 bench/builds.py build/surefoot ../zlib/build -- --timeout 10

With --again OPTION, a second cold run with that option, such as -j2 or --slurm, must give the same
report. Times are CPU seconds of all processes.
"""

import argparse
import json
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

from projects import measure


def analyzer_seconds(build: Path) -> float:
    entries = json.loads((build / "compile_commands.json").read_text())
    first = {Path(each["directory"], each["file"]).resolve(): each for each in reversed(entries)}
    total = 0.0
    for file, entry in first.items():
        words = entry.get("arguments") or shlex.split(entry["command"])
        flags = [word for word in words if word.startswith(("-D", "-I", "-std="))]
        command = ["clang-19", "--analyze", "-w", "-o", os.devnull, *flags, str(file)]
        total += measure(command, Path(entry["directory"]))[0]
    return total


def differences(first: Any, second: Any) -> list[str]:
    names = [a["name"] for a, b in zip(first["functions"], second["functions"]) if a != b]
    return names + [a["function"] for a in first["findings"] if a not in second["findings"]]


def main() -> None:
    own = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surefoot", type=os.path.abspath)
    parser.add_argument("builds", type=lambda name: Path(name).resolve(), nargs="+")
    parser.add_argument("--again", action="append", default=[], metavar="OPTION")
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep the reports there")
    arguments = parser.parse_args(sys.argv[1:own])
    print("| Build | Functions | Proved | Refuted | Memory | Termination | Cold | Warm | Clang |")
    print("|---" * 9 + "|")
    for build in arguments.builds:
        with tempfile.TemporaryDirectory() as caches:
            check = [arguments.surefoot, "check", "-p", str(build), "--format", "json", "-j1"]
            check += sys.argv[own + 1 :]
            cold, warm = (measure([*check, "--cache", caches], build.parent) for _ in range(2))
            assert cold[2] == warm[2], "the warm report differs from the cold one"
            report = json.loads(cold[2])
            if arguments.save:
                (arguments.save / f"{build.parent.name}.json").write_text(cold[2])
            verdicts = [each["verdict"] for each in report["functions"]]
            totals = report["summary"]["properties"]
            cells = [build.parent.name, len(verdicts), *map(verdicts.count, ("proved", "refuted"))]
            cells += [totals[name]["proved"] for name in ("memory", "termination")]
            cells += [f"{cold[0]:.1f} s, {cold[1]} MB", f"{warm[0]:.2f} s"]
            cells += [f"{analyzer_seconds(build):.1f} s"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            for index, option in enumerate(arguments.again):
                command = [*check, "--cache", f"{caches}/again{index}", option]
                again = measure(command, build.parent)[2]
                outcome = "the same" if again == cold[2] else differences(report, json.loads(again))
                print(f"  with {option}: {outcome}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
