"""Drivers, provers that misbehave, and sessions."""

import json
import os
import tempfile
import unittest
from pathlib import Path
from typing import Any

from command import check, check_text, verdicts

PATH = os.environ["PATH"]
USES = "use int.Int use int.Abs use ref.Ref use list.List use map.Map\n"
OPEN_GOAL = "predicate p goal g: p"
# What each prover must prove, and must not.
GOALS = {
    "logic": "forall q: int -> bool, a b. (forall x. q x) /\\ a = b -> q b",
    "tests": "forall a b: int. (if a = b then a else b) = b",
    "bad_logic": "forall a b: bool. a = b",
    "bad_numbers": "forall n. n - (-1) < n",
}
ARITHMETIC = {"numbers": "forall a b. a < b -> - b + (-1) <= - a - 2 /\\ abs a >= 0"}
STRUCTURES = {"data": "forall x: int, l. Cons x l <> Nil", "maps": "forall m: int -> int, i. m[i <- 3][i] = 3"}


class Provers(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="provers é ")))
        self.session = self.folder / "proofs.session"

    def driver(self, script: str, **changes: Any) -> Path:
        """A driver whose prover is a shell script, which runs in the test's folder."""
        description = {
            "version": 1,
            "printer": "smtlib",
            "command": ["/bin/sh", "-c", f'cd "$0"; PATH=/usr/bin:/bin; {script}', str(self.folder)],
            "proved": "\\Aunsat\\n\\z",
            "attempts": [{"name": "only", "round": 0, "seconds": 1}],
        }
        path = self.folder / "own.json"
        path.write_text(json.dumps(description | {key.replace("_", "-"): it for key, it in changes.items()}))
        return path

    def test_each_prover(self) -> None:
        everything = GOALS | ARITHMETIC | STRUCTURES
        expected = {"z3": everything, "cvc4": everything, "cvc5": everything}
        for name, goals in (expected | {"eprover": GOALS | STRUCTURES, "coq": GOALS | ARITHMETIC}).items():
            with self.subTest(name):
                text = USES + "".join(f"goal {goal}: {formula}\n" for goal, formula in goals.items())
                found = verdicts(check_text(text, "--driver", name, provers=PATH))
                self.assertEqual(found, {f"Top.{g}": "unknown" if "bad_" in g else "proved" for g in goals})

    def test_prover_is_believed_only_if_it_answers_cleanly(self) -> None:
        self.assertEqual(check_text(OPEN_GOAL, "--driver", self.driver("echo unsat"))["verdict"], "proved")
        brief = [{"name": "only", "round": 0, "seconds": 0.03}]
        for script in (
            "echo unsat oops",
            "echo unsat; exit 1",
            "echo unsat; kill -SEGV $$",
            "printf 'unsat\\n\\0'",
            "yes unsat",
            "echo unsat; trap '' ALRM; exec >&-; sleep 60",
            "echo unsat; while :; do :; done",
        ):
            with self.subTest(script):
                report = check_text(OPEN_GOAL, "--driver", self.driver(script, attempts=brief))
                self.assertEqual((report["verdict"], report["errors"]), ("unknown", []))
        wary = self.driver("echo unsat; echo warning", proved="unsat", failed="warning")
        self.assertEqual(check_text(OPEN_GOAL, "--driver", wary)["verdict"], "unknown")

    def test_model_ends_the_attempts(self) -> None:
        attempts = [{"name": name, "round": 0, "seconds": 1} for name in ("first", "second")]
        driver = self.driver("echo call >> calls; echo sat", attempts=attempts, countered="\\Asat")
        self.assertEqual(check_text(OPEN_GOAL, "--driver", driver)["verdict"], "unknown")
        self.assertEqual((self.folder / "calls").read_text(), "call\n")

    def test_driver_shapes_the_problem(self) -> None:
        driver = self.driver(
            "cat > problem",
            prelude=["; first"],
            epilogue=["; last"],
            types={"Top.t": "Theirs"},
            symbols={"Top.f": "(their %2 %1)"},
            removed_axioms=["Top.dropped"],
        )
        text = "type t function f t int : int axiom kept: forall a. f a 1 = 7 axiom dropped: forall a. f a 2 = 8 "
        check_text(text + "goal g: exists a. f a 3 = 9", "--driver", driver)
        problem = (self.folder / "problem").read_text()
        self.assertRegex(problem, r"(?s)\A; first\n.*\(B0 Theirs\)\) \(= \(their 1 B0\) 7\).*; last\n\Z")
        self.assertNotIn("8", problem)
        self.assertNotIn("declare", problem)

    def test_goal_grows_with_the_program_and_not_its_paths(self) -> None:
        def size(count: int) -> int:
            body = "if any bool then r := !r + 1; " * count
            text = f"{USES}let f (r: ref int) ensures {{ !r >= old !r }} = {body}"
            check_text(text, "--driver", self.driver("cat > problem; echo unsat"))
            return (self.folder / "problem").stat().st_size

        self.assertLess(size(200), 2.2 * size(100))

    def test_classical_goals_are_paths(self) -> None:
        text = USES + "let f (r: ref int) ensures { !r >= old !r } = " + "if any bool then r := !r + 1; " * 3
        check_text(text, "--classical-vc", "--driver", self.driver("grep -c '(or ' >> counts; echo unsat"))
        self.assertEqual((self.folder / "counts").read_text(), "0\n" * 8)

    def test_bad_drivers(self) -> None:
        cases: list[tuple[dict[str, Any], str]] = [
            ({"version": 2}, "has version 2"),
            ({"version": "1"}, "the integer 1"),
            ({"printer": "latin"}, "not 'latin'"),
            ({"command": ["no-such-prover"]}, "'no-such-prover' is not on PATH"),
            ({"command": "z3"}, "list of strings"),
            ({"proved": "("}, "not a regular expression"),
            ({"transformations": ["guess"]}, "'guess' cannot be"),
            ({"attempts": []}, "at least one"),
            ({"attempts": [{"name": "a", "round": 9, "seconds": 1}]}, "a round must be"),
            ({"colour": "red"}, "colour"),
        ]
        for changes, words in cases:
            with self.subTest(words):
                (error,) = check_text(OPEN_GOAL, "--driver", self.driver("", **changes))["errors"]
                self.assertIn(words, error["message"])
        self.assertIn("no built-in driver", check_text(OPEN_GOAL, "--driver", "oracle")["errors"][0]["message"])

    def test_session_goes_straight_to_what_worked(self) -> None:
        attempts = [{"name": name, "round": 0, "seconds": 1, "options": [name]} for name in ("weak", "strong")]
        driver = self.driver('echo "$1" >> calls; [ "$1" = strong ] && echo unsat', attempts=attempts)
        text = "predicate p goal g: p goal h: p goal i: p"
        flags: list[str | Path] = ["--driver", driver, "--session", self.session, "-j", "2"]
        self.assertEqual(check_text(text, *flags)["verdict"], "proved")
        saved = self.session.read_text()
        self.assertEqual(saved.count("own:strong"), 3)
        (self.folder / "calls").unlink()
        self.session.write_bytes(("\ufeff" + saved.replace("\n", "\r\n")).encode())
        self.assertEqual(check_text(text, *flags, "--function", "h")["verdict"], "proved")
        self.assertEqual((self.folder / "calls").read_text(), "strong\n")
        self.assertEqual(self.session.read_text(), saved)
        self.assertEqual(sorted(os.listdir(self.folder)), ["calls", "own.json", "proofs.session"])

    def test_session_is_not_trusted(self) -> None:
        path = self.folder / "program.mlw"
        for bound, verdict in (("1", "proved"), ("0", "unknown")):
            path.write_text(f"{USES}let f (n: int) requires {{ n >= {bound} }} ensures {{ result > 0 }} = n")
            self.assertEqual(check(path, "--session", self.session)["verdict"], verdict)

    def test_other_files_are_refused_and_left_alone(self) -> None:
        for text, words in {
            "surefoot session 2\n": "has version 2",
            "goal g: true\n": "not a proof session",
            "surefoot session 1\nnonsense\n": "with tabs",
        }.items():
            with self.subTest(words):
                self.session.write_text(text)
                (error,) = check_text("goal g: 1 = 1", "--session", self.session)["errors"]
                self.assertIn(words, error["message"])
                self.assertEqual(self.session.read_text(), text)
        (error,) = check_text("goal g: 1 = 1", "--session", self.folder / "no" / "such")["errors"]
        self.assertIn("cannot write", error["message"])


if __name__ == "__main__":
    unittest.main()
