"""Checks the Coq library: it assumes nothing, and its tactic decides the fragment.

The library is the one beside the binary that $SUREFOOT names.
"""

import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

LIBRARY = Path(os.environ["SUREFOOT"]).resolve().parent / "coq"
SOURCES = sorted((Path(__file__).resolve().parents[2] / "coq").glob("*.v"))
LOOPHOLES = re.compile(
    r"\b(Admitted|admit|give_up|Axioms?|Parameters?|Conjectures?|bypass_check|native_compute)\b"
    r"|Unset\s+\w+\s+Checking|Declare\s+ML"
)
STANDARD_AXIOMS = {
    "classic",
    "functional_extensionality_dep",
    "propositional_extensionality",
    "constructive_indefinite_description",
}


def coq(script: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Test.v").write_text(script, encoding="utf-8")
        words = ["coqc", "-q", "-Q", str(LIBRARY), "Surefoot", "Test.v"]
        return subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def listed(members: list[str]) -> str:
    return "[" + "; ".join(members) + "]"


def random_sequent(rng: random.Random) -> str:
    """The right is made from the left, since unrelated formulas seldom entail each other."""

    def term() -> str:
        return rng.choice(["Nil", "(Val 7)", *[f"(Var {i})" for i in range(5)] * 2])

    def fact() -> str:
        return f"{rng.choice(['Equal', 'Unequal', 'Unequal', 'Unequal'])} {term()} {term()}"

    def atom(root: str, end: str, cell_odds: float) -> str:
        if rng.random() < cell_odds:
            return f"PointsTo {root} [(0, {end}); (1, {rng.choice([end, end, term()])})]"
        return f"TreeOf {rng.choice(shapes)} {end} {root}"

    shapes = rng.choice([["[0]"], ["[0]"], ["[0; 1]", "[1; 0]"], ["[0]", "[1]", "[0; 1]"]])
    links = [(term(), term())]
    for _ in range(rng.randrange(4)):
        links.append((links[-1][1] if rng.random() < 0.7 else term(), term()))
    left = [atom(*link, 0.4) for link in links]
    right = []
    i = 0
    while i < len(links):
        last = rng.randrange(i, len(links)) if rng.random() < 0.4 else i
        keeps = last == i and rng.random() < 0.7
        right.append(left[i] if keeps else atom(links[i][0], links[last][1], 0.1))
        i = last + 1
    rng.shuffle(right)
    parts = [
        [term() for _ in range(rng.random() < 0.2)],
        [f"({term()}, {term()})" for _ in range(rng.random() < 0.2)],
        [fact() for _ in range(rng.randrange(4))],
        left,
        [fact() for _ in range(rng.random() < 0.2)],
        right,
    ]
    return "Sequent " + " ".join(map(listed, parts))


class LibraryTest(unittest.TestCase):
    def output(self, script: str) -> str:
        result = coq(script)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_sources_have_no_loopholes(self) -> None:
        for source in SOURCES:
            code = re.sub(r"\(\*.*?\*\)", "", source.read_text(encoding="utf-8"), flags=re.DOTALL)
            self.assertIsNone(LOOPHOLES.search(code), source)

    def test_theorems_assume_at_most_standard_axioms(self) -> None:
        theorems = [
            f"@Surefoot.{source.stem}.{name}"
            for source in SOURCES
            for name in re.findall(
                r"^(?:Theorem|Example) (\w+)", source.read_text(encoding="utf-8"), re.MULTILINE
            )
        ]
        self.assertIn("@Surefoot.Checker.check_valid_sound", theorems)
        report = self.output(
            f"From Surefoot Require {' '.join(source.stem for source in SOURCES)}.\n"
            f"Definition all := {''.join(f'let _ := {each} in ' for each in theorems)} I.\n"
            "Print Assumptions all."
        )
        self.assertRegex(report, "^(Closed under the global context|Axioms:)")
        names = re.findall(r"^(\S+)", report, re.MULTILINE)[1:]
        self.assertLessEqual({name.split(".")[-1] for name in names}, STANDARD_AXIOMS)

    def test_each_random_sequent_is_proved_or_refuted(self) -> None:
        rng = random.Random(os.environ.get("SUREFOOT_SEED", "1"))
        sequents = [random_sequent(rng) for _ in range(600)]
        report = self.output(
            "From Surefoot Require Import Decision. Open Scope N_scope.\n"
            + "".join(f"Definition q{i} := {each}.\n" for i, each in enumerate(sequents))
            + "Compute map (fun q => if stuck q then if find_countermodel q then Lt else Eq\n"
            + "else Gt)"
            + listed([f"q{i}" for i in range(len(sequents))])
            + "."
        )
        answers = re.findall("Lt|Eq|Gt", report)
        undecided = [q for q, answer in zip(sequents, answers, strict=True) if answer == "Eq"]
        self.assertEqual(undecided, [])
        self.assertGreater(min(answers.count("Lt"), answers.count("Gt")), 100)

    def test_the_tactic_shows_a_countermodel_of_a_false_goal(self) -> None:
        result = coq(
            "From Surefoot Require Import Decision.\n"
            "Goal entails [] [] [] [PointsTo (Var 0) [(0%N, Var 0)]] [] [ls 0%N (Var 0) (Var 0)].\n"
            "decide_entailment."
        )
        self.assertRegex(result.stderr, r"(?s)is false for the stack.*address := 1.*\[1%Z\]")


if __name__ == "__main__":
    unittest.main()
