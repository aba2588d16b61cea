"""Runs `surefoot check` on WhyML. The binary is named by $SUREFOOT."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def check(path: Path, *flags: str | Path, provers: str = "/nonexistent") -> Any:
    """Finds other provers than Z3 only in the folders `provers`."""
    command = [os.environ["SUREFOOT"], "check", "--format", "json", path, *flags]
    environment = {**os.environ, "PATH": provers}
    run = subprocess.run(command, capture_output=True, check=False, env=environment)
    return json.loads(run.stdout)


def check_text(text: str, *flags: str | Path, provers: str = "/nonexistent") -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a é.mlw")
        path.write_bytes(text.encode())
        return check(path, *flags, provers=provers)


def verdicts(report: Any) -> dict[str, str]:
    return {unit["name"]: unit["verdict"] for unit in report["functions"]}
