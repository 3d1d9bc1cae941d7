"""Each scene flag has its effect. Pictures are judged by closed forms, or by each other."""

import math
import os
import unittest

from frozen import DEVICE, EVERY_FLAG, INPUT, STILL_LIFE, ReleaseTest, mean

# For each key of a scene file's `render`, a value that changes the picture.
SETTINGS = {
    "size": [12, 8],
    "spp": 5,
    "bounces": 0,
    "seed": 3,
    "clamp": 0.1,
    "exposure": -1,
    "tonemap": "aces",
    "noise": 0.5,
    "transparent": True,
    "ground": True,
    "clay": True,
    "wireframe": 1.5,
}


def as_flag(key: str, value: object) -> str:
    if isinstance(value, list):
        return f"--{key} {value[0]}x{value[1]}"
    return f"--{key}" if value is True else f"--{key} {value}"


class PictureTest(ReleaseTest):
    def picture(self, flags: str = "", **settings: object) -> bytes:
        render = {"size": [16, 12], "spp": 64} | settings
        self.write_json("scenes/own.json", **self.read_json(STILL_LIFE), render=render)
        self.call(
            f"render scenes/own.json -o out/a.png --device cpu --threads 2 {flags}"
        )
        return self.read("out/a.png")

    def linear(self, line: str) -> tuple[float, ...]:
        self.render(f"{line} -o out/a.pfm")
        return self.read_pfm("out/a.pfm")

    def test_a_flag_and_its_key_change_the_picture_alike(self) -> None:
        plain = self.picture()
        for key, value in SETTINGS.items():
            with self.subTest(key):
                # --noise alone would raise the limit of samples.
                flagged = self.picture(f"--spp 64 {as_flag(key, value)}")
                self.assertNotEqual(flagged, plain)
                self.assertEqual(flagged, self.picture(**{key: value}))

    def test_flags_win_over_keys_and_the_last_flag_wins(self) -> None:
        self.assertEqual(
            self.picture("--seed 1 --seed=2", seed=3), self.picture(seed=2)
        )

    def test_threads_change_no_byte(self) -> None:
        self.assertEqual(self.picture("--threads 1"), self.picture("--threads 3"))

    def test_bounces_count_from_emitters_alone(self) -> None:
        # Walls that emit 0.05 and reflect 0.95.
        for bounces in (0, 1, 3):
            values = self.linear(f"scenes/closed.json --spp 64 --bounces {bounces}")
            ratio = mean(values) / (1 - 0.95 ** (bounces + 1))
            self.assertAlmostEqual(ratio, 1, delta=0.05)

    def test_environments(self) -> None:
        self.write_json("empty.json", version=1)
        pixel = self.linear("empty.json --env 0.25,0.5,2 --exposure 3")[:3]
        self.assert_holds(list(pixel), [0.25, 0.5, 2.0])
        self.assertEqual(max(self.linear("empty.json --env none")), 0)
        names = ("sky", "studio", "inputs/landscape.pfm")
        means = {mean(self.linear(f"empty.json --env {name}")) for name in names}
        self.assertEqual(len(means - {0}), 3)

    def test_the_tone_maps_differ_and_neutral_is_the_default(self) -> None:
        names = ("neutral", "aces", "reinhard", "none")
        pictures = [self.picture(f"--tonemap {name}") for name in names]
        self.assertEqual(len(set(pictures)), 4)
        self.assertEqual(pictures[0], self.picture())

    def test_denoising_without_the_library_is_a_device_failure(self) -> None:
        absent = str(self.folder / "absent.so")
        self.render(
            f"{STILL_LIFE} -o out/a.png --denoise", DEVICE, RAYSMITH_OIDN=absent
        )
        self.write_json("own.json", version=1, render={"denoise": True})
        self.render("own.json -o out/a.png", DEVICE, RAYSMITH_OIDN=absent)

    @unittest.skipUnless(os.environ.get("RAYSMITH_OIDN"), "needs the denoiser")
    def test_denoising(self) -> None:
        denoised = self.picture("--denoise", spp=2)
        self.assertNotEqual(denoised, self.picture(spp=2))
        self.assertEqual(denoised, self.picture(spp=2, denoise=True))


class AimTest(ReleaseTest):
    def test_the_camera(self) -> None:
        for flags, eye in (
            ("", [1.0, 0.0, 2.0]),
            ("--azimuth 90", [3.0, 0.0, 0.0]),
            ("--elevation 30", [1.0, 1.0, math.sqrt(3)]),
            ("--up z --azimuth 0 --elevation 0", [1.0, -2.0, 0.0]),
        ):
            info = self.call_json(
                f"info {STILL_LIFE} --eye 1,0,2 --target 1,0,0 {flags}"
            )
            self.assert_holds(info["camera"], {"eye": eye, "target": [1.0, 0.0, 0.0]})

    def test_the_field_of_view_is_vertical_and_makes_a_camera_perspective(self) -> None:
        self.render("scenes/cards.json -o out/a.png --aov depth --fov 90")
        matrix = [[6.0, 0.0, 7.5], [0.0, 6.0, 5.5], [0.0, 0.0, 1.0]]
        expected = {"projection": "perspective", "K": matrix}
        self.assert_holds(self.read_json("out/a.camera.json"), expected)

    def test_normalize(self) -> None:
        bounds = self.call_json("info inputs/pair.obj --normalize")["bounds"]
        self.assert_holds(bounds, {"min": [-0.5, -0.2, 0.0], "max": [0.5, 0.2, 0.0]})


class InputTest(ReleaseTest):
    def test_strict_makes_a_warning_an_error(self) -> None:
        warnings = self.call_json("info inputs/warning.obj")["warnings"]
        self.assertEqual({type(warning) for warning in warnings}, {str})
        self.call("info inputs/warning.obj --strict", INPUT)
        self.render("inputs/warning.obj -o out/a.png")
        self.render("inputs/warning.obj -o out/b.png --strict", INPUT)
        self.assertEqual(self.files("out", "*.png"), {"a.png"})

    def test_info_and_bench_take_every_scene_flag(self) -> None:
        self.assertEqual(
            self.call_json(f"info {STILL_LIFE} {EVERY_FLAG} --denoise")["objects"], 2
        )
        bench = self.call_json(
            f"bench {STILL_LIFE} {EVERY_FLAG} --denoise --runs 1 --device cpu"
        )
        self.assertEqual(bench["rays"]["primary"], 16 * 12)


if __name__ == "__main__":
    unittest.main()
