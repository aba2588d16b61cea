"""Certifies and rechecks programs as a user does, and edits the certificates in between."""

import copy
import hashlib
import json
import unittest
from pathlib import Path
from typing import Any

from certifying import ERROR, HERE, PROVED, REFUSED, SHAPES, UNKNOWN, CertifyingTest

COUNTDOWN = "void down(int n, int k) { while (n > STOP && k > 1) n -= k; }\n"
MEMORY = "--property=memory,leaks"
ENDS = ("--property=termination", "--math-integers", "--", "-DSTOP=0")


def first(tree: Any, constructor: str) -> Any:
    """The first use of a constructor that has arguments, or None."""
    if not isinstance(tree, list) or tree[:1] == [constructor]:
        return tree if isinstance(tree, list) else None
    return next(filter(None, (first(part, constructor) for part in tree)), None)


class CertificatesTest(CertifyingTest):
    def recheck(self, status: int, certificate: Any, *source: Path) -> str:
        self.file.write_text(json.dumps(certificate))
        return self.run_with(status, "recheck", self.file, *source)

    def refused_with(self, certificate: Any, part: str, name: str, at: Any, new: Any) -> None:
        changed = copy.deepcopy(certificate)
        node = first(changed["claims"][0][part], name)
        self.assertNotEqual(node[at], new)
        node[at] = new
        with self.subTest(name):
            self.assertIn("does not accept its proof", self.recheck(REFUSED, changed))

    def test_c_functions_are_proved_and_printed(self) -> None:
        text = self.recheck(PROVED, self.certify(HERE / "lists.c", SHAPES), HERE / "lists.c")
        self.assertIn("12 of 12 proved by Coq\nThe statements are those of", text)
        self.assertRegex(text, r"reverse\(list\), for any .* does not fault .* with no cell lost")
        self.assertIn("requires  sll(list)\n      ensures   sll(result)\n", text)
        self.assertIn("fresh := a new node of 2 fields, or 0\n", text)
        self.assertIn("this integer transition system has no infinite run", text)

    def test_smallfoot_procedures_are_proved(self) -> None:
        for name, count in [("procedures.sf", 7), ("links.sf", 2)]:
            text = self.recheck(PROVED, self.certify(HERE / name), HERE / name)
            self.assertIn(f"{count} of {count} proved by Coq", text)

    def test_an_inferred_invariant_serves(self) -> None:
        text = "tl; clear(x) [list(x)] { while (x != NULL) { t = x; x = x->tl; dispose t; } }"
        source = self.source("clear.sf", text)
        self.recheck(PROVED, self.certify(source, "--infer-invariants"), source)

    def test_a_changed_termination_proof_is_refused(self) -> None:
        source = self.source("première.c", COUNTDOWN)
        certificate = self.certify(source, *ENDS)
        text = self.recheck(PROVED, certificate, source)
        self.assertIn("termination of down, under --math-integers -DSTOP=0: Coq proved", text)
        self.assertRegex(text, r"to L\d\(.*n - k")
        self.refused_with(certificate, "proof", "Times", 1, -5)
        self.refused_with(certificate, "proof", "Descent", 1, [])
        self.refused_with(certificate, "proof", "Ranking", 2, [])
        endless = ["Location", [], [["Transition", [], 1, []]]]
        certificate["claims"][0]["statement"][1] = endless
        self.assertIn("does not accept its proof", self.recheck(REFUSED, certificate))

    def test_a_changed_transition_invariant_is_refused(self) -> None:
        certificate = self.certify(HERE / "../../examples/terminator.c", "--property=termination")
        self.recheck(PROVED, certificate)
        self.refused_with(certificate, "proof", "TransitionInvariant", 3, [["Const", 1]])
        self.refused_with(certificate, "proof", "TransitionInvariant", 5, [])

    def test_a_changed_program_or_contract_is_refused(self) -> None:
        certificate = self.certify(HERE / "lists.c", MEMORY, "--function=drop_small")
        self.refused_with(certificate, "statement", "Load", 4, 2)
        self.refused_with(certificate, "statement", "Load", 2, ["Const", 0])
        self.refused_with(certificate, "statement", "Free", slice(None), ["Choose", 0])
        self.refused_with(certificate, "statement", "Contract", 6, [])
        self.refused_with(certificate, "proof", "Annotation", 2, ["Exists", 0, ["Formula", [], []]])

    def test_an_invariant_may_not_prove_itself(self) -> None:
        certificate = self.certify(HERE / "lists.c", MEMORY, "--function=reverse")
        for number, annotation in enumerate(certificate["claims"][0]["proof"][3]):
            _, bound, _ = annotation[2]
            given = sum(first(certificate["claims"][0]["statement"], "Contract")[2:4])
            start = given + 1 + first(certificate["claims"][0]["statement"], "Procedure")[1]
            witnesses = [["Plus", 1, start + i, ["Const", 0]] for i in range(bound)]
            annotation[3] = ["Closes", number, witnesses]
        self.assertIn("does not accept its proof", self.recheck(REFUSED, certificate))

    def test_the_statements_must_be_those_of_the_source(self) -> None:
        source = self.source("down.c", COUNTDOWN)
        certificate = self.certify(source, *ENDS)
        endless = self.source("up.c", COUNTDOWN.replace("-=", "+="))
        forged = copy.deepcopy(certificate)
        forged["source"]["sha256"] = hashlib.sha256(endless.read_bytes()).hexdigest()
        self.assertIn("that Surefoot derives", self.recheck(REFUSED, forged, endless))
        emptied = certificate | {"claims": []}
        self.assertIn("says nothing of", self.recheck(REFUSED, emptied, source))
        certificate["options"]["compiler_flags"].append("-fplugin=anything.so")
        self.assertIn("is not taken from a certificate", self.recheck(REFUSED, certificate, source))
        certificate["options"]["names"] = [3]
        self.assertIn("options are malformed", self.recheck(REFUSED, certificate, source))

    def test_what_lies_outside_has_its_reason(self) -> None:
        cases = [
            ("a.c", "int *after(int *p) { return p + 1; }", "line 1 has arithmetic on a pointer"),
            ("b.c", "int g; int get(void) { return g; }", "line 1 has a global or a string"),
            ("c.sf", "f() {} both() { f() || f(); }", "it is concurrent"),
            ("d.sf", "f() {} g() { f() || f(); } h() { g(); }", "it needs g, which is concurrent"),
        ]
        for name, text, reason in cases:
            certificate = self.certify(self.source(name, text), "--property=memory,leaks,contracts")
            self.assertIn(f"memory safety is not certified: {reason}", self.report)
            self.assertIn(reason, [entry["reason"] for entry in certificate["uncertified"]])

    def test_a_caller_of_a_wrong_procedure_is_not_certified(self) -> None:
        source = self.source("wrong.sf", "tl; bad(x) { x->tl = x; } caller(x) { bad(x); }")
        certificate = self.certify(source, status=REFUSED)
        self.assertEqual(certificate["claims"], [])
        self.assertIn("it was not proved", self.recheck(UNKNOWN, certificate, source))

    def test_bad_usage_writes_nothing(self) -> None:
        lists, broken = HERE / "lists.c", self.source("broken.c", "int f( {")
        for words in [(lists, lists), (lists, "--each"), (broken,)]:
            self.run_with(ERROR, "check", "--certificate", self.file, *words)
            self.assertFalse(self.file.exists())
        text = self.run_with(ERROR, "check", "--certificate=no/such", lists, SHAPES)
        self.assertIn("cannot write", text)


if __name__ == "__main__":
    unittest.main()
