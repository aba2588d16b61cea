#!/usr/bin/env python3
"""Looks for wrong verdicts on generated programs, whose faults are found by running them.

Each seed makes one batch: of heap programs if it is even, of integer loops if it is odd. Every
program goes to the prover alone (tests/tools/prove_c.c), and some go to `surefoot check` too.
It is an error if a program that faults is proved (or a function, under a precondition that a
faulting input meets), if one that was run on all its inputs without a fault is refuted, if a
refutation's reproducer does not fail, or if the analysis crashes.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import heap_programs
import integer_programs
import reproducers

HERE = Path(__file__).resolve().parent
HEAP_QUESTIONS = [
    "memory,leaks,assertions",
    "memory,leaks,assertions",
    "memory",
    "leaks",
    "termination,arithmetic",
    "memory,leaks,termination,arithmetic,initialization,assertions",
]
INTEGER_QUESTIONS = ["termination", "termination", "arithmetic", "assertions"]
INTEGER_MEANINGS = {"exact": [], "wrapping": ["--", "-fwrapv"], "unbounded": ["--math-integers"]}
INTEGER_ENDS = {".": "", "t": "termination", "a": "arithmetic", "e": "assertions", "?": "undecided"}
SANITIZERS = [
    "-fsanitize=address,signed-integer-overflow,integer-divide-by-zero",
    "-fsanitize-undefined-trap-on-error",
]
TIMED_OUT = "see --timeout"
CHECKED_SHARE = 5  # `check` gets one in so many of the heap programs that were not proved


@dataclass
class Batch:
    kind: str
    files: list[Path]
    properties: str
    options: list[str]
    faults: list[set[str]]  # of each file: the properties that its runs broke
    # Of each integer program: the arguments of `run` on which it breaks one of `properties`.
    bad_arguments: list[list[dict[str, int]]] = field(default_factory=list)

    def truth(self, index: int) -> str:
        # What follows a memory fault does not count, and ASan may miss the fault in some runs.
        if "memory" in self.faults[index] and "memory" not in self.properties:
            return "no fault seen"
        if self.faults[index] & set(self.properties.split(",")):
            return "faulty"
        is_complete = self.kind == "integer" and "undecided" not in self.faults[index]
        return "safe" if is_complete else "no fault seen"


def output_of(*command: str | Path, folder: Path | None = None) -> list[str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def write_programs(folder: Path, seed: int, texts: list[str]) -> list[Path]:
    files = [folder / f"seed{seed}_{index}.c" for index in range(len(texts))]
    for file, text in zip(files, texts):
        file.write_text(text)
    return files


def heap_batch(seed: int, size: int, folder: Path) -> Batch:
    random = Random(seed)
    properties = random.choice(HEAP_QUESTIONS)
    texts = [heap_programs.generate(random, "termination" in properties) for _ in range(size)]
    files = write_programs(folder, seed, texts)
    runner = folder.parent / "heap_runner.o"
    if not runner.exists():
        output_of("gcc", "-O1", "-c", HERE / "heap_runner.c", "-o", runner)
    hooks = ["-include", str(HERE / "heap_hooks.h"), "-fsanitize-coverage=trace-pc"]
    output_of("gcc", "-w", "-fno-builtin", *SANITIZERS, *hooks, *files, runner, folder=folder)
    lines = [line.split() for line in output_of(folder / "a.out")]
    faults = {Path(words[0]).name: set(words[1:]) for words in lines}
    return Batch("heap", files, properties, [], [faults[file.name] for file in files])


def integer_batch(seed: int, size: int, folder: Path) -> Batch:
    random = Random(seed)
    properties, meaning = random.choice(INTEGER_QUESTIONS), random.choice(list(INTEGER_MEANINGS))
    programs = [integer_programs.generate(random, properties == "assertions") for _ in range(size)]
    files = write_programs(folder, seed, [program.text for program in programs])
    lines = [
        f"static int program{index}(Value *v, int first, int second) {{\n{each.checked_body}}}"
        for index, each in enumerate(programs)
    ]
    names = ", ".join(f"program{index}" for index in range(size))
    lines.append(f"static Program *const programs[] = {{{names}}};\n")
    (folder / "programs.h").write_text("\n".join(lines))
    runner = HERE / "integer_runner.c"
    output_of("gcc", "-O1", "-I.", '-DPROGRAMS="programs.h"', runner, folder=folder)
    ends = [[INTEGER_ENDS[end] for end in line] for line in output_of(folder / "a.out", meaning)]
    bad = [
        [program.arguments(index) for index, end in enumerate(each) if end == properties]
        for program, each in zip(programs, ends)
    ]
    return Batch("integer", files, properties, INTEGER_MEANINGS[meaning], [*map(set, ends)], bad)


def holds(precondition: str, arguments: dict[str, int]) -> bool:
    """A precondition on numbers is nearly Python."""
    text = precondition.replace("&&", "and").replace("||", "or")
    return bool(eval(text, {"__builtins__": {}, "emp": True}, arguments))


@dataclass
class Fuzzer:
    surefoot: Path
    prover: Path
    timeout: float
    keep: Path | None
    counts: Counter[tuple[str, str, str, str]] = field(default_factory=Counter)
    errors: int = 0

    def arguments(self, batch: Batch, files: list[Path]) -> list[str]:
        options = ["--property", batch.properties, "--timeout", str(self.timeout)]
        return [*map(str, files), *options, *batch.options]

    def complain(self, batch: Batch, file: Path, problem: str) -> None:
        self.errors += 1
        options = " ".join(["--property", batch.properties, *batch.options])
        print(f"ERROR {file.name} {options}: {problem}", flush=True)
        if self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, self.keep)
        else:
            print(file.read_text())

    def reads_dead_local(self, batch: Batch, index: int) -> bool:
        """Whether an unchecked memory fault comes first. ASan misses it if the slot is reused."""
        if batch.kind != "heap" or "memory" in batch.properties:
            return False
        command = [str(self.surefoot), "check", "--property=memory", str(batch.files[index])]
        return b"went out of scope" in subprocess.run(command, capture_output=True).stdout

    def compare(self, batch: Batch, index: int, tool: str, answer: str) -> None:
        truth, verdict = batch.truth(index), answer.split(":")[0]
        if TIMED_OUT in answer:
            verdict = "timed out"
        if (truth, verdict) == ("faulty", "proved") and self.reads_dead_local(batch, index):
            truth = "dead local"
        self.counts[batch.kind, tool, truth, verdict] += 1
        is_wrong = (truth, verdict) in [("faulty", "proved"), ("safe", "refuted")]
        if is_wrong or verdict in ("contradicted", "failed"):
            faults = " ".join(sorted(batch.faults[index]))
            self.complain(batch, batch.files[index], f"{tool}: {answer}; runs: {truth} {faults}")

    def check(self, batch: Batch, index: int) -> None:
        """Judges the helper functions too, as a library: they must not crash the analysis."""
        command = [str(self.surefoot), "check", "--format=json", "-j1"]
        command += ["--reproducer", str(batch.files[index].parent)]
        command += self.arguments(batch, [batch.files[index]])
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        for function in report["functions"]:
            failures = [each["message"] for each in function["reasons"] if not each["property"]]
            answer = f"failed: {failures[0]}" if failures else function["verdict"]
            if function["name"] == "main":
                self.compare(batch, index, "check", answer)
            elif failures and TIMED_OUT not in answer:
                self.complain(batch, batch.files[index], f"{function['name']}: {answer}")
            elif batch.kind == "integer":
                self.compare_library(batch, index, function)
        for finding in report["findings"]:
            self.reproduce(batch, index, finding)

    def compare_library(self, batch: Batch, index: int, function: dict[str, Any]) -> None:
        verdict, precondition = function["verdict"], function["requires"]
        self.counts[batch.kind, "library", batch.truth(index), verdict] += 1
        if verdict == "refuted" and batch.truth(index) == "safe":
            self.complain(batch, batch.files[index], "run is refuted, and no input faults")
        for arguments in batch.bad_arguments[index] if verdict == "proved" else []:
            if holds(precondition, arguments):
                problem = f"run is proved under {precondition}, and faults on {arguments}"
                self.complain(batch, batch.files[index], problem)
                break

    def reproduce(self, batch: Batch, index: int, finding: dict[str, Any]) -> None:
        name, reproducer = finding["property"], finding["reproducer"]
        result = "not tried"
        if not reproducer["limit"] and name in reproducers.SIGNS:
            outcome = reproducers.run(Path(reproducer["file"]), name == "termination")
            result = "fails" if reproducers.shows(outcome, name) else "passes"
        self.counts[batch.kind, "replay", name, result] += 1
        # gcc folds some overflows away, and the runs of an integer program have shown its fault.
        is_known = batch.kind == "integer" and name == "arithmetic" and name in batch.faults[index]
        if result == "passes" and not is_known:
            problem = f"{finding['function']}: {finding['message']}; its reproducer {outcome[:200]}"
            self.complain(batch, batch.files[index], problem)

    def judge(self, batch: Batch) -> None:
        """Most mutants are harmless, so some are left out, to make half the programs faulty."""
        faulty = [index for index in range(len(batch.files)) if batch.truth(index) == "faulty"]
        others = [index for index in range(len(batch.files)) if index not in faulty]
        chosen = faulty + others[: len(faulty) + 1]
        answers = output_of(self.prover, *self.arguments(batch, [batch.files[i] for i in chosen]))
        for index, answer in zip(chosen, answers, strict=True):
            self.compare(batch, index, "prover", answer)
            is_sampled = batch.kind == "integer" or index % CHECKED_SHARE == 0
            if answer == "unknown" and is_sampled:
                self.check(batch, index)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surefoot", type=Path)
    parser.add_argument("prover", type=Path, help="the prove_c tool")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2, help="the number of seeds")
    parser.add_argument("--size", type=int, default=40, help="the programs in a batch")
    parser.add_argument("--minutes", type=float, default=1e9, help="start no batch after this")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for each analysis")
    parser.add_argument("--keep", type=Path, help="copy the programs that show errors here")
    options = parser.parse_args()
    fuzzer = Fuzzer(
        options.surefoot.resolve(), options.prover.resolve(), options.timeout, options.keep
    )
    deadline = time.monotonic() + 60 * options.minutes
    with tempfile.TemporaryDirectory() as root:
        for seed in range(options.first, options.first + options.count):
            if time.monotonic() > deadline:
                break
            with tempfile.TemporaryDirectory(dir=root) as folder:
                make = integer_batch if seed % 2 else heap_batch
                try:
                    fuzzer.judge(make(seed, options.size, Path(folder)))
                except subprocess.CalledProcessError as error:
                    fuzzer.errors += 1
                    print(f"ERROR seed {seed}: {error.cmd[0]} failed\n{error.stderr}", flush=True)
    for (kind, tool, truth, verdict), count in sorted(fuzzer.counts.items()):
        print(f"{kind:8} {tool:7} {truth:14} {verdict:10} {count:6}")
    print(f"{fuzzer.errors} errors")
    return 1 if fuzzer.errors else 0


if __name__ == "__main__":
    sys.exit(main())
