"""WhyML as a user checks it. The binary is named by $SUREFOOT."""

import os
import tempfile
import unittest
from pathlib import Path

from command import HERE, ROOT, check, check_text, verdicts

USES = "use int.Int use ref.Ref use list.List\n"
BOX = "type box = { mutable cell: ref int } "
CONTROL = [f"Control.{name}" for name in ("early", "bad_early", "short_circuit", "counts", "bad_break", "bad_raise")]

REFUSED = {
    "let f (a b: ref int) = a := 1 let g (x: ref int) = let y = x in f x y": "'x' and 'y' are aliases",
    "val r: ref int let f (a: ref int) = a := !r let g () = f r": "are aliases",
    BOX + "let f (b: box) = let r = b.cell in b.cell <- ref 0; r := 1": "'r' cannot be used",
    BOX + "let f (b: box) (r: ref int) = while true do b.cell <- r done": "'r' cannot be used",
    "let f (c: bool) (a b: ref int) = (if c then a else b) := 1; !a": "'a' cannot be used",
    "let f (r: ref int) = let l = Cons r Nil in r := 1; l": "unknown alias",
    "let f (r: ref int) (ghost n: int) = r := n": "ghost code changes",
    "let f (ghost n: int) = n": "must be declared ghost",
    "let f (a b: ref int) writes { a } = b := 1": "does not list",
    "let function f (r: ref int) = r := 1": "has effects",
    "function f (n: int) : int = f (n - 1)": "may not terminate",
    "function f (l: list int) : int = match l with Nil -> 0 end": "do not cover",
    "inductive p int = Rule: not p 0 -> p 0": "negatively",
    "type t = C (t -> bool)": "left of an arrow",
    "type s 'a 'b = A ('a -> bool) | B (s 'b 'a) type t = C (s int t)": "left of an arrow",
    "type t 'a = A ('a -> bool) | B (t (t 'a))": "left of an arrow",
    "type t = C u | E with u = D (list t -> bool)": "left of an arrow",
    "exception E let f () ensures { false } = raise E": "needs 'raises { E }'",
    "let constant r : ref int = ref 0": "cannot be a constant",
    "let keep (x: 'a) = fun (_: int) -> x let f (r: ref int) = let g = keep r in r := 1; g": "unknown alias",
    "exception E (ghost bool) let f (ghost b: bool) (r: ref int) raises { E } = "
    "try raise (E b) with E True -> r := 1 end": "ghost code changes",
    "type t = C t": "no finite value",
    "type t = < range 0 9 > constant c : t = (10: t)": "outside the type",
    "type t = < range 1 0 >": "is empty",
    "val a: ref int let b = a": "cannot share mutable data with 'a'",
    "let f () = while true do break Out done": "no target for 'break Out'",
    "let f () = label L in while true do let g () = continue L in g () done": "no target for 'continue L'",
    "let f () = for x in 0 with list do () done": "a module of iterators",
    "goal g: 1 = true": "is expected",
    "use no.Such": "no library 'no'",
    "goal g: " + "(" * 5000: "nested more than",
    "goal g: (" + "1, " * 64 + "1) = ()": "at most 64",
    "let f a = " + "let a = a, a in " * 40 + "a": "more than 1000 parts",
    "(* open": "not closed",
}
# Clones that would change the meaning of what they inherit.
REFUSED_CLONES = {
    "module A val copy (r: ref int) : ref int end "
    "module B let same (r: ref int) = r clone A with val copy = same end": "keeps or returns mutable data",
    "module A type t val c : t end module B clone A with type t = ref int end": "must replace the global 'c'",
    "module A exception X end module B use A exception E let f () raises { X } = try raise X with E -> () end end "
    "module C use A clone B with exception E = X end": "already uses 'X'",
    "module A val a : ref int let set () = a.contents <- 1 end module B use A val b : ref int let f () = set () end "
    "module C use A clone B with val b = a end": "already uses 'a'",
    "module A type t let (+) (a _: t) = a use int.Int let f (a: t) = a + a end "
    "module B clone A with type t = int end": "two meanings",
}


class WhyML(unittest.TestCase):
    def test_verdicts(self) -> None:
        report = check(HERE / "verdicts.mlw")
        self.assertGreater(len(report["functions"]), 40, report["errors"])
        for unit in report["functions"]:
            with self.subTest(unit["name"]):
                is_bad = ".bad_" in unit["name"]
                self.assertEqual(unit["verdict"], "unknown" if is_bad else "proved")
                self.assertTrue(all(why["property"] == "contracts" for why in unit["reasons"]))

    def test_refusals(self) -> None:
        for text, words in REFUSED.items():
            with self.subTest(text[:80]):
                (error,) = check_text(USES + text, "--parse-only")["errors"]
                self.assertIn(words, error["message"])
                self.assertEqual(error["line"], 2)

    def test_refused_clones(self) -> None:
        for text, words in REFUSED_CLONES.items():
            with self.subTest(words):
                (error,) = check_text(text, "--parse-only")["errors"]
                self.assertIn(words, error["message"])

    def test_what_rests_on_a_failure_is_unknown(self) -> None:
        whole = check(HERE / "reliance.mlw")["functions"]
        self.assertEqual(len(whole), 19)
        for unit in whole:
            with self.subTest(unit["name"]):
                name = unit["name"].split(".")[1]
                self.assertEqual(unit["verdict"], "unknown" if name.startswith(("bad_", "on_")) else "proved")
                if name.startswith("on_"):
                    (reason,) = unit["reasons"]
                    self.assertRegex(reason["message"], rf"rests on \w+\.bad_{name.split('_')[1]} at line")
                    self.assertEqual(check(HERE / "reliance.mlw", "--function", name)["functions"], [unit])

    def test_library_and_examples_are_proved(self) -> None:
        for path in [*ROOT.glob("library/whyml/**/*.mlw"), *ROOT.glob("examples/*.mlw")]:
            with self.subTest(path.name):
                report = check(path, provers=os.environ["PATH"])
                self.assertEqual(report["verdict"], "proved")
                self.assertEqual([unit["name"] for unit in report["functions"] if unit["notes"]], [])

    def test_classical_conditions_give_the_same_verdicts(self) -> None:
        flags = [word for name in CONTROL for word in ("--function", name)]
        found = verdicts(check(HERE / "verdicts.mlw", "--classical-vc", *flags))
        self.assertEqual(found, {name: "unknown" if ".bad_" in name else "proved" for name in CONTROL})

    def test_long_chain_of_ifs(self) -> None:
        text = f"{USES}let f (r: ref int) ensures {{ !r = old !r }} = " + "if any bool then r := !r; " * 200
        self.assertEqual(check_text(text)["verdict"], "proved")
        (unit,) = check_text(text, "--classical-vc")["functions"]
        self.assertIn("more than 1024 paths", unit["reasons"][0]["message"])

    def test_long_chain_of_counts(self) -> None:
        body = "if any bool then r := !r + 2 else if any bool then r.contents <- !r - 1; " * 150
        text = f"{USES}let f (r: ref int) ensures {{ old !r - 150 <= !r <= old !r + 300 }} = {body}"
        self.assertEqual(check_text(text)["verdict"], "proved")

    def test_many_ways_out(self) -> None:
        body = "".join(f"if n = {i} then return n; " for i in range(40)) + "40"
        text = f"""let all (n: int) ensures {{ result = if 0 <= n < 40 then n else 40 }} = {body}
            let bad (n: int) ensures {{ result <> 17 }} = {body}"""
        self.assertEqual(verdicts(check_text(USES + text)), {"Top.all": "proved", "Top.bad": "unknown"})

    def test_failed_goal_has_values(self) -> None:
        text = "let f (n: int) (r: ref int) (l: list bool) requires { n = -3 /\\ !r = 7 /\\ l = Cons true Nil } = "
        (unit,) = check_text(USES + text + "r := !r + 1; assert { !r < n }")["functions"]
        self.assertEqual(unit["reasons"][0]["detail"], "a prover suggests l = Cons true Nil, r = 8, n = -3")

    def test_contradictory_axioms_are_noted(self) -> None:
        text = "function f int : int axiom up: forall n. f n > 0 axiom down: f 3 < 0 goal g: 1 = 1 goal h: 2 = 2"
        first, second = check_text(USES + text)["functions"]
        self.assertEqual((first["notes"], second["notes"]), (["the axioms before it are contradictory"], []))

    def test_assumptions_are_listed(self) -> None:
        report = check_text("\ufeffaxiom wrong: false\r\ngoal g:\t1 = 2\r\n")
        self.assertEqual(report["verdict"], "proved")
        self.assertIn("the axiom wrong", report["assumptions"][0])

    def test_contradictory_precondition_is_noted(self) -> None:
        (unit,) = check_text(USES + "let f (n: int) requires { n < n } = absurd; ()")["functions"]
        self.assertIn("contradicts", unit["notes"][0])

    def test_library_folder(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "own.mlw").write_text("module M constant c : int = 3 end")
            report = check_text("use own.M goal g: c = 3", "-L", folder)
        self.assertEqual((report["verdict"], report["assumptions"]), ("proved", ["the module own.M"]))


if __name__ == "__main__":
    unittest.main()
