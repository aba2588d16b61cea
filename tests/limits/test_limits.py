"""Input past each stated limit is refused, in little time and memory. The binary is named by $SUREFOOT."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
IS_SANITIZED = os.environ.get("SANITIZED") == "1"
MANY = 20000
# With so many names, GLib's table of interned strings grows, and it never frees the smaller copies.
os.environ["LSAN_OPTIONS"] = "detect_leaks=0"


def numbered(pattern: str, count: int) -> str:
    """Copies of the pattern, with 0, 1, ... for @ and the next number for $."""
    return "".join(pattern.replace("@", str(i)).replace("$", str(i + 1)) for i in range(count))


WHYML = [
    ("goal g: " + "(" * MANY, "nested more than 1000"),
    ("goal g: 1" + " + 1" * MANY, "nested more than 1000"),
    ("type t = int" + " -> int" * MANY, "nested more than 1000"),
    ("let f x = match x with True" + " | True" * MANY, "nested more than 1000"),
    ("goal g: " + "A." * MANY + "b", "at most 1000 scopes"),
    ("scope A " * MANY, "nested more than 100"),
    ("module M0 end " + numbered("module M$ clone M@ end ", 300), "more than 200 deep"),
    (numbered("module M@ end ", 2001), "at most 2000 modules"),
    ("let f () = " + "let rec g () = " * 40 + "()" + " in ()" * 40, "nested more than 8"),
    ("type t0 = int " + numbered("type t$ = (t@, t@) ", 60), "more than 1000 parts"),
    (
        "let f" + numbered(" x@", 61) + " = " + numbered("let _ = if true then x@ else (x$, x$) in ", 60) + "()",
        "more than 1000 parts",
    ),
    ("type t0 = ref int " + numbered("type t$ = { l@: t@; r@: t@ } ", 60) + "let f (x: t60) = ()", "4096 records"),
    ("let f" + numbered(" x@", MANY) + " = ()", "at most 1000 variables"),
    ("goal g: forall" + numbered(" x@", MANY) + ": int. true", "at most 1000 variables"),
    ('constant c : string = "' + "a" * 100001 + '"', "at most 100000 bytes"),
    ("constant c : real = 1.0e999999999", "below 20000"),
    (numbered("type t@ ", 99) + numbered("function c@ t@ : t$ meta coercion function c@ ", 98), "at most 64"),
    ("module M0 end " + numbered("module M$ clone M@ as A clone M@ as B end ", 40), "at most 1000000 phrases"),
    ("module M0 type t end " + numbered("module M$ use export M@ use export M@ end ", 40), "at most 4000000 names"),
]
ACSL = [
    ("(" * MANY, "nested more than 256"),
    ("x" + " + x" * MANY, "more than 1000 operators"),
    ("9" * MANY, "1000 digits"),
    ("M40", "200000 tokens"),
]
SMALLFOOT = [
    ("f() { x = " + "(" * MANY, "nested more than 256"),
    ("f() { " + "if (x == 0) x = 0; else " * MANY, "nested more than 256"),
    ("f() [" + "if x == 0 then emp else " * MANY, "nested more than 256"),
    ("f(x) {" + numbered("x->f@ = 0;", 300) + "}", "256 fields"),
    ("f(x) {" + numbered("x = @;", 300) + "}", "256 different numbers"),
    (numbered("f@() { g@ = 0; f$(); } ", 5000) + "f5000() {}", "more than 1000000 times"),
]
SMT = [
    ("(" * MANY, "nested more than 2000"),
    (numbered("(declare-const x@ Int)", 20001), "more than 20000 names"),
    ("(declare-datatype R ((c " + numbered("(f@ Int)", 256) + ")))", "more than 255 fields"),
]
SMT_DECLINED = [
    ("(assert (and" + " (or (= 1 x) (= 2 x))" * 60 + "))", "4096 cases"),
    ("(assert (= x " + "9" * MANY + "))", "1000 digits"),
    (
        "(define-fun f0 () Bool (= x 0))" + numbered("(define-fun f$ () Bool (or f@ f@))", 60) + "(assert f60)",
        "expands this much",
    ),
]


def cap() -> None:
    seconds = 30 if IS_SANITIZED else 3
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if not IS_SANITIZED:  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "goal.mlw").write_text("goal g: true")

    def expect(self, status: int, words: str, *arguments: str) -> None:
        run = subprocess.run(
            [SUREFOOT, *arguments], cwd=self.folder, capture_output=True, text=True, preexec_fn=cap, check=False
        )
        self.assertEqual(run.returncode, status, run.stderr[:300])
        self.assertIn(words, run.stdout + run.stderr)

    def each(self, cases: list[tuple[str, str]], status: int, *arguments: str, around: str = "{}") -> None:
        """The last argument is the file, whose text is `around` with that of a case in it."""
        for text, words in cases:
            with self.subTest(text[:60]):
                (self.folder / arguments[-1]).write_text(around.replace("{}", text))
                self.expect(status, words, *arguments)

    def test_whyml(self) -> None:
        self.each(WHYML, 2, "check", "--parse-only", "a.mlw")

    def test_whyml_terms_do_not_double(self) -> None:
        cases = [
            ("function d (x: int) : int = x + x axiom a: 0 = " + "d (" * 60 + "0" + ")" * 60, "1 proved"),
            ("axiom a: " + "1 < (if " * 60 + "true" + " then 2 else 2) < 3" * 60, "1 proved"),
        ]
        around = "module A use int.Int {} end module B goal g: true end"
        self.each(cases, 0, "check", "--function", "g", "a.mlw", around=around)

    def test_acsl(self) -> None:
        macros = "#define M0 x\n" + numbered("#define M$ M@ + M@\n", 40)
        self.each(ACSL, 2, "check", "--parse-only", "a.c", around=macros + "/*@ requires {}; */ void f(int x);")

    def test_smallfoot(self) -> None:
        self.each(SMALLFOOT, 2, "check", "--parse-only", "a.sf")

    def test_smt(self) -> None:
        self.each(SMT, 2, "solve", "a.smt2")
        self.each(SMT_DECLINED, 3, "solve", "a.smt2", around="(declare-const x Int) {} (check-sat)")

    def test_nested_json(self) -> None:
        deep = [("[" * MANY, "depth")]
        self.each(deep, 2, "recheck", "a.json")
        self.each(deep, 2, "check", "goal.mlw", "--driver", "./a.json")

    def test_sizes(self) -> None:
        for megabytes, *arguments in [
            ("16", "check", "a.mlw"),
            ("16", "check", "a.sf"),
            ("64", "solve", "a.smt2"),
            ("256", "recheck", "a.json"),
            ("1", "check", "goal.mlw", "--driver", "./driver.json"),
            ("256", "check", "goal.mlw", "--session", "a.session"),
        ]:
            with self.subTest(arguments[-1]), (self.folder / arguments[-1]).open("wb") as file:
                file.truncate((int(megabytes) << 20) + 1)
                self.expect(2, f"{megabytes} MB", *arguments)


if __name__ == "__main__":
    unittest.main()
