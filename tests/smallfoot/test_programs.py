"""Smallfoot programs, end to end."""

import re
import unittest
from pathlib import Path

from runner import check

EXAMPLES = Path(__file__).parents[2] / "examples"
BUFFER = "init() { c = NULL; } resource b(c) [if c == NULL then emp else c |->]\n"
SET = "set(x; v) { x = v; }\n"

PROVED = {
    "nothing": "/* a /* nested */ comment */",
    "new zeroes declared fields": "f(x;) { x = new(); } [x |-> hd: 0, tl: NULL]",
    "else reaches to the end": "f(x) [x == 0] {} [if x == 0 then emp else emp * false]",
    "a term in parentheses": "f(x) [((x) ^ (0)) |-> x, x] {} [(x |-> l: x)]",
    "numbers differ": "f(x;) { x = 1; } [x != 2 * x != 0]",
    "exclusive or of numbers": "f(x;) { x = 5; x = x ^ 6; } [x == 3]",
    "an existential under exclusive or": "f(x, p) [x |->] {} [x |-> l: _n ^ p]",
    "both halves of &&": "f(x, y) [list(x)] { if (y == 1 && x != 0) y = x->tl; } [list(x)]",
    "a freed cell differed from others": "f(x, y) [x |-> * list(y)] { dispose x; } [x != y * list(y)]",
    "append before a cell": "f() [lseg(x, y) * lseg(y, z) * z |->] {} [lseg(x, z) * z |->]",
    "existentials are shared": "g(x) [x |-> _v] {} [x |-> _v] f(x) [x |-> 7] { g(x); } [x |-> 7]",
    "each invariant has its own existentials": "resource r(x) [x |-> _a] resource s(y) [y |-> _a] "
    "init() { x = new(); y = new(); x->tl = y; }",
    "so has main": "init() { g = new(); h = new(); g->tl = h; } [g |-> _a * h |-> _b] "
    "main() [h |-> _a * g |-> _b] { dispose g; dispose h; }",
    "a value is copied": "g(v) { v = 1; } f(x) [x == 2] { g(x); } [x == 2]",
    "a loop frames the rest": "f(x, n) [x |-> 3] { while (n > 0) n = n - 1; } [x |-> 3]",
    "a guard is waited for": BUFFER + "f() { with b when (c != NULL) { dispose c; c = NULL; } }",
    "both may read": SET + "f(v) { local x, y; set(x; v) || set(y; v); }",
    "paths that meet": "f(x, a) [x |->] {" + "if (a < 1) x->tl = x; else x->tl = 0;" * 60 + "} [x |->]",
    "a long run of one operator": "f(x;) { x = y" + " ^ y" * 2000 + "; } [x == y]",
    "recursion along an xor list": """
        f(x, p, b) [xlseg(x, NULL, p, b)] {
          local n;
          if (x != NULL) { n = x->l; f(n ^ p, x, b); }
        } [xlseg(x, NULL, p, b)]""",
    "the back of a dlseg": """
        f(x, n, p, b) [p != b * dlseg(x, n, p, b)] { z = b->l; dispose b; } [dlseg(x, b, p, z)]""",
}

# The property that is violated, on the last line.
REFUTED = {
    "a null read": ("memory", "f(x) [list(x)] { y = x->tl; } [list(x)]"),
    "a write to NULL itself": ("memory", "f() { NULL->tl = 0; }"),
    "dispose of NULL": ("memory", "f() { dispose NULL; }"),
    "a second dispose": ("memory", "f(x) [x |->] { dispose x;\ndispose x; }"),
    "a leak": ("leaks", "f() { x = new(); }"),
    "an equality owns nothing": ("leaks", "f(x) [x |->] {} [x == x]"),
    "an undeclared field is arbitrary": ("contracts", "a; f(x;) { x = new(); } [x |-> b: 0]"),
    "a cell may be at a number": ("contracts", "f(x;) { x = new(); } [x != 1 * x |->]"),
    "a cell may reuse an address": (
        "contracts",
        "f(x, y;) [x |->] { dispose x; y = new(); } [x != y * y |->]",
    ),
    "segments are acyclic": ("leaks", "f() [lseg(x, y) * lseg(y, z)] {} [lseg(x, z)]"),
    "a call that takes only a prefix": (
        "leaks",
        "g() [lseg(x, z)] {} [lseg(x, z)]\nf() [lseg(x, y) * lseg(y, z)] { g(); } [lseg(x, z)]",
    ),
    "a reference is written": ("contracts", SET + "f(x) [x == 2] { set(x; 2); } [x == 2]"),
    "a global is written": ("contracts", "g() { n = 1; } h() { g(); } f() [n == 2] { h(); } [n == 2]"),
    "a round knows only the invariant": (
        "memory",
        "f(x, n) [x |->] { while (n != 0) n = x->tl; } [x |->]",
    ),
    "a round leaks": ("leaks", "f() { while (true) x = new(); }"),
    "a region must restore": ("contracts", BUFFER + "f() { with b when (c != NULL) dispose c; }"),
    "a region's variables are forgotten": (
        "contracts",
        "resource r(c) [emp] f() { with r when (true) c = 1; } [c == 1]",
    ),
    "init must establish": ("contracts", "resource r(c) [c |->]"),
    "init must start main": ("contracts", "init() { x = 0; } [x == 0]\nmain() [x == 1] {}"),
    "one cell for two processes": (
        "contracts",
        "g(x) [x |->] {} [x |->]\nf(x) [x |->] { g(x) || g(x); } [x |->]",
    ),
    "a race on a local": ("contracts", SET + "f() { local x, y; set(x; 1) || set(y; x); }"),
    "a race in callees": (
        "contracts",
        "w() { n = 1; } v() { w(); v(); } r() { local t; t = n; }\nf() { v() || r(); }",
    ),
    "main outside a region": ("contracts", BUFFER + "main() { c = NULL; }"),
    "a callee's process is interfered with": (
        "memory",
        """resource r() [v == v]
        w() { with r when (true) v = 1; }
        f() { outer() || w(); }
        outer() { inner(); }
        inner() { with r when (v == 0) {} with r when (v != 0) dispose NULL; }""",
    ),
}

# A bar marks the place.
MALFORMED = {
    "f() {\r\n\tx = 1\r\n¦}": "expected ';', not '}'",
    "f() { x = 1;¦": "expected '}', but the file ends",
    "f() {} ¦/* a /* b */": "never closed",
    "f() { x = ¦é; }": "U+00E9",
    "f() { ¦// note\n}": "comments are written",
    "f(¦list) {}": "not the keyword 'list'",
    "f() [¦lseg(x)] {}": "lseg takes 2 arguments, not 1",
    "f() [¦ring(x)] {}": "one of the predicates",
    "f() [x |-> a: 1, ¦a: 2] {}": "given twice",
    "f() [if ¦list(x) then emp else emp] {}": "one comparison",
    "f() { if (¦x) {} }": "expected a condition",
    "f() { x = ¦99999999999999999999; }": "does not fit",
    "f() { ¦g(); }": "no procedure is named 'g'",
    "f(x) { ¦f(); }": "f takes 1 value argument, not 0",
    "f(x;) { f(¦1;); }": "only a variable",
    "f(x, y;) { f(x, ¦x;); }": "by reference twice",
    "f(x) { local ¦x; }": "already a parameter",
    "f() { t = 1; } g(¦t) {}": "line 1 uses it as a global",
    "f(x;) { g = 1; } h() { f(¦g;); }": "cannot be passed by reference",
    "f() { with ¦r when (true) {} }": "no resource",
    "resource r(x) [emp] resource s(¦x) [emp]": "already protected by r",
    "resource r(x) [emp] resource s() [¦x == 0]": "cannot mention it",
    "f() {} init() { ¦f(); }": "init can make no call",
    "main() {} ¦main() {}": "already one main",
}


def without_invariants(source: str) -> str:
    return re.sub(r"(while \([^)]*\))\s*\[[^\]]*\]", r"\1", source)


class Verdicts(unittest.TestCase):
    def test_examples(self) -> None:
        for folder, verdict in (EXAMPLES, "proved"), (EXAMPLES / "bugs", "refuted"):
            verdicts = {check(file.read_bytes())["verdict"] for file in folder.glob("*.sf")}
            self.assertEqual(verdicts, {verdict})

    def test_proved(self) -> None:
        for name, source in PROVED.items():
            with self.subTest(name):
                self.assertEqual(check(source)["verdict"], "proved")

    def test_refuted(self) -> None:
        for name, (violated, source) in REFUTED.items():
            with self.subTest(name):
                places = {(each["property"], each["line"]) for each in check(source)["findings"]}
                self.assertEqual(places, {(violated, source.count("\n") + 1)})

    def test_a_caller_rests_on_its_callees(self) -> None:
        source = "f() { g() || e(); } g() { bad(); } bad() {} [false] e() {}"
        found = {each["name"]: each["verdict"] for each in check(source)["functions"]}
        self.assertEqual(found, {"f": "unknown", "g": "unknown", "bad": "refuted", "e": "proved"})
        [alone] = check(source, "--function", "f")["functions"]
        self.assertIn("the contract of 'bad', which is refuted", alone["reasons"][0]["message"])

    def test_a_failure_shows_its_line_and_a_countermodel(self) -> None:
        [finding] = check("tl;\nf(x, n) [n == 7 * x |-> n] {\n  x = x->tl;\n} [x |->]")["findings"]
        self.assertEqual(finding["excerpt"], {"text": "} [x |->]", "caret": 2})
        self.assertEqual(finding["input"], "x = 7, n = 7 and the heap is #1 |-> tl: 7")

    def test_the_two_meanings_of_a_segment_are_not_mixed(self) -> None:
        turn = "g() [xlseg(u, v, w, z)] {} [xlseg(z, w, v, u)]"
        self.assertEqual(check(turn)["verdict"], "proved")
        self.assertEqual(check(turn + PROVED["recursion along an xor list"])["verdict"], "refuted")

    def test_properties_that_are_left_out_refute_nothing(self) -> None:
        self.assertEqual(check(REFUTED["a leak"][1], "--property", "memory")["verdict"], "proved")
        unsafe = REFUTED["dispose of NULL"][1]
        self.assertEqual(check(unsafe, "--property", "leaks")["verdict"], "unknown")
        endless = "f() { while (true) {} }"
        self.assertEqual(check(endless, "--property", "termination")["verdict"], "unknown")


class Inference(unittest.TestCase):
    def assert_inferred(self, source: str) -> None:
        """The invariants are found, and prove the program when they are written in."""
        self.assertEqual(check(source)["verdict"], "refuted")
        report = check(source, "--infer-invariants")
        self.assertEqual(report["verdict"], "proved")
        found = (loop["invariant"] for each in report["functions"] for loop in each["loops"])
        filled = re.sub(r"while \([^)]*\)", lambda loop: f"{loop[0]} [{next(found)}]", source)
        self.assertEqual(check(filled)["verdict"], "proved", filled)

    def test_examples(self) -> None:
        for name in "stack.sf", "deque.sf":
            self.assert_inferred(without_invariants((EXAMPLES / name).read_text("utf-8")))

    def test_nested_loops(self) -> None:
        self.assert_inferred("""f(x) [list(x)] {
          local i, j;
          i = x;
          while (i != NULL) { j = i; while (j != NULL) j = j->tl; i = i->tl; }
        } [list(x)]""")

    def test_backwards_along_a_dlseg(self) -> None:
        self.assert_inferred("""f(first, last) [dlseg(first, NULL, NULL, last)] {
          local at;
          at = last;
          while (at != NULL) at = at->l;
        } [dlseg(first, NULL, NULL, last)]""")

    def test_cases(self) -> None:
        self.assert_inferred("""f(x;) {
          local done, luck;
          done = 0;
          while (done == 0) if (luck > 0) { x = new(); done = 1; }
        } [x |->]""")

    def test_a_bug_is_refuted_by_running_the_loop(self) -> None:
        source = "f(x) [list(x)] { local t; t = x; while (t != 0) { t = t->tl;\nt = t->tl; } } [list(x)]"
        [finding] = check(source, "--infer-invariants")["findings"]
        self.assertEqual((finding["property"], finding["line"]), ("memory", 2))

    def test_what_no_formula_can_say_is_unknown(self) -> None:
        source = "f(x) [tree(x)] { local t; t = x; while (t != NULL) t = t->l; } [tree(x)]"
        self.assertEqual(check(source, "--infer-invariants")["verdict"], "unknown")


class Input(unittest.TestCase):
    def test_errors_have_a_place_and_a_cause(self) -> None:
        for marked, cause in MALFORMED.items():
            with self.subTest(marked):
                lines = marked[: marked.index("¦")].split("\n")
                [error] = check(marked.replace("¦", ""))["errors"]
                self.assertEqual((error["line"], error["column"]), (len(lines), len(lines[-1]) + 1))
                self.assertIn(cause, error["message"])

    def test_nesting_is_limited(self) -> None:
        for start, opening, middle, closing, end in (
            ("f() {", "{", "", "}", "}"),
            ("f() {", "if (x == 0) {} else ", "{}", "", "}"),
            ("f() { x = ", "(", "1", ")", "; }"),
            ("f() { x = ", "-", "1", "", "; }"),
            ("f() [", "(", "emp", ")", "] {}"),
            ("f() [x == ", "(", "0", ")", "] {}"),
            ("f() [", "if x == 0 then emp else ", "emp", "", "] {}"),
        ):
            with self.subTest(start + opening):
                shallow, deep = (start + opening * n + middle + closing * n + end for n in (200, 10**5))
                self.assertEqual(check(shallow)["verdict"], "proved")
                self.assertIn("more than 256 deep", check(deep)["errors"][0]["message"])

    def test_files_as_people_save_them(self) -> None:
        source = "/* café */\nf() {\n  dispose NULL;\n}\n"
        for saved in (
            source.replace("\n", "\r\n").encode("utf-8-sig"),
            source.replace("\n", "\r").encode("latin-1"),
        ):
            self.assertEqual(check(saved)["findings"][0]["line"], 3)
        self.assertIn("UTF-8", check(source.encode("utf-16"))["errors"][0]["message"])


if __name__ == "__main__":
    unittest.main()
