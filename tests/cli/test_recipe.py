"""The flags that make one data set of a mixed collection."""

import base64
import json
import math
import os
import struct
import unittest
from pathlib import Path

from program import INPUT, TRIANGLE, USAGE
from test_cameras import AT_Z_5, CPU, LENS, QUICK, CameraTest, transform

CUBE = "".join(f"v {i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8)) + (
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
)


def gltf(camera):
    """A single-sided triangle at z = 0, from (10, 0) to (12, 4), with a lamp and a camera."""
    corners = base64.b64encode(
        struct.pack("<9f", 10, 0, 0, 12, 0, 0, 10, 4, 0)
    ).decode()
    lamp = {"KHR_lights_punctual": {"light": 0}}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "extensions": {
                "KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 900}]}
            },
            "scenes": [{"nodes": [0, 1, 2]}],
            "nodes": [
                {"mesh": 0},
                {"camera": 0, "translation": [10.5, 1, 9]},
                {"extensions": lamp, "translation": [11, 2, 1]},
            ],
            "cameras": [camera],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
            "meshes": [
                {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}
            ],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [
                {
                    "byteLength": 36,
                    "uri": f"data:application/octet-stream;base64,{corners}",
                }
            ],
        }
    )


class RecipeTest(CameraTest):
    def setUp(self):
        super().setUp()
        self.write("cube.obj", CUBE)
        self.write(
            "narrow.gltf", gltf({"type": "perspective", "perspective": {"yfov": 0.3}})
        )
        self.write(
            "flat.gltf", gltf({"type": "orthographic", "orthographic": {"ymag": 3}})
        )

    def render(self, flags, **expected):
        return self.call("render", *flags.split(), *QUICK, **expected)

    def refuses(self, status, message, flags):
        self.assert_fails(status, message, "render", *flags.split(), *QUICK)

    def files(self, folder):
        root = self.folder / folder
        return {p.relative_to(root): p.read_bytes() for p in root.rglob("*.*")}

    def eyes(self, name):
        frames = self.read_json(name)["frames"]
        return [transform(frame["transform_matrix"], (0, 0, 0)) for frame in frames]

    def assert_in_frame(self, name, width):
        """Something is seen, and nothing at the picture's edge."""
        depth = self.read_npy(name)
        self.assertTrue(any(depth), name)
        edge = (
            depth[:width] + depth[-width:] + depth[::width] + depth[width - 1 :: width]
        )
        self.assertFalse(any(edge), name)


class RandomViews(RecipeTest):
    def test_every_file_gets_one_lens_and_fits(self):
        flags = "--normalize --two-sided --random-views 12 --aov depth --write-cameras {name}.json"
        self.call(
            "render",
            "cube.obj",
            "narrow.gltf",
            "flat.gltf",
            "-o",
            "{name}{frame}.png",
            *flags.split(),
            "--size",
            "64x96",
            *CPU,
        )
        for name in ("cube", "narrow", "flat"):
            self.assertAlmostEqual(
                self.read_json(f"{name}.json")["camera_angle_y"], math.radians(40)
            )
            eyes = self.eyes(f"{name}.json")
            for view, eye in enumerate(eyes):
                self.assertAlmostEqual(math.hypot(*eye), math.hypot(*eyes[0]))
                record = self.read_json(f"{name}{view}.camera.json")
                self.assert_near(
                    transform(record["world_to_camera"], (0, 0, 0))[:2], (0, 0)
                )
                if name == "cube":
                    self.assert_in_frame(f"cube{view}.depth.npy", 64)
        self.assertNotEqual(self.eyes("narrow.json"), self.eyes("flat.json"))

    def test_a_set_is_the_same_however_it_is_sharded_or_ordered(self):
        self.write("envs.txt", "sky\n# none\n1,0,0\n0,1,0\nstudio\n")
        flags = "--random-views 3 --env-list envs.txt --aov depth --seed 5"
        self.render(f"cube.obj flat.gltf -o whole/{{name}}{{frame}}.png {flags}")
        for k in range(4):
            self.render(
                f"flat.gltf cube.obj -o parts/{{name}}{{frame}}.png {flags} --shard {k}/4"
            )
        self.assertEqual(self.files("parts"), self.files("whole"))
        self.refuses(
            USAGE,
            "does not match",
            f"cube.obj -o whole/{{name}}{{frame}}.png {flags} --seed 6 --skip-existing",
        )

    def test_views_cover_their_band_evenly_and_never_change(self):
        flags = "cube.obj -o {frame}.png --write-cameras t.json --normalize --eye 0,0,1 --up z"
        self.render(f"{flags} --random-views 400 --elevations 0,90 --shard 0/400")
        eyes = self.eyes("t.json")
        self.assert_near([sum(axis) / 400 for axis in zip(*eyes)], (0, 0, 0.5), 0.07)
        self.assertGreaterEqual(min(z for _, _, z in eyes), 0)
        self.assert_near(eyes[0], (-0.11025, 0.80252, 0.58635), 1e-4)
        self.render(f"{flags} --random-views 2 --elevations 0,90")
        self.assertEqual(self.eyes("t.json"), eyes[:2])

    def test_flags_that_disagree_are_refused(self):
        for flags, message in [
            ("--random-views 2 --turntable 2", "both set the camera"),
            ("--random-views 2 --elevation 9", "both set the camera"),
            ("--random-views 2 --elevations 50,10", "expected LOW,HIGH"),
            ("--elevations 0,10", "needs --random-views"),
            ("--env sky --env-list a.txt", "both set the environment"),
        ]:
            self.refuses(USAGE, message, f"cube.obj -o {{frame}}.png {flags}")

    @unittest.skipUnless(
        os.environ.get("RAYSMITH_TEST_DATA"), "RAYSMITH_TEST_DATA is unset"
    )
    def test_the_recipe_holds_over_the_samples(self):
        models = sorted(
            Path(os.environ["RAYSMITH_TEST_DATA"]).glob("gltf/*/*/*.gl[bt]*")
        )
        self.write(
            "models.txt", "".join(f"{path}\t{i}\n" for i, path in enumerate(models))
        )
        flags = "--list models.txt -o {name}/{frame}.png --normalize --random-views 2 --lights none"
        self.call(
            "render",
            *flags.split(),
            "--two-sided",
            "--aov",
            "depth",
            "--size",
            "64x64",
            *CPU,
        )
        self.assertGreater(len(models), 20)
        for i in range(len(models)):
            self.assertAlmostEqual(
                self.read_json(f"{i}/1.camera.json")["K"][0][0], 87.91928, 4
            )
            self.assert_in_frame(f"{i}/1.depth.npy", 64)


class Inputs(RecipeTest):
    def test_lights_none_drops_only_a_mesh_files_lights(self):
        self.assertEqual(
            self.call_json("info", "narrow.gltf", "--lights", "none")["lights"], 0
        )
        self.render("narrow.gltf -o a.png --lights none")
        self.render("narrow.gltf -o b.png --lights none --env studio --exposure 0")
        self.render("narrow.gltf -o c.png --env studio --exposure 0")
        self.assertEqual(self.read("a.png"), self.read("b.png"))
        self.assertNotEqual(self.read("a.png"), self.read("c.png"))
        room = self.write_scene(
            objects=[{"type": "mesh", "file": "flat.gltf"}, {"type": "sun_light"}]
        )
        for rule, count in ("file", 2), ("none", 1):
            self.assertEqual(
                self.call_json("info", room, "--lights", rule)["lights"], count
            )

    def test_two_sided_shows_backs(self):
        for flag, is_seen in ("", False), ("--two-sided", True):
            self.render(f"narrow.gltf -o a.png --azimuth 180 --aov depth {flag}")
            self.assertEqual(any(self.read_npy("a.depth.npy")), is_seen)

    def test_model_up_stands_a_model_up_with_its_camera(self):
        for flags, low, high, eye in [
            ("--model-up y --up z", (10, 0, 0), (12, 0, 4), (10.5, -9, 1)),
            ("--model-up z", (10, 0, -4), (12, 0, 0), (10.5, 9, -1)),
            ("--model-up z --up z", (10, 0, 0), (12, 4, 0), (10.5, 1, 9)),
        ]:
            info = self.call_json("info", "narrow.gltf", *flags.split())
            self.assert_near(info["bounds"]["min"] + info["bounds"]["max"], low + high)
            self.assert_near(info["camera"]["eye"], eye)
        self.refuses(
            USAGE,
            "give the object a rotation",
            f"{self.write_scene()} -o a.png --model-up z",
        )

    def test_normalize_turns_about_the_origin_and_says_what_it_did(self):
        self.render(
            "narrow.gltf -o {frame}.png --normalize --turntable 2 --aov id --write-cameras t.json"
        )
        self.assert_near(self.eyes("t.json")[1], (0.125, -0.25, -2.25))
        for name in ("t.json", "1.camera.json"):
            written = self.read_json(name)
            self.assertEqual(
                written["normalization"], {"scale": 0.25, "offset": [-2.75, -0.5, 0]}
            )
            self.assertFalse({"scale", "offset", "time"} & written.keys())
        self.render("narrow.gltf -o again.png --normalize --cameras 1.camera.json")

    def test_each_input_gets_an_environment_of_the_list(self):
        (self.folder / "blue.pfm").write_bytes(
            b"PF\n1 1\n-1\n" + struct.pack("<3f", 0, 0, 1)
        )
        colours = {"1,0,0": (1, 0, 0), "0,1,0": (0, 1, 0), "blue.pfm": (0, 0, 1)}
        self.write("envs.txt", "\n".join(colours))
        self.write("list.txt", "".join(f"cube.obj\t{i}\n" for i in range(12)))
        flags = "--list list.txt -o {name}.pfm --env-list envs.txt --write-cameras {name}.json"
        self.render(flags)
        drawn = [self.read_json(f"{i}.json")["environment"] for i in range(12)]
        self.assertEqual(set(drawn), set(colours))
        for i, name in enumerate(drawn):
            self.assert_near(self.read_pfm(f"{i}.pfm")[:3], colours[name])
        self.write("envs.txt", "sky\n")
        self.refuses(USAGE, "environment", f"{flags} --skip-existing")
        for text, message in (
            ("gone.hdr", "envs.txt: gone.hdr: there is no"),
            ("", "lists no env"),
        ):
            self.write("envs.txt", text)
            self.refuses(INPUT, message, flags)


class CameraFilesByName(RecipeTest):
    def test_each_input_has_its_own_views(self):
        for name, count in ("a", 3), ("c", 1):
            frames = [{"transform_matrix": AT_Z_5, "cx": 12 + i} for i in range(count)]
            self.write(
                f"{name}.json", json.dumps(LENS | {"w": 24, "h": 16, "frames": frames})
            )
        for name in "abc":
            self.write(f"{name}.obj", TRIANGLE)
        flags = "--cameras {name}.json --aov depth"
        said = self.render(
            f"a.obj b.obj c.obj -o whole/{{name}}{{frame}}.png {flags}", status=INPUT
        )
        self.assertIn("b.obj: b.json", said.stderr)
        pictures = sorted(p.stem for p in self.files("whole") if p.suffix == ".png")
        self.assertEqual(pictures, ["a0", "a1", "a2", "c0"])
        self.assertAlmostEqual(self.read_json("whole/a2.camera.json")["K"][0][2], 13.5)
        for k in (0, 1, 2, 0):
            self.render(
                f"a.obj c.obj -o parts/{{name}}{{frame}}.png {flags} --shard {k}/3 --skip-existing"
            )
        self.assertEqual(self.files("parts"), self.files("whole"))
        before = self.read("c.json")
        self.render(
            f"c.obj -o {{frame}}.png {flags} --write-cameras {{name}}.json",
            status=USAGE,
        )
        self.assertEqual(self.read("c.json"), before)

    def test_a_file_with_no_size_is_warned_of(self):
        words = (
            "render",
            "cube.obj",
            "-o",
            "a.png",
            "--cameras",
            self.write_transforms(x_fov=40),
        )
        self.assertNotIn("no size", self.call(*words, *QUICK).stderr)
        small = self.write_scene(render={"size": [8, 6]})
        said = self.call("render", small, *words[2:], *CPU).stderr
        self.assertIn("t.json gives no size, so its pictures are 8x6", said)


if __name__ == "__main__":
    unittest.main()
