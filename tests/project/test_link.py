"""Which definition each name means, across the units of a build."""

import unittest

from harness import PROVED, REFUTED, UNKNOWN, ProjectTest


def program(declarations: str, condition: str) -> str:
    """Its `main` is proved if the condition holds, and refuted if not."""
    return f"{declarations}\nint main(void) {{ return 1 / ({condition}); }}\n"


class Link(ProjectTest):
    def holds(self, files: dict[str, str], flags: str = "") -> None:
        self.project(files, flags)
        self.verdicts(PROVED, "--function", "main")

    def test_equal_static_names_stay_apart(self) -> None:
        part = "static int n = {0};\nstatic int get(void) {{ return n++; }}\n"
        part += "int f{0}(void) {{ return get(); }}\n"
        main = program("int f1(void), f2(void);", "f1() == 1 && f2() == 2 && f1() == 2")
        self.holds({"a.c": part.format(1), "b.c": part.format(2), "m.c": main})

    def test_equal_static_variables_are_distinct_objects(self) -> None:
        self.write("h.h", "static int *get(void) { static int n; return &n; }\n")
        other = '#include "h.h"\nint *other(void) { return get(); }\n'
        main = program('#include "h.h"\nint *other(void);', "get() != other()")
        self.holds({"a.c": other, "m.c": main})

    def test_strengths(self) -> None:
        weak = "__attribute__((weak)) int f(void) { return 1; }\nint g(void) { return f(); }\n"
        main = program("int g(void), h(void); extern int table[];", "g() + h() == table[2]")
        strong = 'int f(void) { return 2; }\nint h(void) __attribute__((alias("f")));\n'
        self.holds({"a.c": weak, "b.c": strong + "int table[] = {0, 0, 4};\n", "m.c": main})
        self.assertNotIn("a.c f proved", self.verdicts(PROVED))

    def test_weak_declarations(self) -> None:
        main = program("__attribute__((weak)) int f(void);", "f()")
        self.project({"m.c": main})
        self.assertIn("weak symbol", self.reason("main"))
        self.holds({"m.c": main, "a.c": "int f(void) { return 1; }\n"})

    def test_tentative_definitions(self) -> None:
        files = {"a.c": "int n;\nvoid set(void) { n = 1; }\n"}
        files["m.c"] = program("int n; void set(void);", "set(), n")
        self.holds(files, "-fcommon")
        self.project(files)
        self.assertIn("'n', which several files define", self.reason("main"))

    def test_variable_arguments(self) -> None:
        second = """#include <stdarg.h>
        int second(int n, ...) {
          va_list list; va_start(list, n); n = va_arg(list, int); va_end(list); return n;
        }
        int first(int n, ...) { return n; }
        """
        declarations = "int second(int, ...), first(int, ...);"
        self.holds({"a.c": second, "m.c": program(declarations, "second(0, 5) == first(5, 1)")})

    def test_declarations_that_do_not_match(self) -> None:
        for declaration, call, definition in (
            ("int f(int *);", "f(0)", "struct s { int a[9]; }; int f(struct s s) { return 1; }"),
            ("int f(int, ...);", "f(0, 1)", "int f(int a, long b) { return 1; }"),
            ("int f(void);", "f()", "int f = 1;"),
            ("extern int f[];", "f[0]", ""),
        ):
            self.project({"m.c": program(declaration, call), "a.c": definition + "\n"})
            self.assertRegex(self.reason("main"), "definition of 'f'|'f', whose size")

    def test_a_definition_replaces_the_library_in_every_unit(self) -> None:
        calls = 'memset(text, 1, 9) == 0 && strlen(text) == 7 && printf("%s", (char *)0) == 3'
        main = program("#include <string.h>\n#include <stdio.h>\nchar text[2];", calls)
        own = """void *memset(void *p, int c, unsigned long n) { return 0; }
        unsigned long strlen(const char *s) { return 7; }
        int printf(const char *format, ...) { return 3; }
        """
        self.holds({"m.c": main, "a.c": own})
        self.assertEqual(self.work(PROVED, "--function", "main"), (0, 0))
        self.project({"m.c": main})
        self.verdicts(REFUTED)

    def test_the_library_has_one_state(self) -> None:
        start = '#include <string.h>\nchar text[] = "a b";\n'
        start += 'void start(void) { strtok(text, " "); }\n'
        condition = "start(), *strtok(0, \" \") == 'b'"
        main = program("#include <string.h>\nvoid start(void);", condition)
        self.holds({"a.c": start, "m.c": main})

    def test_exit_runs_the_handlers_of_another_unit(self) -> None:
        setup = "#include <stdlib.h>\nint *p;\nstatic void last(void) { *p = 0; }\n"
        setup += "void setup(void) { atexit(last); }\n"
        for ending in ("exit(0)", "return 0"):
            main = "#include <stdlib.h>\nvoid setup(void);\n"
            main += f"int main(void) {{ setup(); {ending}; }}\n"
            self.project({"m.c": main, "z.c": setup})
            finding = self.document(REFUTED, "--function", "main")["findings"][0]
            self.assertEqual((finding["file"], finding["line"]), ("z.c", 3))

    def test_a_constructor_in_another_unit(self) -> None:
        constructor = "int n = 1;\n__attribute__((constructor)) static void c(void) { n = 0; }\n"
        self.project({"a.c": constructor, "m.c": program("extern int n;", "n")})
        self.assertIn("constructor", self.reason("main"))

    def test_another_unit_completes_a_type(self) -> None:
        self.project(
            {
                "a.c": "struct n;\nvoid walk(struct n *);\nvoid f(struct n *x) { walk(x); }\n",
                "b.c": "struct n { struct n *next; };\n"
                "void walk(struct n *x) { while (x) x = x->next; }\n",
            }
        )
        first, second = self.document(PROVED)["functions"]
        self.assertEqual(first["requires"], second["requires"])

    def test_functions_of_headers_are_judged_once_for_each_text(self) -> None:
        same = "static inline int same(void) { return 1; }\n"
        self.write("h.h", same + "static int by(void) { return 1 / N; }\n")
        unit = '#define N {}\n#include "h.h"\nint {}(void) {{ return same() && by(); }}\n'
        self.project({f"{name}.c": unit.format(n, name) for name, n in zip("abc", "110")})
        self.assertEqual(
            self.verdicts(REFUTED),
            ["a.c a proved", "b.c b proved", "c.c c refuted"]
            + ["h.h same proved", "h.h by proved", "h.h by refuted"],
        )


class Annotations(ProjectTest):
    CONTRACT = "/*@ assigns \\nothing; ensures \\result == 1; */\nint one(void);\n"
    CALLER = "/*@ ensures \\result == 2; */\nint two(void) { return one() + one(); }\n"

    def test_a_contract_in_a_header(self) -> None:
        self.write("one.h", self.CONTRACT)
        include = '#include "one.h"\n'
        callee = include + "int one(void) { return 1; }\n"
        self.project({"a.c": include + self.CALLER + "int apart(void) { return 0; }", "b.c": callee})
        self.assertNotIn("the contract of", self.text(PROVED, "--list"))
        self.assertEqual(self.work(PROVED), (0, 0))
        self.write("b.c", callee.replace("return 1", "return 2"))
        self.assertIn("relies on the contract of 'one', which is refuted", self.text(REFUTED, "--list"))
        self.write("b.c", callee)
        self.write("one.h", self.CONTRACT.replace("1", "3"))
        self.assertEqual(self.work(REFUTED), (2, 2))

    def test_a_body_must_meet_a_contract_that_only_its_caller_sees(self) -> None:
        self.project({"a.c": self.CONTRACT + self.CALLER, "b.c": "int one(void) { return 0; }\n"})
        self.assertIn("b.c one refuted", self.verdicts(REFUTED))

    def test_a_file_of_contracts(self) -> None:
        self.project({"a.c": "int one(void);\n" + self.CALLER + "int f(void) { return 1 / one(); }"})
        self.assertEqual(self.verdicts(UNKNOWN), ["a.c two unknown", "a.c f unknown"])
        self.write("system.h", self.CONTRACT)
        self.write("surefoot.yml", "contracts: [system.h]\n")
        self.assertEqual(self.verdicts(PROVED), ["a.c two proved", "a.c f proved"])
        self.assertIn("assumed: the contract of 'one' (system.h:1)", self.text(PROVED))

    def test_the_lemmas_of_a_header_are_judged_once(self) -> None:
        self.write("h.h", "/*@ lemma wrong: \\forall integer x; x > 0; */\n")
        self.project({"a.c": '#include "h.h"\n', "b.c": '#include "h.h"\n'})
        self.assertRegex(" ".join(self.verdicts(None)), "^h.h wrong (unknown|refuted)$")

    def test_an_annotation_that_is_not_understood_is_not_ignored(self) -> None:
        self.project({"a.c": "/*@ predicate p = ; */\nint x;\nint f(void) { return 0; }\n"})
        self.assertEqual(self.verdicts(UNKNOWN), ["a.c f unknown"])


class Programs(ProjectTest):
    def test_each_program_has_its_own_callbacks(self) -> None:
        runner = "int hook(void);\nint run(void) { return hook(); }\n"
        test = "int run(void);\nint hook(void) {{ return {}; }}"
        self.project(
            {"lib.c": runner} | {f"t{n}.c": program(test.format(n), "run()") for n in (0, 1)}
        )
        verdicts = self.verdicts(REFUTED, "--function", "main")
        self.assertEqual(verdicts, ["t0.c main refuted", "t1.c main proved"])
        self.assertIn("'hook', which several files define", self.reason("run"))

    def test_one_programs_callback_does_not_replace_the_default_in_another(self) -> None:
        runner = "__attribute__((weak)) int hook(void) { return 0; }\n"
        self.project(
            {
                "lib.c": runner + "int run(void) { return hook(); }\n",
                "own.c": program("int run(void);\nint hook(void) { return 1; }", "run()"),
                "plain.c": program("int run(void);", "run()"),
            }
        )
        verdicts = self.verdicts(REFUTED, "--function", "main")
        self.assertEqual(verdicts, ["own.c main proved", "plain.c main refuted"])

    def test_the_nearest_definition_is_chosen_and_the_report_says_so(self) -> None:
        files = {}
        for n in (0, 1):
            files[f"p{n}/main.c"] = program("int get(void);", "get()")
            files[f"p{n}/get.c"] = f"int get(void) {{ return {n}; }}\n"
        self.project(files)
        verdicts = self.verdicts(REFUTED, "--function", "main")
        self.assertEqual(verdicts, ["p0/main.c main refuted", "p1/main.c main proved"])
        self.assertIn("assumed: a name that several files define", self.text(REFUTED))

    def test_a_test_that_includes_the_library(self) -> None:
        self.project(
            {
                "lib.c": "int get(void) { return 1; }\n",
                "user.c": program("int get(void);", "get()"),
                "whitebox.c": program('#include "lib.c"', "get()"),
            }
        )
        self.assertEqual(
            self.verdicts(PROVED),
            ["lib.c get proved", "user.c main proved", "whitebox.c main proved"],
        )

    def test_one_programs_replacement_is_not_anothers(self) -> None:
        length = '#include <string.h>\nint length(void) { return strlen("a"); }\n'
        own = "int length(void);\nunsigned long strlen(const char *s) { return 0; }"
        plain = program("int length(void);", "length()")
        self.project({"lib.c": length, "a.c": program(own, "length()"), "b.c": plain})
        verdicts = self.verdicts(UNKNOWN, "--function", "main")
        self.assertEqual(verdicts, ["a.c main unknown", "b.c main proved"])

    def test_models_do_not_call_the_replacement_of_another_program(self) -> None:
        header = "#include <stdlib.h>\n"
        failing = header + "void *malloc(size_t size) { return NULL; }"
        self.project(
            {"a.c": program(failing, "!calloc(1, 1)"), "b.c": program(header, "!calloc(1, 1)")}
        )
        self.assertEqual(self.verdicts(REFUTED, "b.c"), ["b.c main refuted"])


if __name__ == "__main__":
    unittest.main()
