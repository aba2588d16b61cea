"""Checks the files of tests/verdicts against their comments. The binary is named by $SUREFOOT.

A first line `// flags: ...` gives options. Above each function, a comment gives its verdict and,
for one that is not proved, the property and a part of the message. Further comments give the
exact `requires`, `ensures`, `input`, `note` or reason why it `ends`; `fails` gives the input that
an unknown function is shown to fail on, or says `never` if none may be shown; `loops` gives
the verdict of each loop.
"""

import json
import os
import subprocess
import unittest
from pathlib import Path


def comments_above(lines, line):
    first = line - 1
    while first > 0 and lines[first - 1].startswith("// "):
        first -= 1
    return dict((text[3:].split(" ", 1) + [""])[:2] for text in lines[first : line - 1])


class Verdicts(unittest.TestCase):
    def check_function(self, function, findings, expected):
        verdict = function["verdict"]
        problems = [f for f in findings if f["function"] == function["name"]] + function["reasons"]
        self.assertIn(verdict, expected, problems)
        if expected[verdict]:
            kind, _, words = expected[verdict].partition(": ")
            self.assertEqual(problems[0]["property"], kind)
            self.assertIn(words, problems[0]["message"])
        for clause in ("requires", "ensures"):
            self.assertEqual(function[clause], expected.get(clause, function[clause]))
        if "input" in expected:
            self.assertEqual(problems[0]["input"], expected["input"])
        if "fails" in expected:
            inputs = [reason["input"] for reason in function["reasons"] if reason["input"]]
            self.assertEqual(inputs or ["never"], [expected["fails"]])
        if "note" in expected:
            self.assertIn(expected["note"], function["notes"])
        if "loops" in expected:
            verdicts = [loop["verdict"] for loop in function["loops"]]
            self.assertEqual(verdicts, expected["loops"].split())
        if "ends" in expected:
            reasons = [loop["reason"] for loop in function["loops"]] + [function["recursion"]]
            self.assertIn(expected["ends"], reasons)

    def test_every_function_gets_its_verdict(self):
        files = sorted((Path(__file__).parent.parent / "verdicts").glob("*.c"))
        self.assertTrue(files)
        for file in files:
            lines = file.read_text().splitlines()
            flags = lines[0].split()[2:] if lines[0].startswith("// flags:") else []
            command = [os.environ["SUREFOOT"], "check", "--format", "json", str(file), *flags]
            report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
            self.assertTrue(report["functions"], report["errors"])
            for function in report["functions"]:
                with self.subTest(f"{file.name}: {function['name']}"):
                    expected = comments_above(lines, function["line"])
                    self.check_function(function, report["findings"], expected)


if __name__ == "__main__":
    unittest.main()
