"""Random nests of loops in which exactly one may hang. The binary is named by $SUREFOOT.

That loop and those around it must not be proved, and no other may be blamed. $SEEDS and
$FIRST_SEED choose the programs.
"""

import json
import os
import random
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", "10")))

HANGS = "/* hangs */"
FORMS = [
    ["{mark} for (; {test}; {step}) {{", "}}"],
    ["{mark} while ({test}) {{ {step};", "}}"],
    ["{mark} do {{", "}} while ({step}, {test});"],
    ["{mark} again_{name}:;", "if ({step}, {test}) goto again_{name};"],
    ["{mark} for (;;) {{ {step};", "if (!({test})) break; }}"],
]
CONTRACTS = [
    "",
    "",
    r"/*@ assigns \nothing; */",
    r"/*@ requires list(x, s); ensures list(x, s); */",
]
HEADER = r"""struct node { struct node *next; int key; };
/*@ predicate list(struct node *x, \list<integer> s) =
      x == \null ? s == \Nil : x |-> heap {next: n, key: k} * list(n, t) && s == \Cons(k, t); */
"""


class Program:
    def __init__(self, draw):
        self.draw, self.names, self.helpers = draw, 0, []
        contract = draw.choice(CONTRACTS)
        body = self.block(2, True)
        lines = [*self.helpers, contract, "void f(struct node *x, unsigned long n) {", *body, "}"]
        header = HEADER if "list" in contract else "struct node;\n"
        self.text = header + "\n".join(lines) + "\n"

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def loop(self, test, step, body, hangs):
        name = self.name()
        words = {"test": test.format(name), "step": step.format(name), "name": name}
        first, last = (part.format(mark=HANGS * hangs, **words) for part in self.draw.choice(FORMS))
        return [f"unsigned long {name} = 0;", first, *body, last]

    def statement(self, depth, hangs):
        draw = self.draw
        if hangs and (not depth or draw.random() < 0.3):
            body = self.block(depth - 1, False) if depth else []
            endless = self.loop("{} != 1", draw.choice(["{} += 2", "{} = 0"]), body, True)
            is_rare = draw.random() < 0.4
            return ["if (n % 7 == 3 && n * n % 11 == 5) {", *endless, "}"] if is_rare else endless
        body = self.block(depth - 1, hangs) if depth and (hangs or draw.random() < 0.5) else []
        if draw.random() < 0.25:
            name = self.name()
            self.helpers += [f"static void {name}(unsigned long n) {{", *body, "}"]
            return [f"{name}(n);"]
        return self.loop("{} < " + draw.choice(["3", "1000", "100000"]), "{}++", body, hangs)

    def block(self, depth, hangs):
        count = self.draw.randint(1, 2)
        culprit = self.draw.randrange(count) if hangs else None
        return [line for i in range(count) for line in self.statement(depth, i == culprit)]


class LoopVerdicts(unittest.TestCase):
    def test_only_loops_that_hang_are_blamed_and_none_of_them_is_proved(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "loops.c"
        tally = Counter()
        for seed in SEEDS:
            text = Program(random.Random(seed)).text
            path.write_text(text)
            command = [os.environ["SUREFOOT"], "check", "-j1", "--format=json", str(path)]
            report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
            hanging = {i + 1 for i, line in enumerate(text.splitlines()) if HANGS in line}
            with self.subTest(seed=seed):
                self.assertTrue(report["functions"], report["errors"])
                for finding in report["findings"]:
                    tally[finding["message"]] += 1
                    if finding["message"] == "this loop never ends":
                        self.assertIn(finding["line"], hanging, text)
                for loop in (loop for each in report["functions"] for loop in each["loops"]):
                    hangs = loop["line"] in hanging
                    tally[hangs, loop["verdict"]] += 1
                    self.assertNotEqual(loop["verdict"], "proved" if hangs else "refuted", text)
        print(tally)
        self.assertTrue(tally[True, "refuted"] and tally[False, "proved"], tally)


if __name__ == "__main__":
    unittest.main()
