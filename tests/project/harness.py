"""Small projects in a temporary folder, and runs of `check -p` on them. $SUREFOOT is the binary."""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
PROVED, REFUTED, ERROR, UNKNOWN = range(4)
BUG = "int bug(void) {\n  int *p = 0;\n  return *p;\n}\n"
GOOD = "int good(void) { return 0; }\n"
VAGUE = "void elsewhere(void);\nvoid vague(void) { elsewhere(); }\n"
# No search can decide this, so each uses up its steps.
SLOW = """
int main(void) {
  unsigned x = 1, y = 2, table[64] = {0};
  for (unsigned long i = 0; i < 4000000000UL; i++) {
    x = x * 1103515245u + y;
    y ^= x >> 7;
    table[x % 64] += y;
  }
  return 100 / (table[3] - 12345);
}
"""


def many_functions(count: int) -> str:
    return "".join(f"int f{i}(int x) {{ return x > {i}; }}\n" for i in range(count))


def await_condition(condition: Callable[[], object]) -> None:
    for _ in range(12000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("the condition never came true")


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.cache = self.root / "build" / ".surefoot-cache"
        self.environment = dict(os.environ)

    def write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(text))
        # A file whose date is that of a run's start counts as changed during the run.
        changed = path.stat().st_ctime_ns
        coarse_clock = 5
        await_condition(lambda: time.clock_gettime_ns(coarse_clock) > changed)

    def database(self, *entries: dict[str, Any]) -> None:
        commands = [{"directory": str(self.root), **entry} for entry in entries]
        self.write("build/compile_commands.json", json.dumps(commands))

    def project(self, files: dict[str, str], flags: str = "") -> None:
        for name, text in files.items():
            self.write(name, text)
        units = [name for name in files if name.endswith(".c")]
        self.database(*({"file": name, "command": f"cc {flags} -c {name}"} for name in units))

    def start(self, *words: str, **options: Any) -> subprocess.Popen[str]:
        defaults = {"cwd": self.root, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [SUREFOOT, "check", "-p", str(self.root / "build"), *words]
        process = subprocess.Popen(
            command, env=self.environment, encoding="utf-8", **(defaults | options)
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def check(self, status: int | None, *words: str, **options: Any) -> tuple[str, str]:
        process = self.start(*words, **options)
        out, errors = process.communicate()
        allowed = (PROVED, REFUTED, UNKNOWN) if status is None else (status,)
        self.assertIn(process.returncode, allowed, f"{words}\n{out}{errors}")
        return out, errors

    def text(self, status: int | None, *words: str) -> str:
        return self.check(status, *words)[0]

    def error(self, *words: str) -> str:
        return self.check(ERROR, *words)[1]

    def document(self, status: int | None, *words: str) -> Any:
        return json.loads(self.text(status, "--format", "json", *words))

    def verdicts(self, status: int | None, *words: str) -> list[str]:
        functions = self.document(status, *words)["functions"]
        return [f"{each['file']} {each['name']} {each['verdict']}" for each in functions]

    def reason(self, name: str) -> str:
        function = self.document(UNKNOWN, "--function", name)["functions"][0]
        return str(function["reasons"][0]["message"])

    def work(self, status: int | None, *words: str) -> tuple[int, int]:
        """How many units a run parses, and how many functions it judges."""
        errors = self.check(status, "--statistics", *words)[1]
        counts = re.search(r"(\d+) parsed.* (\d+) judged", errors)
        assert counts
        return int(counts[1]), int(counts[2])

    def entries(self) -> list[Path]:
        return sorted(self.cache.glob("??/*"))
