"""The cache: what it saves, and that it never changes a report."""

import contextlib
import os
import random
import resource
import signal
import unittest
from pathlib import Path

from harness import BUG, GOOD, PROVED, REFUTED, SLOW, UNKNOWN, ProjectTest
from harness import await_condition, many_functions

# Each number in angle brackets is one that an edit may change.
TEMPLATES = {
    "box.h": """#include <stdlib.h>
struct box { char pad[<1>]; int slots[<2>]; };
#define SLOT <1>
extern int table[];
extern int (*const handler)(int);
int even(int), odd(int), pick(void);
void drop(struct box *box);
static inline int slot(struct box *box) { return box->slots[SLOT]; }
""",
    "a.c": """#include "box.h"
static int scale = <1>;
int table[] = {<1>, <2>, 3, 4};
static int divide(int x) { return x / <1>; }
static int keep(int x) { return x; }
int (*const handler)(int) = <1> ? divide : keep;
int pick(void) { return scale == <1>; }
int even(int n) { return n <= <1> ? 1 : odd(n - 1); }
void drop(struct box *box) {
  if (<1>)
    free(box);
}
""",
    "b.c": """#include "box.h"
static const int scale = <2>;
int odd(int n) { return n <= 0 ? 6 / scale : even(n - 1); }
int reuse(void) {
  struct box *box = calloc(1, sizeof *box);
  if (!box) return 0;
  drop(box);
  return <1> > 1 ? slot(box) : 0;
}
int call(void) { return handler(4); }
int main(void) {
  for (int i = 0; i < <2>; i++)
    table[i] = 8 / table[i];
  return 1 / pick();
}
""",
}


def edit(chance: random.Random, text: str) -> str:
    if chance.random() < 0.35:
        lines = text.splitlines(keepends=True)
        lines.insert(chance.randrange(len(lines)), "// moved\n" * chance.randint(1, 3))
        return "".join(lines)
    at = chance.choice([i for i in range(len(text) - 2) if text[i] + text[i + 2] == "<>"])
    return text[: at + 1] + chance.choice("012") + text[at + 2 :]


def instance(template: str) -> str:
    for digit in "012":
        template = template.replace(f"<{digit}>", digit)
    return template


def live_processes() -> dict[int, int]:
    """The parent of each."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(folder.name)] = int(parent)
    return parents


def children(process: int) -> list[int]:
    return [child for child, parent in live_processes().items() if parent == process]


class Cache(ProjectTest):
    def sample(self) -> None:
        self.project({name: instance(text) for name, text in TEMPLATES.items()})

    def test_cached_and_fresh_reports_agree_over_random_edits(self) -> None:
        self.sample()
        chance = random.Random(int(os.environ.get("SEED", "1")))
        texts = dict(TEMPLATES)
        outcomes = set()
        for step in range(int(os.environ.get("EDITS", "16"))):
            name = chance.choice(list(texts))
            texts[name] = edit(chance, texts[name])
            self.write(name, instance(texts[name]))
            cached = self.document(None)
            self.assertEqual(cached, self.document(None, "--no-cache"), f"edit {step}")
            self.assertNotRegex(str(cached), r"173\d{6}")
            outcomes.add(str([each["verdict"] for each in cached["functions"]]))
        self.assertGreater(len(outcomes), 2)

    def test_only_what_reaches_a_change_is_judged_again(self) -> None:
        self.sample()
        self.assertEqual(self.work(None), (2, 10))
        self.assertEqual(self.work(None), (0, 0))
        self.write("a.c", instance(TEMPLATES["a.c"]).replace("scale == 1", "scale >= 1"))
        self.assertEqual(self.work(None), (1, 2))
        self.assertEqual(self.work(None, "--property", "memory"), (0, 10))
        self.assertEqual(self.work(None, "--math-integers"), (2, 10))
        self.assertEqual(self.work(None, "--", "-DUNUSED"), (2, 0))

    def test_a_failed_allocation_in_another_file_is_named_with_that_file(self) -> None:
        make = "#include <stdlib.h>\nint *make(void) { return malloc(4); }\n"
        self.project({"a.c": make, "b.c": "int *make(void);\nint *use(void) { int *p = make(); *p = 1; return p; }\n"})
        self.assertIn("the allocation at a.c:2 fails", self.text(REFUTED))
        self.write("a.c", "\n" + make)
        self.assertIn("the allocation at a.c:3 fails", self.text(REFUTED))

    def test_moved_lines_cost_nothing_and_are_reported_where_they_are(self) -> None:
        header = "#include <assert.h>\n#include <stdlib.h>\n"
        drop = "void drop(int *p) {\n  assert(p);\n  free(p);\n}\n"
        use = "void drop(int *);\nint use(void) {\n  int *p = calloc(1, 4);\n"
        use += "  if (!p) return 0;\n  drop(p);\n  return *p;\n}\n"
        self.project({"a.c": header + drop, "b.c": header + use})
        self.assertIn("freed at a.c:5", self.text(REFUTED))
        self.write("a.c", "\n" * 10 + header + drop)
        self.write("b.c", header + use.replace("  return *p;", "\n\n  return *p; // too late"))
        self.assertEqual(self.work(REFUTED), (2, 0))
        report = self.text(REFUTED)
        self.assertRegex(report, r"(?s)b.c:10:10: .*10 \|   return \*p; // too.*a.c:15\n")

    def test_each_format_has_all_that_it_needs_from_a_warm_cache(self) -> None:
        self.project({"a.c": GOOD + BUG})
        for shift in range(2):
            self.write("a.c", "\n" * shift + GOOD + BUG)
            for name in ("text", "sarif", "html"):
                report = self.text(REFUTED, "--format", name)
                self.assertEqual(report, self.text(REFUTED, "--format", name, "--no-cache"))
                self.assertNotRegex(report, r"173\d{6}")

    def test_an_edit_that_keeps_size_and_date_is_seen(self) -> None:
        self.project({"a.c": "int f(void) { return 1 / 1; }\n"})
        self.text(PROVED)
        status = (self.root / "a.c").stat()
        self.write("a.c", "int f(void) { return 1 / 0; }\n")
        os.utime(self.root / "a.c", ns=(status.st_atime_ns, status.st_mtime_ns))
        self.text(REFUTED)

    def test_a_new_header_that_hides_an_old_one_is_seen(self) -> None:
        source = "#include <sys/n.h>\nint f(void) { return 1 / N; }\n"
        self.project({"a.c": source, "late/sys/n.h": "#define N 1\n"}, "-Iearly -Ilate")
        self.text(PROVED)
        self.write("early/sys/n.h", "#define N 0\n")
        self.text(REFUTED)

    def test_damaged_entries_are_made_again(self) -> None:
        self.project({"a.c": GOOD + BUG})
        report = self.text(REFUTED, "--list")
        contents = [entry.read_bytes() for entry in self.entries()]
        chance = random.Random(1)
        for damage in ("cut", "flip", "swap", "empty"):
            for index, entry in enumerate(self.entries()):
                data = bytearray(contents[index - (damage == "swap")])
                at = chance.randrange(len(data))
                data[at] ^= damage == "flip"
                entry.write_bytes(data[: {"cut": at, "empty": 0}.get(damage, len(data))])
            self.assertEqual(self.work(REFUTED), (1, 2))
            self.assertEqual(self.text(REFUTED, "--list"), report)

    def test_entries_that_are_long_unused_are_removed(self) -> None:
        self.project({"a.c": GOOD})
        self.text(PROVED)
        old = self.entries()
        mine = old[0].with_name("notes")
        mine.write_text("")
        for path in (*old, mine, self.cache / "format"):
            os.utime(path, (0, 0))
        self.project({"b.c": BUG})
        self.text(REFUTED)
        self.assertEqual([path.exists() for path in (*old, mine)], [False, False, True])
        self.assertEqual(self.work(REFUTED), (0, 0))

    def test_an_unknown_format_is_refused_and_kept(self) -> None:
        self.project({"a.c": GOOD})
        self.write("build/.surefoot-cache/format", "surefoot cache 99\n")
        self.assertIn("unknown format 'surefoot cache 99'", self.error())
        contents = [each.read_text() for each in self.cache.iterdir()]
        self.assertEqual(contents, ["surefoot cache 99\n"])

    def test_a_cache_that_cannot_be_written(self) -> None:
        self.project({"a.c": GOOD + BUG})
        report = self.text(REFUTED, "--no-cache")
        out, errors = self.check(
            REFUTED, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        )
        self.assertEqual(out, report)
        self.assertIn("warning: 3 results could not be stored", errors)
        self.assertEqual(self.entries(), [])
        self.assertEqual(self.text(REFUTED, "--cache", "a.c/cache"), report)

    def test_concurrent_runs(self) -> None:
        self.project({"a.c": many_functions(150), "b.c": BUG})
        runs = [self.start("--list") for _ in range(3)]
        reports = {run.communicate() for run in runs}
        self.assertEqual(reports, {(self.text(REFUTED, "--list", "--no-cache"), "")})
        self.assertEqual(self.work(REFUTED), (0, 0))

    def test_a_run_that_is_stopped_leaves_no_process_and_keeps_its_results(self) -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            self.project({"a.c": many_functions(20), "z.c": SLOW})
            self.cache = self.root / f"cache{number}"
            run = self.start(
                "--cache", str(self.cache), "-j1",
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )  # fmt: skip
            await_condition(lambda: sum("." not in each.name for each in self.entries()) >= 22)
            workers = children(run.pid)
            run.send_signal(number)
            self.assertEqual(run.wait(), -number)
            self.assertEqual(len(workers), 1)
            await_condition(lambda: workers[0] not in live_processes())
            self.assertEqual(self.work(PROVED, "--cache", str(self.cache), "a.c"), (0, 0))

    def test_a_crash_costs_one_function_and_is_not_stored(self) -> None:
        self.project({"a.c": SLOW, "b.c": GOOD})
        self.text(PROVED, "--parse-only")
        run = self.start("--list", "-j1")
        await_condition(lambda: children(run.pid))
        os.kill(children(run.pid)[0], signal.SIGKILL)
        self.assertRegex(run.communicate()[0], "(?s)the analysis crashed.*good +proved")
        self.assertEqual(len(self.entries()), 3)

    def test_running_out_of_time_holds_only_for_that_limit(self) -> None:
        self.project({"a.c": SLOW})
        self.assertEqual(self.work(UNKNOWN, "--timeout", "0.01"), (1, 1))
        out, errors = self.check(UNKNOWN, "--timeout", "0.01", "--statistics")
        self.assertIn("took more than 0.01 s", out)
        self.assertIn("0 judged, 1 not tried again", errors)
        self.assertEqual(self.work(UNKNOWN, "--timeout", "0.02"), (0, 1))


if __name__ == "__main__":
    unittest.main()
