"""Suites of version 1 pass against the release's references; `test` and `compare`."""

import os
import unittest
from xml.etree import ElementTree

from frozen import DIFFERENT, INPUT, USAGE, ReleaseTest, released

TEST = "test --device cpu --threads 2"
LIMITS = ("mean", "region", "alpha", "flip")


class SuiteTest(ReleaseTest):
    def test_the_references_pass(self) -> None:
        self.call(f"{TEST} suite/suite.json --report out")
        report = ElementTree.fromstring(self.read("out/junit.xml"))
        self.assertCountEqual(
            [case.get("name") for case in report.iter("testcase")],
            [case["name"] for case in self.read_json("suite/suite.json")["cases"]],
        )
        self.assertIn(b"<html", self.read("out/index.html"))
        self.assertEqual(self.files("suite", "*.candidate.*"), set())

    @unittest.skipUnless(os.environ.get("RAYSMITH_OIDN"), "needs the denoiser")
    def test_the_denoised_reference_passes(self) -> None:
        self.call(f"{TEST} suite/denoised.json")

    def test_a_failure_leaves_a_candidate_until_it_is_updated(self) -> None:
        wrong = self.read("suite/lens.png")
        self.write("suite/lights.png", wrong)
        self.call(f"{TEST} suite/suite.json --filter lens")
        self.call(f"{TEST} suite/suite.json --filter 'l*ts' --report out", DIFFERENT)
        self.assertEqual(self.files("suite", "*.candidate.*"), {"lights.candidate.png"})
        self.assertEqual(self.read("suite/lights.png"), wrong)
        report = ElementTree.fromstring(self.read("out/junit.xml"))
        self.assertEqual(len(report.findall(".//testcase/failure")), 1)

        self.call(f"{TEST} suite/suite.json --filter lights --update")
        self.assertEqual(self.files("suite", "*.candidate.*"), set())
        self.call(f"{TEST} suite/suite.json --filter lights")

    def test_each_threshold_limits_and_a_case_wins_over_its_suite(self) -> None:
        suite = self.read_json("suite/suite.json")
        suite["thresholds"] = dict.fromkeys(LIMITS, 1)
        case = {"name": "a", "scene": "../scenes/lens.json", "reference": "figure.png"}
        self.write_json("suite/own.json", **suite | {"cases": [case]})
        self.call(f"{TEST} suite/own.json")
        for limit in LIMITS:
            strict = case | {"thresholds": {limit: 0.01}}
            self.write_json("suite/own.json", **suite | {"cases": [strict]})
            self.call(f"{TEST} suite/own.json", DIFFERENT)

    def test_statuses(self) -> None:
        self.call(f"{TEST} suite/suite.json --filter absent", USAGE)
        self.call(f"{TEST} absent.json", INPUT)
        (self.folder / "suite/lens.png").unlink()
        self.call(f"{TEST} suite/suite.json --filter lens", DIFFERENT)
        (self.folder / "scenes/lights.json").unlink()
        self.call(f"{TEST} suite/suite.json --filter 'l*s'", INPUT)


class CompareTest(ReleaseTest):
    def test_json(self) -> None:
        for images, status, name in (
            ("suite/lights.png suite/lens.png", DIFFERENT, "compare.json"),
            ("suite/aim.pfm suite/aim.pfm", 0, "compare-equal.json"),
            ("suite/lights.png suite/cards.png", DIFFERENT, "compare-sizes.json"),
        ):
            with self.subTest(name):
                result = self.call_json(f"compare {images}", status)
                self.assert_holds(result, released(name), {"reason"})

    def test_each_limit(self) -> None:
        loose = " ".join(f"--max-{limit} 1" for limit in LIMITS)
        line = f"compare suite/figure.png suite/lens.png {loose}"
        self.call(line)
        for limit in LIMITS:
            self.call(f"{line} --max-{limit} 0.01", DIFFERENT)

    def test_the_heat_map(self) -> None:
        line = "compare suite/lights.png suite/lens.png"
        self.call(f"{line} --diff out/heat.png", DIFFERENT)
        self.assertEqual(self.png_size("out/heat.png"), (40, 30))

    def test_a_missing_image(self) -> None:
        self.call("compare suite/lens.png absent.png", INPUT)


if __name__ == "__main__":
    unittest.main()
