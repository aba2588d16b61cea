"""Runs `surefoot check` on annotated C. The binary is named by $SUREFOOT."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "acsl"


class Annotated(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str | bytes) -> None:
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def check(self, text: str | bytes, *words: str) -> Any:
        self.write("a é.c", text)
        command = [os.environ["SUREFOOT"], "check", "--format", "json", "a é.c", *words]
        run = subprocess.run(command, capture_output=True, check=False, cwd=self.folder)
        return json.loads(run.stdout)

    def verdicts(self, text: str | bytes, *words: str) -> dict[str, str]:
        report = self.check(text, *words)
        self.assertEqual(report["errors"], [])
        return {function["name"]: function["verdict"] for function in report["functions"]}

    def reason(self, text: str, *words: str) -> str:
        """Why the last function is unknown."""
        function = self.check(text, *words)["functions"][-1]
        self.assertEqual(function["verdict"], "unknown")
        return str(function["reasons"][0]["message"])
