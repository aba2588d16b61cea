"""The SARIF report."""

import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema
import yaml
from running import HERE, SAMPLE, check, line_of

SCHEMA = json.loads((HERE / "sarif-schema-2.1.0.json").read_text(encoding="utf-8"))


def flow(result: Any) -> list[tuple[int, str]]:
    places = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
    return [(place["physicalLocation"]["region"]["startLine"], place["message"]["text"]) for place in places]


class Sarif(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "a é#.c").write_text(SAMPLE, encoding="utf-8")

    def report(self, *words: str, status: int) -> Any:
        run = check(self.folder, "--format", "sarif", *words)
        self.assertEqual(run.returncode, status, run.stderr)
        document = json.loads(run.stdout)
        jsonschema.validate(document, SCHEMA)
        return document["runs"][0]

    def test_results_and_flows(self) -> None:
        run = self.report("./a é#.c", status=1)
        rules = run["tool"]["driver"]["rules"]
        results = {result["ruleId"]: result for result in run["results"]}
        self.assertEqual([(rules[each["ruleIndex"]]["id"], each["level"]) for each in run["results"]],
                         [("memory", "error"), ("leaks", "error"), ("arithmetic", "error"),
                          ("termination", "error"), ("unknown", "warning")])
        place = results["memory"]["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"], {"uri": "a%20%C3%A9%23.c", "uriBaseId": "SRCROOT"})
        line = SAMPLE.splitlines()[place["region"]["startLine"] - 1]
        self.assertIn(line[place["region"]["startColumn"] - 1 :], ("second->key;", "key;"))

        steps = flow(results["memory"])
        self.assertEqual(steps[0], (line_of("struct node *list = NULL"), "list = NULL"))
        self.assertIn((line_of("list = push(list"), "calls push, list = block 1, key = 10"), steps)
        self.assertIn((line_of("cell->key = key"), "key of block 3 = 20"), steps)
        self.assertIn((line_of("free(second)"), "block 2 is freed"), steps)
        self.assertEqual(steps[-1], (line_of("return second"), "'second' is read after it was freed"))
        self.assertEqual(flow(results["leaks"])[-2][0], line_of("return cell"))
        long = flow(results["arithmetic"])
        self.assertEqual(len(long), 101)
        self.assertRegex(long[20][1], r"^after 2\d\d more steps")
        self.assertEqual(flow(results["termination"])[-1][1], "and so on, for ever")

    def test_files_outside_the_folder(self) -> None:
        run = self.report(str(HERE / "sample.c"), "--function", "forget", status=1)
        artifact = run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]
        self.assertEqual(artifact, {"uri": (HERE / "sample.c").as_uri()})

    def test_proofs_and_assumptions(self) -> None:
        run = self.report("a é#.c", "--function", "push", "--malloc-never-fails", status=0)
        self.assertEqual(run["results"], [])
        self.assertIn("malloc never fails", json.dumps(run["invocations"]))

    def test_errors(self) -> None:
        for words in ["missing.c"], ["--no-such-option"]:
            self.assertFalse(self.report(*words, status=2)["invocations"][0]["executionSuccessful"])

    def test_json_has_no_steps(self) -> None:
        text = check(self.folder, "--format", "json", "a é#.c", "--function", "forget").stdout
        self.assertNotIn("steps", json.loads(text)["findings"][0])

    def test_sample_job_uploads_what_it_writes(self) -> None:
        workflow = yaml.safe_load((HERE.parent.parent / "examples/github-actions.yml").read_text())
        steps = workflow["jobs"]["surefoot"]["steps"]
        uploaded = next(step["with"]["sarif_file"] for step in steps if "sarif" in step.get("uses", ""))
        self.assertTrue(any(f"--format sarif > {uploaded}" in step.get("run", "") for step in steps))


if __name__ == "__main__":
    unittest.main()
