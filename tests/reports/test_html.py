"""The HTML report, as a browser shows it."""

import tempfile
import unittest
from pathlib import Path

from browser import Browser
from running import HERE, SAMPLE, check, line_of

NAME = "a <b> é.c"


class Page(unittest.TestCase):
    folder: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (cls.folder / NAME).write_text("\ufeff" + SAMPLE, encoding="utf-8", newline="\r\n")
        cls.make("report.html", NAME)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    @classmethod
    def make(cls, page: str, *words: str, path: str | None = None) -> None:
        text = check(cls.folder, "--format", "html", *words, path=path).stdout
        (cls.folder / page).write_text(text, encoding="utf-8")

    def open(self, function: str, page: str = "report.html") -> None:
        self.browser.open(f"{(self.folder / page).as_uri()}#{function}")

    def tearDown(self) -> None:
        self.browser.evaluate("0")
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown", "Log.entryAdded"), [])
        self.assertLessEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def current_line(self) -> int:
        return int(self.browser.evaluate("document.querySelector('.current').dataset.number"))

    def test_source_stays_text(self) -> None:
        self.open("")
        self.assertEqual(self.browser.texts(".line"), SAMPLE.splitlines())
        self.assertEqual(self.browser.texts("#source h2"), [NAME])
        self.assertEqual(self.browser.texts("img, b"), [])
        self.assertEqual(self.browser.evaluate("document.title"), "Surefoot report")
        self.assertIn("'second' is read after it was freed", self.browser.texts(".note.refuted"))

    def test_filters(self) -> None:
        self.open("")
        self.assertEqual(self.browser.texts("header .pill"), ["4 refuted", "1 unknown", "3 proved"])
        self.browser.click("header .refuted")
        self.assertEqual(self.browser.texts("nav code"), ["wait_ready", "push", "rotate", "last"])
        self.browser.click("header .refuted")
        self.browser.evaluate("property.value = 'leaks'; property.dispatchEvent(new Event('change'))")
        self.assertEqual(self.browser.texts("nav code"), ["forget"])
        self.browser.evaluate("search.value = 'nothing'; search.dispatchEvent(new Event('input'))")
        self.assertEqual(self.browser.texts("nav"), ["Nothing matches"])

    def test_contract_is_drawn_before_and_after(self) -> None:
        self.open("")
        self.browser.click("nav [title^=push]")
        self.assertEqual(self.browser.texts("#details h3"), ["Before", "After"])
        self.assertEqual(self.browser.texts("svg .block .title"), ["\\result (heap)"])
        self.assertEqual(self.browser.texts("svg .block .label"), ["key", "next"])
        self.assertEqual(len(self.browser.texts("svg .arrow")), 1)
        self.browser.click("nav [title^=last]")
        self.assertGreaterEqual(len(self.browser.texts("#details svg .structure")), 2)

    def test_arrows_join_boxes(self) -> None:
        self.open("second_key")
        misses = self.browser.evaluate("""{
          const boxes = [...document.querySelectorAll('.frame')].map(e => e.getBoundingClientRect());
          [...document.querySelectorAll('.tip')].map(e => e.getBoundingClientRect()).map(tip =>
            !boxes.some(box => tip.right > box.left - 4 && tip.left < box.right + 4 &&
                               tip.bottom > box.top && tip.top < box.bottom)) }""")
        self.assertEqual(misses, [False] * 6)

    def test_stepping(self) -> None:
        self.open("second_key")
        self.assertEqual(self.current_line(), line_of("return second->key"))
        self.assertEqual(len(self.browser.texts("svg .freed")), 1)
        self.browser.click("#back")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="ArrowLeft")
        self.assertEqual(self.current_line(), line_of("free(second)"))
        self.assertEqual([len(self.browser.texts(f"svg .{kind}")) for kind in ("block", "freed")], [3, 0])
        self.browser.click("#first")
        self.assertEqual(self.current_line(), line_of("struct node *list = NULL"))
        self.browser.click("#next")
        self.assertEqual(self.browser.texts("svg .variables text"), ["second_key", "list", "NULL"])

    def test_written_contract_is_drawn(self) -> None:
        self.make("stack.html", str(HERE.parent.parent / "examples/stack.sf"))
        self.open("pour", "stack.html")
        self.assertEqual(self.browser.texts("svg .structure .title"), ["chain from from"] + ["chain from onto"] * 2)

    def test_variables_in_memory(self) -> None:
        (self.folder / "local.c").write_text("""struct pair { short a[2]; unsigned bits : 3; float f; };
            int total = 7;
            int main(void) {
              struct pair p = {{-1, 2}, 5, 0.5};
              int unset, *q = &total;
              return p.a[*q];
            }""")
        self.make("local.html", "local.c")
        self.open("", "local.html")
        texts = self.browser.texts("svg .variables text")[1:]
        self.assertEqual(dict(zip(texts[::2], texts[1::2])), {
            "p.a[0]": "-1", "p.a[1]": "2", "p.bits": "5", "p.f": "0.5", "unset": "?", "q": "&total", "total": "7"})

    def test_without_graphviz(self) -> None:
        self.make("plain.html", NAME, "--function", "second_key", path="/nonexistent")
        self.open("", "plain.html")
        self.assertEqual(self.browser.texts("svg"), [])
        self.assertIn("(freed)", self.browser.texts("#memory")[0])
        self.assertIn("Install Graphviz", self.browser.texts("#details")[0])

    def test_errors_and_other_languages(self) -> None:
        (self.folder / "bad.c").write_text("int f( {\n")
        (self.folder / "goal.mlw").write_text("goal g: true (* c *)\n")
        self.make("mixed.html", "--each", "bad.c", "goal.mlw", "missing.c")
        self.open("", "mixed.html")
        self.assertEqual(self.browser.texts(".line.current"), ["int f( {"])
        self.browser.evaluate("document.querySelectorAll('nav button').forEach(e => e.click())")
        self.assertEqual(self.browser.texts(".line .comment"), ["(* c *)"])


if __name__ == "__main__":
    unittest.main()
