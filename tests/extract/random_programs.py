"""Random WhyML programs with effects in every position, and the values that they must return."""

import random
from collections.abc import Callable

State = dict[str, int]
Expression = tuple[str, Callable[[State], int]]

HEAD = """module Random
use int.Int use mach.int.Int32
exception Out int32
type cell = { mutable value: int32; ghost mutable shadow: int32 }
let mix (a: int32) (ghost _: int32) (b: int32) : int32 = (a * 7 + b + 1) % 1009
let tick (c: cell) : int32 = c.value <- mix c.value 0 3; c.value
let pair (a b: int32) : (int32, ghost int32, int32) = a, b, b
"""


class Out(Exception):
    pass


class Return(Exception):
    pass


def mix(a: int, b: int) -> int:
    return (a * 7 + b + 1) % 1009


def tick(state: State) -> int:
    state["c"] = mix(state["c"], 3)
    return state["c"]


def expression(rng: random.Random, depth: int, in_try: bool) -> Expression:
    """Operands run from right to left."""
    if depth == 0:
        number = rng.randrange(100)
        return rng.choice([(f"({number}: int32)", lambda _: number), ("(tick c)", tick),
                           ("c.value", lambda s: s["c"]), ("r", lambda s: s["r"])])
    kind = rng.randrange(10)
    a, run_a = expression(rng, depth - 1, in_try or kind == 5)
    b, run_b = expression(rng, rng.randrange(depth), in_try)
    c, run_c = expression(rng, rng.randrange(depth), in_try)

    def call(s: State) -> int:
        third, _ = run_c(s), run_b(s)
        return mix(run_a(s), third)

    def less(s: State) -> bool:
        second = run_b(s)
        return run_a(s) < second

    def assign(s: State) -> int:
        second = run_b(s)
        s["r"], s["c"] = run_a(s), second
        return run_c(s)

    def ghost_write(s: State) -> int:
        run_a(s)
        return run_b(s)

    def handle(s: State) -> int:
        try:
            return run_a(s)
        except Out as out:
            return mix(out.args[0], run_b(s))

    def leave(s: State) -> int:
        if run_a(s) % 3:
            return run_b(s)
        raise (Out if in_try else Return)(run_c(s))

    def loop(s: State) -> int:
        last = run_b(s) % 4
        for i in range(run_a(s) % 2, last + 1):
            s["r"] = mix(run_c(s), i)
        return s["r"]

    def parts(s: State) -> int:
        second = run_b(s)
        return mix(second, run_a(s))

    jump = f"raise (Out {c})" if in_try else f"return {c}"
    choices: list[Expression] = [
        (f"(mix {a} {b} {c})", call),
        (f"(if {a} < {b} then {c} else r)", lambda s: run_c(s) if less(s) else s["r"]),
        (f"(if {a} < {b} || {c} > 50 then r else 2)", lambda s: s["r"] if less(s) or run_c(s) > 50 else 2),
        (f"((r, c.value) <- ({a}, {b}); {c})", assign),
        (f"(c.shadow <- mix {a} 0 c.shadow; ghost (c.shadow <- r); {b})", ghost_write),
        (f"(try {a} with Out n -> mix n 0 {b} end)", handle),
        (f"(if {a} % 3 = 0 then {jump} else {b})", leave),
        (f"(for i = {a} % 2 to {b} % 4 do r <- mix {c} i i done; r)", loop),
        (f"(let x, g, y = pair {a} {b} in mix y g x)", parts),
        (f"(match {a}, ghost r, {b} with x, g, y -> mix y g x end)", parts),
    ]
    return choices[kind]


def program(seed: int, count: int) -> str:
    rng = random.Random(seed)
    text = HEAD
    for index in range(count):
        body, run = expression(rng, 4, False)
        state = {"c": 1, "r": 2}
        try:
            value = run(state)
            value = mix(mix(value, state["c"]), state["r"])
        except Return as result:
            value = result.args[0]
        text += (f"(* {value} *) let test_{index} () : int32 =\n"
                 "  let c = { value = 1; shadow = 0 } in let ref r = (2: int32) in\n"
                 f"  let v = {body} in mix (mix v 0 c.value) 0 r\n")
    return text + "end\n"
