"""Generates projects of given sizes, and measures cold and warm runs of `check -p` on each.

    python3 bench/projects.py build/surefoot 10000 100000

A project is a row of modules. Each has a header, a list type, and functions that call those of
their own module and of the one before. Each list type points to that of the one before.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

MODULES_A_FOLDER = 20
GROUPS_A_MODULE = 6

HEADER = """\
#pragma once
#include <stddef.h>

struct {before}_item;

struct {m}_item {{
  struct {m}_item *next;
  struct {before}_item *origin;
  int weight;
  char tag[{size}];
}};

struct {m}_range {{
  int low, high;
}};

static inline int {m}_is_empty(const struct {m}_item *list) {{ return list == NULL; }}
int {m}_clamp0(int value);
"""

GROUP = """
int {m}_clamp{g}(int value) {{
  if (value < {low})
    return {low};
  if (value > {high})
    return {high};
  return value;
}}

static int width{g}(const struct {m}_range *range) {{
  int low = {m}_clamp{g}(range->low);
  int high = {before}_clamp0(range->high);
  if (high < low)
    return 0;
  return high - low;
}}

int {m}_is_wide{g}(int low, int high) {{
  struct {m}_range range;
  range.low = low;
  range.high = high;
  return width{g}(&range) > {size};
}}

struct {m}_item *{m}_push{g}(struct {m}_item *list, int weight) {{
  struct {m}_item *item = malloc(sizeof *item);
  if (item == NULL)
    return list;
  item->next = list;
  item->origin = NULL;
  item->weight = weight;
  item->tag[0] = {size};
  return item;
}}

struct {m}_item *{m}_find{g}(struct {m}_item *list) {{
  while (!{m}_is_empty(list)) {{
    if (list->weight == {high})
      return list;
    list = list->next;
  }}
  return NULL;
}}

void {m}_drop{g}(struct {m}_item *list) {{
  while (list != NULL) {{
    struct {m}_item *next = list->next;
    free(list);
    list = next;
  }}
}}
"""


def generate(root: Path, lines: int) -> int:
    """Writes a project of at least that many lines, and returns how many it has."""
    chance = random.Random(1)
    commands: list[dict[str, str]] = []
    written = 0
    while written < lines:
        index = len(commands)
        before = max(index - 1, 0)
        folder = f"part{index // MODULES_A_FOLDER}"
        names = {"m": f"m{index}", "before": f"m{before}"}
        header = HEADER.format(size=chance.randint(4, 40), **names)
        source = f'#include "m{index}.h"\n#include <stdlib.h>\n'
        source += f'#include "../part{before // MODULES_A_FOLDER}/m{before}.h"\n'
        for group in range(GROUPS_A_MODULE):
            numbers = {key: chance.randint(1, 99) for key in ("low", "size")}
            source += GROUP.format(g=group, high=chance.randint(100, 999), **numbers, **names)
        (root / folder).mkdir(exist_ok=True)
        (root / folder / f"m{index}.h").write_text(header)
        (root / folder / f"m{index}.c").write_text(source)
        file = f"{folder}/m{index}.c"
        commands.append({"directory": str(root), "file": file, "command": f"cc -c {file}"})
        written += (header + source).count("\n")
    (root / "compile_commands.json").write_text(json.dumps(commands))
    return written


def measure(command: list[str], root: Path) -> tuple[float, int, str]:
    """CPU seconds of all processes, megabytes of the largest, and the output."""
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        report = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surefoot", type=os.path.abspath)
    parser.add_argument("lines", type=int, nargs="+")
    arguments = parser.parse_args()
    print("| Lines | Verdicts | Cold | Warm | One function changed |\n|---|---|---|---|---|")
    for lines in arguments.lines:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            written = generate(root, lines)
            time.sleep(0.1)  # a file as new as the run's start is not cached
            command = [arguments.surefoot, "check", "-p", ".", "-j", "1"]
            runs = [measure(command, root) for _ in range(2)]
            assert runs[0][2] == runs[1][2], "the warm report differs from the cold one"
            source = root / "part0" / "m1.c"
            source.write_text(source.read_text().replace("return 0;", "return 1;", 1))
            runs.append(measure(command, root))
        figures = " | ".join(f"{seconds:.2f} s, {size} MB" for seconds, size, _ in runs)
        print(f"| {written:,} | {runs[0][2].splitlines()[-1]} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
