"""SV-COMP's property files and witnesses. Witnesses are checked by running the program."""

import hashlib
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import yaml
from running import check

HEAD = "#include <assert.h>\n#include <stdlib.h>\nint __VERIFIER_nondet_int(void);\n"
REACH = ["G ! call(reach_error())"]
MEMORY = ["G valid-free", "G valid-deref", "G valid-memtrack"]
END = ["F end"]


def specification(formulas: list[str]) -> str:
    return "\n".join(f"CHECK( init(main()), LTL({formula}) )" for formula in formulas)


class Competition(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.lines: list[str] = []

    def judge(self, formulas: list[str], program: str, *flags: str) -> int:
        self.lines = (HEAD + program).splitlines()
        (self.folder / "p.c").write_text(HEAD + program)
        (self.folder / "p.prp").write_text(f"\ufeff{specification(formulas)}\n\n", "utf-8", newline="\r\n")
        (self.folder / "w.yml").unlink(missing_ok=True)
        return check(self.folder, "--property", "p.prp", "--witness", "w.yml", "p.c", *flags).returncode

    def witness(self) -> Any:
        (entry,) = yaml.safe_load((self.folder / "w.yml").read_text())
        return entry

    def waypoints(self) -> list[Any]:
        return [each["segment"][0]["waypoint"] for each in self.witness()["content"]]

    def line_at(self, point: Any) -> str:
        return self.lines[point["location"]["line"] - 1][point["location"].get("column", 1) - 1 :].strip()

    def execute(self, lines: list[str], choices: list[str]) -> int:
        support = f"""int __VERIFIER_nondet_int(void) {{
            static int values[] = {{{", ".join(choices)}}}, next; return values[next++]; }}"""
        (self.folder / "run.c").write_text("\n".join([*lines, support]))
        subprocess.run(["gcc", "-w", "run.c"], cwd=self.folder, check=True)
        return subprocess.run(["./a.out"], cwd=self.folder, check=False).returncode

    def test_violation_replays(self) -> None:
        program = """void reach_error(void) { exit(42); }
            int main(void) {
              int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
              for (int i = 0; i < 2; i++)
                if (__VERIFIER_nondet_int() != i - 5) return 0;
              if (a == 7 && b == -2147483647 - 1)
                reach_error();
            }"""
        self.assertEqual(self.judge(REACH, program), 1)
        metadata = self.witness()["metadata"]
        self.assertEqual(metadata["format_version"], "2.0")
        self.assertEqual(metadata["task"], {
            "input_files": ["p.c"], "specification": specification(REACH), "data_model": "LP64", "language": "C",
            "input_file_hashes": {"p.c": hashlib.sha256((HEAD + program).encode()).hexdigest()}})
        *choices, target = self.waypoints()
        self.assertEqual((target["type"], self.line_at(target)), ("target", "reach_error();"))
        self.assertEqual([self.line_at(choice)[:4] for choice in choices], ["), b", ");", ") !=", ") !="])
        values = [choice["constraint"]["value"].removeprefix("\\result == ") for choice in choices]
        self.assertEqual(self.execute(self.lines, values), 42)

    def test_only_what_the_file_asks_is_judged(self) -> None:
        for formulas, program, status in [
            (REACH, "void reach_error(void) {} int main(void) { reach_error(); }", 1),
            (REACH, "void reach_error(void); int main(void) { assert(0); reach_error(); }", 0),
            (["G ! call(alarm_bell())"], "void alarm_bell(int n) {} int main(void) { alarm_bell(1); }", 1),
            (["G ! overflow"], "int main(void) { return __VERIFIER_nondet_int() + 1; }", 1),
            (["G ! overflow"], "int main(void) { int zero = 0; return 1 / zero; }", 3),
            (MEMORY, "int main(void) { int *p = malloc(4); *p = 1; free(p); }", 0),
            (MEMORY, "int main(void) { int *p = malloc(4); p[1] = 1; free(p); }", 1),
        ]:
            with self.subTest(program):
                self.assertEqual(self.judge(formulas, program), status)
                self.assertEqual((self.folder / "w.yml").exists(), status != 3)

    def test_leak_is_where_the_pointer_is_lost(self) -> None:
        program = "int main(void) {\nint *p = malloc(4);\np = malloc(8);\nfree(p);\nreturn 0;\n}"
        self.assertEqual(self.judge(MEMORY, program, "--", "-m32"), 1)
        self.assertEqual(self.line_at(self.waypoints()[-1]), "p = malloc(8);")
        self.assertEqual(self.witness()["metadata"]["task"]["data_model"], "ILP32")

    def test_endless_runs_have_a_cycle(self) -> None:
        for body, kind, text in [
            ("while (x == 3) {}", "branching", "while (x == 3) {}"),
            ("while (__VERIFIER_nondet_int() == 9) {}", "function_return", ") == 9) {}"),
            ("again: if (x == 3) {\nx = 6 - x;\ngoto again; }", "assumption", "x = 6 - x;"),
        ]:
            with self.subTest(body):
                program = f"int main(void) {{\nint x = __VERIFIER_nondet_int();\nif (x != 3) return 0;\n{body}\n}}"
                self.assertEqual(self.judge(END, program), 1)
                self.assertEqual(self.witness()["metadata"]["format_version"], "2.1")
                stem, cycle = self.waypoints()
                self.assertEqual((stem["action"], stem["constraint"]["value"]), ("follow", "\\result == 3"))
                self.assertEqual((cycle["action"], cycle["type"], self.line_at(cycle)), ("cycle", kind, text))

    def test_transition_invariants_hold(self) -> None:
        program = """int main(void) {
            int n = __VERIFIER_nondet_int(), i = __VERIFIER_nondet_int(), j = __VERIFIER_nondet_int();
            while (i < n) {
              while (j > 0) j--;
              j = __VERIFIER_nondet_int();
              i++;
            }
        }"""
        self.assertEqual(self.judge(END, program), 0)
        invariants = [each["invariant"] for each in self.witness()["content"]]
        self.assertEqual(sorted(self.line_at(each)[:8] for each in invariants), ["while (i", "while (j"])
        lines = list(self.lines)
        for each in invariants:
            value = re.sub(r"\\at\((\w+), AnyPrev\)", r"seen[k].\1", each["value"])
            test = ("({ static struct { int n, i, j; } seen[99]; static int count;"
                    f" for (int k = 0; k < count; k++) if (!({value})) exit(1);"
                    " seen[count++] = (typeof(*seen)){n, i, j}; }), ")
            index = each["location"]["line"] - 1
            lines[index] = lines[index].replace("while (", f"while ({test}")
        self.assertEqual(self.execute(lines, ["2", "-2", "3", "-1", "5", "0", "2"]), 0)

    def test_bad_property_files_and_usage(self) -> None:
        (self.folder / "p.c").write_text("int main(void) {}")
        good = specification(END)
        for text, flags, message in [
            (specification(["G valid-memcleanup"]), [], "p.prp:1: this property is not supported"),
            (specification(["G valid-free"]), [], "only together"),
            (good + "\nCOVER( init(main()) )", [], "p.prp:2: expected a line"),
            (good + "\n" + good.replace("main", "other"), [], "the same function"),
            ("\n", [], "no property"),
            (good, ["--entry", "main"], "names the entry"),
            (good, ["--property", "memory"], "another --property"),
            (good, ["--witness", "w.yml", "--each"], "one program"),
            (good, ["--witness", "no/w.yml"], "cannot write the witness"),
        ]:
            with self.subTest(message):
                (self.folder / "p.prp").write_text(text)
                run = check(self.folder, "--property", "p.prp", "p.c", *flags)
                self.assertEqual(run.returncode, 2)
                self.assertIn(message, run.stderr)


if __name__ == "__main__":
    unittest.main()
