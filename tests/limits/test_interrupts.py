"""Ctrl-C ends every process that a command started, and harms no stored file. The binary is named by $SUREFOOT."""

import json
import os
import select
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SUREFOOT = os.path.abspath(os.environ["SUREFOOT"])
PATIENCE = 30
QUERY = "(declare-const n Int) (assert (> n 0)) (check-sat)"


class Interrupts(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # A stand-in for a prover holds this pipe open, as do its children.
        os.mkfifo(self.folder / "alive")
        self.alive = os.open(self.folder / "alive", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, self.alive)

    def script(self, name: str, last_line: str) -> str:
        path = self.folder / name
        path.write_text(f"#!/bin/sh\nexec 9> '{self.folder}/alive'\n{last_line}\n")
        path.chmod(0o700)
        return str(path)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """In a process group of its own, as a shell would."""
        run = subprocess.Popen(
            [SUREFOOT, *arguments],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}", "TMPDIR": str(self.folder)},
            stdout=subprocess.PIPE,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.enterContext(run)
        self.addCleanup(run.kill)
        return run

    def read(self, pipe: int) -> bytes:
        self.assertTrue(select.select([pipe], [], [], PATIENCE)[0], "the pipe is still open, and silent")
        return os.read(pipe, 3)

    def interrupt(self, run: subprocess.Popen[bytes]) -> None:
        os.killpg(run.pid, signal.SIGINT)
        self.assertEqual(run.wait(PATIENCE), -signal.SIGINT)

    def interrupt_prover(self, run: subprocess.Popen[bytes]) -> None:
        self.assertEqual(self.read(self.alive), b"up\n")
        self.interrupt(run)
        self.assertEqual(self.read(self.alive), b"")

    def test_check_with_a_prover_that_has_children(self) -> None:
        driver = {
            "version": 1,
            "printer": "smtlib",
            "command": [self.script("prover", "sleep 100 & echo up >&9; wait")],
            "proved": "unsat",
            "attempts": [{"name": "only", "round": 0, "seconds": 100}],
        }
        (self.folder / "own.json").write_text(json.dumps(driver))
        (self.folder / "a.mlw").write_text("goal g: 1 = 1")
        self.assertEqual(self.start("check", "a.mlw", "--session", "a.session").wait(), 0)
        saved = (self.folder / "a.session").read_text()
        self.interrupt_prover(self.start("check", "a.mlw", "--session", "a.session", "--driver", "./own.json"))
        self.assertEqual((self.folder / "a.session").read_text(), saved)

    def certify(self) -> str:
        (self.folder / "a.smt2").write_text(QUERY)
        self.assertEqual(self.start("solve", "a.smt2", "--certificate", "a.json").wait(), 0)
        return (self.folder / "a.json").read_text()

    def test_solve(self) -> None:
        saved = self.certify()
        # The models fill the pipe, so the run cannot end before it is interrupted.
        (self.folder / "a.smt2").write_text(f"(declare-const {'m' * 20000} Int)" + QUERY + "(check-sat)" * 100)
        run = self.start("solve", "a.smt2", "--model", "--certificate", "a.json")
        assert run.stdout
        self.assertEqual(self.read(run.stdout.fileno()), b"sat")
        self.interrupt(run)
        self.assertEqual((self.folder / "a.json").read_text(), saved)

    @unittest.skipUnless(Path(SUREFOOT).with_name("coq").joinpath("Definitions.vo").exists(), "needs the Coq library")
    def test_recheck(self) -> None:
        saved = self.certify()
        self.script("coqc", "trap '' INT; echo up >&9; exec sleep 100")
        self.interrupt_prover(self.start("recheck", "a.json"))
        self.assertEqual((self.folder / "a.json").read_text(), saved)


if __name__ == "__main__":
    unittest.main()
