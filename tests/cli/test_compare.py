import json
import math
import struct
import unittest

from program import INPUT, OUTPUT, ROOT, USAGE, ProgramTest

DIFFERENT = 1
PNG = str(ROOT / "tests/images/inputs/letter.png")


class Compare(ProgramTest):
    def pfm(self, name, grey, side=100, patch=None):
        """A flat image; `patch` is the grey of the 8x8 pixels at 20,30."""
        values = [
            patch if patch is not None and 20 <= x < 28 and 30 <= y < 38 else grey
            for y in reversed(range(side))
            for x in range(side)
            for _ in "RGB"
        ]
        header = f"PF\n{side} {side}\n-1\n".encode()
        (self.folder / name).write_bytes(
            header + struct.pack(f"<{len(values)}f", *values)
        )
        return name

    def differ(self, *words):
        return json.loads(
            self.call("compare", *words, "--json", status=DIFFERENT).stdout
        )

    def test_equal_images_match(self):
        result = self.call_json("compare", PNG, PNG)
        self.assertEqual(
            (result["passed"], result["hdr"], result["psnr"]), (True, False, None)
        )
        self.assertEqual(
            (result["rmse"], result["flip"], result["max_error"]), (0, 0, 0)
        )
        self.assertRegex(
            self.call("compare", PNG, PNG).stdout, r"(?s)RMSE.*PSNR.*FLIP.*\nmatch\n$"
        )

    def test_a_patch_is_found_and_the_limit_is_a_flag(self):
        pair = self.pfm("a.pfm", 0.5), self.pfm("b.pfm", 0.5, patch=1)
        result = self.differ(*pair)
        self.assertEqual((result["passed"], result["region"]), (False, [20, 30]))
        self.assertAlmostEqual(result["rmse"], 0.04)
        self.assertAlmostEqual(result["max_error"], 0.5)
        self.call("compare", *pair, "--max-region", "0.5")
        loose = (*pair, "--max-region", "1")
        self.assertIn(
            "mean error", self.differ(*loose, "--max-mean", "0.001")["reason"]
        )
        self.assertIn("FLIP", self.differ(*loose, "--max-flip", "0")["reason"])

    def test_differences_above_white_count(self):
        result = self.differ(self.pfm("a.pfm", 4), self.pfm("b.pfm", 5))
        self.assertGreater(result["flip"], 0.05)

    def test_nan_and_infinity_fail_with_valid_json(self):
        for value in math.nan, math.inf:
            name = self.pfm("a.pfm", 1, patch=value)
            self.assertEqual(self.differ(name, name)["non_finite"], 64)

    def test_another_size_fails_with_no_figures(self):
        result = self.differ(
            self.pfm("a.pfm", 1), self.pfm("b.pfm", 1, side=5), "--diff", "d.png"
        )
        self.assertIn("5x5", result["reason"])
        self.assertIsNone(result["rmse"])
        self.assertFalse((self.folder / "d.png").exists())

    def test_the_heat_map_marks_the_patch(self):
        pair = self.pfm("a.pfm", 0.5), self.pfm("b.pfm", 0.5, patch=0)
        self.differ(*pair, "--diff", "d.png")
        self.assertTrue(self.read("d.png").startswith(b"\x89PNG"))
        mean = self.differ(*pair, "--diff", "d.pfm")["flip"]
        errors = self.read_pfm("d.pfm")[::3]
        self.assertGreater(errors[(99 - 34) * 100 + 24], 0.9)
        self.assertEqual(errors[0], 0)
        self.assertAlmostEqual(sum(errors) / len(errors), mean)

    def test_mistakes_have_their_own_statuses(self):
        good = self.pfm("a.pfm", 1, side=2)
        self.assert_fails(INPUT, "none.png", "compare", "none.png", good)
        self.assert_fails(
            INPUT, "junk.png", "compare", good, self.write("junk.png", "text")
        )
        self.assert_fails(USAGE, "IMAGE", "compare", good)
        self.assert_fails(USAGE, "max-mean", "compare", good, good, "--max-mean", "nan")
        self.assert_fails(USAGE, "d.tiff", "compare", good, good, "--diff", "d.tiff")
        self.assert_fails(
            USAGE, "overwrite", "compare", good, good, "--diff", "./a.pfm"
        )
        self.call("compare", good, good, "--diff", "none/d.png", status=OUTPUT)


if __name__ == "__main__":
    unittest.main()
