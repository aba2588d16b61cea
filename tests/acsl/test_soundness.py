"""Compares verdicts with what compiled code does: on mutants of the examples, and on random
functions whose every input can be run. $SEEDS sets how many of each there are, and
$FIRST_SEED which."""

import os
import random
import re
import subprocess
import unittest
from collections import Counter

from annotated import EXAMPLES, Annotated

SEEDS = int(os.environ.get("SEEDS", "24"))
FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
COMPILER = ["gcc", "-w", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]

MUTATIONS = [(" < ", " <= "), (" > ", " >= "), (" < ", " > "), (" < ", " != "), (" + 1", ""),
             (" = 0", " = 1"), (" = 1", " = 0"), (" = 1", " = 2"), ("middle;", "middle + 1;"),
             ("middle;", "middle - 1;"), (" / 2", " / 3"), ("return n", "return low"),
             ("= i;", "= i - 1;"), ("*q = kept", "*q = *p"), ("a + done", "a"), ("++", " += 2")]

# Each example's contracts, written again in C and tried on every array of up to 4 small numbers.
# The array lies between two pages that may not be touched.
HARNESS = """
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
static int holds(int *a, const int *old, size_t n) { %s }
int main(void) {
  long page = getpagesize();
  char *memory = (char *)mmap(0, 3 * page, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  mprotect(memory, page, PROT_READ | PROT_WRITE);
  alarm(20);
  for (int side = 0; side < 2; side++)
    for (size_t n = 0; n <= 4; n++)
      for (int digits = 0; digits < 256; digits++) {
        int old[4], *a = side ? (int *)memory : (int *)(memory + page) - n;
        for (size_t i = 0; i < n; i++) a[i] = old[i] = digits >> 2 * i & 3;
        if (!holds(a, old, n)) return 1;
      }
  return 0;
}
"""
CONTRACTS = {
    "search.c": """
      int most = -1, is_sorted = 1, seen = 0;
      for (size_t i = 0; i < n; i++)
        is_sorted &= a[i] >= most, most = a[i] > most ? a[i] : most, seen |= 1 << a[i];
      for (int key = 0; is_sorted && key < 5; key++) {
        size_t at = search(a, n, key);
        if (seen >> key & 1 ? at >= n || a[at] != key : at != n) return 0;
      }
      return !n || largest(a, n) == most;""",
    "sort.c": """
      int tally = 0;
      sort(a, n);
      for (size_t i = 0; i < n; i++) tally += (1 << 3 * a[i]) - (1 << 3 * old[i]);
      for (size_t i = 1; i < n; i++) tally |= a[i - 1] > a[i];
      return !tally;""",
}

TYPES = ["int", "unsigned", "signed char", "unsigned char", "short", "unsigned short", "long"]
CONSTANTS = ["0", "1", "2", "3", "-1", "7", "255", "1u", "65536", "2147483647", "4294967295u"]

# Finds the least and the greatest result of each function, or that it faults. `q` is anywhere in
# the array of `p`, or apart from it.
RANGES = """
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
static sigjmp_buf failure;
static void fail(int number) { siglongjmp(failure, number); }
#define RANGE(f, P, Q)                                                       \\
  if (sigsetjmp(failure, 1)) puts("fault");                                  \\
  else {                                                                     \\
    long memory[8], least = 0x7fffffffffffffff, most = -least - 1;           \\
    for (int at = 0; at < 48; at += sizeof(Q))                               \\
      for (int x = -2; x <= 2; x++)                                          \\
        for (int y = 0; y <= 3; y++) {                                       \\
          long got = f(x, y, (P *)(memory + 1), (Q *)((char *)memory + at)); \\
          least = got < least ? got : least, most = got > most ? got : most; \\
        }                                                                    \\
    printf("%%ld %%ld\\n", least, most);                                     \\
  }
int main(void) {
  signal(SIGILL, fail), signal(SIGFPE, fail), signal(SIGTRAP, fail);
  %s
}
"""
REQUIRES = r"requires -2 <= x <= 2 && y <= 3 && \valid(p + (0 .. 1)) && \valid(q);"


def expression(draw: random.Random, depth: int) -> str:
    if not depth or draw.random() < 0.2:
        return draw.choice(["x", "y", "a", "b", "p[0]", "p[y & 1]", "*q", *draw.sample(CONSTANTS, 3)])
    left, right = expression(draw, depth - 1), expression(draw, depth - 1)
    # SEEN keeps gcc from folding away a fault.
    return draw.choice([
        f"SEEN(SEEN({left}) {draw.choice('+-&|^<')} SEEN({right}))",
        f"SEEN(SEEN({left}) {draw.choice(['*', '/', '%', '<<', '>>'])} {draw.choice('1235')})",
        f"SEEN(({draw.choice(TYPES)})({left}))",
        f"(SEEN({left}) ? SEEN({right}) : x)"])


def statement(draw: random.Random, depth: int) -> str:
    kind = draw.random() if depth else 1
    if kind < 0.3:
        return (f"if ({expression(draw, 1)}) {{ {statement(draw, depth - 1)} }} "
                f"else {{ {statement(draw, depth - 1)} }}")
    if kind < 0.45:
        leave = draw.choice(["", "if (a > b) break;", "if (x) continue;", "if (*q) return i;"])
        return f"for (int i = 0; i < y; i++) {{ {leave} {statement(draw, depth - 1)} }}"
    return f"{draw.choice(['a', 'b', 'p[0]', 'p[y & 1]', '*q'])} = {expression(draw, 2)};"


def random_function(seed: int) -> tuple[str, str]:
    """Its text, with NAME for a name, and the types that its pointers point to."""
    draw = random.Random(seed)
    first, second = draw.choice(TYPES), draw.choice(TYPES)
    second = first if draw.random() < 0.6 else second
    body = " ".join(statement(draw, 2) for _ in range(draw.randint(1, 3)))
    variables = f"{draw.choice(TYPES)} a = x; {draw.choice(TYPES)} b = y;"
    body = f"{body}\n  return {expression(draw, 1)};"
    if draw.random() < 0.25:
        fields = " ".join(f"{draw.choice(TYPES[:2])} {name} : {draw.randint(2, 17)};" for name in "ab")
        variables, body = f"struct {{ {fields} }} s = {{x, y}};", re.sub(r"\b[ab]\b", r"s.\g<0>", body)
    return (f"long NAME(int x, unsigned char y, {first} *p, {second} *q) {{\n"
            f"  {variables}\n  *q = 1, p[0] = x, p[1] = y; {body}\n}}\n", f"{first}, {second}")


class Soundness(Annotated):
    def run_compiled(self, text: str) -> subprocess.CompletedProcess[str]:
        self.write("run.c", text)
        subprocess.run([*COMPILER, "run.c", "-o", "run"], cwd=self.folder, check=True)
        return subprocess.run(["./run"], cwd=self.folder, capture_output=True, text=True, check=False)

    def test_mutants_that_are_proved_are_right(self) -> None:
        mutants = []
        for name in CONTRACTS:
            text = (EXAMPLES / name).read_text()
            code = re.sub(r"/\*.*?\*/|//[^\n]*", lambda found: "@" * len(found[0]), text, flags=re.S)
            mutants += [(name, text[: found.start()] + new + text[found.end() :])
                        for old, new in MUTATIONS for found in re.finditer(re.escape(old), code)]
        outcomes = set()
        for name, text in random.Random(FIRST_SEED + 1).sample(mutants, min(SEEDS // 2, len(mutants))):
            verdict = self.check(text)["verdict"]
            outcomes.add(verdict)
            if verdict == "proved":
                self.assertEqual(self.run_compiled(text + HARNESS % CONTRACTS[name]).returncode, 0, text)
        self.assertLessEqual({"proved", "refuted"}, outcomes)

    def test_bounds_of_random_functions(self) -> None:
        functions = [random_function(seed) for seed in range(FIRST_SEED, FIRST_SEED + SEEDS)]
        ranges = self.run_compiled(
            "#define SEEN(e) ({ volatile __typeof__((e) + 0) seen = (e); seen; })\n"
            + "".join(text.replace("NAME", f"f{i}") for i, (text, _) in enumerate(functions))
            + RANGES % " ".join(f"RANGE(f{i}, {types})" for i, (_, types) in enumerate(functions)))
        source, truths = "#define SEEN(e) (e)\n", {}
        for i, ((text, _), line) in enumerate(zip(functions, ranges.stdout.splitlines(), strict=True)):
            claims = [(r"\true", False)]
            if line != "fault":
                least, most = line.split()
                claims = [(rf"{least} <= \result <= {most}", True),
                          (rf"\result < {most}" if i % 2 else rf"{least} < \result", False)]
            for j, (claim, is_true) in enumerate(claims):
                source += f"//@ {REQUIRES} ensures {claim};\n" + text.replace("NAME", f"f{i}_{j}")
                truths[f"f{i}_{j}"] = is_true
        verdicts = self.verdicts(source)
        for name, is_true in truths.items():
            self.assertNotEqual(verdicts[name], "refuted" if is_true else "proved",
                                functions[int(name[1:-2])][0])
        print(sorted(Counter((is_true, verdicts[name]) for name, is_true in truths.items()).items()))
        self.assertGreater(list(verdicts.values()).count("proved"), SEEDS // 4)
        self.assertGreater(list(verdicts.values()).count("refuted"), SEEDS // 2)


if __name__ == "__main__":
    unittest.main()
