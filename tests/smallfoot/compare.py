"""Compares Surefoot with Smallfoot 0.1 on mutants of the files or, without any, on entailments.

Usage: compare.py SUREFOOT SMALLFOOT COUNT SEED [FILE.sf...]
Prints how often each pair of answers occurred, and keeps the programs on which they differ.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

TOKEN = re.compile(r"\|->|->|\|\||[=!<>]=|\w+|\S")
KEYWORD = re.compile(
    r"dispose|[dx]?lseg|else|emp|false|if|list|local|new|resource|then|tree|true|when|while|with"
)


def mutant(rng: random.Random, text: str) -> str:
    tokens = TOKEN.findall(re.sub(r"/\*.*?\*/", " ", text, flags=re.DOTALL))
    variables = [
        i
        for i, token in enumerate(tokens[:-1])
        if re.fullmatch(r"\w+", token)
        and not KEYWORD.fullmatch(token)
        and tokens[i + 1] not in ("(", ":", "when")
        and tokens[i - 1] != "->"
    ]
    tests = [i for i, token in enumerate(tokens) if token in ("==", "!=")]
    ends = [i for i, token in enumerate(tokens) if token == ";"]
    kind = rng.random()
    if kind < 0.1 and tests:
        at = rng.choice(tests)
        tokens[at] = "==" if tokens[at] == "!=" else "!="
    elif kind < 0.4 and ends:
        start = end = rng.choice(ends)
        while start > 0 and tokens[start - 1] not in ";{}":
            start -= 1
        statement = tokens[start : end + 1]
        del tokens[start : end + 1]
        later = [i for i in range(start, len(tokens)) if tokens[i] == ";"]
        if later and rng.random() < 0.5:
            tokens[later[0] + 1 : later[0] + 1] = statement
    else:
        at = rng.choice(variables)
        near = [tokens[i] for i in variables if abs(i - at) < 40]
        tokens[at] = rng.choice([*near, "NULL", "1"])
    return re.sub(r"([;{}\]]) ", "\\1\n", " ".join(tokens)) + "\n"


def entailment(rng: random.Random) -> str:
    """Cuts a path into pieces in two ways, so that many of the entailments are valid."""
    path = [*"abcde"[: rng.randint(2, 5)], rng.choice(["NULL", "NULL", "a", "z"])]
    predicate = rng.choice(["lseg", "lseg", "dlseg", "xlseg"])
    before = rng.choice(["NULL", "NULL", "p"])

    def segment(start: int, end: int) -> str:
        if predicate == "lseg":
            return f"lseg({path[start]}, {path[end]})"
        previous = f"t{start}" if start else before
        return f"{predicate}({path[start]}, {path[end]}, {previous}, t{end})"

    def cell(at: int) -> str:
        previous, after = f"t{at}" if at else before, path[at + 1]
        links = {"dlseg": f"l: {previous}, r: {after}", "xlseg": f"l: {previous} ^ {after}"}
        last = "" if predicate == "lseg" else f" * t{at + 1} == {path[at]}"
        return f"{path[at]} |-> {links.get(predicate, after)}{last}"

    def facts(most: int) -> list[str]:
        return [
            f"{rng.choice(path)} {rng.choice(['!=', '!=', '=='])} {rng.choice(path)}"
            for _ in range(rng.randint(0, most))
        ]

    steps = range(len(path) - 1)
    left = [cell(i) if rng.random() < 0.4 else segment(i, i + 1) for i in steps] + facts(2)
    cuts = [0, *(i for i in steps[1:] if rng.random() < 0.4), len(path) - 1]
    right = [segment(start, end) for start, end in zip(cuts, cuts[1:])] + facts(1)
    if path[-1] == "z" and rng.random() < 0.6:
        left.append(rng.choice(["z |->", "list(z)", "tree(z)", "lseg(z, w)"]))
        right.append(left[-1])
    pre, post = " * ".join(left), " * ".join(right)
    if rng.random() < 0.5:
        return f"f() [{pre}] {{}} [{post}]\n"
    return f"g() [{post}] {{}} [{post}]\nf() [{pre} * k |->] {{ g(); }} [{post} * k |->]\n"


def answers(surefoot: str, smallfoot: str, file: Path) -> tuple[str, str]:
    status = subprocess.run([surefoot, "check", file], capture_output=True, check=False).returncode
    said = subprocess.run([smallfoot, file], capture_output=True, text=True, check=False).stdout
    if re.search("NOT Valid|RACE|requires nonempty", said):
        theirs = "refuted"
    else:
        theirs = "proved" if "Valid" in said else "error"
    return {0: "proved", 1: "refuted", 2: "error", 3: "unknown"}.get(status, "crash"), theirs


def main(surefoot: str, smallfoot: str, count: str, seed: str, *files: str) -> None:
    rng = random.Random(int(seed))
    texts = [Path(file).read_text(encoding="utf-8") for file in files]
    folder = Path(tempfile.mkdtemp(prefix="smallfoot-"))
    tally: Counter[tuple[str, str]] = Counter()
    for number in range(int(count)):
        file = folder / "program.sf"
        file.write_text(mutant(rng, rng.choice(texts)) if texts else entailment(rng), "utf-8")
        ours, theirs = answers(surefoot, smallfoot, file)
        tally[ours, theirs] += 1
        if ours != theirs:
            file.rename(folder / f"{ours}-{theirs}-{number}.sf")
    for (ours, theirs), times in sorted(tally.items()):
        print(f"{times:6}  Surefoot {ours}, Smallfoot {theirs}")
    print(f"differences are in {folder}")


if __name__ == "__main__":
    main(*sys.argv[1:])
