"""Random entailments against a direct reading of the predicates, on concrete heaps.

A proved one must hold of every small model of its left side, and the countermodel of a refuted one
must satisfy the left side and not the right.
"""

import itertools
import random
import re
import unittest
from collections.abc import Iterator
from functools import reduce
from operator import xor

from runner import check

Atom = tuple[str, ...]
Stack = dict[str, int]
Heap = dict[int, dict[str, int]]

VARIABLES = "abcd"
VALUES = range(5)
ARITIES = {"==": 2, "!=": 2, "|->": 3, "lseg": 2, "tree": 1, "dlseg": 4, "xlseg": 4}


def text(formula: list[Atom]) -> str:
    forms = {
        "==": "{} == {}",
        "!=": "{} != {}",
        "|->": "{} |-> r: {}, l: {}",
        "lseg": "lseg(r; {}, {})",
        "tree": "tree({})",
        "dlseg": "dlseg({}, {}, {}, {})",
        "xlseg": "xlseg({}, {}, {}, {})",
    }
    return " * ".join(forms[kind].format(*terms) for kind, *terms in formula) or "emp"


def nodes(atom: Atom, stack: Stack, heap: Heap) -> list[int] | None:
    """The addresses of the one part of the heap that can satisfy the atom, or None if none does."""
    kind, (x, *rest) = atom[0], [stack[term] for term in atom[1:]]
    if kind in ("==", "!="):
        return [] if (x == rest[0]) == (kind == "==") else None
    if kind == "|->":
        return [x] if heap.get(x) == {"r": rest[0], "l": rest[1]} else None
    after, before, last = (*rest, 0, 0, 0)[:3]
    found: list[int] = []
    pending, previous = [x], before
    while pending:
        x = pending.pop()
        if x == after:
            continue
        if x not in heap or x in found:
            return None
        if (kind == "dlseg" and heap[x]["l"] != previous) or (kind == "xlseg" and x == before):
            return None
        found.append(x)
        pending.append(heap[x]["l"] ^ previous if kind == "xlseg" else heap[x]["r"])
        pending += [heap[x]["l"]] if kind == "tree" else []
        previous = x
    if kind in ("dlseg", "xlseg") and (previous != last or (found and before == last)):
        return None
    return found


def holds(formula: list[Atom], stack: Stack, heap: Heap) -> bool:
    witnesses = {*stack.values(), *heap, 1 << 40}
    witnesses |= {value for record in heap.values() for value in record.values()}
    for witness in witnesses if any("_e" in atom for atom in formula) else [0]:
        parts = [nodes(atom, {**stack, "_e": witness}, heap) for atom in formula]
        if None not in parts and sorted(x for part in parts for x in part or []) == sorted(heap):
            return True
    return False


def paths(start: int, after: int, free: set[int]) -> Iterator[list[int]]:
    if start == after:
        yield []
    elif start in free:
        for following in VALUES:
            for rest in paths(following, after, free - {start}):
                yield [start, *rest]


def candidates(formula: list[Atom], stack: Stack, heap: Heap) -> Iterator[Heap]:
    """Heaps that may satisfy the formula. Trees are only those that lean right."""
    if not formula:
        yield heap
        return
    kind, (x, *rest) = formula[0][0], [stack[term] for term in formula[0][1:]]
    free = set(VALUES[1:]) - set(heap)
    parts: list[Heap] = []
    if kind == "|->":
        parts = [{x: {"r": rest[0], "l": rest[1]}}] if x in free else []
    elif kind in ("==", "!="):
        parts = [{}]
    else:
        after, before = (*rest, 0, 0)[:2]
        for path in paths(x, after, free):
            links = zip([before, *path], path, [*path[1:], after])
            left = {"dlseg": (1, 0), "xlseg": (1, 1)}.get(kind, (0, 0))
            parts.append({n: {"r": r, "l": left[0] * p ^ left[1] * r} for p, n, r in links})
    for part in parts:
        if nodes(formula[0], stack, part) is not None:
            yield from candidates(formula[1:], stack, heap | part)


def random_entailment(rng: random.Random) -> tuple[list[Atom], list[Atom]]:
    kinds = ["==", "!=", "!=", "|->", "|->", *[rng.choice(["lseg", "tree", "dlseg", "xlseg"])] * 5]

    def atom() -> Atom:
        kind = rng.choice(kinds)
        return kind, *rng.choices([*VARIABLES, "NULL"], k=ARITIES[kind])

    left = [atom() for _ in range(rng.randint(1, 3))]
    right = list(left)
    for _ in range(rng.randint(1, 2)):
        at, change = rng.randrange(len(right)), rng.random()
        if change < 0.4:
            changed = list(right[at])
            changed[rng.randrange(1, len(changed))] = rng.choice([*VARIABLES, "NULL", "_e", "_e"])
            right[at] = tuple(changed)
        elif change < 0.7:
            right[at : at + 2] = [atom()]
        else:
            right.append(atom())
    return left, right


def read_model(description: str) -> tuple[Stack, Heap]:
    def value(term: str) -> int:
        return reduce(xor, (1 << int(number) for number in re.findall(r"\d+", term)), 0)

    stack = {name: value(term) for name, term in re.findall(r"(\w) = ([^, ]+)", description)}
    records = re.findall(r"(\S+) \|-> r: (\S+), l: (\S+)", description)
    heap = {value(at): {"r": value(r), "l": value(left)} for at, r, left in records}
    return {**stack, "NULL": 0}, heap


class Entailments(unittest.TestCase):
    def test_verdicts_agree_with_concrete_heaps(self) -> None:
        rng = random.Random(1)
        problems = [random_entailment(rng) for _ in range(400)]
        report = check(
            "r, l;\n"
            + "".join(
                f"f{i}(a, b, c, d) [{text(left)}] {{}} [{text(right)}]\n"
                for i, (left, right) in enumerate(problems)
            )
        )
        models = {finding["function"]: finding["input"] for finding in report["findings"]}
        self.assertGreater(len(models), 100)
        self.assertLess(len(models), 300)
        for function, (left, right) in zip(report["functions"], problems, strict=True):
            with self.subTest(f"{text(left)} |- {text(right)}"):
                if function["name"] in models:
                    stack, heap = read_model(models[function["name"]])
                    self.assertTrue(holds(left, stack, heap))
                    self.assertFalse(holds(right, stack, heap))
                    continue
                self.assertEqual(function["verdict"], "proved")
                for values in itertools.product(range(2), range(3), range(4), range(5)):
                    stack = dict(zip(VARIABLES, values), NULL=0)
                    for heap in candidates(left, stack, {}):
                        self.assertTrue(holds(right, stack, heap), (stack, heap))


if __name__ == "__main__":
    unittest.main()
