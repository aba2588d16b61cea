"""Rewrites of C that keep its meaning. They work on tokens, nested by their brackets.

A program's own macros are expanded first. Those of system headers are not, and one with FOREACH
in its name is taken for the head of a loop.
"""

import functools
import itertools
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random

TOKEN = re.compile(
    r"""(?:u8|[LuU])?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\.?\d(?:[eEpP][-+]|[\w.])*|\w+"""
    r"|\.\.\.|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S"
)
INCLUDE = re.compile(r"^#include .*\n", re.M)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
TAGS = ("struct", "union", "enum")
TYPE_WORDS = (*TAGS, *"char const double float int long short signed static unsigned void".split())
KEYWORDS = {
    *TYPE_WORDS,
    *"asm auto break case continue default do else extern for goto if inline register".split(),
    *"restrict return sizeof switch typedef typeof volatile while".split(),
}


@dataclass
class Group:
    opener: str
    items: "Items"


Items = list[str | Group]


@dataclass
class Program:
    includes: str
    items: Items
    names: dict[str, str] = field(default_factory=dict)  # the new name of each that was changed

    def text(self) -> str:
        spaced = (word + ("\n" if word in (";", "{", "}") else " ") for word in words(self.items))
        return self.includes + "".join(spaced)


def preprocess(text: str, *flags: str) -> str:
    command = ["gcc", "-E", "-P", *flags, "-"]
    return subprocess.check_output(command, input=text, text=True)


def parse(text: str) -> Program:
    def nest(tokens: Iterator[str]) -> Items:
        inside = itertools.takewhile(lambda token: token not in CLOSERS.values(), tokens)
        return [Group(token, nest(tokens)) if token in CLOSERS else token for token in inside]

    code = preprocess(INCLUDE.sub("", text), "-undef")
    return Program("".join(INCLUDE.findall(text)), nest(iter(TOKEN.findall(code))))


def words(items: Items) -> Iterator[str]:
    for item in items:
        if isinstance(item, Group):
            yield from (item.opener, *words(item.items), CLOSERS[item.opener])
        else:
            yield item


def is_group(item: str | Group, opener: str) -> bool:
    return isinstance(item, Group) and item.opener == opener


def is_name(word: str) -> bool:
    return word.isidentifier() and word not in KEYWORDS


def is_loop_head(item: str | Group) -> bool:
    return isinstance(item, str) and (item in ("while", "for") or "FOREACH" in item)


def is_function(items: Items) -> bool:
    ends_in_body = len(items) > 2 and is_group(items[-2], "(") and is_group(items[-1], "{")
    return ends_in_body and "=" not in items


def declarations(items: Items) -> Iterator[Items]:
    current: Items = []
    for item in items:
        current.append(item)
        if item == ";" or is_function(current):
            yield current
            current = []


def statement_end(items: Items, start: int) -> int:
    first = items[start]
    if is_group(first, "{"):
        return start + 1
    if first == "do":
        return statement_end(items, start + 1) + 3
    if first in ("if", "switch") or is_loop_head(first):
        end = statement_end(items, start + 2)
        has_else = first == "if" and items[end : end + 1] == ["else"]
        return statement_end(items, end + 1) if has_else else end
    if first == "case" or items[start + 1 : start + 2] == [":"]:
        return statement_end(items, items.index(":", start) + 1)
    return items.index(";", start) + 1


def statements(items: Items) -> Iterator[Items]:
    start = 0
    while start < len(items):
        end = statement_end(items, start)
        yield items[start:end]
        start = end


def map_parts(statement: Items, change: Callable[[Items], Items]) -> Items:
    """Applies `change` to each statement that is directly inside this one."""
    first = statement[0]
    if isinstance(first, Group) and first.opener == "{":
        return [Group("{", [item for part in statements(first.items) for item in change(part)])]
    if first == "do":
        return ["do", *change(statement[1:-3]), *statement[-3:]]
    if first in ("if", "switch") or is_loop_head(first):
        end = statement_end(statement, 2)
        otherwise = ["else", *change(statement[end + 1 :])] if statement[end:] else []
        return [*statement[:2], *change(statement[2:end]), *otherwise]
    if first == "case" or statement[1:2] == [":"]:
        start = statement.index(":") + 1
        return [*statement[:start], *change(statement[start:])]
    return statement


def map_statements(program: Program, change: Callable[[Items], Items]) -> Program:
    """Applies `change` to every statement, the inner ones first."""

    def visit(statement: Items) -> Items:
        return change(map_parts(statement, visit))

    items: Items = []
    for each in declarations(program.items):
        items += [*each[:-1], *visit(each[-1:])] if is_function(each) else each
    return replace(program, items=items)


@functools.cache
def names_in_headers(includes: str) -> set[str]:
    return set(re.findall(r"\w+", preprocess(includes, "-dD")))


def rename(program: Program, random: Random) -> Program:
    """Renames all but `main` and what is defined elsewhere: in a header, or nowhere."""
    tokens = list(words(program.items))
    defined = {str(each[-3]) for each in declarations(program.items) if is_function(each)}
    called = {word for word, after in itertools.pairwise(tokens) if after == "("}
    kept = (called - defined) | names_in_headers(program.includes) | {"main", "reach_error"}
    old = sorted({word for word in tokens if is_name(word) and word[0] != "_"} - kept)
    numbers = random.sample(range(100 * len(old)), len(old))
    names = {name: f"{random.choice('amzQ')}_{number}" for name, number in zip(old, numbers)}

    def visit(items: Items) -> Items:
        return [
            Group(item.opener, visit(item.items)) if isinstance(item, Group) else names.get(item, item)
            for item in items
        ]

    return Program(program.includes, visit(program.items), names)


def shuffle(parts: list[Items], random: Random, tags: set[str]) -> Items:
    """Two declarations keep their order if they share a name, but for a tag that both only use.

    `tags` has those that are declared already.
    """
    mentioned: list[set[str]] = []
    declared: list[set[str]] = []
    for part in parts:
        tokens = list(words(part))
        triples = list(zip(["", *tokens], tokens, [*tokens[1:], ""]))
        mentioned.append(set(filter(is_name, tokens)))
        others = {b for a, b, c in triples if a not in TAGS or b not in tags or c == "{"}
        declared.append(mentioned[-1] & others)
        tags = tags | {b for a, b, _ in triples if a in TAGS}
    order: list[int] = []
    for new in range(len(parts)):
        conflicts = (declared[old] & mentioned[new] or declared[new] & mentioned[old] for old in order)
        earliest = max((place + 1 for place, found in enumerate(conflicts) if found), default=0)
        order.insert(random.randint(earliest, len(order)), new)
    return [item for index in order for item in parts[index]]


def is_inert(statement: Items) -> bool:
    """Whether it is a declaration that has no effect and cannot fault."""
    text = " ".join(words(statement))
    return statement[0] in TYPE_WORDS and not re.search(r"[({]|(?:=|\[) (?!\w+ [],;])", text)


def reorder(program: Program, random: Random) -> Program:
    """Shuffles independent declarations. Functions leave prototypes, and are shuffled at the end."""
    parts = list(declarations(program.items))
    outside = [[*each[:-1], ";"] if is_function(each) else each for each in parts]
    tags = {b for each in outside for a, b in itertools.pairwise(words(each)) if a in TAGS}
    functions = list(filter(is_function, parts))
    random.shuffle(functions)

    def shuffle_locals(statement: Items) -> Items:
        block = statement[0]
        if not isinstance(block, Group) or block.opener != "{":
            return statement
        items: Items = []
        for is_free, run in itertools.groupby(statements(block.items), is_inert):
            items += shuffle(list(run), random, tags) if is_free else itertools.chain(*run)
        return [Group("{", items)]

    items = [*shuffle(outside, random, set()), *itertools.chain(*functions)]
    return map_statements(replace(program, items=items), shuffle_locals)


def loops_as_for(program: Program, _: Random) -> Program:
    def change(statement: Items) -> Items:
        match statement:
            case ["while", Group("(", condition), *body]:
                return ["for", Group("(", [";", *condition, ";"]), *body]
        return statement

    return map_statements(program, change)


def redirect(statement: Items, labels: dict[str, str]) -> Items:
    """Turns the `break` and `continue` of the enclosing loop into jumps to their labels."""
    first = statement[0]
    if isinstance(first, str) and first in labels:
        return ["goto", labels[first], ";"]
    if first == "do" or is_loop_head(first):
        return statement
    if first == "switch":
        labels = {word: label for word, label in labels.items() if word != "break"}
    return map_parts(statement, lambda part: redirect(part, labels))


def loops_as_goto(program: Program, _: Random) -> Program:
    """Rewrites both `while` and `for`."""
    numbers = itertools.count()

    def change(statement: Items) -> Items:
        match statement:
            case ["while", Group("(", condition), *body]:
                start, step = [], []
            case ["for", Group("(", head), *body]:
                first, second = (place for place, item in enumerate(head) if item == ";")
                start, condition, step = head[:first], head[first + 1 : second], head[second + 1 :]
            case _:
                return statement
        number = next(numbers)
        top, again, end = (f"loop_{number}_{label}" for label in ("top", "again", "end"))
        body = redirect(body, {"break": end, "continue": again})
        round_ = Group("{", [*body, again, ":", *step, ";", "goto", top, ";"])
        test = Group("(", condition or ["1"])
        return [Group("{", [*start, ";", top, ":", "if", test, round_, end, ":", ";"])]

    return map_statements(program, change)
