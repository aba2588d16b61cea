"""Runs `surefoot check` as a user does. The binary is named by $SUREFOOT."""

import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
PROVED, REFUTED, ERROR, UNKNOWN = range(4)
SOURCES = {
    "good.c": "int zero(void) { return 0; }\nint main(void) { return zero(); }\n",
    "bug.c": "int bug(void) {\n  int *p = 0;\n  return *p;\n}\n",
    "vague.c": "void elsewhere(void);\nvoid vague(void) { elsewhere(); }\n",
    "broken.c": "int broken(void) {\n  return 1 +;\n}\n",
    "empty.c": "",
}


class CheckTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in SOURCES.items():
            self.write(name, text)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(os.fsencode(text))

    def surefoot(
        self, status: int, *words: str, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run(
            [SUREFOOT, *words], cwd=self.folder, stderr=subprocess.PIPE, encoding="utf-8", **options
        )
        self.assertEqual(result.returncode, status, f"{words}\n{result.stdout}{result.stderr}")
        if status != ERROR:
            self.assertEqual(result.stderr, "")
        return result

    def text(self, status: int, *words: str) -> str:
        return self.surefoot(status, "check", *words).stdout

    def error(self, *words: str) -> str:
        return self.surefoot(ERROR, "check", *words).stderr

    def document(self, status: int, *words: str) -> Any:
        return json.loads(self.text(status, "--format", "json", *words))

    def verdicts(self, status: int, *words: str) -> list[tuple[str, str]]:
        return [(f["name"], f["verdict"]) for f in self.document(status, *words)["functions"]]


class Usage(CheckTest):
    def test_the_manual_has_every_command_and_option(self) -> None:
        manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
        others = re.findall(r"'surefoot (\w+) --help'", self.text(0, "--help"))
        self.assertGreaterEqual(len(others), 4)
        for command in ("check", *others):
            self.assertIn(f"surefoot {command} ", manual)
            usage = self.surefoot(0, command, "--help").stdout
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", usage, re.MULTILINE):
                self.assertTrue(f"`{option}" in manual, f"{command} {option}")

    def test_help_and_version(self) -> None:
        self.assertIn("--malloc-never-fails", self.surefoot(0, "--help").stdout)
        self.assertEqual(self.text(0, "--help"), self.surefoot(0, "-h").stdout)
        self.assertRegex(self.surefoot(0, "--version").stdout, r"^surefoot \d+\.\d+\.\d+\n$")

    def test_bad_usage_names_its_cause(self) -> None:
        for words, cause in [
            ("", "expected a command"),
            ("good.c", "unknown command 'good.c'"),
            ("check", "expected a file"),
            ("check good.c --fast", "unknown option '--fast'"),
            ("check good.c -DX", "compiler flags go after '--'"),
            ("check good.c --entry", "--entry"),
            ("check good.c --format xml", "unknown format 'xml'"),
            ("check good.c --property memory,speed", "unknown property 'speed'"),
            ("check good.c --property=", "at least one property"),
            ("check good.c --timeout 0", "--timeout needs"),
            ("check good.c --timeout soon", "--timeout needs"),
            ("check good.c -j0", "-j needs"),
            ("check good.c --entry main --function zero", "cannot be used together"),
            ("check good.c --entry start", "no function named 'start'"),
            ("check vague.c --function elsewhere", "no function named 'elsewhere'"),
            ("check notes.txt", "notes.txt: error: expected a C file"),
        ]:
            with self.subTest(words):
                result = self.surefoot(ERROR, *words.split())
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_bad_usage_is_still_json(self) -> None:
        for mistake in ["--fast", "-j0", "--entry"]:
            document = self.document(ERROR, "good.c", mistake)
            self.assertEqual((document["verdict"], len(document["errors"])), ("error", 1))

    def test_flags_reach_the_compiler(self) -> None:
        self.write("flags.c", "int NAME(void) { return 0; }\n")
        self.assertEqual(self.verdicts(PROVED, "flags.c", "--", "-DNAME=f"), [("f", "proved")])

    def test_a_failed_write_is_an_error(self) -> None:
        with open("/dev/full", "wb") as full:
            for words in [["--version"], ["check", "good.c"], ["check", "bug.c", "--format=json"]]:
                self.assertIn("cannot write", self.surefoot(ERROR, *words, stdout=full).stderr)
        closed = self.surefoot(ERROR, "check", "good.c", preexec_fn=lambda: os.close(1))
        self.assertIn("cannot write", closed.stderr)


class BadInput(CheckTest):
    def test_missing_file(self) -> None:
        self.assertRegex(self.error("absent.c"), r"^absent\.c: error: ")

    def test_syntax_error(self) -> None:
        heading, *excerpt = self.error("broken.c").splitlines()
        self.assertRegex(heading, r"^broken\.c:2:13: error: ")
        self.assertEqual(excerpt, ["    2 |   return 1 +;", "      |             ^"])
        (error,) = self.document(ERROR, "broken.c")["errors"]
        self.assertEqual((error["file"], error["line"], error["column"]), ("broken.c", 2, 13))

    def test_missing_header(self) -> None:
        self.write("user.c", '#include "absent.h"\n')
        self.assertRegex(self.error("user.c"), r"^user\.c:1:10: error: .*absent\.h")

    def test_parse_only(self) -> None:
        self.assertEqual(self.text(0, "--parse-only", "bug.c"), "parsed without errors\n")
        self.assertEqual(self.document(0, "--parse-only", "bug.c")["verdict"], "parsed")
        self.assertIn("broken.c:2", self.error("--parse-only", "broken.c"))

    def test_no_functions(self) -> None:
        self.assertEqual(self.text(PROVED, "empty.c"), "no functions to check\n")

    def test_how_a_file_is_saved_changes_nothing(self) -> None:
        for status, source in [(ERROR, "int x = ;\n"), (REFUTED, SOURCES["bug.c"])]:
            reports = []
            for text in [source, "\ufeff" + source.replace("\n", "\r\n")]:
                self.write("saved é.c", text)
                reports.append(self.text(status, "saved é.c", "--format=json"))
            self.assertEqual(reports[0], reports[1])

    def test_bytes_that_are_not_utf8(self) -> None:
        self.write("caf\udce9.c", SOURCES["bug.c"].replace("*p;", "*p; // \udce9 \x1b[2J"))
        (finding,) = self.document(REFUTED, "caf\udce9.c")["findings"]
        self.assertEqual(finding["file"], "caf\ufffd.c")
        self.assertIn("return *p; // \ufffd \ufffd[2J", self.text(REFUTED, "caf\udce9.c"))


class Verdicts(CheckTest):
    def test_functions_come_in_source_order(self) -> None:
        self.write("order.c", "int b(void);\nint a() { return 1; }\nint b() { return 2; }\n")
        names = [name for name, _ in self.verdicts(PROVED, "order.c", "good.c")]
        self.assertEqual(names, ["a", "b", "zero", "main"])

    def test_explain_shows_assumptions_and_steps(self) -> None:
        self.write("walk.c", "struct n { struct n *to; };\nvoid walk(struct n *p) { while (p) p = p->to; }")
        self.assertNotIn("assumption", self.text(PROVED, "walk.c"))
        steps = self.document(PROVED, "--explain", "walk.c")["functions"][0]["explanation"]
        self.assertIn("assumption: H1(p) && p != NULL => p |-> {to: to} * H2(to)", steps)
        self.assertIn("assumption: H2(to) => H1(to)", steps)
        self.assertIn("reuse: sll(x) = x == NULL || x |-> {to: to} * sll(to)", steps)

    def test_the_worst_verdict_is_the_status(self) -> None:
        for status, files, summary in [
            (PROVED, ["good.c"], "2 proved, 0 refuted, 0 unknown"),
            (UNKNOWN, ["good.c", "vague.c"], "2 proved, 0 refuted, 1 unknown"),
            (REFUTED, ["good.c", "vague.c", "bug.c"], "2 proved, 1 refuted, 1 unknown"),
        ]:
            self.assertEqual(self.text(status, *files).splitlines()[-1], summary)

    def test_a_violation_is_a_finding_and_an_unknown_has_a_reason(self) -> None:
        document = self.document(REFUTED, "bug.c", "vague.c")
        (finding,) = document["findings"]
        members = [finding[key] for key in ["property", "file", "line", "function"]]
        self.assertEqual(members, ["memory", "bug.c", 3, "bug"])
        self.assertIn("elsewhere", document["functions"][1]["reasons"][0]["message"])

    def test_function_chooses_every_function_of_that_name(self) -> None:
        for name in "ab":
            self.write(f"{name}.c", f"static int s() {{ return 0; }} int (*{name})() = s;")
        verdicts = self.verdicts(PROVED, "a.c", "b.c", "bug.c", "--function", "s")
        self.assertEqual(verdicts, [("s", "proved")] * 2)

    def test_an_entry_starts_from_the_initial_globals(self) -> None:
        self.write("global.c", "int *p;\nint start(void) { return *p; }\n")
        self.assertEqual(self.verdicts(PROVED, "global.c"), [("start", "proved")])
        verdicts = self.verdicts(REFUTED, "global.c", "--entry", "start")
        self.assertEqual(verdicts, [("start", "refuted")])

    def test_conventions_and_properties_apply_and_are_stated(self) -> None:
        overflow = "int main(void) { int x = 2147483647; return x + 1 < 0; }"
        unchecked = "#include <stdlib.h>\nint main(void) { char *p = malloc(1); *p = 0; free(p); }"
        for source, option, assumption in [
            (overflow, "--math-integers", "unbounded"),
            (overflow, "--property=memory,leaks", "no arithmetic fault"),
            (unchecked, "--malloc-never-fails", "malloc never fails"),
        ]:
            self.write("main.c", source)
            self.assertNotIn("assumed", self.text(REFUTED, "main.c"))
            self.assertRegex(self.text(PROVED, "main.c", option), f"assumed: .*{assumption}")

    def test_each_goes_on_after_a_bad_file(self) -> None:
        files = ["broken.c", "good.c", "absent.c", "notes.txt", "good.c", "bug.c"]
        document = self.document(ERROR, "--each", *files)
        verdicts = ["error", "proved", "error", "error", "proved", "refuted"]
        programs = [(program["file"], program["verdict"]) for program in document["programs"]]
        self.assertEqual(programs, list(zip(files, verdicts)))
        self.assertIn("empty.c: no functions", self.text(PROVED, "--each", "good.c", "empty.c"))

    def test_the_report_is_the_same_for_every_job_count(self) -> None:
        bodies = ["return *p;", "return p ? 0 : *p;", "return elsewhere();"]
        functions = (f"int f{i}(int *p) {{ {bodies[i % 3]} }}\n" for i in range(150))
        self.write("many.c", "int elsewhere(void);\n" + "".join(functions))
        for mode in [[], ["--each"]]:
            reports = {self.text(REFUTED, "many.c", "good.c", f"-j{n}", *mode) for n in [1, 2, 7]}
            self.assertEqual(len(reports), 1)

    def test_colour_is_for_terminals_that_want_it(self) -> None:
        self.assertNotIn("\x1b", self.text(PROVED, "good.c"))
        for no_colour in ["", "1"]:
            screen, terminal = pty.openpty()
            environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
            self.surefoot(PROVED, "check", "good.c", stdout=terminal, env=environment)
            os.close(terminal)
            self.assertEqual(b"\x1b[" in os.read(screen, 4096), not no_colour)
            os.close(screen)


class MarksAndPairs(CheckTest):
    def test_marks_survive_any_way_of_saving(self) -> None:
        for text in (
            "\ufeff/* surefoot: forever */\r\nvoid f(void) { for (;;); }\r\n",
            "void f(void) {\r\n\t//\tsurefoot:\tforever \r\n\tfor (;;);\r\n}",
            "void f(void) { /* é */ for (;;); } /*surefoot:forever*/",
        ):
            self.write("marked.c", text)
            loop = self.document(PROVED, "marked.c")["functions"][0]["loops"][0]
            self.assertTrue(loop["forever"])

    def test_only_a_mark_at_the_loop_counts(self) -> None:
        for comment in ("/* surefoot: forever */\n", "// surefoot: forever is not meant here"):
            self.write("unmarked.c", f"void f(void) {{\n{comment}\nfor (;;);\n}}\n")
            self.text(REFUTED, "unmarked.c")

    def test_unknown_mark(self) -> None:
        self.write("typo.c", "void f(void) {\n  for (;;); // surefoot: forevr\n}\n")
        self.assertIn("typo.c:2:13: error: unknown mark 'forevr'", self.error("typo.c"))

    def test_bad_pairs(self) -> None:
        for pair in ("zero", "zero:", ":zero", "zero:zero", "a:b:c", ""):
            self.assertIn("--pair needs two functions", self.error("good.c", "--pair", pair))
        for pair in ("b:c", "c:a", "a:c"):
            self.assertIn("conflicts", self.error("good.c", "--pair", "a:b", "--pair", pair))
        self.assertIn("no function named 'lock'", self.error("good.c", "--pair", "lock:unlock"))

    def test_release_that_is_never_called(self) -> None:
        self.write("kept.c", "void take(void);\nint main(void) { take(); }\n")
        self.assertIn("not released by 'give'", self.text(REFUTED, "kept.c", "--pair", "take:give"))


if __name__ == "__main__":
    unittest.main()
