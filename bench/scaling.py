#!/usr/bin/env python3
"""Times `surefoot check` on generated C of one size and of ten times that, beside clang's parser."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path


def lines(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count)))


def long_function(n: int) -> str:
    body = lines(n, lambda i: f"x = x * 31 + p[{i % 8}]; p[{(i + 3) % 8}] = x ^ {i};")
    return f"unsigned f(unsigned *p, unsigned x) {{\n{body}\nreturn x; }}"


def many_branches(n: int) -> str:
    body = lines(n, lambda i: f"if (flags[{i % 16}] > {i}) count++;")
    return f"int f(const int *flags) {{ int count = 0;\n{body}\nreturn count; }}"


def deep_nesting(n: int) -> str:
    depth = n // 5
    return f"int f(int x) {{\n{lines(depth, lambda i: f'if (x > {i}) {{')} return 1; {'}' * depth} return 0; }}"


def wide_switch(n: int) -> str:
    cases = lines(n, lambda i: f"case {3 * i}: *p = {i}; return {i % 7};")
    return f"int f(int x, int *p) {{ switch (x) {{\n{cases}\n}} return -1; }}"


def wide_struct(n: int) -> str:
    fields = n // 5
    members = lines(fields, lambda i: f"int m{i};")
    copies = lines(fields, lambda i: f"a->m{i} = b->m{fields - 1 - i};")
    return f"struct s {{ {members} }};\nvoid f(struct s *a, struct s *b) {{\n{copies} }}"


def call_chain(n: int) -> str:
    chain = lines(n // 5, lambda i: f"void f{i + 1}(int *p) {{ *p = {i}; f{i}(p); }}")
    return f"void f0(int *p) {{ *p = 0; }}\n{chain}"


def large_initializer(n: int) -> str:
    entries = ", ".join(str(i * 7919 % 1000) for i in range(10 * n))
    return (
        f"const int table[] = {{{entries}}};\nint changing[] = {{{entries}}};\n"
        f"int f(unsigned i) {{ return i < {10 * n} ? table[i] + (changing[i] & 1) : 0; }}\n"
        "int main(void) { return f(5) < 0; }"
    )


KINDS = [long_function, many_branches, deep_nesting, wide_switch, wide_struct, call_chain, large_initializer]


def measure(command: list[str]) -> tuple[float, int, bytes]:
    """Returns CPU seconds, peak megabytes and the output."""
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        child.returncode = 0
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, output.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surefoot")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            for size in (options.size, 10 * options.size) if options.only in kind.__name__ else ():
                path = Path(folder, "input.c")
                path.write_text(kind(size))
                seconds, megabytes, report = measure([options.surefoot, "check", "-j", "1", "--format", "json", str(path)])
                clang = measure(["clang-19", "-fsyntax-only", str(path)])[0]
                verdict = json.loads(report)["verdict"]
                print(f"{kind.__name__:18} {size:6} {verdict:8} {seconds:6.2f} s {megabytes:5} MB   clang {clang:.2f} s", flush=True)


if __name__ == "__main__":
    main()
