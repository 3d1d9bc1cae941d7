import re
import unittest

from program import CORNELL, ROOT, USAGE, ProgramTest


class Usage(ProgramTest):
    def test_help_and_version(self):
        self.assertRegex(self.call("--version").stdout, r"^raysmith \d+\.\d+\.\d+\n")
        self.assertIn("render", self.call("--help").stdout)
        self.assertEqual(
            self.call("help", "render").stdout, self.call("render", "-h").stdout
        )
        self.assert_fails(USAGE, "Usage: raysmith COMMAND")

    def test_every_flag_is_in_the_manual(self):
        manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
        for command in ("render", "info", "pack", "export", "bench", "devices"):
            for flag in re.findall(r"--[a-z]+", self.call(command, "--help").stdout):
                self.assertIn(flag, manual)

    def test_mistakes_are_named(self):
        self.assert_fails(USAGE, 'did you mean "render"?', "rendr")
        self.assert_fails(USAGE, "usage: raysmith render INPUT", "render")
        self.assert_fails(USAGE, 'unexpected "b.json"', "info", "a.json", "b.json")
        self.assert_fails(USAGE, "-o picture.png", "render", CORNELL)
        for flags, message in [
            ("--sise 8x8", "unknown flag --sise; did you mean --size?"),
            ("-spp 4", "did you mean --spp?"),
            ("--zebra", "see raysmith render --help"),
            ("--spp", "--spp needs a value"),
            ("--spp --strict", "--spp needs a value"),
            ("--spp 0", "--spp: must be from 1 to"),
            ("--spp 2.5", "whole number"),
            ("--seed -1", "--seed: must be from 0"),
            ("--size 640", "expected WxH"),
            ("--size 0x10", "--size: must be from 1"),
            ("--fov nan", "expected a number"),
            ("--exposure 1,5", "expected a number"),
            ("--eye 1,2", "three numbers"),
            ("--eye 1,2,3 --target 1,2,3", "the same point"),
            ("--tonemap reinhardt", 'did you mean "reinhard"?'),
            ("--env studoi", 'did you mean "studio"?'),
            ("--env 1,-1,1", "at least 0"),
            ("--device metal", "expected auto, cpu, cuda or cuda:N"),
            ("--strict=yes", "takes no value"),
            ("other.json", "two outputs would share"),
        ]:
            with self.subTest(flags):
                self.assert_fails(
                    USAGE, message, "render", CORNELL, "-o", "a.png", *flags.split()
                )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_values_may_be_negative_attached_or_repeated(self):
        name = self.write_scene("-scene.json")
        flags = ["--eye", "9,9,9", "--eye", "-1,2,3", "--target=0,-0.5,0", "--json"]
        self.assertIn("-0.5", self.call("info", *flags, "--", name).stdout)
        camera = self.call_json("info", CORNELL, *flags)["camera"]
        self.assertEqual(camera, {"eye": [-1, 2, 3], "target": [0, -0.5, 0]})


if __name__ == "__main__":
    unittest.main()
