"""Generates heap programs: safe ones put together from the parts in families/, and mutants of them.

A family's file has sections, each under a line `== KIND`. A program is its `types` and `variables`,
one `build`, some of its `step`s and one `destroy`. Any other KIND is the head of a helper function,
which may call those after it. Each line of `alike` lists names that a mutation may exchange.
In the code, `a~b` in backquotes is a or b, ANY is a choice, and REPEAT is a loop of any length.
"""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

PRELUDE = """\
typedef __SIZE_TYPE__ size_t;
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *), abort(void);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), reach_error(void);
int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()
static void *need(size_t size) { void *block = malloc(size); if (!block) abort(); return block; }
static int ticks;
"""
STATEMENT = re.compile(r"(?<=[;{}] )(?!struct|int|cell|void|while|else|for|k )[^;{}]+;")
CONDITION = re.compile(r"\b(?:if|while) \(([^;{}]+)\) \{")
REWRITES = [
    (" < ", " <= "), (" <= ", " < "), (" > ", " >= "), (" >= ", " > "), (" == ", " != "),
    (" != ", " == "), (" && ", " || "), (" - 1", ""), (" + 1", ""), (" + 1", " + 2"),
    (" - 1", " + 1"), ("++", "--"), ("++", " += 2"), ("= 0", "= 1"), ("= 1", "= 0"),
    ("->next", "->next->next"), ("->next;", ";"), ("->left", "->left->left"), ("need(", "malloc("),
    ("need(", "need(-1 + "), ("sizeof *", "sizeof "), 
]  # fmt: skip

Family = dict[str, list[str]]


def read_family(path: Path) -> Family:
    family: Family = defaultdict(list)
    for section in path.read_text().split("\n== "):
        kind, _, text = section.removeprefix("== ").partition("\n")
        family[kind].append(text.strip())
    return family


FAMILIES = [read_family(path) for path in sorted(Path(__file__).parent.glob("families/*.txt"))]


def choose_variants(random: Random, text: str) -> str:
    return re.sub("`([^`]*)`", lambda match: random.choice(match[1].split("~")), text)


def edit(random: Random, text: str, alike: list[list[str]]) -> str:
    """Changes one name, operator or constant of `text`, if it has one to change."""
    edits = [
        (match.span(), new) for old, new in REWRITES for match in re.finditer(re.escape(old), text)
    ]
    for names in alike:
        for match in re.finditer(r"\w+", text):
            if match[0] in names and len(names) > 1:
                edits.append((match.span(), random.choice([n for n in names if n != match[0]])))
    if not edits or "ticks" in text:
        return text
    (start, end), new = random.choice(edits)
    return text[:start] + new + text[end:]


def mutate(random: Random, code: str, alike: list[list[str]]) -> str:
    """Changes a statement or a condition: always, or only once it has run some times."""
    code = "; " + code
    rounds = random.choice([2, 3, 4, 6, 9, 13])
    is_late = random.choice(["1", f"(ticks < {rounds} ? ticks++ < 0 : 1)"] * 2 + ["ANY == 7"])
    if is_late != "1" and random.random() < 0.4:
        is_late = f"(ticks <= {rounds} && ticks++ == {rounds})"
    conditions = list(CONDITION.finditer(code))
    if conditions and random.random() < 0.25:
        match = random.choice(conditions)
        new = edit(random, match[1], alike)
        if not re.search("[?]|ticks", match[1]) and " && " in match[1] and random.random() < 0.4:
            new = random.choice(match[1].split(" && "))
        new = new if is_late == "1" else f"{is_late} ? !!({new}) : !!({match[1]})"
        return code[2 : match.start(1)] + new + code[match.end(1) :]
    statements = list(STATEMENT.finditer(code))
    if not statements:
        return code[2:]
    match = random.choice(statements)
    old = match[0]
    others = ["", "", "", f"{old} {old}", "abort();"]
    new = edit(random, old, alike) if random.random() < 0.65 else random.choice(others)
    new = f"{{ {new} }}" if is_late == "1" else f"if ({is_late}) {{ {new} }} else {{ {old} }}"
    return code[2 : match.start()] + new + code[match.end() :]


def clearing(variables: list[str]) -> str:
    """Statements that set the declared variables to 0."""
    lines = []
    for declaration in variables:
        name = re.findall(r"\w+", declaration.split("[")[0])[-1]
        is_aggregate = "[" in declaration or re.fullmatch(r"struct \w+ \w+", declaration)
        lines.append(f"memset(&{name}, 0, sizeof {name});" if is_aggregate else f"{name} = 0;")
    return " ".join(lines)


def generate(random: Random, must_end: bool) -> str:
    """A program. With `must_end`, it ends whatever its choices are, unless it was mutated."""
    family = random.choice(FAMILIES)
    steps = random.choices(family["step"], k=random.choice([1, 1, 2, 2, 3]))
    parts = [random.choice(family["build"]), *steps, random.choice(family["destroy"])]
    parts = [choose_variants(random, part) for part in parts]
    heads = [""] * len(parts)
    for head in filter(lambda kind: "(" in kind, family):
        if re.search(r"\b" + re.findall(r"(\w+)\(", head)[0] + r"\b", " ".join(parts)):
            heads.append(head)
            parts.append(choose_variants(random, family[head][0]))

    for _ in range(random.choice([0, 1, 1, 1, 1, 2, 2, 2, 3])):
        index = random.randrange(len(parts))
        in_scope = re.findall(r"\w+", heads[index] or family["variables"][0])
        in_scope += re.findall(r"->(\w+)", " ".join(parts))
        alike = [line.split() for line in family["alike"][0].splitlines()]
        alike = [[name for name in names if name in in_scope] for names in alike]
        parts[index] = mutate(random, parts[index], alike)

    variables = [each.strip() for each in family["variables"][0].split(";")[:-1]]
    declarations = " ".join(f"static {each};" for each in variables)
    are_global = random.random() < 0.25
    lines = [PRELUDE, choose_variants(random, family["types"][0])]
    lines += [declarations] * are_global
    lines += [f"{head} {{\n  {part}\n}}" for head, part in zip(heads, parts) if head][::-1]
    lines += ["int main(void) {"] + [declarations.replace("static ", "")] * (not are_global)
    lines += [f"  ticks = 0; {clearing(variables)}"]
    lines += [f"  {part}" for head, part in zip(heads, parts) if not head]
    lines += [f"  {clearing(variables)}"] * are_global + ["  return 0;\n}\n"]
    is_counted = must_end or random.random() < 0.2
    loop = "for (int round = ANY; round > 0; round--)" if is_counted else "while (ANY)"
    return "\n".join(lines).replace("REPEAT", loop)
