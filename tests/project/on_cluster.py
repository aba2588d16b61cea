"""`--slurm` on the real Slurm that with_slurm.sh starts."""

import os
import subprocess
import unittest

from harness import BUG, REFUTED, ProjectTest, await_condition, many_functions


def ask(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Cluster(ProjectTest):
    def test_a_cancelled_task_is_submitted_again(self) -> None:
        self.assertIn("SLURM_CONF", os.environ, "run this through with_slurm.sh")
        self.project({"a.c": many_functions(60), "b.c": BUG})
        ask("scontrol", "update", "PartitionName=main", "State=DOWN")
        run = self.start("--slurm", "--list")
        await_condition(lambda: ask("squeue", "--noheader"))
        first = ask("squeue", "--noheader", "--format=%F").split()[0]
        ask("scancel", f"{first}_1")
        ask("scontrol", "update", "PartitionName=main", "State=UP")
        self.assertEqual(run.communicate(), (self.text(REFUTED, "--list", "--no-cache"), ""))
        arrays = ask("squeue", "--noheader", "--states=all", "--format=%F").split()
        self.assertEqual(len(set(arrays)), 2)


if __name__ == "__main__":
    unittest.main()
