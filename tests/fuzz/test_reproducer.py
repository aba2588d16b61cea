"""Checks that the files which --reproducer writes fail as reported. $SUREFOOT names the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import reproducers

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
PRELUDE = """\
#include <assert.h>
#include <stdlib.h>
#include <string.h>
int __VERIFIER_nondet_int(void);
unsigned char __VERIFIER_nondet_uchar(void);
void __VERIFIER_assume(int), reach_error(void), elsewhere(void);
struct node { struct node *next; int key; };
"""
NULL_READ = "int bug(void) { int *p = 0; return *p; }\n"


class ReproducerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def check(self, status: int, *words: str, into: str = "out") -> Any:
        command = [SUREFOOT, "check", "--format=json", "--reproducer", into, *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def assert_fail(self, properties: list[str], *words: str, into: str = "out") -> None:
        """The findings are of these properties, in order, and each reproducer shows its own."""
        findings = self.check(1, *words, into=into)["findings"]
        self.assertEqual([finding["property"] for finding in findings], properties)
        for finding in findings:
            self.assertIsNone(finding["reproducer"]["limit"], finding)
            path = self.folder / finding["reproducer"]["file"]
            outcome = reproducers.run(path, finding["property"] == "termination")
            self.assertTrue(reproducers.shows(outcome, finding["property"]), (finding, outcome))

    def assert_code_fails(self, properties: list[str], code: str, *words: str) -> None:
        self.assert_fail(properties, self.write("code.c", PRELUDE + code), *words)


class Inputs(ReproducerTest):
    def test_memory_of_the_caller(self) -> None:
        code = """
        static void drop(struct node *x) { for (; x; x = x->next) free(x); }
        struct flags { unsigned a : 3; int b : 11; };
        int bits(struct flags *f) { return f->a == 5 && f->b == -700 ? *(int *)0 : 0; }
        static struct node *top; static long depth;
        int pop(void) { if (depth == -5 && top->key == 9) top = 0; return top->key; }
        """
        self.assert_code_fails(["memory"] * 3, code)

    def test_arguments(self) -> None:
        code = """
        int numbers(long a, unsigned long b, char c) {
          if (a == -5000000000 && b == -2UL && c == -3) return *(int *)0;
          return 0;
        }
        struct node by_value(struct node x, double d) {
          if (x.key == 4) x = *(x.next = 0);
          return x;
        }
        int old(a, p) int a; char *p; { if (a == -1 && !p) return *p; return 0; }
        int wide(__int128 a) { if (a == -((__int128)1 << 70)) return *(int *)0; return 0; }
        """
        self.assert_code_fails(["memory"] * 4, code)

    def test_callback(self) -> None:
        code = "int f(int (*g)(void)) { int *p = 0; return g() == 3 && g() == -4 ? *p : 0; }"
        self.assert_code_fails(["memory"], code)

    def test_failing_allocations(self) -> None:
        code = """
        void second(void) {
          int *p = malloc(4);
          if (p) { int *q = malloc(4); *q = 1; free(q); }
          free(p);
        }
        void grown(void) { int *p = calloc(1, 4); if (p) { p = realloc(p, 8); free(p); } }
        void copied(void) { char *p = strdup("a"); *p = 0; free(p); }
        """
        self.assert_code_fails(["memory", "leaks", "memory"], code)

    def test_choices_by_call(self) -> None:
        code = """
        static int pick(void) { return __VERIFIER_nondet_int(); }
        int main(int argc, char **argv) {
          int sum = 0;
          for (int i = 0; i < 3; i++) {
            __VERIFIER_assume(pick() == 10 - i);
            if (i && __VERIFIER_nondet_uchar() == 200 + i && rand() == 7) sum++;
          }
          if (sum == 2) reach_error();
          if (sum == 3) elsewhere();
        }
        """
        self.assert_code_fails(["assertions"], code)

    def test_tentative_global(self) -> None:
        self.assert_code_fails(["memory"], "int g; int main(void) { char b[8]; memcpy(b, &g, 5); }")

    def test_empty_block(self) -> None:
        code = "int main(void) { char *p = malloc(0); if (p) *p = 0; free(p); }"
        self.assert_code_fails(["memory"], code)

    def test_undeclared_malloc(self) -> None:
        code = "int main(void) { int *p = (int *)malloc(4); if (p) for (*p = 1; *p;) {} }"
        self.assert_fail(["termination"], self.write("old.c", code), "--property=termination")

    def test_command_line(self) -> None:
        self.assert_code_fails(["memory"], "int main(int n, char **v) { return v[n][0]; }")


class Properties(ReproducerTest):
    def test_arithmetic_and_assertions(self) -> None:
        code = """
        int sum(int a) { return a > 2147483000 ? a + 1000 : 0; }
        int part(int a, int b) { return b == 0 ? a / b : 0; }
        void claim(int a) { int b = a & 1; assert(b == 2); }
        """
        self.assert_code_fails(["arithmetic", "arithmetic", "assertions"], code)

    def test_leaks(self) -> None:
        code = """
        int *half(void) { int *p = malloc(4), *q = malloc(4); return p; }
        int *no_return(void) { int *p = malloc(4); }
        int main(void) { for (int i = 0; i < 9; i++) malloc(4); abort(); }
        """
        self.assert_code_fails(["leaks"] * 3, code)

    def test_termination(self) -> None:
        code = """
        int down(int n) { return n ? down(n) : 0; }
        int main(void) { for (unsigned i = 0; __VERIFIER_nondet_int() == 5; i++) {} }
        """
        self.assert_code_fails(["termination"] * 2, code)

    def test_a_pair_without_bodies(self) -> None:
        code = """
        void lock(void), unlock(void);
        int main(void) { lock(); if (rand() == 3) for (;;) {} unlock(); }
        """
        words = [self.write("code.c", PRELUDE + code), "--pair=lock:unlock"]
        reproducer = self.check(1, *words, "--property=contracts")["findings"][0]["reproducer"]
        self.assertIn("acquired", reproducer["limit"])
        self.assertEqual(reproducers.run(self.folder / reproducer["file"], True), "hangs")

    def test_a_leak_before_another_fault(self) -> None:
        name = self.write("code.c", PRELUDE + "int main(void) { malloc(1); return *(int *)0; }")
        finding = self.check(1, name, "--property=leaks")["findings"][0]
        self.assertIn("not checked", finding["reproducer"]["limit"])

    def test_limits_are_stated(self) -> None:
        cases = [
            ("int main(void) { int x; if (x == 77) reach_error(); }", "uninitialised"),
            ("int main(void) { int x, y; memcpy(&y, &x, 4); assert(y); }", "uninitialised"),
            ("volatile int v; int main(void) { if (v == 77) reach_error(); }", "volatile"),
            ('void *fopen(); int main(void) { if (fopen("a", "r")) reach_error(); }', "input"),
            ("int getchar(void); int main(void) { if (getchar() >= 0) reach_error(); }", "input"),
            (
                "int g, *p; int a(void) { g = 1; free(malloc(1)); return 0; }\n"
                "int b(void) { p = malloc(4); return g; }\n"
                "int main(void) { int sum = a() + b(); return *p = sum; }",
                "order of evaluation",
            ),
            ("int f(void) { static int n; return n == 7 ? *(int *)0 : 0; }", "static local"),
            ("int main(void) { int x = 1 << 30; assert(x * 4 < 0); }", "unbounded"),
        ]
        for code, reason in cases:
            options = ["--math-integers"] * (reason == "unbounded")
            name = self.write("code.c", PRELUDE + code)
            report = self.check(1, name, "--property=memory,assertions", *options)
            reproducer = report["findings"][0]["reproducer"]
            self.assertIn(reason, reproducer["limit"])
            self.assertIn(reproducer["limit"], (self.folder / reproducer["file"]).read_text())


class Files(ReproducerTest):
    def test_several_files_and_flags(self) -> None:
        self.write("include/limit.h", "#define size LIMIT\nextern int mode; int get(void);\n")
        self.write("a.c", '#include "limit.h"\nint f(void) { return get() == size && *(int *)0; }')
        self.write("b.c", "int mode; int get(void) { return mode; } int main(void) { return 0; }")
        flags = ["-Iinclude", "-DLIMIT=(2 */**/ 3)", "-std=c89", "-O2", "-c", "-o", "a.o", "-m32"]
        self.assert_fail(["memory"], "a.c", "b.c", "--", *flags)

    def test_a_static_of_another_file(self) -> None:
        self.write("a.c", "int get(void); int f(void) { return get() == 7 && *(int *)0; }")
        self.write("b.c", "static int mode; int get(void) { return mode; } void set(int m) { mode = m; }")
        self.assert_fail(["memory"], "a.c", "b.c")

    def test_names_stay_text(self) -> None:
        names = ['a "b"\n#error.c', "x*/ y && $(touch made) `touch made`'\\.c", "é ??/-.c"]
        files = [self.write(name, NULL_READ) for name in names]
        self.assert_fail(["memory"] * 3, "--each", *files, into="o*/ && ü")
        self.assertEqual(list(self.folder.rglob("made")), [])

    def test_names_do_not_collide(self) -> None:
        files = [self.write(name, NULL_READ) for name in ["a/x.c", "b/x.c", "a/x.y.c", "...c"]]
        for _ in range(2):
            self.check(1, "--each", *files, into="deep/out")
            self.assertEqual(len(list((self.folder / "deep/out").iterdir())), len(files))

    def test_a_link_is_replaced_and_not_followed(self) -> None:
        name = self.write("bug.c", NULL_READ)
        path = self.folder / self.check(1, name)["findings"][0]["reproducer"]["file"]
        path.unlink()
        path.symlink_to(self.folder / name)
        self.check(1, name)
        self.assertEqual((self.folder / name).read_text(), NULL_READ)

    def test_nothing_is_written_without_a_refutation(self) -> None:
        self.check(0, self.write("good.c", "int zero(void) { return 0; }"))
        self.assertFalse((self.folder / "out").exists())

    def test_a_folder_that_cannot_be_made(self) -> None:
        name = self.write("bug.c", NULL_READ)
        for words in [[], ["--each"]]:
            report = self.check(2, name, *words, into=name)
            self.assertEqual(len(report["findings"]), 1)
            (error,) = report["errors"]
            self.assertIn("cannot write the reproducer of 'bug'", error["message"])
        self.assertIn("needs the name", self.check(2, name, into="")["errors"][0]["message"])


if __name__ == "__main__":
    unittest.main()
