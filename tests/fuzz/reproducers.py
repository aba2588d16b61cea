"""Builds and runs the files that --reproducer writes, with the command in their heading."""

import resource
import subprocess
from pathlib import Path

HANG_CPU_SECONDS = 1
SIGNS = {
    "memory": ["ERROR: AddressSanitizer", "runtime error"],
    "leaks": ["ERROR: LeakSanitizer: detected"],
    "termination": ["hangs", "stack-overflow", "hard rss limit"],
    "arithmetic": ["runtime error", "AddressSanitizer: FPE"],
    "assertions": ["Assertion", "unreachable"],
}


def run(reproducer: Path, may_hang: bool) -> str:
    """What the run wrote to standard error; or "hangs" if it may, and does."""
    lines = reproducer.read_text(errors="replace").splitlines()
    command = next(line for line in lines if line.startswith("   cd "))
    binary = reproducer.with_suffix("")
    build = ["bash", "-c", command.removesuffix("&&")]
    subprocess.run(build, check=True, capture_output=True, text=True)
    seconds = HANG_CPU_SECONDS * (1 if may_hang else 20)

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    environment = {"ASAN_OPTIONS": "symbolize=0"}
    done = subprocess.run([binary], env=environment, preexec_fn=limit, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, errors="replace", check=False)  # fmt: skip
    if done.returncode == -9 and may_hang:
        return "hangs"
    return done.stderr if done.returncode else f"exits with 0. {done.stderr}"


def shows(outcome: str, property_name: str) -> bool:
    return any(sign in outcome for sign in SIGNS[property_name])
