"""Times `surefoot solve` on generated list entailments of growing size.

Usage: list_entailments.py SUREFOOT [VARIABLES...]
"""

import random
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

PRELUDE = """(declare-sort L 0) (declare-datatype R ((c (next L)))) (declare-heap (L R))
(define-fun-rec ls ((a L) (b L)) Bool (or (and (= a b) (_ emp L R))
  (exists ((u L)) (and (distinct a b) (sep (pto a (c u)) (ls u b))))))
"""
NIL = "(as nil L)"
SEEDS = 5


@dataclass
class Problem:
    left: list[str]
    right: list[str]
    answer: str


def links(names: list[str], rng: random.Random) -> list[str]:
    """Records and segments that lead through the names in order."""
    return [
        f"(pto {a} (c {b}))" if rng.random() < 0.3 else f"(ls {a} {b})"
        for a, b in zip(names, names[1:])
    ]


def chain(names: list[str], rng: random.Random) -> Problem:
    """One path to nil, regrouped into a few segments for each ten variables."""
    stops = [names[0], *(name for name in names[1:] if rng.random() < 0.2), NIL]
    right = [f"(ls {a} {b})" for a, b in zip(stops, stops[1:])]
    return Problem(links([*names, NIL], rng), right, "unsat")


def dangling(names: list[str], rng: random.Random) -> Problem:
    """A path whose end may lie inside it."""
    left = [f"(ls {names[0]} {names[1]})", *links(names[1:], rng)]
    return Problem(left, [f"(ls {names[0]} {names[-1]})"], "sat")


def forks(names: list[str], _: random.Random) -> Problem:
    """Pairs of segments with one root, of which either may be the empty one."""
    left, right = [], []
    for a, b, c, d in zip(*[iter(names)] * 4):
        left += [f"(ls {a} {b})", f"(ls {a} {c})", f"(ls {d} {a})"]
        right += [f"(ls {a} {c})", f"(ls {a} {b})", f"(ls {d} {a})"]
    return Problem(left, right, "unsat")


def collapsing(names: list[str], _: random.Random) -> Problem:
    """Segments that are forced to be empty one after the other."""
    left = [f"(ls {a} {b})" for a, b in zip([NIL, *names], names)]
    return Problem(left, ["(_ emp L R)"], "unsat")


def seconds(surefoot: str, family: Callable[..., Problem], count: int, seed: int) -> float:
    rng = random.Random(seed)
    names = [f"x{i}" for i in range(count)]
    problem = family(names, rng)
    rng.shuffle(problem.left)
    rng.shuffle(problem.right)
    text = PRELUDE + "".join(f"(declare-const {name} L)\n" for name in names)
    text += f"(assert (sep {' '.join(problem.left)}))\n"
    text += f"(assert (not (sep {' '.join(problem.right)})))\n(check-sat)\n"
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run([surefoot, "solve"], input=text, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.stdout.strip() != problem.answer:
        sys.exit(f"{family.__name__} {count}, seed {seed}: {result.stdout}{result.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(surefoot: str, *sizes: str) -> None:
    counts = [int(size) for size in sizes] or [20, 200, 2000]
    print(f"Median CPU ms of {SEEDS} problems, by variables")
    print(f"{'':12}" + "".join(f"{count:>10}" for count in counts))
    for family in (chain, dangling, forks, collapsing):
        medians = [
            statistics.median(seconds(surefoot, family, count, seed) for seed in range(SEEDS))
            for count in counts
        ]
        print(f"{family.__name__:12}" + "".join(f"{1000 * each:10.1f}" for each in medians))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
