"""Programs that once got a wrong verdict. $SUREFOOT and $PROVER name the binaries."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PRELUDE = """\
#include <stdint.h>
void *malloc(unsigned long), *memset(void *, int, unsigned long), free(void *), exit(int);
void reach_error(void), __VERIFIER_assume(int);
int __VERIFIER_nondet_int(void);
unsigned long __VERIFIER_nondet_ulong(void);
#define ANY __VERIFIER_nondet_int()
#define ANY_SIZE __VERIFIER_nondet_ulong()
"""


class Soundness(unittest.TestCase):
    def write(self, code: str) -> Path:
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "code.c"
        path.write_text(PRELUDE + code)
        return path

    def assert_no_proof(self, properties: str, body: str, helpers: str = "") -> None:
        """With the searches for bugs off, since they could hide a wrong proof."""
        path = self.write(f"{helpers}\nint main(void) {{ {body} }}\n")
        command = [os.environ["PROVER"], str(path), "--property", properties]
        self.assertEqual(subprocess.check_output(command, text=True), "unknown\n", body)

    def judge(self, code: str, *options: str) -> Any:
        """The report on the last function."""
        command = [os.environ["SUREFOOT"], "check", "--format=json", str(self.write(code))]
        done = subprocess.run([*command, *options], stdout=subprocess.PIPE, check=False)
        return json.loads(done.stdout)["functions"][-1]

    def test_offsets_wrap_around(self) -> None:
        for body in [
            "int a; uintptr_t u = (uintptr_t)&a, v = u + (1UL << 63); v += 1UL << 63;"
            "if (u == v) reach_error();",
            "char a[4]; uintptr_t u = (uintptr_t)a, n = ANY_SIZE;"
            "if (n && u + n + n == u) reach_error();",
            "char a[8], *q = a + (uintptr_t)-1; q += 2; if (q == a + 1) reach_error();",
            "char a[4], *p = a; if (p + ANY_SIZE < p) reach_error();",
            "char *p = 0; int n = ANY; if (n < 0 && p + n > p) reach_error();",
        ]:
            self.assert_no_proof("assertions", body)

    def test_a_loop_over_all_addresses_ends(self) -> None:
        code = "int main(void) { char a; uintptr_t u = (uintptr_t)&a, p = u; while (++p != u) {} }"
        self.assertNotEqual(self.judge(code, "--property=termination")["verdict"], "refuted")

    def test_pointers_from_different_blocks_may_be_equal(self) -> None:
        for body in [
            "char a[4], b[4]; uintptr_t d = (uintptr_t)b - (uintptr_t)a;"
            "if ((char *)((uintptr_t)a + d) == b) reach_error();",
            "int a[1], b[1]; if (a + 1 == b || b + 1 == a) reach_error();",
        ]:
            self.assert_no_proof("memory,assertions", body)

    def test_a_callee_may_reuse_an_address(self) -> None:
        self.assert_no_proof(
            "memory,assertions",
            "int *p = malloc(4); if (!p) return 0; free(p); if (p == make(ANY)) reach_error();",
            "int *make(int n) { return n > 0 ? make(n - 1) : malloc(4); }",
        )

    def test_a_leak_before_a_fault_that_is_not_checked(self) -> None:
        lose = "int *p = malloc(4); p = 0;"
        self.assert_no_proof("memory,leaks", lose + "int z = 0; return 1 / z;")
        self.assert_no_proof("leaks", lose + "return *p;")
        discard = "int a[2], z = ANY; a[z] = 1; __VERIFIER_assume(z == 2);"
        self.assert_no_proof("leaks", lose + discard)

    def test_a_leak_in_a_callee_that_never_returns(self) -> None:
        callee = "void h(int *p, int n) { if (n > 0) h(0, n - 1), free(p); else { %s; exit(0); } }"
        for loss in ["p = 0", "int **q = &p; *q = 0"]:
            self.assert_no_proof("leaks", "h(malloc(4), ANY);", callee % loss)

    def test_dishonest_preconditions(self) -> None:
        for code, clause in [
            ("void f(int a, int b) { while (a != b) if (a > b) a -= b; else b -= a; }", ">= 21474"),
            ("void f(char *p, unsigned long n) { memset(p, 0, n); p[n - 1] = 1; }", "+ 184467"),
            ("void f(int n) { if (n % 2) reach_error(); }", "n <= 0"),
            ("int f(int i) { static int t[10]; return i <= 10 ? t[i] : 0; }", "i != 10"),
        ]:
            self.assertNotIn(clause, self.judge(code)["requires"] or "")

    def test_separation_from_a_global_is_stated(self) -> None:
        code = "int g; int f(int *p) { g = 0; *p = 1; return 1 / (1 - g); }"
        self.assertIn("&g |->", self.judge(code)["requires"])

    def test_no_refutation_on_input_that_a_precondition_may_exclude(self) -> None:
        for code in [
            "int f(int *a, int n) { int *best = 0; for (int i = 0; i < n; i++)"
            "if (!best || a[i] > *best) best = a + i; return *best; }",
            "void f(void (*die)(void), int *p) { if (!p) die(); *p = 1; }",
            "int done; void f(void (*poll)(void)) { for (done = 0; !done;) poll(); }",
        ]:
            self.assertNotEqual(self.judge(code)["verdict"], "refuted", code)


if __name__ == "__main__":
    unittest.main()
