"""Each rewrite changes a program's text, and not what it prints when it is compiled."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from random import Random

import rewrites

SOURCE = r"""
#include <stdio.h>
#define TWICE for (int again = 0; again < 2; again++)
struct pair { int low, high; };
typedef struct pair Pair;
static int total = 1;
static int *place = &total;
static void note(int value) { *place = (*place * 31 + value) % 100003; }
static void walk(Pair range) {
  int left = 9; int right = left; unsigned seen = 0; struct pair copy;
  while (left-- > 0) {
    switch (left % 4) { case 0: continue; case 1: break; default: note(left); }
    TWICE { if (again) break; else note(-1); }
    do { if (seen++ % 2) continue; note(7); } while (seen % 3);
    if (left == range.low) break;
  }
  for (copy = range;; copy.low++) if (copy.low > copy.high) break; else if (right--) continue;
  if (right) while (right > 2) right--; else note(5);
  note(left + right + copy.low);
}
int main(void) { walk((Pair){2, 5}); printf("while (total) %d\n", total); }
"""


def output_of(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        subprocess.run(["gcc", "-w", "-xc", "-", "-o", program], input=text, text=True, check=True)
        return subprocess.check_output([program], text=True)


class Rewrites(unittest.TestCase):
    def test_meaning_is_kept(self) -> None:
        original, expected = rewrites.parse(SOURCE), output_of(SOURCE)
        for rewrite, gone in [
            (rewrites.rename, "note"),
            (rewrites.reorder, None),
            (rewrites.loops_as_for, "while ( left"),
            (rewrites.loops_as_goto, "for ("),
        ]:
            with self.subTest(rewrite.__name__):
                texts = {rewrite(original, Random(seed)).text() for seed in range(3)}
                self.assertNotIn(original.text(), texts)
                for text in texts:
                    self.assertEqual(output_of(text), expected)
                    self.assertFalse(gone and gone in text)


if __name__ == "__main__":
    unittest.main()
