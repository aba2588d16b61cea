"""Runs `surefoot check --certificate`. The binary is named by $SUREFOOT."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
HERE = Path(__file__).resolve().parent
PROVED, REFUSED, ERROR, UNKNOWN = range(4)
SHAPES = "--property=memory,leaks,termination"


class CertifyingTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "the proof.json"
        self.report = ""

    def run_with(self, status: int, *words: str | Path) -> str:
        command = [SUREFOOT, *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def source(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def certify(self, source: Path, *options: str, status: int = PROVED) -> Any:
        self.report = self.run_with(status, "check", "--certificate", self.file, source, *options)
        return json.loads(self.file.read_text(encoding="utf-8"))
