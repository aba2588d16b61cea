"""Extracts WhyML, then compiles and runs the result. The binary is named by $SUREFOOT."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import random_programs

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
MACHINE = "use mach.int.Int32 use ref.Ref use list.List\n"

REFUSED_IN_C = {
    "let f (n: int) = n": "'f': the type 'int' is unbounded",
    "let f (l: list int32) = l": "'f': the type 'list int32' is recursive",
    "let f (g: int32 -> bool) = g 0": "is that of a function",
    "let f (n: int32) = let g () = n in g ()": "the function 'g' is local",
    "exception E let f () : unit raises { E } = raise E": "may raise the exception 'E'",
    "let r = ref (0: int32)": "'r': a global variable must be a constant",
    "let f (x: 'a) = x": "'f': it is polymorphic",
    "type t let f (x: t) = x": "the type 't' has no definition in C",
    "type t = < range 0 0x10000000000000000 > let f (x: t) = x": "more than 64 bits",
    "use array.Array let f (a: array bool) = a": "has unbounded indexes",
    "let rec g (x: 'a) : unit = g (x, x) let f () = g true": "grow without bound",
}
REFUSED_IN_BOTH = {
    "let f () = any int32": "'f': 'any' or a local 'val' has no code",
    "let f () = val g () : bool in g ()": "'f': the local 'g' has no body",
    "let f (r: ref bool) (ghost b: bool) = while r := true; b do () done": "ghost data decides",
    "goal g: true": "nothing to extract",
    "let f () = missing": "'missing'",
}


class Extract(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="extract é ")))

    def run_here(self, *command: str | Path, status: int = 0) -> str:
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stderr if status else run.stdout

    def extract(self, language: str, source: Path, *flags: str, status: int = 0) -> str:
        command = [os.environ["SUREFOOT"], "extract", "--to", language, str(source), *flags]
        return self.run_here(*command, status=status)

    def write(self, text: str, name: str = "input.mlw") -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def run_ocaml(self, source: Path, main: str, *flags: str) -> str:
        self.write(self.extract("ocaml", source, *flags) + main, "main.ml")
        self.run_here("ocamlfind", "ocamlc", "-package", "zarith", "-linkpkg", "main.ml")
        return self.run_here("./a.out")

    def run_c(self, source: Path, main: str) -> str:
        self.assertEqual(self.extract("c", source, "-o", "program.c"), "")
        self.write(f'#include "program.c"\n#include <stdio.h>\n{main}', "main.c")
        self.run_here("gcc", "-std=c11", "-Wall", "-Werror", "-pedantic", "-Wno-tautological-compare",
                      "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "main.c")
        return self.run_here("./a.out")

    def compare(self, source: Path, module: str, in_c: bool, *flags: str) -> None:
        """Runs each function that has its result in a comment before it."""
        text = source.read_text(encoding="utf-8").split(f"module {module}\n")[1].split("\nmodule ")[0]
        cases = re.findall(r"\(\* (-?\d+) \*\) let (test_\w+)", text)
        self.assertGreater(len(cases), 5)
        expected = [f"{name} {value}" for value, name in cases]
        show = "string_of_int" if in_c else "Z.to_string"
        main = "".join(f'let () = print_endline ("{name} " ^ {show} ({module}.{name} ()))\n'
                       for _, name in cases)
        self.assertEqual(self.run_ocaml(source, main, *flags).splitlines(), expected)
        if in_c:
            calls = "".join(f'printf("{name} %d\\n", {module}_{name}());\n' for _, name in cases)
            self.assertEqual(self.run_c(source, f"int main(void) {{{calls}}}").splitlines(), expected)

    def test_machine_programs(self) -> None:
        self.compare(HERE / "machine.mlw", "Machine", True)

    def test_whole_language(self) -> None:
        self.compare(HERE / "language.mlw", "Language", False, "--only", "Language")

    def test_library(self) -> None:
        self.compare(HERE / "language.mlw", "Library", False, "--only", "Library")

    def test_random_programs(self) -> None:
        seed = int(os.environ.get("SEED", "1"))
        self.compare(self.write(random_programs.program(seed, 60)), "Random", True)

    def test_union_find(self) -> None:
        source = EXAMPLES / "union_find.mlw"
        main = """module T = Of_types (struct type 'a cell = 'a ref end)
            module V = T.Of_values (struct
              let allocate = ref let load = (!) let store = (:=) let identical = (==) end)
            let () = let a, b = V.Client.main () in Printf.printf "%b %b" a b"""
        self.assertEqual(self.run_ocaml(source, main, "--only", "Client"), "true false")
        self.assertNotRegex(self.extract("ocaml", source), r"\b(rep|depth)\b")

    def test_verified_c_example(self) -> None:
        main = """int main(void) {
            int32_t numbers[] = {5, -3, 9, 0, 2};
            Array32_int32 a = {5, numbers};
            Sorting_sort(a);
            printf("%d %d %d", numbers[0], Sorting_search(a, 5), Sorting_search(a, 4));
        }"""
        self.assertEqual(self.run_c(EXAMPLES / "sorting.mlw", main), "-3 3 -1")

    def test_c_frees_what_cannot_get_out(self) -> None:
        source = self.write(MACHINE + """use mach.array.Array32
            val observe () : unit
            let fresh () = make 3 (7: int32)
            let rounds () = for _i = (1: int32) to 2 do let a = fresh () in observe (); a[0] <- 1 done""")
        main = """void Top_observe(void) { printf("%d", input_memory_newest->earlier == NULL); }
        int main(void) {
            Top_rounds();
            printf("%d", input_memory_mark() == NULL);
            printf("%d", Top_fresh().items[2]);
            input_memory_release(NULL);
            printf("%d", input_memory_mark() == NULL);
        }"""
        self.assertEqual(self.run_c(source, main), "11171")

    def test_what_is_undefined_is_a_parameter(self) -> None:
        source = self.write("""module Best
            type elt
            type duel = { left: elt; right: elt }
            exception Tie
            val ref duels : int
            val judge (d: duel) : bool raises { Tie }
            let winner (d: duel) =
              duels <- 1; try if judge d then d.left else d.right with Tie -> d.left end
            end""")
        main = """module T = Of_types (struct type elt = string end)
            module V = T.Of_values (struct let duels = ref Z.zero let judge d = T.Best.(d.left > d.right) end)
            let () = print_string V.Best.(winner { left = "a"; right = "b" })"""
        self.assertEqual(self.run_ocaml(source, main), "b")

    def test_libraries_and_strings(self) -> None:
        self.write('module M let text = "a\\"\\n*) é" let unused = any int end', "own.mlw")
        source = self.write("use own.M use io.StdIO let main () = print_string text")
        self.assertEqual(self.run_ocaml(source, "let () = Top.main ()", "-L", "."), 'a"\n*) é')

    def test_refusals(self) -> None:
        for language, cases in ("c", REFUSED_IN_C | REFUSED_IN_BOTH), ("ocaml", REFUSED_IN_BOTH):
            for text, message in cases.items():
                with self.subTest(text, language=language):
                    error = self.extract(language, self.write(MACHINE + text), "-o", "out", status=2)
                    self.assertIn(message, error)
                    self.assertRegex(error, r"input\.mlw(:2:\d+|(?=: error: nothing)): error: ")
                    self.assertFalse((self.folder / "out").exists())

    def test_usage(self) -> None:
        source = EXAMPLES / "union_find.mlw"
        self.assertIn("--to ocaml or --to c", self.extract("rust", source, status=2))
        self.assertIn("nothing named 'f'", self.extract("ocaml", source, "--only", "f", status=2))
        self.assertIn("cannot write", self.extract("ocaml", source, "-o", "no/such", status=2))
        self.assertNotIn("union", self.extract("ocaml", source, "--only", "UnionFind.find")[40:])


if __name__ == "__main__":
    unittest.main()
