"""Runs the program that the SUREFOOT variable names on Smallfoot text."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any


def check(source: str | bytes, *options: str) -> Any:
    """The JSON report."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "a program.sf")
        file.write_bytes(source.encode() if isinstance(source, str) else source)
        command = [os.environ["SUREFOOT"], "check", "--format", "json", *options, str(file)]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
