"""The report of a project, surefoot.yml, and baselines."""

import shutil
import unittest

from harness import BUG, ERROR, GOOD, PROVED, REFUTED, UNKNOWN, VAGUE, ProjectTest

HOOKS = """
struct hooks {
  void *(*get)(void *pool, unsigned count, unsigned size);
  void (*put)(void *pool, void *block);
};
struct stream { struct hooks hooks; void *pool; };
void *grab(unsigned long size, const char *why);
void release(void *block);
void fits(struct stream *s) {
  char *p = s->hooks.get(s->pool, 2, 3);
  if (p) p[5] = 0;
  (*s->hooks.put)(s->pool, p);
}
void overruns(struct stream *s) {
  char *p = s->hooks.get(s->pool, 2, 3);
  if (p) p[6] = 0;
  s->hooks.put(s->pool, p);
}
void frees(void) { release(grab(1, "why")); }
void leaks(void) { grab(1, "why"); }
"""


class Summary(ProjectTest):
    def test_bugs_come_first_then_totals_then_causes(self) -> None:
        others = "void other(void);\nvoid a(void) { other(); }\nvoid b(void) { other(); }\n"
        assembly = 'void c(void) { __asm__("nop"); }\n'
        self.project({"a.c": assembly + GOOD + VAGUE + others, "z.c": BUG})
        report = self.text(REFUTED, "--property", "memory,arithmetic,assertions")
        self.assertRegex(
            report,
            r"(?s)^z.c:3:10: error: .*\nmemory +1 +16% +1 +4\narithmetic +1 +16% +0 +5\n"
            r".* 3  a function has no body or contract\n +other \(2\), elsewhere \(1\)\n"
            r" +a.c:4, for vague: .*to do: add its source.* 1  a construct is not modelled\n"
            r".*\n1 proved, 1 refuted, 4 unknown\n$",
        )
        self.assertNotIn("good", report)
        self.assertIn("good   proved", self.text(REFUTED, "--list"))
        summary = self.document(REFUTED)["summary"]
        self.assertEqual(summary["properties"]["memory"], {"proved": 1, "refuted": 1, "unknown": 4})
        self.assertEqual([cause["count"] for cause in summary["causes"]], [3, 1])


class Configuration(ProjectTest):
    def test_paths_and_properties(self) -> None:
        caller = "int helper(void);\nint f(void) { return 1 / helper(); }\n"
        files = {"src/a.c": caller, "src/a_test.c": "syntax error", "src2/z.c": BUG}
        self.project(files | {"vendor/h.c": "int helper(void) { return 0; }\n"})
        settings = "\ufeffpaths: [src/]\r\nexclude:\r\n  - '*_test.c'\r\nproperties: arithmetic\r\n"
        self.write("surefoot.yml", settings)
        self.assertEqual(self.verdicts(REFUTED), ["src/a.c f refuted"])
        self.assertIn("[arithmetic]", self.check(REFUTED, cwd=self.root / "vendor")[0])
        self.assertEqual(self.verdicts(PROVED, "--property", "memory"), ["src/a.c f proved"])
        self.write("other.yml", "# nothing\n")
        self.assertEqual(len(self.verdicts(ERROR, "--config", "other.yml")), 3)

    def test_allocators(self) -> None:
        self.project({"a.c": HOOKS})
        self.assertEqual(self.verdicts(UNKNOWN, "--function", "frees"), ["a.c frees unknown"])
        settings = "allocators:\n  malloc:\n    - hooks.get(2, 3)\n    - grab\n"
        self.write("surefoot.yml", settings + "  free: [put(2), rel*]\n")
        document = self.document(REFUTED)
        verdicts = [each["verdict"] for each in document["functions"]]
        self.assertEqual(verdicts, ["proved", "refuted", "proved", "refuted"])
        self.assertEqual([each["property"] for each in document["findings"]], ["memory", "leaks"])
        self.assertIn("grab does what malloc does (surefoot.yml)", document["assumptions"])
        self.write("surefoot.yml", "allocators: {free: [release(2)], malloc: grab}\n")
        self.assertIn("with other arguments", self.reason("frees"))

    def test_a_body_in_a_file_of_contracts_stands_in(self) -> None:
        self.project({"a.c": VAGUE})
        self.write("stubs.c", "void elsewhere(void) {}\n")
        self.write("surefoot.yml", "contracts: [stubs.c]\n")
        self.assertEqual(self.verdicts(PROVED), ["a.c vague proved"])
        self.assertIn("assumed: stubs.c is right", self.text(PROVED))

    def test_mistakes(self) -> None:
        self.project({"a.c": GOOD})
        for text, message in (
            ("path: [a.c]", "surefoot.yml:1:7: error: unknown key 'path'"),
            ("paths:\n  - b.c", "surefoot.yml:2:5: error: there is no file or folder 'b.c'"),
            ("paths: [[a.c]]", "expected a name"),
            ("paths: {a: b}", "expected a list"),
            ("- a", "expected lines"),
            ("paths:\n\t- a.c", "surefoot.yml:2:1: error: this is not YAML"),
            ("properties: [memroy]", "unknown property 'memroy'"),
            ("allocators: {new: [f]}", "'new' is none of"),
            ("allocators: {calloc: [f(1)]}", "places of the arguments of calloc"),
            ("contracts: gone.h", "there is no file 'gone.h'"),
            ("exclude: '*'", "is excluded"),
            ("[" * 5000, "more than 1000 brackets"),
        ):
            self.write("surefoot.yml", text + "\n")
            self.assertIn(message, self.error())


class Baselines(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project({"a.c": GOOD + BUG + VAGUE})
        (self.root / "ci").mkdir()
        self.text(PROVED, "--write-baseline", "ci/base.json")

    def against(self, status: int) -> str:
        return self.text(status, "--baseline", "ci/base.json")

    def test_what_is_known_passes_wherever_it_moves(self) -> None:
        self.assertNotIn("error:", self.against(PROVED))
        more = "void more(void) { elsewhere(); }\n"
        self.project({"a.c": "\n\n" + VAGUE + BUG.replace("  ", "\t") + more})
        self.assertIn("0 new findings, 0 lost proofs, 1 known", self.against(PROVED))
        self.project({"moved.c": GOOD + BUG})
        self.check(PROVED, "--baseline", "base.json", cwd=self.root / "ci")

    def test_it_holds_in_another_checkout(self) -> None:
        shutil.copytree(self.root / "ci", self.root / "copy" / "ci")
        self.root /= "copy"
        self.project({"a.c": BUG, "b.c": "static " + BUG})
        changes = self.document(REFUTED, "--baseline", "ci/base.json")["baseline"]
        self.assertEqual([each["file"] for each in changes["new_findings"]], ["b.c"])

    def test_a_new_finding_fails(self) -> None:
        self.write("a.c", GOOD + BUG + BUG.replace("bug", "fresh"))
        report = self.against(REFUTED)
        self.assertEqual((report.count("error:"), report.count("in fresh")), (1, 1))
        self.write("a.c", BUG.replace("*p;", "p[1];"))
        self.against(REFUTED)

    def test_a_lost_proof_fails(self) -> None:
        self.write("a.c", VAGUE + GOOD.replace("return", "vague(); return"))
        self.assertRegex(self.against(UNKNOWN), r"no longer proved:\na.c:3 +good +unknown")

    def test_errors_still_fail(self) -> None:
        self.write("a.c", "syntax error")
        self.against(ERROR)

    def test_other_files_are_refused_and_kept(self) -> None:
        errors = self.error("--baseline", "ci/base.json", "--property", "leaks")
        self.assertIn("other properties", errors)
        self.assertIn("cannot read", self.error("--baseline", "gone.json"))
        self.assertIn("cannot write", self.error("--write-baseline", "gone/base.json"))
        self.write("x.json", '{"surefoot_baseline": 1, "files": {"a.c": {"proved": [1]}}}')
        self.assertIn("damaged", self.error("--baseline", "x.json"))
        for text, message in (('{"surefoot_baseline": 2}', "version 2"), ("[]", "not a baseline")):
            self.write("x.json", text)
            for option in ("--baseline", "--write-baseline"):
                self.assertIn(message, self.error(option, "x.json"))
                self.assertEqual((self.root / "x.json").read_text(), text)


if __name__ == "__main__":
    unittest.main()
