"""`surefoot infer`, as a user runs it. The binary is named by $SUREFOOT."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
ANNOTATION = re.compile(rb"/\*@.*?\*/(?:\r?\n[ \t]*| )", re.S)
LIST = b"""#include <stdlib.h>
struct item { int value; struct item *next; };

// Turns it round.
static struct item *
reverse(struct item *list) {
\tstruct item *done = NULL;
\tif (list) while (list) {
\t\tstruct item *first = list;
\t\tlist = first->next, first->next = done, done = first;
\t}
\treturn done;
}
"""
READER = b"""#include <stdlib.h>
struct item { int value; struct item *next; };
int last(struct item *x) { int value = 0; for (; x; x = x->next) value = x->value; return value; }
void destroy(struct item *x) { for (struct item *rest; x; x = rest) rest = x->next, free(x); }
int on_the_stack(void) { struct item b = {2, NULL}, a = {1, &b}; return last(&a); }
int from_malloc(struct item *x) { int value = last(x); destroy(x); return value; }
"""
CALLER = """
int main(void) {
  struct item *list = NULL;
  for (unsigned n = __VERIFIER_nondet_uint(); n; n--) {
    struct item *added = malloc(sizeof *added);
    if (!added) break;
    added->next = list;
    list = added;
  }
  list = reverse(list);
  while (list) {
    struct item *rest = list->next;
    %s
    list = rest;
  }
  return 0;
}
"""


class Infer(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é a ")))

    def surefoot(self, status, *words):
        result = subprocess.run([os.environ["SUREFOOT"], *words], capture_output=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def save(self, text, name="list.c"):
        path = self.folder / name
        path.write_bytes(text)
        return path

    def test_annotated_examples_check_with_inference_off(self):
        for name in ["list.c", "tree.c", "buffer.c", "loops.c"]:
            with self.subTest(name):
                original = (EXAMPLES / name).read_bytes()
                path = self.save(original, name)
                self.assertNotEqual(subprocess.call([os.environ["SUREFOOT"], "check", "--no-infer", path], stdout=subprocess.DEVNULL), 0)
                printed = self.surefoot(0, "infer", path).stdout
                self.assertEqual(path.read_bytes(), original)
                self.surefoot(0, "infer", "--write", path)
                self.assertEqual(path.read_bytes(), printed)
                self.assertEqual(ANNOTATION.sub(b"", printed), original)
                self.surefoot(0, "check", "--no-infer", path)
                self.assertEqual(self.surefoot(0, "infer", path).stdout, printed)

    def test_contracts_read_as_a_person_would_write_them(self):
        text = self.surefoot(0, "infer", self.save(LIST)).stdout.decode()
        self.assertIn("/*@ requires sll(list);\n    ensures sll(\\result); */\nstatic struct", text)

    def test_files_keep_their_form_and_mode(self):
        original = b"\xef\xbb\xbf// caf\xe9\n" + LIST
        original = original.replace(b"\n", b"\r\n")
        path = self.save(original)
        path.chmod(0o664)
        link = self.folder / "link.c"
        link.symlink_to(path)
        self.surefoot(0, "infer", "--write", link)
        text = path.read_bytes()
        self.assertIn(b"loop invariant", text)
        self.assertEqual(ANNOTATION.sub(b"", text), original)
        self.assertEqual(text.count(b"\n"), text.count(b"\r\n"))
        self.assertEqual(path.stat().st_mode & 0o777, 0o664)
        self.assertTrue(link.is_symlink())
        self.assertEqual(sorted(self.folder.iterdir()), [link, path])

    def test_lines_may_end_in_a_carriage_return(self):
        clean = self.surefoot(0, "infer", self.save(LIST)).stdout
        old_style = self.surefoot(0, "infer", self.save(LIST.replace(b"\n", b"\r"))).stdout
        self.assertEqual(old_style, clean.replace(b"\n", b"\r"))

    def test_a_caller_is_proved_from_the_contract_alone(self):
        text = self.surefoot(0, "infer", self.save(LIST)).stdout.decode()
        declaration = text[: text.index(" {\n\tstruct item *done")].replace("static ", "") + ";\n"
        declaration += "unsigned __VERIFIER_nondet_uint(void);\n"
        good = self.save((declaration + CALLER % "free(list);").encode(), "good.c")
        report = json.loads(self.surefoot(0, "check", "--format", "json", good).stdout)
        self.assertEqual([each["name"] for each in report["functions"]], ["main"])
        self.surefoot(3, "check", self.save((declaration + CALLER % "").encode(), "leaks.c"))

    def test_files_of_one_program_share_a_predicate(self):
        self.save(b"struct item { struct item *next; };\nvoid walk(struct item *list);\n", "item.h")
        walk = self.save(b'#include "item.h"\nvoid walk(struct item *x) { while (x) x = x->next; }\n')
        twice = self.save(b'#include "item.h"\nvoid twice(struct item *x) { walk(x), walk(x); }\n', "b.c")
        self.surefoot(0, "infer", "--write", walk, twice)
        self.surefoot(0, "check", "--no-infer", walk, twice)
        self.surefoot(0, "check", "--no-infer", walk)

    def test_a_function_that_is_not_proved_is_named_and_left_alone(self):
        path = self.save(b"int bad(int *p) { if (!p) return *p; return 0; }\n")
        result = self.surefoot(1, "infer", path)
        self.assertEqual(result.stdout, path.read_bytes())
        self.assertIn(b"list.c:1: bad gets no annotations, since it is refuted", result.stderr)

    def test_a_written_contract_that_fails_is_named(self):
        path = self.save(b"//@ ensures \\result == 1;\nint one(void) { return 2; }\n")
        self.assertIn(b"list.c:2: one is refuted", self.surefoot(1, "infer", path).stderr)
        path = self.save(b"//@ lemma wrong: \\false;\nint x;\n")
        self.assertIn(b"list.c:1: wrong is not proved", self.surefoot(3, "infer", path).stderr)

    def test_a_reader_takes_lists_from_the_stack_and_from_malloc(self):
        path = self.save(READER)
        self.surefoot(0, "infer", "--write", path)
        self.assertRegex(path.read_text(), r"requires sll\(x\);\s+ensures sll\(x\); \*/\nint last")
        self.assertRegex(path.read_text(), r"requires heap_sll\(x\);\s+ensures emp; \*/\nvoid destroy")
        self.surefoot(0, "check", "--no-infer", path)
        for wrong in (b"struct item a = {1, &a}; last(&a);", b"struct item a; a.value = 1; last(&a);",
                      b"struct item a = {1, 0}; destroy(&a);"):
            caller = self.save(path.read_bytes() + b"void wrong(void) { %s }\n" % wrong, "wrong.c")
            command = [os.environ["SUREFOOT"], "check", "--no-infer", "--function", "wrong", caller]
            self.assertIn(subprocess.call(command, stdout=subprocess.DEVNULL), (1, 3), wrong)

    def test_a_loop_made_with_goto_gets_its_invariant(self):
        path = self.save(b"struct item { struct item *next; };\n"
                         b"void walk(struct item *x) {\nagain:\n  if (x) { x = x->next; goto again; }\n}\n")
        self.surefoot(0, "infer", "--write", path)
        self.assertRegex(path.read_text(), r"loop invariant[^*]*(\*[^/][^*]*)*\*/\nagain:")
        self.surefoot(0, "check", "--no-infer", path)

    def test_readers_hand_back_the_segments_that_their_callers_need(self):
        path = self.save(b"""struct node { struct node *near, *far; };
int lane(struct node *x, struct node *end) { return x == end || (x && !x->far && lane(x->near, end)); }
int road(struct node *x) { return !x || (lane(x->near, x->far) && road(x->far)); }
""")
        self.surefoot(0, "infer", "--write", path)
        self.surefoot(0, "check", "--no-infer", path)

    def test_a_report_gives_a_name_one_definition(self):
        text = self.surefoot(0, "check", self.save(READER)).stdout.decode()
        self.assertEqual(re.findall(r"where +(\w+)", text), ["sll", "sll2", "sll3"])
        self.assertIn("destroy   proved\n    requires  sll2(x)", text)

    def test_bad_input_changes_nothing(self):
        path = self.save(b"int f( {\n")
        self.assertIn(b"list.c:1:", self.surefoot(2, "infer", "--write", path).stderr)
        self.assertEqual(path.read_bytes(), b"int f( {\n")
        self.surefoot(2, "infer", self.folder / "missing.c")
        self.surefoot(2, "infer")


if __name__ == "__main__":
    unittest.main()
