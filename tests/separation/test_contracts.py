"""Heap contracts with data, as a user checks them. The binary is named by $SUREFOOT.

The files in cases/ give their verdicts in comments, as those of tests/verdicts do.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples" / "contracts"
sys.path.append(str(HERE.parent / "cli"))

import test_verdicts  # noqa: E402


def check(*arguments: str | Path) -> Any:
    command = [os.environ["SUREFOOT"], "check", "--format", "json", *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def verdicts(report: Any) -> dict[str, str]:
    return {function["name"]: function["verdict"] for function in report["functions"]}


class Contracts(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def changed(self, example: str, old: str, new: str) -> list[str | Path]:
        """The arguments that check the example with that change."""
        text = (EXAMPLES / example).read_text()
        self.assertIn(old, text)
        path = self.folder / "größe und wert.c"
        path.write_bytes(text.replace(old, new).encode())
        return [path, "--", f"-I{EXAMPLES}"]

    def test_examples_are_proved(self) -> None:
        paths = sorted(EXAMPLES.glob("*.c"))
        self.assertGreaterEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path.name):
                report = check(path)
                self.assertEqual(set(verdicts(report).values()), {"proved"}, report)
                for function in report["functions"]:
                    self.assertTrue(all(loop["reason"] for loop in function["loops"]))

    def test_every_case_gets_its_verdict(self) -> None:
        for path in sorted((HERE / "cases").glob("*.c")):
            report = check("--driver", "z3", path)
            self.assertTrue(report["functions"], report["errors"])
            lines = path.read_text().splitlines()
            for function in report["functions"]:
                with self.subTest(f"{path.name}: {function['name']}"):
                    expected = test_verdicts.comments_above(lines, function["line"])
                    test_verdicts.Verdicts().check_function(function, report["findings"], expected)

    def test_line_ends_do_not_matter(self) -> None:
        self.assertEqual(check(*self.changed("search_tree.c", "\n", "\r\n"))["verdict"], "proved")

    def test_no_infer_leaves_a_loop_to_its_annotations(self) -> None:
        report = check("--no-infer", EXAMPLES / "reverse.c")
        self.assertEqual(set(verdicts(report).values()), {"unknown"})
        self.assertEqual(report["functions"][1]["reasons"][0]["message"],
                         "it relies on the contract of 'reverse', which is not proved")

    def test_a_property_that_is_left_out_is_not_judged(self) -> None:
        leaky = self.changed("reverse.c", "free(x);", "")
        self.assertEqual(check("--function", "dispose", *leaky)["verdict"], "refuted")
        report = check("--function", "dispose", "--property", "memory,contracts", *leaky)
        self.assertEqual(report["verdict"], "proved")

    def test_a_false_contract_names_its_clause_and_shows_values(self) -> None:
        report = check(*self.changed("sorted_insert.c", "->key < key", "->key > key"))
        (finding,) = report["findings"]
        self.assertEqual((finding["property"], finding["line"]), ("contracts", 5))
        self.assertIn("sorted(t)", finding["message"])
        self.assertRegex(finding["detail"], r"s is \[\| .* \|\], t is \[\| .*, .* \|\]")

    def test_what_expands_without_bound_is_refused(self) -> None:
        doubled = "".join(f"\\let a{i + 1} = a{i} / a{i}; " for i in range(60))
        nested = "".join(f"predicate p{i + 1} = p{i} * p{i}; " for i in range(60))
        for formula, definitions, reason in [
            (" * ".join(["(emp || x == \\null)"] * 40), "", "64 cases at most"),
            (f"emp && \\let a0 = \\length(s); {doubled} a60 == 1", "", "too large"),
            ("p60", f"/*@ predicate p0 = emp; {nested} */", "parts at most"),
        ]:
            with self.subTest(formula[:20]):
                path = self.folder / "large.c"
                contract = f"/*@ requires list(x, s); ensures {formula}; */"
                path.write_text(
                    f'#include "list.h"\n{definitions}\n{contract}\nvoid f(struct node *x) {{}}\n'
                )
                report = check(path, "--", f"-I{EXAMPLES}")
                self.assertIn(reason, report["functions"][0]["reasons"][0]["message"])

    def test_a_reproducer_shows_the_false_postcondition(self) -> None:
        arguments = self.changed("search_tree.c", "key < t->key", "key > t->key")
        report = check("--function", "contains", "--reproducer", self.folder, *arguments)
        text = Path(report["findings"][0]["reproducer"]["file"]).read_text()
        command = text.split("in bash:\n")[1].split("*/")[0]
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("reproduced: with this outcome, the postcondition", done.stderr)


if __name__ == "__main__":
    unittest.main()
