"""Runs the transcripts of README.md and docs/*.md. $SUREFOOT names the binary.

In a fenced block, a line that starts with `$ ` is a command, and the lines up to the next one are
what it prints, on either stream. A line of only `...` stands for any lines, and `...` within a
line for any text. The commands of a page run in one shell, in a folder that holds a copy of
examples/, and where `surefoot` and `build/surefoot` are the binary under test.
"""

import difflib
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Marks the end of a command's output, and keeps its status for `echo $?`.
SEPARATOR = "\nstatus=$?; printf '\\0'; (exit $status)\n"


@dataclass
class Step:
    line: int
    command: str
    shown: list[str] = field(default_factory=list)


def read_steps(page: str) -> list[Step]:
    steps: list[Step] = []
    is_fenced = is_transcript = False
    for number, line in enumerate(page.splitlines(), 1):
        if line.startswith("```"):
            is_fenced, is_transcript = not is_fenced, False
        elif is_fenced and line.startswith("$ "):
            steps.append(Step(number, line[2:]))
            is_transcript = True
        elif is_transcript:
            steps[-1].shown.append(line)
    return steps


def run_steps(steps: list[Step]) -> list[str]:
    """What each command prints."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        build = Path(folder, "build")
        build.mkdir()
        (build / "surefoot").symlink_to(Path(os.environ["SUREFOOT"]).resolve())
        done = subprocess.run(
            ["bash", "-c", "".join(step.command + SEPARATOR for step in steps)],
            cwd=folder,
            env=os.environ | {"PATH": f"{build}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
    return done.stdout.split("\0")[:-1]


def matches(shown: list[str], printed: str) -> bool:
    def pattern(line: str) -> str:
        if line.strip() == "...":
            return r"(?:.*\n)*?"
        return ".*".join(map(re.escape, line.split("..."))) + r"\n"

    lines = "".join(line + "\n" for line in printed.splitlines())
    return re.fullmatch("".join(map(pattern, shown)), lines) is not None


class Manual(unittest.TestCase):
    def test_commands_print_what_the_pages_show(self) -> None:
        transcripts = {page: read_steps(page.read_text(encoding="utf-8")) for page in PAGES}
        self.assertTrue(transcripts[ROOT / "README.md"])
        for page, steps in transcripts.items():
            outputs = run_steps(steps) if steps else []
            self.assertEqual(len(outputs), len(steps), f"the shell of {page.name} ended early")
            for step, printed in zip(steps, outputs):
                with self.subTest(f"{page.relative_to(ROOT)}:{step.line}: {step.command}"):
                    if "surefoot recheck" in step.command and not shutil.which("coqc"):
                        self.skipTest("Coq is not installed")
                    if not matches(step.shown, printed):
                        lines = step.shown, printed.splitlines()
                        changes = difflib.unified_diff(*lines, "shown", "printed", lineterm="")
                        self.fail("\n".join(["", *changes]))

    def test_only_what_is_elided_may_differ(self) -> None:
        shown = ["first", "  ...", "took ... s"]
        for printed in ["first\ntook 1 s\n", "first\na\n\nb\ntook 2.5 s"]:
            self.assertTrue(matches(shown, printed), printed)
        for printed in ["", "first!\ntook 1 s\n", "first\ntook 1\n s\n", "first\ntook 1 s\nmore\n"]:
            self.assertFalse(matches(shown, printed), printed)
        self.assertFalse(matches([], "a warning\n"))

    def test_commands_share_a_shell(self) -> None:
        steps = read_steps("$ prose\n```\n$ cd examples; false\n$ echo $? ${PWD##*/} >&2\n```\nprose")
        self.assertEqual([step.shown for step in steps], [[], []])
        self.assertEqual(run_steps(steps), ["", "1 examples\n"])


if __name__ == "__main__":
    unittest.main()
