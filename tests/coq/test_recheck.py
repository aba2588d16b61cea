"""Runs `surefoot solve --certificate` and `surefoot recheck` as a user does, and edits the
certificates in between. The binary is named by $SUREFOOT."""

import copy
import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
PROVED, REFUSED, ERROR, UNKNOWN = range(4)
PRELUDE = """(declare-sort L 0) (declare-datatype R ((node (next L)))) (declare-heap (L R))
(define-fun-rec ls ((a L) (b L)) Bool (or (and (= a b) (_ emp L R))
  (exists ((u L)) (and (distinct a b) (sep (pto a (node u)) (ls u b))))))
(define-fun-rec len ((a L) (b L) (n Int)) Bool (or (and (= a b) (= n 0) (_ emp L R))
  (exists ((u L)) (sep (pto a (node u)) (len u b (- n 1))))))
(declare-const x L) (declare-const y L) (declare-const z L)
(declare-const m Int) (declare-const n Int)
"""
NIL = "(as nil L)"


def query(left: str, right: str) -> str:
    return f"(push) (assert {left}) (assert (not {right})) (check-sat) (pop)\n"


APPEND = query(f"(sep (ls x y) (ls y {NIL}))", f"(ls x {NIL})")
LASSO = query("(sep (ls x y) (ls y z))", "(ls x z)")
LENGTHS = query(
    "(and (> m 2) (> n 3) (sep (len x y m) (len y z n)))",
    "(exists ((k Int)) (and (> k 6) (len x z k)))",
)


def nodes(tree: Any, constructor: str) -> Iterator[list[Any]]:
    if isinstance(tree, list):
        if tree[:1] == [constructor]:
            yield tree
        for part in tree:
            yield from nodes(part, constructor)


def variable(number: int) -> list[Any]:
    return ["Plus", 1, number, ["Const", 0]]


class RecheckTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "première tâche.smt2"
        self.file = self.folder / "the proof.json"

    def surefoot(self, status: int, *words: str | Path, **options: Any) -> str:
        result = subprocess.run(
            [SUREFOOT, *words], cwd=self.folder, capture_output=True, encoding="utf-8", **options
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return str(result.stdout + result.stderr)

    def certify(self, queries: str, status: int = PROVED) -> Any:
        self.source.write_text(PRELUDE + queries)
        self.surefoot(status, "solve", self.source, "--certificate", self.file)
        return json.loads(self.file.read_text(encoding="utf-8"))

    def recheck(self, status: int, certificate: Any, *source: Path) -> str:
        self.file.write_text(json.dumps(certificate))
        return self.surefoot(status, "recheck", self.file, *source)

    def refused_by_the_checker(self, certificate: Any) -> None:
        self.assertIn("does not accept its proof", self.recheck(REFUSED, certificate))

    def test_each_kind_of_answer_is_proved_and_printed(self) -> None:
        certificate = self.certify(
            APPEND
            + LASSO
            + LENGTHS
            + query("(or (ls x y) (ls y x))", "(or (ls y x) (ls x y))")
            + query("(sep (ls x y) (ls y z))", "(sep (ls y z) true)")
            + query("(ls x y)", "(exists ((w L)) (and (distinct w x) (distinct w y) (ls x y)))")
            + query(f"(and (> n {10**30}) (len x y n))", "(and (> n 0) (len x y n))")
            + "(assert (and (> n 2) (distinct m n) (len x x n))) (check-sat)"
        )
        text = self.recheck(PROVED, certificate, self.source)
        for line in [
            "check-sat 1: Coq proved\n    ls(_0, _1) if emp & _0 = _1\n",
            "ls(_0, _1) if exists _2. _0 -> node(_2) * ls(_2, _1) & _0 != _1\n",
            "    valid: ls(x, y) * ls(y, 0)\n      |- ls(x, 0)\n",
            "    not valid: ls(x, y) * ls(y, z)\n      |- ls(x, z)\n",
            "|- exists _5. len(x, z, _5) & _5 >= 7\n",
            "check-sat 4, case 2 of 2: Coq proved\n",
            "|- ls(y, z), on a part of the heap\n",
            f"n >= {10**30 + 1}\n",
            f"9 of 9 proved by Coq\nThe statements are those of {self.source}.\n",
        ]:
            self.assertIn(line, text)

    def test_a_conclusion_that_unfolds_without_end_is_refuted(self) -> None:
        definition = f"""(define-fun-rec p ((a L)) Bool (or (pto a (node a))
          (exists ((u L)) (sep (pto u (node u)) (p {NIL})))))"""
        certificate = self.certify(definition + query("(pto x (node y))", "(p x)"))
        self.assertIn("not valid", self.recheck(PROVED, certificate))

    def test_an_unknown_answer_is_not_certified(self) -> None:
        wand = "(assert (wand (ls x y) (ls y x))) (check-sat)"
        certificate = self.certify(APPEND + wand, UNKNOWN)
        text = self.recheck(UNKNOWN, certificate, self.source)
        self.assertRegex(text, "check-sat 2: not certified: .*wand.*\n1 of 2 proved")

    def test_a_changed_rule_is_refused(self) -> None:
        original = self.certify(APPEND)
        for rule, change in [
            ("Unfold", ["Clash"]),
            ("Frame", ["Frame", 99]),
            ("Replace", ["Replace", 0, ["Const", 5]]),
        ]:
            certificate = copy.deepcopy(original)
            next(nodes(certificate["claims"][0]["proof"][2], rule))[:] = change
            self.refused_by_the_checker(certificate)
        original["claims"][0]["proof"][3].pop()
        self.refused_by_the_checker(original)

    def test_a_changed_formula_is_refused(self) -> None:
        certificate = self.certify(APPEND)
        statement = certificate["claims"][0]["statement"]
        for atom in nodes(statement[3:], "Atom"):
            atom[2] = [variable(2) if each == ["Const", 0] else each for each in atom[2]]
        self.refused_by_the_checker(certificate)

    def test_a_false_summary_is_refused(self) -> None:
        certificate = self.certify(APPEND)
        for summary in nodes(certificate["claims"][0]["proof"], "Summary"):
            summary[2][2].append(variable(0))
        self.refused_by_the_checker(certificate)

    def test_a_lemma_may_not_prove_itself(self) -> None:
        certificate = self.certify(LASSO)
        claim = certificate["claims"][0]
        _, _, count, premise, [conclusion], _ = claim["statement"]
        use = [["Apply", 0, count, list(map(variable, range(count))), [1, 2], "true"]]
        steps = [*use, ["Finish", 0, []]]
        lemma = ["Proved", ["Statement", 0, count, premise, [], conclusion], steps]
        claim.update(kind="valid", proof=["Evidence", [], [lemma], steps])
        self.refused_by_the_checker(certificate)

    def test_a_changed_multiplier_is_refused(self) -> None:
        original = self.certify(LENGTHS)
        for factor in (2, -1):
            certificate = copy.deepcopy(original)
            next(nodes(certificate["claims"][0]["proof"], "Times"))[1] *= factor
            self.refused_by_the_checker(certificate)

    def test_a_changed_countermodel_is_refused(self) -> None:
        original = self.certify(LASSO)
        _, stack, cells, _, _ = original["claims"][0]["proof"]
        for place, value in [
            (1, [0] * len(stack)),
            (2, cells[1:]),
            (2, [*cells, cells[0]]),
            (2, [[*cells[0][:3], [99]], *cells[1:]]),
            (4, [[["Finish", 0, []]]]),
        ]:
            certificate = copy.deepcopy(original)
            certificate["claims"][0]["proof"][place] = value
            self.refused_by_the_checker(certificate)

    def test_text_is_never_passed_to_coq(self) -> None:
        original = self.certify(APPEND)
        for text in ["Clash). Admitted. (*", "Clash Arithmetic", "I", "1.", "", 1.5, None, {}]:
            certificate = copy.deepcopy(original)
            certificate["claims"][0]["proof"][3].append([text] if text else text)
            self.assertRegex(self.recheck(REFUSED, certificate), "refused: .*constructor")
        original["claims"][0]["kind"] = "valid. Admitted."
        self.assertIn("is unknown", self.recheck(REFUSED, original))

    def test_names_cannot_disguise_a_statement(self) -> None:
        certificate = self.certify(APPEND)
        certificate["claims"][0]["names"] = {"variables": ["x", "x"], "symbols": [1, "emp * ls"]}
        self.assertIn("valid: #1(_0, _1) * #1(_1, 0)", self.recheck(PROVED, certificate))
        self.assertIn("asks something else", self.recheck(REFUSED, certificate, self.source))

    def test_variables_are_printed_as_coq_reads_them(self) -> None:
        certificate = self.certify(query("(ls x y)", "(exists ((w L)) (and (= w y) (ls x w)))"))
        claim = certificate["claims"][0]
        claim["names"]["variables"] += ["free"]
        for term in nodes(claim["statement"], "Plus"):
            term[2] = str(term[2])
        text = self.recheck(PROVED, certificate)
        self.assertIn("valid: ls(x, y)\n", text)
        self.assertNotIn("free", text)

        certificate = self.certify(query("(ls x y)", "(ls x y)"))
        statement = certificate["claims"][0]["statement"]
        statement[4][0][2][1].append(["Zero", variable(99)])
        statement[4].append(["Exists", 0, ["Formula", [], [["Atom", ["Call", 1], [variable(0)]]]]])
        text = self.recheck(PROVED, certificate)
        self.assertIn("|- ls(x, y) & 0 = 0\n", text)
        self.assertIn("ls(_0) if emp & _0 = 0\n", text)

    def test_another_source_is_refused_even_with_its_hash(self) -> None:
        certificate = self.certify(APPEND)
        for queries, reason in [(LASSO, "something else"), (APPEND + LASSO, "does not settle")]:
            self.source.write_text(PRELUDE + queries)
            self.assertIn("other contents", self.recheck(REFUSED, certificate, self.source))
            certificate["source"]["sha256"] = hashlib.sha256(self.source.read_bytes()).hexdigest()
            self.assertIn(reason, self.recheck(REFUSED, certificate, self.source))

    def test_every_case_of_unsat_needs_its_claim(self) -> None:
        certificate = self.certify(query("(or (ls x y) (ls y x))", "(or (ls y x) (ls x y))"))
        certificate["claims"].pop()
        self.assertIn("does not settle", self.recheck(REFUSED, certificate, self.source))

    def test_an_unknown_version_is_refused_and_kept(self) -> None:
        certificate = self.certify(APPEND) | {"version": 99}
        self.assertIn("version 99", self.recheck(ERROR, certificate))
        text = self.surefoot(ERROR, "solve", self.source, "--certificate", self.file)
        self.assertIn("version 99", text)
        self.assertEqual(json.loads(self.file.read_text()), certificate)

    def test_bad_files_get_their_cause(self) -> None:
        certificate = self.certify(APPEND)
        self.assertIn("cannot read", self.surefoot(ERROR, "recheck", "nowhere"))
        self.assertIn("cannot read", self.surefoot(ERROR, "recheck", self.file, "nowhere"))
        self.assertIn("line 1, column 1", self.surefoot(ERROR, "recheck", self.source))
        self.assertIn("malformed", self.recheck(ERROR, certificate | {"claims": [{}]}))
        text = self.surefoot(ERROR, "solve", self.source, "--certificate", "no/folder")
        self.assertIn("cannot write", text)
        text = self.surefoot(ERROR, "solve", self.source, "--certificate", self.source)
        self.assertIn("not overwritten", text)
        self.assertEqual(self.source.read_text(), PRELUDE + APPEND)

    def test_without_coq_it_says_what_to_install(self) -> None:
        self.certify(APPEND)
        bare = os.environ | {"PATH": str(self.folder)}
        self.assertIn("apt install coq", self.surefoot(ERROR, "recheck", self.file, env=bare))


if __name__ == "__main__":
    unittest.main()
