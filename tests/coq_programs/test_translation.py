"""The translation into the heap language is trusted, so its programs are run here on random lists,
by the rules of coq/Programs.v, and must do what their sources say."""

import itertools
import random
import unittest
from typing import Any

from certifying import HERE, SHAPES, CertifyingTest


def value(tree: Any, registers: list[int]) -> int:
    if tree[0] == "Const":
        return int(tree[1])
    return int(tree[1] * registers[tree[2]] + value(tree[3], registers))


def holds(fact: Any, registers: list[int]) -> bool:
    number = value(fact[1], registers)
    return {"Nonnegative": number >= 0, "Zero": number == 0, "Nonzero": number != 0}[fact[0]]


class Machine:
    """Allocation never fails, and a choice is a number that is no address."""

    def __init__(self, claim: Any) -> None:
        self.procedures = claim["statement"][2]
        self.heap: dict[int, list[int]] = {}
        self.addresses = itertools.count(1000)

    def new(self, fields: list[int]) -> int:
        address = next(self.addresses)
        self.heap[address] = fields
        return address

    def call(self, index: int, arguments: list[int]) -> list[int]:
        _, count, code = self.procedures[index]
        registers, pc = arguments + [-99] * count, 0
        while code[pc][0] != "Return":
            pc = self.step(code[pc], registers, pc + 1)
        return [value(result, registers) for result in code[pc][1]]

    def step(self, instruction: Any, registers: list[int], following: int) -> int:
        match instruction:
            case ["Assign", target, tree]:
                registers[target] = value(tree, registers)
            case ["Choose", target]:
                registers[target] = -99
            case ["Jump", place]:
                return int(place)
            case ["Branch", fact, yes, no]:
                return int(yes if holds(fact, registers) else no)
            case ["Load", target, pointer, _, field]:
                registers[target] = self.heap[value(pointer, registers)][field]
            case ["Store", pointer, _, field, tree]:
                self.heap[value(pointer, registers)][field] = value(tree, registers)
            case ["Allocate", target, _, size, _]:
                registers[target] = self.new([-99] * size)
            case ["Free", pointer, _]:
                del self.heap[value(pointer, registers)]
            case ["Invoke", callee, actuals, targets]:
                results = self.call(callee, [value(actual, registers) for actual in actuals])
                for (_, target), result in zip(targets, results, strict=False):
                    registers[target] = result
            case _:
                raise ValueError(instruction)
        return following

    def build(self, keys: list[int]) -> int:
        return self.new([keys[0], self.build(keys[1:])]) if keys else 0

    def chain(self, address: int, link: int) -> list[int]:
        return [address, *self.chain(self.heap[address][link], link)] if address else []

    def keys(self, address: int) -> list[int]:
        return [self.heap[cell][0] for cell in self.chain(address, 1)]


class TranslationTest(CertifyingTest):
    def claims(self, name: str, *options: str) -> dict[str, Any]:
        claims = self.certify(HERE / name, *options)["claims"]
        return {each["subject"].split()[-1]: each for each in claims if each["kind"] == "program"}

    def test_c_functions_compute_what_their_sources_do(self) -> None:
        claims, rng = self.claims("lists.c", SHAPES), random.Random(1)
        for _ in range(200):
            keys, key = sorted(rng.choices(range(-3, 6), k=rng.randrange(6))), rng.randrange(-4, 7)
            for name, more, expected in [
                ("reverse", [], keys[::-1]),
                ("insert", [key], sorted([*keys, key])),
                ("drop_small", [key], [each for each in keys if each >= key]),
            ]:
                machine = Machine(claims[name])
                [result] = machine.call(0, [machine.build(keys), *more])
                self.assertEqual(machine.keys(result), expected)
                self.assertEqual(len(machine.heap), len(expected))
            total = 0
            for each in keys:
                total = 3 * total - each + (each <= 2)
            machine = Machine(claims["weigh"])
            self.assertEqual(machine.call(0, [machine.build(keys)]), [total])

    def test_smallfoot_passes_references_and_globals(self) -> None:
        claim = self.claims("procedures.sf")["push_twice"]
        self.assertEqual(claim["names"]["variables"], ["x", "top", "x'", "top'"])
        machine = Machine(claim)
        link = next(each for each in machine.procedures[2][2] if each[0] == "Load")[4]
        old_x, old_top = machine.new([0] * 4), machine.new([0] * 4)
        x, top = machine.call(0, [old_x, old_top])
        self.assertEqual(machine.chain(x, link), [old_x, old_top + 2, old_top + 1, old_top])
        self.assertEqual(top, old_top + 2)

    def test_exclusive_or_swaps(self) -> None:
        machine = Machine(self.claims("links.sf")["turn"])
        for a, b in itertools.product(range(3), repeat=2):
            self.assertEqual(machine.call(0, [a, b]), [b, a])


if __name__ == "__main__":
    unittest.main()
