"""Random functions with random contracts, for all three checkers of written contracts.

Each statement comes as C and as Python. Running the Python on every small input shows which
contracts are false, and none of those may be proved. $SEEDS and $FIRST_SEED choose the programs.
"""

import itertools
import os
import random
import tempfile
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from test_contracts import check, verdicts

FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", "4")))

Code = tuple[str, list[str]]  # as C, and as lines of Python
Program = tuple[str, dict[str, bool]]  # and for each function, whether every run met its contract


class Fault(Exception):
    pass


class Run:
    """The memory of one execution. Nodes are numbered from 1, and 0 is null."""

    def __init__(self) -> None:
        self.nodes: dict[int, dict[str, int]] = {}
        self.made = self.steps = 0

    def new(self, key: int, link: int) -> int:
        self.made += 1
        self.nodes[self.made] = {"key": key, "next": link}
        return self.made

    def at(self, node: int) -> dict[str, int]:
        self.require(node in self.nodes)
        return self.nodes[node]

    def free(self, node: int) -> None:
        self.require(not node or self.nodes.pop(node, None) is not None)

    def tick(self) -> bool:
        self.steps += 1
        return self.require(self.steps < 200)

    def require(self, condition: bool) -> bool:
        if not condition:
            raise Fault
        return True

    def keys(self, node: int) -> list[int]:
        """Of the list at the node, which must have all the nodes that there are."""
        found = []
        while node and self.tick():
            found.append(self.at(node)["key"])
            node = self.at(node)["next"]
        self.require(len(found) == len(self.nodes))
        return found


def join(parts: list[Code]) -> Code:
    return " ".join(c for c, _ in parts), [line for _, lines in parts for line in lines]


def nest(c: str, python: str, body: Code) -> Code:
    return f"{c} {{ {body[0]} }}", [f"{python}:", *(" " + line for line in body[1])]


def define(scope: dict[str, Any], head: str, body: Code) -> None:
    exec("\n".join(nest("", f"def {head}", body)[1]), scope)


def always(runs: Iterator[Callable[[], bool]]) -> bool:
    try:
        return all(run() for run in runs)
    except Fault:
        return False


# Functions on the cells *p and *q, which call the earlier ones. Their precondition bounds all.

INPUTS = list(itertools.product(range(3), repeat=3))
STYLES = [(r"\valid(p) && \valid(q) && \separated(p, q) && 0 <= *p <= 2 && 0 <= *q <= 2", "",
           {"P": "*p", "Q": "*q", "A": r"\old(*p)", "B": r"\old(*q)"}),
          ("p |-> A * q |-> B && 0 <= A <= 2 && 0 <= B <= 2", "p |-> P * q |-> Q && ", {}),
          (r"p |-> A * q |-> B && 0 <= A <= 2 && 0 <= B <= 2 && [| A |] != \Nil", "p |-> P * q |-> Q && ", {})]


def cell_term(draw: random.Random) -> tuple[str, str]:
    atoms = [("x", "x"), ("r", "r"), ("*p", "p[0]"), ("*q", "q[0]"), ("0", "0"), ("1", "1"), ("2", "2")]
    a, b = draw.choice(atoms), draw.choice(atoms)
    sign = draw.choice("+-")
    return a if draw.random() < 0.7 else (f"{a[0]} {sign} {b[0]}", f"{a[1]} {sign} {b[1]}")


def cell_statement(draw: random.Random, callees: list[str], depth: int) -> Code:
    kind, (a, a_python), (b, b_python) = draw.random(), cell_term(draw), cell_term(draw)
    if depth and kind < 0.25:
        return nest(f"if ({a} < {b})", f"if {a_python} < {b_python}", cell_statement(draw, callees, depth - 1))
    if depth and kind < 0.4:
        return nest(f"for (int i{depth} = 0; i{depth} < x; i{depth}++)", "for _ in range(x)",
                    cell_statement(draw, callees, depth - 1))
    if callees and kind < 0.7:
        call = f"{draw.choice(callees)}({draw.choice('x012')}, {draw.choice(['p, q', 'q, p'] * 5 + ['p, p'])})"
        return f"r = {call};", [f"r = {call}"]
    target, target_python = draw.choice([("r", "r"), ("*p", "p[0]"), ("*q", "q[0]")])
    return f"{target} = {a};", [f"{target_python} = {a_python}"]


def cell_claim(draw: random.Random, outcomes: list[dict[str, int]]) -> tuple[str, bool]:
    """A bound that is just true or just false."""
    term = draw.choice(["R", "P", "Q", "P - A", "Q - B", "R - P", "R - x", "P + Q"])
    values = [eval(term, dict(outcome)) for outcome in outcomes] or [0]
    slack = draw.choice([0, 0, 0, 0, 0, 1])
    low, high = (min(values) + slack, max(values)) if draw.random() < 0.5 else (min(values), max(values) - slack)
    return f"{low} <= {term} <= {high}", not slack


def cell_program(draw: random.Random) -> Program:
    text, truths, scope = "", {}, {"run": Run()}
    for name in "fghijk":
        body = join([cell_statement(draw, list(truths)[-2:], 2) for _ in range(draw.randint(1, 3))])
        guard = "run.require(p is not q and all(0 <= v <= 2 for v in (x, p[0], q[0])))"
        define(scope, f"{name}(x, p, q)", ("", [guard, "r = 0", *body[1], "return r"]))
        outcomes = []

        def run(x: int, a: int, b: int) -> bool:
            p, q = [a], [b]
            result = scope[name](x, p, q)
            outcomes.append({"x": x, "A": a, "B": b, "R": result, "P": p[0], "Q": q[0]})
            return True

        is_safe = always(lambda each=each: run(*each) for each in INPUTS)
        claims = [cell_claim(draw, outcomes) for _ in range(2)]
        claims += [(claim, True) for claim in ("0 <= P <= 2", "0 <= Q <= 2")
                   if all(eval(claim, dict(each)) for each in outcomes)]
        requires, memory, names = draw.choice(STYLES)
        ensures = " && ".join(claim for claim, _ in claims).translate(str.maketrans(names | {"R": r"\result"}))
        frame = ""
        if draw.random() < (0.6 if names else 0.25):
            frame = draw.choice(["*p", "*q", "*p, *q", "*p, *q", r"\nothing"])
            is_safe &= all((each["P"] == each["A"] or "*p" in frame) and (each["Q"] == each["B"] or "*q" in frame)
                           for each in outcomes)
        text += (f"/*@ requires {requires} && 0 <= x <= 2;{f' assigns {frame};' if frame else ''}\n"
                 f"    ensures {memory}{ensures}; */\n"
                 f"int {name}(int x, int *p, int *q) {{ int r = 0; {body[0]} return r; }}\n")
        truths[name] = is_safe and all(is_true for _, is_true in claims)
    return text, truths


# Functions from a list to a list.

HEADER = r"""#include <stdlib.h>
struct node { struct node *next; int key; };
/*@ predicate list(struct node *x, \list<integer> s) =
      x == \null ? s == \Nil : x |-> heap {next: n, key: k} * list(n, t) && s == \Cons(k, t); */
/*@ predicate sll(struct node *x) = emp && x == \null || x |-> heap {next: n, key: _} * sll(n); */
"""
LISTS = [list(keys) for length in range(5) for keys in itertools.product(range(2), repeat=length)]
LIST_CLAIMS: list[tuple[str, Callable[[list[int], list[int]], bool]]] = [
    (r"list(\result, s)", lambda s, t: t == s),
    (r"list(\result, \reverse(s))", lambda s, t: t == s[::-1]),
    (r"list(\result, t)", lambda s, t: True),
    (r"list(\result, t) && \length(t) == \length(s)", lambda s, t: len(t) == len(s)),
    (r"list(\result, t) && \length(t) <= \length(s)", lambda s, t: len(t) <= len(s)),
    (r"list(\result, \Nil)", lambda s, t: not t),
    (r"sll(\result)", lambda s, t: True),
    (r"sll(\result) && size(sll(\result)) == \old(size(sll(x)))", lambda s, t: len(t) == len(s)),
]
# Rounds that work, so that a change of one statement leaves a program that nearly does.
ROUNDS = [["t = x->next", "x->next = y", "y = x", "x = t"], ["t = x->next", "free(x)", "x = t"], ["x = x->next"],
          ["x->key = 0", "x = x->next"], ["t = x->next", "x->next = y", "y = x", "y->key = 1", "x = t"]]


def list_statement(c: str) -> Code:
    python = c.replace("free", "run.free").replace("SELF(", "SELF(run, ")
    for name, member in itertools.product("xyht", ("next", "key")):
        python = python.replace(f"{name}->{member}", f"run.at({name})['{member}']")
    return c + ";", [python]


def list_body(draw: random.Random) -> Code:
    is_recursive = draw.random() < 0.3
    steps = list(draw.choice([["y = SELF(x->next)", "x->next = y", "y = x"], ["y = SELF(x->next)", "free(x)"]]
                             if is_recursive else ROUNDS))
    result = "y" if is_recursive or "x = t" in steps else "h"
    for _ in range(draw.choice([0, 0, 1, 1, 2])):
        a, b, at = draw.choice("xyht"), draw.choice("xyht"), draw.randrange(len(steps))
        steps[at : at + draw.randrange(2)] = [draw.choice(
            [f"{a} = {b}", f"{a} = {b}->next", f"{a}->next = {b}", f"{a}->next = 0", f"free({a})", f"{a}->key = 1"])]
    parts = [list_statement(step) for step in steps]
    if draw.random() < 0.3:
        at, name = draw.randrange(len(parts)), draw.choice("xyt")
        test = draw.choice([name, f"{name}->key", f"{name}->next"])
        parts[at] = nest(f"if ({test})", f"if {list_statement(test)[1][0]}", parts[at])
    work = nest("if (x)", "if run.tick() and x", join(parts)) if is_recursive else \
        nest("while (x)", "while run.tick() and x", join(parts))
    return join([("struct node *h = x, *y = 0, *t = 0;", ["h, y, t = x, 0, 0"]), work, list_statement(f"return {result}")])


def list_program(draw: random.Random) -> Program:
    text, truths = HEADER, {}
    for name in "fghi":
        (c, lines), (ensures, holds), scope = list_body(draw), draw.choice(LIST_CLAIMS), {}
        define(scope, "SELF(run, x)", (c, lines))

        def run(keys: list[int]) -> bool:
            memory, head = Run(), 0
            for key in reversed(keys):
                head = memory.new(key, head)
            return holds(keys, memory.keys(scope["SELF"](memory, head)))

        text += (f"/*@ requires {'sll(x)' if 'sll' in ensures else 'list(x, s)'}; ensures {ensures}; */\n"
                 f"struct node *{name}_(struct node *x) {{ {c.replace('SELF', name + '_')} }}\n")
        truths[name + "_"] = always(lambda keys=keys: run(keys) for keys in LISTS)
    return text, truths


class Generated(unittest.TestCase):
    def compare(self, generate: Callable[[random.Random], Program], is_exhaustive: bool) -> None:
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "generated.c"
        tally: Counter[tuple[bool, str]] = Counter()
        for seed in SEEDS:
            text, truths = generate(random.Random(seed))
            path.write_text(text)
            report = check("-j", "1", path)
            self.assertNotIn("crashed", str(report), text)
            for name, is_true in truths.items():
                verdict = verdicts(report)[name]
                tally[is_true, verdict] += 1
                if is_exhaustive or not is_true:
                    self.assertNotEqual(verdict, "refuted" if is_true else "proved", f"{name}, seed {seed}\n{text}")
        print(sorted(tally.items()))
        self.assertTrue(tally[True, "proved"] and tally[False, "refuted"], tally)

    def test_cells(self) -> None:
        self.compare(cell_program, is_exhaustive=True)

    def test_lists(self) -> None:
        self.compare(list_program, is_exhaustive=False)


if __name__ == "__main__":
    unittest.main()
