"""Compilation databases, and the command line of `check -p`."""

import contextlib
import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from harness import BUG, ERROR, GOOD, PROVED, REFUTED, SUREFOOT, UNKNOWN, VAGUE, ProjectTest

NEEDS_FLAGS = """
#include "limit.h"
_Static_assert(sizeof NAME == 4 && LIMIT == 7 && FORCED && (char)-1 > 0, "");
int f(void) { return 0; }
"""


class Commands(ProjectTest):
    def test_forms_of_a_command(self) -> None:
        self.write("my src/é.c", NEEDS_FLAGS)
        self.write("my inc/limit.h", "#define LIMIT 7\n")
        self.write("forced.h", "#define FORCED 1\n")
        self.write("build/inner.rsp", "-funsigned-char\r\n")
        self.write("build/outer.rsp", "'-I../my inc' @inner.rsp\r\n-include ../forced.h\r\n")
        noise = "-MD -MF deps.d -MT x.o -Wp,-MMD,more.d -fconserve-stack -mindirect-branch=thunk"
        noise += " -Werror -Wlogical-op --param x=1 -fplugin=none.so -save-temps -o x.o -c"
        flags = ["-I", "../my inc", '-DNAME="a b"', "-include", "../forced.h", "-funsigned-char"]
        file = "../my src/é.c"
        for entry in (
            {"arguments": ["ccache", "gcc", *flags, *noise.split(), file]},
            {"command": f"cc @outer.rsp -DNAME=\\\"a\\ b\\\" {noise} '{file}'", "directory": "."},
            {"command": "cc @outer.rsp '-Wp,-DNAME=\"a b\"' -x c"},
        ):
            self.database({"directory": str(self.root / "build"), "file": file, **entry})
            self.assertEqual(self.verdicts(PROVED), ["my src/é.c f proved"])
        self.assertEqual(list(self.root.glob("**/*.[do]")), [])

    def test_other_languages_and_repeated_files(self) -> None:
        self.write("a.c", "int a(void) { return 1 / N; }\n")
        (self.root / "link.c").symlink_to("a.c")
        self.database(
            {"file": "b.cpp", "command": "c++ -c b.cpp"},
            {"file": "c.S", "command": "cc -c c.S"},
            {"file": "d.c", "command": "g++-12 -c d.c"},
            {"file": "e.c", "command": "cc -x c++ -c e.c"},
            {"file": "a.c", "command": "cc -DN=1 -c a.c"},
            {"file": "./link.c", "command": "cc -DN=0 -c link.c"},
        )
        self.assertEqual(self.verdicts(PROVED), ["a.c a proved"])

    def test_each_unit_has_its_own_flags_and_target(self) -> None:
        self.write("a.c", "int a(void) { int x = 2147483647; return x + 1; }\n")
        self.write("b.c", "int b(void) { int x = 2147483647; return x + 1; }\n")
        self.write("c.c", "int c(void) { return 1 / ((char)-1 > 0); }\n")
        self.database(
            {"file": "a.c", "command": "cc -fwrapv -c a.c"},
            {"file": "b.c", "command": "cc -c b.c"},
            {"file": "c.c", "command": "aarch64-linux-gnu-gcc-12 -c c.c"},
        )
        self.assertEqual(self.verdicts(REFUTED), ["a.c a proved", "b.c b refuted", "c.c c proved"])

    def test_bad_databases(self) -> None:
        self.assertIn("bear -- make", self.error())
        entry = {"directory": ".", "file": "a.c"}
        for text, message in (
            ('[\n{"file" 1}]', "compile_commands.json:2:9: error: this is not JSON"),
            ("{}", "expected an array"),
            ("[]", "compiles no C file"),
            ("[3]", 'entry 1 has no "directory"'),
            (json.dumps([entry]), "entry 1 has neither"),
            (json.dumps([entry | {"arguments": [1]}]), "not a string"),
            (json.dumps([entry | {"command": "cc 'a"}]), "quote"),
            (json.dumps([entry | {"command": "cc @gone"}]), "response file 'gone'"),
            (json.dumps([entry | {"command": "cc @loop"}]), "too many"),
        ):
            self.write("build/loop", "@loop @loop")
            self.write("build/compile_commands.json", text)
            self.assertIn(message, self.error())

    def test_a_bad_unit_costs_only_its_functions(self) -> None:
        deep = "int deep(int x) { return " + "!" * 200000 + "x; }\n"
        caller = "int broken(void);\nint caller(void) { return broken(); }\n"
        broken = "int broken(void) { return 1 +; }\n"
        self.project({"a.c": broken, "b.c": caller + GOOD, "deep.c": deep, "gone.c": ""})
        (self.root / "gone.c").unlink()
        self.assertEqual(self.verdicts(ERROR), ["b.c caller unknown", "b.c good proved"])
        files = [error["file"] for error in self.document(ERROR)["errors"]]
        self.assertEqual(files, ["a.c", "deep.c", "gone.c"])


class Usage(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project({"z.c": BUG, "a.c": GOOD + VAGUE})

    def test_choosing_functions(self) -> None:
        everything = ["a.c good proved", "a.c vague unknown", "z.c bug refuted"]
        self.assertEqual(self.verdicts(REFUTED), everything)
        self.assertEqual(self.verdicts(UNKNOWN, "./a.c"), everything[:2])
        self.assertEqual(self.verdicts(PROVED, "--function", "good"), everything[:1])
        self.assertIn("no function named 'nothing'", self.error("--function", "nothing"))
        self.assertIn("other.c: error: the build neither compiles", self.error("other.c"))
        self.assertEqual(self.text(PROVED, "--parse-only"), "parsed without errors\n")

    def test_options_that_conflict(self) -> None:
        self.assertIn("--each cannot be used with -p", self.error("--each"))
        self.assertIn("--no-cache cannot", self.error("--no-cache", "--slurm"))
        command = [SUREFOOT, "check", "a.c", "--list"]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, ERROR)
        self.assertIn("--list needs -p", result.stderr)

    def test_reports_are_the_same_for_any_number_of_jobs(self) -> None:
        reports = {self.text(REFUTED, "--no-cache", "--list", "-j", jobs) for jobs in "125"}
        self.assertEqual(len(reports), 1)
        self.assertFalse(self.cache.exists())

    def test_files_are_named_from_the_current_folder(self) -> None:
        self.assertTrue(self.text(REFUTED).startswith("z.c:3:10: error:"))
        out = self.check(REFUTED, cwd=self.root / "build")[0]
        self.assertTrue(out.startswith(f"{self.root}/z.c:3:10: error:"))

    def test_progress_is_shown_only_on_a_terminal(self) -> None:
        leader, follower = pty.openpty()
        self.environment["TERM"] = "xterm"
        self.check(REFUTED, "--no-cache", stderr=follower)
        os.close(follower)
        shown = b""
        with contextlib.suppress(OSError):  # which is how a terminal tells its end
            while part := os.read(leader, 10000):
                shown += part
        os.close(leader)
        self.assertRegex(shown, rb"(?s)reading \[ +\] 0/2.*judging \[ +\] 0/3.*\r\x1b\[K$")
        self.assertEqual(self.check(REFUTED)[1], "")

    def test_a_cached_refutation_gets_a_reproducer_that_fails(self) -> None:
        self.write("a.c", "int get(void);\nint f(void) { return ONE / get(); }\n")
        self.write("b.c", "int get(void) { return ZERO; }\n")
        self.database(
            {"file": "a.c", "command": "cc -DONE=1 -c a.c"},
            {"file": "b.c", "command": "cc -DZERO=0 -c b.c"},
        )
        self.text(REFUTED)
        finding = self.document(REFUTED, "--reproducer", "out")["findings"][0]
        text = (self.root / finding["reproducer"]["file"]).read_text()
        command = text.split("in bash:")[1].split("*/")[0]
        run = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
        self.assertRegex(run.stderr, "a.c:2:.*division by zero")


class Agreement(ProjectTest):
    def test_a_file_gets_the_report_that_it_gets_without_a_database(self) -> None:
        tests = Path(__file__).resolve().parent.parent
        for name in ("verdicts/programs.c", "verdicts/streams.c", "front/variadic.c"):
            self.database({"file": str(tests / name), "command": "cc"})
            command = [SUREFOOT, "check", "--format", "json", str(tests / name)]
            alone = json.loads(subprocess.run(command, capture_output=True).stdout)
            self.assertEqual(self.document(None)["functions"], alone["functions"])


if __name__ == "__main__":
    unittest.main()
