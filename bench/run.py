#!/usr/bin/env python3
"""Times every command and input language, beside the peers that are installed.

    python3 bench/run.py build/surefoot --sizes 10 100 1000 --plots build/plots

The inputs are the examples, and generated ones of each size. Times are CPU seconds of all of a
tool's processes. A verifier finishes a task if it decides all of it; Clang's analyzer, which proves
nothing, if it ends. A ratio is the peer's time over Surefoot's, on the tasks that both finish.
"""

import argparse
import contextlib
import ctypes
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import builds
import cactus
import large_inputs
import list_entailments
import projects
import scaling

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PR_SET_CHILD_SUBREAPER = 36
GOAL_SECONDS = "2"  # for each goal of a peer's provers
ALL_GOALS_PROVED = r"Proved goals: +(\d+) / \1\n"

Timer = Callable[[], float | None]  # None if the tool does not finish the task
Task = tuple[str, dict[str, Timer]]  # its name, and a timer for each tool
Row = dict[str, float | None]


@dataclass
class Bench:
    surefoot: str
    sizes: list[int]
    limit: float
    folder: Path

    def seconds(self, *command: str | Path, statuses: tuple[int, ...] = (0,), sign: str = "") -> float | None:
        """Runs a command, which must exit with one of `statuses` and print a match of `sign`."""
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            limited = ["timeout", "--signal=KILL", str(self.limit), *command]
            child = subprocess.Popen(limited, cwd=self.folder, stdout=output, stderr=output)
            total = 0.0
            try:
                # Why3 does not wait for the server that runs its provers, so orphans count too.
                while True:
                    pid, status, usage = os.wait4(-1, 0)
                    total += usage.ru_utime + usage.ru_stime
                    if pid == child.pid:
                        child.returncode = os.waitstatus_to_exitcode(status)
            except ChildProcessError:
                pass
            except KeyboardInterrupt:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                raise
            output.seek(0)
            return total if child.returncode in statuses and re.search(sign, output.read()) else None

    def own(self, *arguments: str | Path, statuses: tuple[int, ...] = (0,)) -> dict[str, Timer]:
        return {"surefoot": partial(self.seconds, self.surefoot, *arguments, statuses=statuses)}

    def check(self, *arguments: str | Path) -> dict[str, Timer]:
        return self.own("check", "-j1", *arguments, statuses=(0, 1))

    def peer(self, name: str, *command: str | Path, sign: str = "") -> dict[str, Timer]:
        return {name: partial(self.seconds, *command, sign=sign)} if shutil.which(command[0]) else {}

    def inputs(self, patterns: str, kinds: list[Callable[[int], str]]) -> Iterator[Path]:
        """The examples that match, then each kind at each size."""
        for pattern in patterns.split():
            yield from sorted(EXAMPLES.glob(pattern))
        for kind in kinds:
            for size in self.sizes:
                path = self.folder / f"{kind.__name__}_{size}{Path(patterns.split()[0]).suffix}"
                path.write_text(kind(size) + "\n")
                yield path


def c_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("*.c bugs/*.c", scaling.KINDS):
        clang = bench.peer("clang --analyze", "clang-19", "--analyze", "-o", os.devnull, file)
        yield file.name, bench.check(file) | clang


def acsl_tasks(bench: Bench) -> Iterator[Task]:
    wp = ["frama-c", "-wp", "-wp-rte", "-wp-par", "1", "-wp-prover", "cvc4,z3", "-wp-timeout", GOAL_SECONDS]
    for file in bench.inputs("acsl/*.c", large_inputs.ACSL):
        yield file.name, bench.check(file) | bench.peer("frama-c -wp", *wp, file, sign=ALL_GOALS_PROVED)


def heap_contract_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("contracts/*.c", []):
        yield file.name, bench.check(file)


def whyml_tasks(bench: Bench) -> Iterator[Task]:
    why3 = ["why3", "prove", "-a", "split_vc", "-t", GOAL_SECONDS, "-P"]
    for file in bench.inputs("*.mlw", large_inputs.WHYML):
        timers = bench.check(file)
        for prover in ("cvc4", "z3"):
            timers |= bench.peer(f"why3 with {prover}", *why3, prover, file, sign="Valid")
        yield file.name, timers


def smallfoot_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("*.sf bugs/*.sf", large_inputs.SMALLFOOT):
        yield file.name, bench.check(file)


def solve_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("*.smt2", []):
        yield file.name, bench.own("solve", file)
    for name in ("chain", "dangling", "forks", "collapsing"):
        timer = partial(list_entailments.seconds, bench.surefoot, getattr(list_entailments, name))
        for size in bench.sizes:
            yield f"{name}_{size}", {"surefoot": partial(timer, size, 0)}


def infer_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("list.c tree.c loops.c", [scaling.call_chain, scaling.wide_struct]):
        yield file.name, bench.own("infer", file)


def extract_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("*.mlw", large_inputs.WHYML):
        why3 = bench.peer("why3 extract", "why3", "extract", "-D", "ocaml64", file)
        yield file.name, bench.own("extract", "--to", "ocaml", file) | why3
    yield "sorting.mlw to C", bench.own("extract", "--to", "c", EXAMPLES / "sorting.mlw")


def recheck_tasks(bench: Bench) -> Iterator[Task]:
    for file in bench.inputs("list.c append.smt2", [scaling.call_chain]) if shutil.which("coqc") else ():
        certificate = bench.folder / f"{file.name}.json"
        command = "solve" if file.suffix == ".smt2" else "check"
        bench.seconds(bench.surefoot, command, file, "--certificate", certificate)
        yield file.name, bench.own("recheck", certificate, file)


def project_tasks(bench: Bench) -> Iterator[Task]:
    for size in bench.sizes:
        root = bench.folder / f"project_{size}"
        root.mkdir()
        lines = projects.generate(root, 10 * size)
        time.sleep(0.1)  # a file as new as the run's start is not cached
        clang: dict[str, Timer] = {}
        if shutil.which("clang-19"):
            clang["clang --analyze"] = partial(builds.analyzer_seconds, root)
        yield f"{lines} lines", clang | bench.check("-p", root)
        yield f"{lines} lines, cached", bench.check("-p", root)


SUITES = {
    "c": c_tasks,
    "acsl": acsl_tasks,
    "heap-contracts": heap_contract_tasks,
    "whyml": whyml_tasks,
    "smallfoot": smallfoot_tasks,
    "solve": solve_tasks,
    "infer": infer_tasks,
    "extract": extract_tasks,
    "recheck": recheck_tasks,
    "project": project_tasks,
}


def run_task(suite: str, name: str, timers: dict[str, Timer]) -> Row:
    row = {tool: timer() for tool, timer in timers.items()}
    cells = [f"{tool} {f'{each:.3f} s' if each else 'unfinished'}" for tool, each in row.items()]
    print(f"{suite:15} {name:26}", ", ".join(cells), file=sys.stderr, flush=True)
    return row


def summarise(suite: str, rows: list[Row], plots: Path) -> Iterator[str]:
    """Draws the suite's plot, and yields a line of the table for each tool."""
    tools = dict.fromkeys(["surefoot", *(tool for row in rows for tool in row)])
    times = {tool: [each for row in rows if (each := row.get(tool))] for tool in tools}
    (plots / f"{suite}.svg").write_text(cactus.draw(suite, len(rows), times))
    for tool, finished in times.items():
        cells = [suite, tool, f"{len(finished)} of {sum(tool in row for row in rows)}"]
        cells.append(f"{statistics.median(finished):.3f} s" if finished else "")
        ratios = [peer / own for row in rows if (peer := row.get(tool)) and (own := row["surefoot"])]
        has_ratios = ratios and tool != "surefoot"
        cells += [f"{each(ratios):.2f}" if has_ratios else "" for each in (statistics.geometric_mean, min)]
        yield f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("surefoot", type=os.path.abspath)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000], help="of generated inputs")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--limit", type=float, default=120, help="seconds of wall time for each run")
    parser.add_argument("--plots", type=Path, default=Path("build/plots"), help="the folder for SUITE.svg")
    options = parser.parse_args()
    if min(options.sizes) < 10 or not shutil.which(options.surefoot):
        parser.error("it needs the surefoot program, and sizes of 10 or more")
    options.plots.mkdir(parents=True, exist_ok=True)
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("cannot adopt the processes that a peer leaves behind")
    table = ["| Suite | Tool | Finished | Median | Ratio, geometric mean | Ratio, worst |", "|---" * 6 + "|"]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.surefoot, sorted(set(options.sizes)), options.limit, Path(folder))
        os.environ["WHY3CONFIG"] = f"{folder}/why3.conf"
        if shutil.which("why3") and {"acsl", "whyml"} & set(options.only):
            bench.seconds("why3", "config", "detect")
        for suite in dict.fromkeys(options.only):
            if rows := [run_task(suite, *task) for task in SUITES[suite](bench)]:
                table += summarise(suite, rows, options.plots)
    print(*table, sep="\n")


if __name__ == "__main__":
    main()
