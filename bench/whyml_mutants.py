"""Mutates proved WhyML programs, and asks Why3 about each mutant that Surefoot still proves.

A mutant has one comparison flipped or one number shifted, in the code of one function. Only that
function is checked again. The exit status is 1 if Why3 does not confirm a mutant that is proved.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

CHANGES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "+": "-", "-": "+", "0": "1", "1": "2", "2": "1"}
SPOT = re.compile(r"(?<=\s)(?:<=?|>=?|[-+])(?=\s)|(?<![\w.'])[012](?![\w.])")
# Comments, contracts and assertions. Changing a contract would ask a different question.
NOT_CODE = re.compile(r"\(\*.*?\*\)|\b(?:requires|ensures|returns|raises|invariant|variant|assert)\s*\{.*?\}", re.S)
DECLARATION = re.compile(r"\s*(?:function|predicate|constant|lemma|axiom|goal|inductive|type|val|end|use|clone)\b")
WHY3_PROVERS = ("CVC4,1.8,", "Z3,4.8.12,")


def judge(options: argparse.Namespace, path: Path, *flags: str) -> list[dict[str, str | int]]:
    command = [options.surefoot, "check", "--format=json", "-j1", f"--timeout={options.timeout}", path, *flags]
    units: list[dict[str, str | int]] = json.loads(subprocess.run(command, capture_output=True).stdout)["functions"]
    return units


def mutants(text: str, starts: dict[int, str]) -> Iterator[tuple[str, int, str, str]]:
    """Yields the function, the line, the change and the new text."""
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match.group()), text)
    function, offset = None, 0
    for number, line in enumerate(code.splitlines(keepends=True), 1):
        if number in starts and re.match(r"\s*(?:let|with)\b", line):
            function = starts[number]
        elif DECLARATION.match(line) and not line.lstrip().startswith("end"):
            function = None
        for spot in SPOT.finditer(line) if function else ():
            changed = text[: offset + spot.start()] + CHANGES[spot.group()] + text[offset + spot.end() :]
            yield str(function), number, f"{spot.group()} to {CHANGES[spot.group()]}", changed
        offset += len(line)


def is_confirmed(options: argparse.Namespace, path: Path, function: str) -> bool:
    """Whether Why3 proves each part of the function's condition, by one prover or another."""
    module, name = function.split(".", 1)
    failed: set[int] | None = None
    for prover in WHY3_PROVERS:
        command = [*options.why3.split(), "prove", "-a", "split_vc", "-t", "2", "-P", prover, path]
        run = subprocess.run([*command, "-T", module, "-G", f"{name}'vc"], capture_output=True, text=True)
        answers = re.findall(r"Prover result is: (\w+)", run.stdout)
        if not answers and run.returncode:
            return False
        own = {index for index, answer in enumerate(answers) if answer != "Valid"}
        failed = own if failed is None else failed & own
        if not failed:
            return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--surefoot", default="build/surefoot")
    parser.add_argument("--why3", default="why3", help="the command, with any options such as -C")
    parser.add_argument("--count", type=int, default=4, help="mutants of each file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each function")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mutant.mlw")
        for source in options.files:
            proved = [unit for unit in judge(options, source) if unit["verdict"] == "proved"]
            found = list(mutants(source.read_text(), {int(unit["line"]): str(unit["name"]) for unit in proved}))
            random.Random(options.seed).shuffle(found)
            for function, line, change, text in found[: options.count]:
                path.write_text(text)
                verdicts = {unit["verdict"] for unit in judge(options, path, "--function", function)}
                if verdicts != {"proved"}:
                    outcome = "not proved" if verdicts else "ill-formed"
                else:
                    outcome = "proved, and by Why3" if is_confirmed(options, path, function) else "UNCONFIRMED"
                totals[outcome] += 1
                print(f"{source}:{line}: {change} in {function}: {outcome}", flush=True)
    print("; ".join(f"{count} {outcome}" for outcome, count in sorted(totals.items())))
    return int("UNCONFIRMED" in totals)


if __name__ == "__main__":
    sys.exit(main())
