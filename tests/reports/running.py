"""Runs the binary that $SUREFOOT names."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLE = (HERE / "sample.c").read_text(encoding="utf-8")


def check(folder: Path, *words: str, path: str | None = None) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "PATH": path or os.environ["PATH"]}
    return subprocess.run([os.environ["SUREFOOT"], "check", "-j", "1", *words], cwd=folder,
                          capture_output=True, text=True, check=False, env=environment)


def line_of(text: str) -> int:
    return SAMPLE[: SAMPLE.index(text)].count("\n") + 1
