"""`--slurm` against stand-ins for Slurm's commands. PATH holds nothing else."""

import signal
import unittest

from harness import BUG, REFUTED, UNKNOWN, ProjectTest, await_condition, many_functions

# Runs the tasks at once, but for those that $LOSE matches as ROUND:TASK.
SBATCH = """
echo "$*" >>submitted
round=0
while read -r line; do round=$((round + 1)); done <submitted
for word; do
  case $word in --array=0-*) last=${word#--array=0-} ;; esac
done
task=0
while [ "$task" -le "$last" ]; do
  case $round:$task in
    $LOSE) ;;
    *) SLURM_ARRAY_TASK_ID=$task /bin/sh -c "$word" >>log 2>&1 ;;
  esac
  task=$((task + 1))
done
echo "4$round;cluster"
"""


class Slurm(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project({"a.c": many_functions(60), "b.c": BUG})
        self.environment |= {"PATH": str(self.root / "bin"), "LOSE": "none"}
        self.mock("sbatch", SBATCH)
        self.mock("squeue", "")
        self.mock("scancel", 'echo "$*" >>cancelled')

    def mock(self, name: str, script: str) -> None:
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
        (self.root / "bin" / name).chmod(0o755)

    def arrays(self) -> list[str]:
        return [word for word in (self.root / "submitted").read_text().split() if "--array" in word]

    def test_the_report_is_that_of_a_local_run(self) -> None:
        words = ("--list", "--cache", "it's a $cache", "--", "-DX='a b'")
        report = self.text(REFUTED, "--slurm", *words)
        self.assertEqual(report, self.text(REFUTED, "--list", "--no-cache"))
        self.assertEqual(self.text(REFUTED, "--slurm", *words), report)
        self.assertEqual(self.arrays(), ["--array=0-2"])

    def test_lost_tasks_are_submitted_again(self) -> None:
        self.environment["LOSE"] = "1:[02]"
        self.assertEqual(self.text(REFUTED, "--slurm"), self.text(REFUTED, "--no-cache"))
        self.assertEqual(self.arrays(), ["--array=0-2", "--array=0-1"])
        self.assertEqual(len(self.entries()), 2 + 61)

    def test_tasks_that_never_come_back_are_unknown_and_not_stored(self) -> None:
        self.environment["LOSE"] = "*"
        self.assertIn("lost by Slurm", self.text(UNKNOWN, "--slurm"))
        self.assertEqual(len(self.arrays()), 3)
        self.assertEqual(self.work(REFUTED), (0, 61))

    def test_a_failure_to_submit_is_an_error(self) -> None:
        self.mock("sbatch", "echo 'invalid partition' >&2; exit 1")
        self.assertIn("sbatch failed: invalid partition", self.error("--slurm"))
        (self.root / "bin" / "sbatch").unlink()
        self.assertIn("sbatch failed", self.error("--slurm"))
        self.assertIn("cannot write to the cache", self.error("--slurm", "--cache", "a.c/cache"))

    def test_an_interrupt_cancels_the_job(self) -> None:
        self.environment["LOSE"] = "*"
        self.mock("squeue", ": >asked; echo 41_0")
        run = self.start("--slurm", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        await_condition((self.root / "asked").exists)
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(), -signal.SIGINT)
        self.assertEqual((self.root / "cancelled").read_text(), "41\n")


if __name__ == "__main__":
    unittest.main()
