#!/usr/bin/env python3
"""Checks that rewrites which keep a program's meaning never turn proved into refuted, or back.

The programs are the unannotated files of tests/verdicts, and those of the generators in
tests/fuzz. Each is renamed and reordered twice: once with its loops as `for`, once as `goto`.
A verdict may become unknown, or stop being so; the table at the end counts how often.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "fuzz"))

import fuzz
import heap_programs
import integer_programs
from rewrites import Program, loops_as_for, loops_as_goto, parse, rename, reorder

Rewrite = Callable[[Program, Random], Program]
VARIANTS: dict[str, list[Rewrite]] = {
    "for": [loops_as_for, reorder, rename],
    "goto": [loops_as_goto, reorder, rename],
}


@dataclass
class Subject:
    name: str
    text: str
    options: list[str]


def written_subjects() -> Iterator[Subject]:
    for file in sorted(TESTS.glob("verdicts/*.c")):
        text = file.read_text()
        flags = re.match("// flags:(.*)", text)
        if not re.search(r"/[*/](@| *surefoot:)", text):
            yield Subject(file.stem, text, flags[1].split() if flags else [])


def generated_subject(seed: int) -> Subject:
    random = Random(seed)
    if seed % 2:
        properties = random.choice(fuzz.INTEGER_QUESTIONS)
        options = random.choice(list(fuzz.INTEGER_MEANINGS.values()))
        text = integer_programs.generate(random, properties == "assertions").text
    else:
        properties, options = random.choice(fuzz.HEAP_QUESTIONS), []
        text = heap_programs.generate(random, "termination" in properties)
    return Subject(f"seed{seed}", text, ["--property", properties, *options])


def judge(settings: argparse.Namespace, subject: Subject, variant: Program | None) -> dict[str, str]:
    """The verdict of each function of the subject, or of its variant, under its original name."""
    names = variant.names if variant else {}
    options = list(subject.options)
    for index, option in enumerate(options[:-1]):
        if option in ("--entry", "--function", "--pair"):
            options[index + 1] = ":".join(names.get(n, n) for n in options[index + 1].split(":"))
    with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
        print(variant.text() if variant else subject.text, file=file, flush=True)
        command = [settings.surefoot, "check", "--format=json", "-j1", file.name]
        command += [f"--timeout={settings.timeout}", *options]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert not report["errors"], (subject.name, report["errors"])
    old = {new: name for name, new in names.items()}
    return {old.get(each["name"], each["name"]): each["verdict"] for each in report["functions"]}


def compare(settings: argparse.Namespace, subject: Subject) -> Iterator[tuple[str, str, str]]:
    """Yields the variant and both verdicts, for each function."""
    before, original = judge(settings, subject, None), parse(subject.text)
    random = Random(f"{settings.first} {subject.name}")
    for kind, rewrites in VARIANTS.items():
        variant = original
        for rewrite in rewrites:
            variant = rewrite(variant, random)
        after = judge(settings, subject, variant)
        assert before.keys() == after.keys(), (subject.name, before, after)
        for function, verdict in before.items():
            is_flipped = {verdict, after[function]} == {"proved", "refuted"}
            if is_flipped or (settings.keep and verdict != after[function]):
                print(
                    f"{'ERROR' if is_flipped else 'note'} {subject.name} {' '.join(subject.options)}:"
                    f" {function} is {verdict}, but {after[function]} with {kind},"
                    f" as {variant.names.get(function, function)}",
                    flush=True,
                )
                if settings.keep:
                    settings.keep.mkdir(parents=True, exist_ok=True)
                    (settings.keep / f"{subject.name}.c").write_text(subject.text)
                    (settings.keep / f"{subject.name}_{kind}.c").write_text(variant.text())
            yield kind, verdict, after[function]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surefoot", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=12, help="the number of generated programs")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for each function")
    parser.add_argument("--keep", type=Path, help="save the programs whose verdicts differ here")
    settings = parser.parse_args()
    seeds = range(settings.first, settings.first + settings.count)
    subjects = [*written_subjects(), *map(generated_subject, seeds)]
    counts = Counter(each for subject in subjects for each in compare(settings, subject))
    for (kind, before, after), count in sorted(counts.items()):
        print(f"{kind:5} {before:8} to {after:8} {count:6}")
    for kind in VARIANTS:
        assert counts[kind, "proved", "proved"] and counts[kind, "refuted", "refuted"]
    return int(any({before, after} == {"proved", "refuted"} for _, before, after in counts))


if __name__ == "__main__":
    sys.exit(main())
