"""Usage: fuzz.py BUILD_DIR SECONDS [TARGET...]

Fuzzes each target of targets.c with libFuzzer, under ASan and UBSan. It needs clang-19 and
libclang-rt-19-dev, and a build folder in which the tests were built. Corpora and failing inputs
stay in BUILD_DIR/fuzz; more seeds may be put in BUILD_DIR/fuzz/TARGET.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["-O1", "-g", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def symbols(build: Path, command: list[str], which: str) -> list[str]:
    path = build / command[command.index("-o") + 1]
    listing = subprocess.run(["nm", "-gj", which, path], capture_output=True, text=True, check=False)
    return listing.stdout.split()


def needed_commands(build: Path) -> list[tuple[Path, list[str]]]:
    """The compilations of targets.c and of what it calls, going by the symbols of their objects."""
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {entry["file"]: (Path(entry["directory"]), shlex.split(entry["command"])) for entry in entries}
    homes = {symbol: file for file, (folder, command) in commands.items() if "engine.dir" in " ".join(command)
             for symbol in symbols(folder, command, "--defined-only")}
    needed = [str(HERE / "targets.c")]
    for file in needed:
        callees = {homes[symbol] for symbol in symbols(*commands[file], "--undefined-only") if symbol in homes}
        needed += sorted(callees - set(needed))
    return [commands[file] for file in needed]


def build_fuzzer(build: Path, work: Path) -> Path:
    objects = []
    for folder, command in needed_commands(build):
        plain = folder / command[command.index("-o") + 1]
        objects.append(work / "-".join(plain.parts[-3:]))
        if not objects[-1].exists() or objects[-1].stat().st_mtime < plain.stat().st_mtime:
            kept = [word for word in command if word.startswith(("-D", "-I", "-std="))]
            kept += [f"-I{path}" for option, path in zip(command, command[1:]) if option == "-isystem"]
            subprocess.run(["clang-19", *FLAGS, "-fsanitize=fuzzer-no-link", *kept, "-c", command[-1],
                            "-o", objects[-1]], check=True)
    libraries = ["-lglib-2.0", "-lgmp", "-ljansson", "-lyaml", "-lm"]
    subprocess.run(["clang-19", *FLAGS, "-fsanitize=fuzzer", *objects, *libraries, "-o", work / "fuzzer"], check=True)
    return work / "fuzzer"


def main(build: Path, seconds: int, targets: list[str]) -> str | None:
    work = build / "fuzz"
    work.mkdir(exist_ok=True)
    fuzzer = build_fuzzer(build, work)
    failed = []
    for target in targets or sorted(os.listdir(HERE / "seeds")):
        (work / target).mkdir(exist_ok=True)
        shutil.copy(HERE / "seeds" / target, work / target)
        options = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=8192", "-verbosity=0",
                   "-print_final_stats=1", f"-artifact_prefix={work}/{target}-"]
        print(f"Fuzzing {target}", flush=True)
        # GLib never frees the tables that it outgrows as WhyML's names are interned.
        environment = {**os.environ, "FUZZ_TARGET": target, "ASAN_OPTIONS": f"detect_leaks={int(target != 'whyml')}"}
        if subprocess.run([fuzzer, *options, work / target], env=environment, check=False).returncode:
            failed.append(target)
    return f"Failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]) if sys.argv[2:] else __doc__)
