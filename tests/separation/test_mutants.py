"""No mutant of a proved function is both proved and broken by an input.

The proof and the search for inputs share only the translation of the contract. The program that
runs both is named by $JUDGE_BOTH_WAYS. $MUTANTS and $SEED choose a longer or another run.
"""

import collections
import os
import random
import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
EXAMPLES = sorted((HERE.parent.parent / "examples" / "contracts").glob("*.c"))
CASES = sorted((HERE / "cases").glob("*.c"))

# A contract, and the definition after it.
FUNCTION = re.compile(
    r"^(?:/\*@ (?:requires|ensures)(?:(?!\*/).)*\*/|//@ ensures [^\n]*)\n"
    r"(?P<comments>(?:// [^\n]*\n)*)"
    r"[^\n(]*?(?P<name>\w+)\([^\n{]*\{(?:[^\n]*\}\n|.*?\n\}\n)",
    re.MULTILINE | re.DOTALL,
)
SWAPS = [
    ("==", "!="),
    ("<", "<=", ">", ">="),
    ("&&", "||"),
    ("+", "-"),
    ("++", "--"),
    ("0", "1", "2"),
    ("true", "false"),
    ("left", "right"),
    ("next", "prev"),
    ("size", "capacity"),
]
TOKEN = re.compile(r"\|->|->|<?==>|[<>=!]=|&&|\|\||\+\+|--|\\?\w+|\S")


class Subject(NamedTuple):
    path: Path
    name: str
    start: int
    end: int


def subjects(paths: list[Path], verdict: str = "proved") -> Iterator[Subject]:
    for path in paths:
        for found in FUNCTION.finditer(path.read_text()):
            if (found["comments"] or "// proved").startswith(f"// {verdict}"):
                yield Subject(path, found["name"], *found.span())


def edits(text: str) -> Iterator[tuple[int, int, str]]:
    """Each is a range of the text, and what replaces it."""
    tokens = list(TOKEN.finditer(text))
    names = sorted({token[0] for token in tokens if re.fullmatch("[a-z]", token[0])})
    for token in tokens:
        for group in [*SWAPS, names]:
            others = [other for other in group if other != token[0] and token[0] in group]
            yield from ((*token.span(), other) for other in others[:2])
        if token[0] in ("!", "heap"):
            yield (*token.span(), "")
    for statement in re.finditer(r"(?m)^ +(?:free\(|if \(|\S+ = )[^\n]*;$", text):
        yield from [(*statement.span(), ";")] * 3


def judge(path: Path, subject: Subject) -> list[str]:
    """The words that the program prints; none if the file is not valid."""
    command = [os.environ["JUDGE_BOTH_WAYS"], str(path), subject.name, f"-I{subject.path.parent}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 2), done.stderr + path.read_text()
    return done.stdout.split()


class Mutants(unittest.TestCase):
    def test_examples_hold_on_inputs_that_satisfy_them(self) -> None:
        found = list(subjects(EXAMPLES))
        self.assertGreater(len(found), 20)
        for subject in found:
            with self.subTest(subject.name):
                search, _, admitted = judge(subject.path, subject)
                self.assertEqual(search, "unrefuted")
                self.assertGreater(int(admitted), 20)

    def test_no_refuted_case_is_proved(self) -> None:
        found = list(subjects(CASES, "refuted"))
        self.assertGreater(len(found), 15)
        for subject in found:
            with self.subTest(subject.name):
                self.assertEqual(judge(subject.path, subject)[:2], ["refuted", "unproved"])

    def test_no_broken_mutant_is_proved(self) -> None:
        generator = random.Random(int(os.environ.get("SEED", "1")))
        found = list(subjects(EXAMPLES + CASES))
        count = int(os.environ.get("MUTANTS", "40"))
        outcomes: collections.Counter[str] = collections.Counter()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mutant.c")
            while outcomes.total() < count:
                subject = generator.choice(found)
                text = subject.path.read_text()
                original = text[subject.start : subject.end]
                start, end, replacement = generator.choice(list(edits(original)))
                mutant = original[:start] + replacement + original[end:]
                path.write_text(text[: subject.start] + mutant + text[subject.end :])
                outcome = " ".join(judge(path, subject)[:2])
                self.assertNotEqual(outcome, "refuted proved", mutant)
                outcomes.update([outcome] if outcome else [])
        print(dict(outcomes))
        self.assertGreater(outcomes["refuted unproved"], count // 3)


if __name__ == "__main__":
    unittest.main()
