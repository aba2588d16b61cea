"""Generates loops over small integers, each as plain C and as C that calls integer_runner.c.

The second form spells out every promotion, conversion and fault, so that its meaning owes nothing
to a compiler's treatment of overflow, and so that it can follow --math-integers.
"""

from dataclasses import dataclass
from random import Random

# The runner's name of each type.
TYPES = {
    "signed char": "I8", "unsigned char": "U8", "short": "I16", "unsigned short": "U16",
    "int": "I32", "unsigned": "U32", "_Bool": "BOOL",
}  # fmt: skip
NAMES = ["x", "y", "z"]
CONSTANTS = [0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 15, 16, 31, 100, 127, 128, 254, 255, 256, -1, -2]
CONSTANTS += [-128, 32767, 65535, 1 << 24, (1 << 31) - 1]
OPERATORS = {
    "+": "ADD", "-": "SUBTRACT", "*": "MULTIPLY", "/": "DIVIDE", "%": "REMAINDER", "&": "AND",
    "|": "OR", "^": "XOR", "<<": "LEFT", ">>": "RIGHT", "<": "LESS", "<=": "AT_MOST",
    ">": "GREATER", ">=": "AT_LEAST", "==": "EQUAL", "!=": "UNEQUAL",
}  # fmt: skip
ARITHMETIC = ["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]

# Loops that mostly end, as a guard and an update in prefix form. v and w stand for variables,
# c for a small positive constant, and e for any expression.
IDIOMS = [
    ("< v e", "+ v c"), ("< v w", "+ v 1"), ("<= v w", "+ v 1"), ("> v 0", "- v c"),
    (">= v e", "- v c"), ("!= v 0", "& v - v 1"), ("!= v 0", ">> v c"), ("> v 0", "/ v c"),
    ("!= v 0", "/ v w"), ("!= v w", "+ v c"), ("!= v 0", "<< v c"), ("< v e", "* v c"),
    ("> v w", "- v w"), ("> v 0", "% w v"), ("< * v v w", "+ v 1"), ("!= v 0", "- v 1"),
    ("< v w", "| v + v 1"), ("< + v 1 w", "/ + v w 2"), ("> v c", "^ v & v - 0 v"),
    ("< v e", "+ v w"), ("> v 1", "% v w"), ("< v e", "* v w"), ("> v e", "- v e"),
]  # fmt: skip


@dataclass
class Code:
    plain: str
    checked: str


def join(template: str, *parts: Code) -> Code:
    plain = template.format(*(part.plain for part in parts))
    return Code(plain, template.format(*(part.checked for part in parts)))


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.types = random.choices(list(TYPES), [5, 6, 2, 2, 5, 2, 0.3], k=len(NAMES))
        self.loop_count = 0

    def constant(self, value: int) -> Code:
        if value >= 0 and self.random.random() < 0.05:
            return Code(f"{value}u", f"convert(U32, number({value}))")
        return Code(f"({value})" if value < 0 else str(value), f"number({value})")

    def variable(self, index: int) -> Code:
        return Code(NAMES[index], f"v[{index}]")

    def operation(self, operator: str, a: Code, b: Code) -> Code:
        checked = f"operate({OPERATORS[operator]}, {a.checked}, {b.checked})"
        return Code(f"({a.plain} {operator} {b.plain})", checked)

    def expression(self, depth: int) -> Code:
        roll = self.random.random()
        if depth == 0 or roll < 0.3:
            if self.random.random() < 0.4:
                return self.constant(self.random.choice(CONSTANTS))
            return self.variable(self.random.randrange(len(NAMES)))
        a = self.expression(depth - 1)
        if roll < 0.4:
            name = self.random.choice(list(TYPES))
            return Code(f"({name}){a.plain}", f"convert({TYPES[name]}, {a.checked})")
        operator = self.random.choice(ARITHMETIC)
        if operator in ("/", "%", "<<", ">>") and self.random.random() < 0.6:
            return self.operation(operator, a, self.constant(self.random.choice([1, 2, 3, 7, -1])))
        return self.operation(operator, a, self.expression(depth - 1))

    def prefix(self, words: list[str], v: int, w: int) -> Code:
        word = words.pop(0)
        if word in OPERATORS:
            a = self.prefix(words, v, w)
            return self.operation(word, a, self.prefix(words, v, w))
        if word in ("v", "w"):
            return self.variable(v if word == "v" else w)
        if word == "e":
            return self.expression(1)
        return self.constant(self.random.choice([1, 1, 2, 2, 3, 4]) if word == "c" else int(word))

    def comparison(self) -> Code:
        return self.operation(self.random.choice(RELATIONS), self.expression(2), self.expression(1))

    def test(self, condition: Code) -> Code:
        return Code(condition.plain, f"{condition.checked}.value")

    def assign(self, index: int, value: Code) -> Code:
        converted = Code(value.plain, f"convert({TYPES[self.types[index]]}, {value.checked})")
        return join("{} = {};", self.variable(index), converted)

    def statement(self, depth: int) -> Code:
        roll = self.random.random()
        if roll < 0.2 and depth:
            return self.loop(depth - 1)
        if roll < 0.35:
            return join("if ({}) {}", self.test(self.comparison()), self.statement(0))
        if roll < 0.5:
            return join("if ({}) return 0;", self.test(self.comparison()))
        return self.assign(self.random.randrange(len(NAMES)), self.expression(2))

    def loop(self, depth: int) -> Code:
        v, w = self.random.sample(range(len(NAMES)), 2)
        guard, update = (self.prefix(text.split(), v, w) for text in self.random.choice(IDIOMS))
        test, step = self.test(guard), self.assign(v, update)
        if self.random.random() < 0.15:
            test = join("{} && {}", test, self.test(self.comparison()))
        if self.random.random() < 0.15:
            other = self.statement(0)
            step = join("if ({}) {} else {{ {} }}", self.test(self.comparison()), step, other)
        body = [self.statement(depth) for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        body.insert(self.random.randint(0, len(body)), step)
        self.loop_count += 1
        visit = Code("", f"visit({self.loop_count}, v);")
        return join("while ({}) {{{}\n" + "    {}\n" * len(body) + "  }}", test, visit, *body)

    def claim(self) -> Code:
        """An assertion of a bound, which tends to be near what holds."""
        limit = self.constant(self.random.choice(CONSTANTS))
        wrong = self.operation(self.random.choice(["<", ">", "=="]), self.expression(2), limit)
        return join("if ({}) reach_error();", self.test(wrong))


@dataclass
class Program:
    """`main` passes any arguments to `run`, which does something only for 256 * 16 of them."""

    text: str
    checked_body: str  # of a function of `v`, `first` and `second` that does what `run` does
    is_signed: bool
    low: int

    def arguments(self, index: int) -> dict[str, int]:
        """Those of the runner's input with that index."""
        first = index % 256 - 256 * (self.is_signed and index % 256 > 127)
        return {"first": first, "second": self.low + index // 256}


def generate(random: Random, has_claim: bool) -> Program:
    generator = Generator(random)
    is_signed, low = random.random() < 0.5, random.choice([0, 0, 1, -8, 120, 250])
    first = Code("first", f"convert({'I8' if is_signed else 'U8'}, number(first))")
    second = Code("second", f"number({low} + second)")
    lines = [generator.assign(0, first), generator.assign(1, second)]
    lines.append(generator.assign(2, generator.constant(random.choice(CONSTANTS))))
    lines += [generator.statement(0) for _ in range(random.choice([0, 0, 1, 2]))]
    lines += [generator.loop(1) for _ in range(random.choice([0, 1, 1, 1]) if has_claim else 1)]
    lines += [generator.claim()] * has_claim
    body = join("  {}\n" * len(lines) + "  return 0;\n", *lines)
    declarations = " ".join(f"{kind} {name};" for kind, name in zip(generator.types, NAMES))
    plain = f"""\
int __VERIFIER_nondet_int(void);
void reach_error(void);
static int run({"signed" if is_signed else "unsigned"} char first, int second) {{
  if (second < {low} || second > {low + 15}) return 0;
  {declarations}
{body.plain}}}
int main(void) {{
  int first = __VERIFIER_nondet_int();
  return run(first, __VERIFIER_nondet_int());
}}
"""
    return Program(plain, body.checked, is_signed, low)
