"""ACSL as a user meets it: headers, odd files, options, assumptions, reproducers and limits."""

import re
import subprocess
import unittest

from annotated import EXAMPLES, Annotated

NEXT = "/*@ requires x < 9;\n  @ ensures \\result > x; */\nint next(int x) { return x + 1; }\n"
COUNT = """/*@ requires n >= 0; ensures \\result == n; */
int count(int n) { int i = 0; while (i < n) i++; return i; }
"""


class Files(Annotated):
    def test_examples_are_proved(self) -> None:
        for path in sorted(EXAMPLES.glob("*.c")):
            self.assertEqual(set(self.verdicts(path.read_text()).values()), {"proved"}, path)

    def test_line_ends_marks_and_tabs_do_not_matter(self) -> None:
        text = "//@ ghost int seen; // é\n" + NEXT.replace("x + 1", "x").replace("  ", "\t")
        for saved in (text, "\ufeff" + text, text.replace("\n", "\r\n"), text.rstrip(),
                      text.replace(" x", "\u00a0x")):
            finding = self.check(saved)["findings"][0]
            self.assertEqual((finding["line"], finding["column"]), (3, 4))

    def test_other_marks_are_no_annotations(self) -> None:
        text = ('/*@{*/ const char *s = "/*@ ensures 0; */";\n//@}\n'
                "int get(/*@null@*/ int *p) { return *p; } // see a/*@b;\n")
        self.assertEqual(self.verdicts(text), {"get": "proved"})

    def test_a_header_counts_once_for_all_files(self) -> None:
        self.write("next.h", "//@ lemma odd: \\forall integer k; 2 * k != 1;\n"
                             "//@ requires a < 9; ensures \\result > a;\nint next(int a);\n")
        self.write("next.c", '#include "next.h"\nint next(int x) { return x + 1; }\n')
        user = '#include "next.h"\n//@ ensures \\result > 1;\nint two(void) { return next(1); }\n'
        self.assertEqual(self.verdicts(user, "next.c"), dict.fromkeys(["two", "next", "odd"], "proved"))
        self.assertNotIn("contract", str(self.check(user, "next.c")["assumptions"]))
        self.assertIn("the contract of 'next' (./next.h:2)", self.check(user)["assumptions"])

    def test_a_body_in_a_header_is_checked(self) -> None:
        self.write("one.h", "//@ ensures \\result == 1;\nstatic inline int one(void) { return 2; }\n")
        self.assertEqual(self.verdicts('#include "one.h"\n'), {"one": "refuted"})

    def test_axioms_are_listed(self) -> None:
        text = "/*@ logic integer f(integer x); axiom a: f(0) == 1; lemma b: f(0) > 0; */\n" + NEXT
        self.assertIn("the axiom 'a' (a é.c:1)", self.check(text)["assumptions"])
        self.assertNotIn("lemma", str(self.check(text, "--function", "next")["assumptions"]))

    def test_a_proof_uses_no_lemma_that_fails(self) -> None:
        text = ("/*@ logic integer f(integer x); lemma wrong: f(0) == 1; */\n" + NEXT
                + "//@ ensures f(\\result) == 1;\nint zero(void) { return 0; }\n")
        self.assertEqual(self.verdicts(text), {"wrong": "unknown", "next": "proved", "zero": "unknown"})
        reasons = self.check(text, "--function", "zero")["functions"][0]["reasons"]
        self.assertEqual(reasons[-1]["message"], "it may need the lemma 'wrong', which is not proved")
        self.write("first.h", "//@ logic integer f(integer x); lemma wrong: f(0) == 1;\n")
        self.assertEqual(self.verdicts('#include "first.h"\n//@ lemma weaker: f(0) > 0;\n'),
                         {"wrong": "unknown", "weaker": "unknown"})

    def test_callees_are_proved_whatever_is_asked(self) -> None:
        text = NEXT.replace("x + 1", "x") + "int first(void) { return next(0); }\n"
        for words in (["--function", "first"], ["--property", "arithmetic"]):
            self.assertEqual(self.reason(text, *words),
                             "it relies on the contract of 'next', which is refuted")

    def test_what_callees_assume_is_listed(self) -> None:
        text = ("//@ assigns \\nothing; ensures \\result == 1;\nint one(void);\n"
                "//@ ensures \\result == 1;\nint same(void) { return one(); }\n"
                "//@ ensures \\result == 1;\nint again(void) { return same(); }\n")
        report = self.check(text, "--function", "again")
        self.assertEqual(report["verdict"], "proved")
        self.assertEqual(report["assumptions"], ["the contract of 'one' (a é.c:1)"])

    def test_an_entry_point_keeps_its_precondition(self) -> None:
        text = "//@ requires x > 0;\nint inverse(int x) { return 1 / x; }\n"
        self.assertEqual(self.verdicts(text, "--entry", "inverse", "--property", "arithmetic"),
                         {"inverse": "proved"})

    def test_ghost_declarations_change_no_real_code(self) -> None:
        for body in ("/*@ ghost typedef char T; */ return sizeof(T);",
                     "/*@ ghost enum { N = 1 }; */ return N;",
                     "{ /*@ ghost char x; */ return sizeof x; }"):
            text = f"typedef int T; enum {{ N }};\n//@ ensures \\result == 1;\nint f(int x) {{ {body} }}\n"
            self.assertEqual(self.reason(text), "real code depends on ghost code")
        text = "//@ ghost void abort(void);\n//@ ensures \\false;\nvoid f(void) { /*@ ghost abort(); */ }\n"
        self.assertIn("a ghost function needs a body in ghost code", self.reason(text))
        text = ("int real; //@ ghost int seen;\n/*@ ghost /@ assigns %s; @/ void note(void); */\n"
                "//@ ensures \\true;\nvoid f(void) { /*@ ghost note(); */ }\n")
        self.assertEqual(self.verdicts(text % "seen"), {"f": "proved"})
        self.assertIn("only ghost variables", self.reason(text % "real"))

    def test_lemmas_mean_the_same_under_heap_contracts(self) -> None:
        for logic in ("lemma l: 2 == (1 < 2);",
                      "logic char f(integer x) = x; lemma l: f(300) == 44;",
                      "lemma l: !(&a < &b) && !(&b < &a) && &a != &b;"):
            text = (f"int a, b;\n//@ {logic}\nint c;\n//@ requires p |-> v; ensures p |-> v && v != 86419753 / 7;\n"
                    "void keep(int *p) {}\n")
            verdicts = self.verdicts(text)
            self.assertEqual(verdicts["l"], "proved")
            self.assertNotEqual(verdicts["keep"], "proved", logic)

    def test_a_predicate_keeps_to_its_own_struct(self) -> None:
        predicate = "//@ predicate last(struct s *x) = x |-> {next: \\null};\n"
        self.write("other.c", "struct s { struct s *next; long key; };\n" + predicate)
        text = ("struct s { long key; struct s *next; };\n" + predicate
                + "//@ requires last(x); ensures last(x);\nvoid tie(struct s *x) { x->next = x; }\n")
        self.write("tie.c", text)
        self.assertEqual(self.verdicts("", "other.c", "tie.c"), {"tie": "unknown"})

    def test_a_false_lemma_is_named_and_may_not_use_later_ones(self) -> None:
        text = "/*@ lemma first: \\forall integer k; k > 0;\n lemma second: \\false; */\n"
        self.assertEqual(self.reason(text), "the lemma 'first' may not hold")

    def test_contradictory_axioms_are_noted(self) -> None:
        text = "/*@ logic integer c; axiom a: c > 0; axiom b: c < 0; */\n" + NEXT
        self.assertEqual(self.check(text)["functions"][0]["notes"], ["the axioms are contradictory"])

    def test_what_is_not_understood_is_never_ignored(self) -> None:
        for annotation, words in [
                ("global invariant small: 1 < 0;", "'global' is not supported"),
                ("axiom a: undeclared > 0;", "'undeclared' is not declared"),
                ("ghost int broken = ;", "in ghost code"),
                ("lemma l: 1 < 2 > 0;", "must go one way"),
                ("lemma l: 0.5 > 0;", "0.5 is not supported"),
                ("lemma l: " + "(" * 300 + "1" + ")" * 300 + ";", "nested more than 256 deep"),
                ("axiom l: \\forall integer x; x" + " / 3" * 40 + ";", "expands to more than 50000"),
                ("lemma l: 1" + " + 1" * 1001 + ";", "more than 1000 operators deep")]:
            with self.subTest(words):
                self.assertIn(words, self.reason(f"/*@ {annotation} */\nint g;\n" + NEXT))
        self.assertIn("neither before a function", self.reason(NEXT + "//@ requires \\false;\n"))

    def test_macros_have_a_limit(self) -> None:
        macros = "#define M0 1\n" + "".join(f"#define M{i + 1} M{i} + M{i}\n" for i in range(40))
        self.assertIn("more than 200000 tokens", self.reason(macros + "//@ ensures M40;\nvoid f(void) {}\n"))


class Options(Annotated):
    def test_no_infer(self) -> None:
        self.assertEqual(self.verdicts(COUNT), {"count": "proved"})
        self.assertIn("add 'loop variant'", self.reason(COUNT, "--no-infer"))

    def test_properties_choose_the_goals(self) -> None:
        text = "//@ ensures \\result > x;\nint next(int x) { return x + 1; }\n"
        self.assertEqual(self.verdicts(text), {"next": "refuted"})
        self.assertEqual(self.verdicts(text, "--property", "contracts"), {"next": "proved"})
        self.assertEqual(self.verdicts(text, "--math-integers"), {"next": "proved"})
        self.assertEqual(self.verdicts(text, "--property", "contracts", "--", "-fwrapv"), {"next": "refuted"})

    def test_a_whole_program_starts_with_its_globals_initialised(self) -> None:
        text = "int g = 8;\n" + NEXT + "int main(void) { return next(g); }\n"
        self.assertEqual(self.verdicts(text)["main"], "proved")
        self.assertEqual(self.verdicts(text.replace("g = 8", "g = 9"))["main"], "refuted")

    def test_parse_only_reports_annotations(self) -> None:
        self.assertEqual(self.check(NEXT, "--parse-only")["errors"], [])
        error = self.check(NEXT.replace("> x", ">"), "--parse-only")["errors"][0]
        self.assertEqual((error["line"], error["message"]), (2, "expected a term in the annotation, not ';'"))

    def test_a_session_is_replayed_and_not_trusted(self) -> None:
        self.assertEqual(self.verdicts(NEXT, "--session", "s"), {"next": "proved"})
        self.assertIn("instances:", (self.folder / "s").read_text())
        self.assertEqual(self.verdicts(NEXT, "--session", "s"), {"next": "proved"})
        self.assertEqual(self.verdicts(NEXT.replace("+ 1", "- 0"), "--session", "s"), {"next": "refuted"})

    def test_another_driver(self) -> None:
        self.assertEqual(self.verdicts(NEXT, "--driver", "z3"), {"next": "proved"})

    def test_the_reproducer_fails_until_the_code_is_mended(self) -> None:
        text = "//@ requires \\valid(p); ensures *p == x;\nvoid set(int *p, int x) { *p = x / 2; }\n"
        path = self.check(text, "--reproducer", "out")["findings"][0]["reproducer"]["file"]
        command = re.findall(r"in bash:\n(.*?)\*/", (self.folder / path).read_text(), re.S)[0]
        for source, status, words in [(text, 1, "'ensures *p == x' does not hold"),
                                      (text.replace(" / 2", ""), 0, "not reproduced")]:
            self.write("a é.c", source)
            run = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=False)
            self.assertEqual(run.returncode, status)
            self.assertIn(words, run.stderr)


if __name__ == "__main__":
    unittest.main()
