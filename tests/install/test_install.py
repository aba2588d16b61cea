"""The Debian package and `cmake --install`, used from outside the checkout."""

import gzip
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SUREFOOT"]).parent
ROOT = Path(__file__).resolve().parent.parent.parent
COMMANDS = sorted(name for path in (ROOT / "src/cli").glob("*.c")
                  for name in re.findall(r"^Status command_(\w+)\(Arena", path.read_text(), re.MULTILINE))


class Installed(unittest.TestCase):
    folder: Path
    package: Path
    prefix: Path

    @classmethod
    def run_here(cls, *command: str | Path, **environment: str) -> str:
        run = subprocess.run(command, cwd=cls.folder, capture_output=True, text=True, check=False,
                             env={**os.environ, **environment})
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout + run.stderr

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.run_here("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder)
        (cls.package,) = cls.folder.glob("surefoot_*.deb")
        cls.run_here("dpkg-deb", "--extract", cls.package, "unpacked")
        cls.prefix = cls.folder / "unpacked/usr"

    def options(self, command: str) -> list[str]:
        text = self.run_here(self.prefix / "bin/surefoot", command, "--help")
        return re.findall(r"--[a-z-]+", "".join(re.findall(r"^  -.*?  ", text, re.MULTILINE)))

    def check_examples(self, prefix: Path) -> None:
        examples = [prefix / "share/doc/surefoot/examples" / name for name in ("list.c", "stack.sf", "sorting.mlw")]
        report = self.run_here(prefix / "bin/surefoot", "check", "-j1", "--each", *examples)
        self.assertRegex(report, r"\d+ proved, 0 refuted, 0 unknown")

    def test_package_does_the_main_job(self) -> None:
        self.check_examples(self.prefix)

    def test_cmake_install(self) -> None:
        self.run_here("cmake", "--install", BUILD, "--prefix", self.folder / "a prefix")
        self.check_examples(self.folder / "a prefix")

    def test_package_depends_on_what_is_loaded(self) -> None:
        depends = re.findall(r"(?:^|, )([\w.+-]+)", self.run_here("dpkg-deb", "--field", self.package, "Depends"))
        binary = (self.prefix / "bin/surefoot").read_bytes()
        named = {path.decode() for path in re.findall(rb"/usr/lib/[\w./-]+(?=\0)", binary)}
        paths = [f"{path}/include/stddef.h" if Path(path).is_dir() else path for path in named]
        self.assertGreaterEqual(len(paths), 2)
        for path in [*paths, "*/libz3.so.4", "*/libjansson.so.4", "/usr/include/stdlib.h"]:
            self.assertIn(self.run_here("dpkg-query", "--search", path).split(":")[0], depends)

    def test_example_client(self) -> None:
        (configuration,) = self.prefix.rglob("surefoot.pc")
        flags = self.run_here("pkg-config", "--cflags", "--libs", configuration)
        source = self.prefix / "share/doc/surefoot/examples/client/client.c"
        self.run_here("gcc", "-std=c99", "-Wall", "-Werror", source, *shlex.split(flags))
        output = self.run_here("./a.out", LD_LIBRARY_PATH=str(configuration.parent.parent))
        for line in "last: proved", "first: refuted", "list.c:6: ", "doubling: proved", "check-sat: proved":
            self.assertIn(line, output)

    def test_manual_has_every_command_and_option(self) -> None:
        page = self.folder / "page.1"
        page.write_bytes(gzip.decompress((self.prefix / "share/man/man1/surefoot.1.gz").read_bytes()))
        self.assertEqual(self.run_here("groff", "-man", "-ww", "-z", page), "")
        text = self.run_here("groff", "-man", "-Tascii", "-P-cbou", page)
        parts = re.split(r"^SUREFOOT ([A-Z]+)$", text, flags=re.MULTILINE)
        sections = {name.lower(): part for name, part in zip(parts[1::2], parts[2::2])}
        self.assertEqual(sorted(sections), COMMANDS)
        for command in COMMANDS:
            for option in self.options(command):
                self.assertIn(option, sections[command])

    def in_bash(self, *words: str) -> list[str]:
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _surefoot "$1"; echo "${COMPREPLY[@]}"')
        return self.run_here("bash", "-c", script, self.prefix / "share/bash-completion/completions/surefoot",
                             self.prefix / "bin/surefoot", *words).split()

    def in_zsh(self, *words: str) -> list[str]:
        script = ('compadd() { print -r -- ${@:#--} }; words=("${@:2}"); CURRENT=$#words; PREFIX=$words[-1];'
                  'fpath=($1); autoload _surefoot; _surefoot')
        return self.run_here("zsh", "-fc", script, "zsh", self.prefix / "share/zsh/vendor-completions",
                             self.prefix / "bin/surefoot", *words).split()

    def test_completion_offers_commands_and_options(self) -> None:
        for complete in self.in_bash, self.in_zsh:
            self.assertEqual(sorted(word for word in complete("") if word[0] != "-"), COMMANDS)
            for command in COMMANDS:
                self.assertEqual(complete(command, "--"), self.options(command))

    def test_completion_offers_values(self) -> None:
        self.assertEqual(self.in_bash("check", "--property", "=", "leaks,t"), ["leaks,termination"])
        self.assertEqual(self.in_bash("check", "a.c", "--", "--f"), [])
        for command, option in ("check", "--format"), ("extract", "--to"):
            text = self.run_here(self.prefix / "bin/surefoot", command, "--help")
            listed = re.findall(rf"{option}=\w+ +(?:Report as|Write) (.*)", text)[0]
            self.assertEqual(self.in_bash(command, option, ""),
                             re.split(r", | or ", listed.replace(" (the default)", "")))


if __name__ == "__main__":
    unittest.main()
