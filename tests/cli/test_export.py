"""raysmith export: the GLB renders as its scene does, and says what it has lost."""

import json
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from program import INPUT, OUTPUT, ROOT, TRIANGLE, USAGE, ProgramTest
from rigged_model import rigged_model

SCENES = ROOT / "tests/images/scenes"
INPUTS = ROOT / "tests/images/inputs"
CAMERA = {"eye": [1, 2, 9], "target": [0, 1, 0]}
RIG = {"type": "mesh", "file": "rig.gltf"}
SPIN = [
    {"time": 0, "position": [-2, 0, 0], "rotation": [0, 0, 0], "scale": 1},
    {"time": 0.6, "position": [-1, 2, 0], "interpolation": "step"},
    {"time": 1, "position": [-2, 1, 1], "scale": [2, 1, 0.5]},
    {"time": 2, "position": [-3, 0, 0], "rotation": [0, 1440, 30]},
]
FILM = {
    "version": 2,
    "environment": "none",
    "cameras": {
        "dolly": {
            "target": [0, 1, 0],
            "keys": [
                {"time": 0, "eye": [0, 2, 12]},
                {"time": 1, "eye": [5, 3, 10]},
                {"time": 2, "eye": [8, 1, 6]},
            ],
        },
        "top": {"type": "orthographic", "eye": [0, 9, 3], "height": 9},
        "chase": {"follows": "Rider", "fov": 60},
    },
    "objects": [
        {"type": "box", "shear": [0.5, 0, 0.2], "keys": SPIN},
        {
            "type": "group",
            "keys": [{"time": 0, "rotation": [0, 0, 0]}, {"time": 2, "scale": 1.2}],
            "objects": [
                RIG,
                {**RIG, "position": [3, 0, 0], "clip_start": -0.2, "clip_speed": 2},
                {**RIG, "position": [0, 3, 0], "clip": "Hop", "loop": True},
                {**RIG, "position": [0, -3, 0], "clip_speed": -0.7, "loop": True},
                {**RIG, "position": [-4, -2, 0], "scale": [-1, 1, 1], "clip": None},
            ],
        },
        {"type": "point_light", "name": "bulb", "position": [0, 5, 5]},
    ],
}
TIMES = ["0", "0.3", "0.77", "1", "1.43", "1.9"]


class ExportTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("rig.gltf", rigged_model())

    def export(self, source, *flags):
        """Gives the GLB's JSON, and the warnings."""
        warnings = self.call("export", source, "-o", "out.glb", *flags).stderr
        data = self.read("out.glb")
        magic, version, size, text_size = struct.unpack_from("<4sIII", data)
        self.assertEqual((magic, version, size, size % 4), (b"glTF", 2, len(data), 0))
        return json.loads(data[20 : 20 + text_size]), warnings

    def assert_alike(self, source, *flags, spp=64):
        common = ["--size", "48x32", "--spp", str(spp), "--device", "cpu"]
        common += ["--env", "sky", "--look", "plain", *flags]
        self.call("render", source, "-o", "a.pfm", *common)
        self.call("render", "out.glb", "-o", "b.pfm", *common)
        self.call("compare", "a.pfm", "b.pfm")


class Pictures(ExportTest):
    def test_the_image_suites_scenes(self):
        noisy = {"light-area-solid", "material-alpha-blend", "room"}
        warned = {"ramps": "lose detail", "texture-wrap": "shear is left out"}
        for path in sorted(SCENES.glob("*.json")):
            with self.subTest(path.stem):
                _, warnings = self.export(str(path), "--size", "48x32")
                if path.stem in warned:
                    self.assertIn(warned[path.stem], warnings)
                elif "catcher" not in warnings and "the setting" not in warnings:
                    self.assert_alike(str(path), spp=1024 if path.stem in noisy else 64)

    def test_every_shape_keeps_its_texture_and_shear(self):
        look = {"textures": {"color": str(INPUTS / "letter.png")}}
        for shape in ("sphere", "box", "cylinder", "quad", "disk", "backdrop"):
            for tilt in (50, -130):
                with self.subTest(shape=shape, tilt=tilt):
                    shown = {"type": shape, "size": [5, 4, 3], "material": look}
                    shown |= {"rotation": [tilt, 20, 0], "shear": [0.3, 0, -0.2]}
                    self.write_scene(version=2, camera=CAMERA, objects=[shown])
                    self.export("scene.json")
                    self.assert_alike("scene.json")

    def test_projected_textures_become_uvs(self):
        look = {"textures": {"color": str(INPUTS / "letter.png")}}
        gem = {"type": "mesh", "file": str(INPUTS / "gem.obj"), "material": look}
        turns = [[20, 30, 0], [200, 150, 0], [90, 0, 70]]
        gems = [
            {**gem, "rotation": r, "position": [2 * i, 0, 0]}
            for i, r in enumerate(turns)
        ]
        self.write_scene(environment="none", objects=gems)
        gltf, warnings = self.export("scene.json", "--size", "48x32")
        self.assertEqual(warnings, "")
        self.assertIn("TEXCOORD_0", gltf["meshes"][0]["primitives"][0]["attributes"])
        self.assert_alike("scene.json")
        self.write_scene(objects=[{**gem, "file": str(ROOT / "assets/knot.ply")}])
        self.assertIn("seams", self.export("scene.json")[1])

    def test_textures_that_must_share_an_image(self):
        letter, chequer = str(INPUTS / "letter.png"), str(INPUTS / "chequer.png")
        turned = {"scale": [0, 0], "shear": [2, -3], "offset": [0.25, 0.5]}
        textures = {
            "color": {"file": letter, "srgb": False, **turned},
            "opacity": {"file": letter, "channel": "g", **turned},
            "roughness": {"file": chequer, "srgb": True},
            "metallic": letter,
            "specular": chequer,
        }
        wall = {"type": "quad", "size": 6, "rotation": [80, 0, 0]}
        wall["material"] = {"type": "plastic", "textures": textures}
        self.write_scene(environment="none", camera=CAMERA, objects=[wall])
        self.assertEqual(self.export("scene.json")[1], "")
        self.assert_alike("scene.json", spp=512)

    def test_a_scene_with_z_up_is_stood_up(self):
        box = {"type": "box", "size": [1, 2, 3], "position": [0, 0, 1.5]}
        self.write_scene(up="z", camera={"eye": [3, -8, 4]}, objects=[box])
        self.export("scene.json")
        bounds = self.call_json("info", "out.glb")["bounds"]
        self.assertAlmostEqual(bounds["max"][1], 3)
        self.assert_alike("scene.json")


class Motion(ExportTest):
    def test_keys_clips_and_cameras(self):
        self.write_scene(**FILM)
        gltf, warnings = self.export("scene.json")
        self.assertIn("clips repeat only until 2 s", warnings)
        self.assertEqual(
            [a["name"] for a in gltf["animations"]], ["scene", "Bend", "Hop"]
        )
        self.assert_alike("scene.json")
        for time in TIMES:
            with self.subTest(time):
                self.assert_alike("scene.json", "--at", time)
        for camera in ("top", "chase", "Rider"):
            with self.subTest(camera):
                self.assert_alike("scene.json", "--at", "0.77", "--camera", camera)

    def test_a_camera_that_rides_on_a_split_model(self):
        parts = [{**RIG, "part": 0}]
        group = {"type": "group", "objects": parts}
        self.write_scene(version=2, camera={"follows": 0}, objects=[group])
        self.export("scene.json")
        self.assert_alike("scene.json", "--at", "0.77")

    def test_a_models_clips_keep_their_names(self):
        gltf, warnings = self.export("rig.gltf")
        self.assertEqual(warnings, "")
        self.assertEqual([a["name"] for a in gltf["animations"]], ["Bend", "Hop"])
        self.assertEqual([c["name"] for c in gltf["cameras"]], ["Rider"])
        for clip in ("Bend", "Hop"):
            self.assert_alike("rig.gltf", "--clip", clip, "--at", "0.25")

    def test_a_model_at_rest_stays_so(self):
        self.write_scene(version=2, camera=CAMERA, objects=[{**RIG, "clip": None}])
        gltf, _ = self.export("scene.json")
        self.assertEqual(
            [a["name"] for a in gltf["animations"]], ["rest", "Bend", "Hop"]
        )
        self.assert_alike("scene.json", "--at", "0.5")

    def test_endless_loops_are_refused(self):
        self.write_scene(
            version=2,
            objects=[{**RIG, "loop": True, "keys": [{"time": 1e9, "scale": 2}]}],
        )
        self.assert_fails(
            OUTPUT, "more than 1048576 keys", "export", "scene.json", "-o", "a.glb"
        )


class Contents(ExportTest):
    def test_instances_share_their_mesh_within_their_groups(self):
        knot = {"type": "mesh", "file": str(ROOT / "assets/knot.ply")}
        self.write_scene(objects=[knot])
        self.export("scene.json")
        size_of_one = len(self.read("out.glb"))
        row = [{**knot, "position": [x, 0, 0]} for x in range(20)]
        row += [{**knot, "materials": {"*": {"color": [1, 0, 0]}}}] * 2
        self.write_scene(
            version=2, objects=[{"type": "group", "name": "row", "objects": row}]
        )
        gltf, _ = self.export("scene.json")
        group = next(node for node in gltf["nodes"] if node["name"] == "row")
        meshes = [gltf["nodes"][child]["mesh"] for child in group["children"]]
        self.assertEqual(meshes, [0] * 20 + [1] * 2)
        self.assertLess(len(self.read("out.glb")), size_of_one + 4000)

    def test_a_jpeg_is_copied_as_it_is(self):
        self.call(
            "render", "rig.gltf", "-o", "map.jpg", "--size", "32x32", "--spp", "1"
        )
        self.write_scene(
            objects=[{"type": "quad", "material": {"textures": {"color": "map.jpg"}}}]
        )
        self.export("scene.json")
        self.assertIn(self.read("map.jpg"), self.read("out.glb"))

    def test_losses_are_warned_of(self):
        bump = {"textures": {"bump": str(INPUTS / "dome.png")}}
        self.write_scene(
            version=2,
            render={"ground": True, "background": 0.5},
            environment="sky",
            camera={**CAMERA, "k1": 0.1, "aperture": 0.1},
            cameras={"round": {**CAMERA, "type": "fisheye"}},
            objects=[
                {"type": "quad", "name": "softbox", "hidden_from_camera": True},
                {"type": "disk", "catcher": True, "material": bump},
                {"type": "box", "name": "spare", "hidden": True},
                {"type": "point_light", "radius": 0.5},
                {
                    "type": "spot_light",
                    "angle": 120,
                    "keys": [{"time": -1, "intensity": 2}],
                },
            ],
        )
        _, warnings = self.export("scene.json")
        for loss in (
            "environment (sky)", '"ground"', '"background"', "distortion", "depth of field",
            "fisheye", 'softbox: glTF has no "hidden_from_camera"', '"catcher"', "bump map",
            "spare: is hidden", '"radius"', "cone", '"intensity"', "before the time 0",
        ):  # fmt: skip
            self.assertIn(loss, warnings)
        self.assert_fails(
            INPUT, "--strict", "export", "scene.json", "-o", "b.glb", "--strict"
        )
        self.assertFalse((self.folder / "b.glb").exists())

    def test_splats_alone_are_refused(self):
        shutil.copy(ROOT / "tests/fuzz/seeds/ply/splats.ply", self.folder / "scan.ply")
        scan = {"type": "mesh", "file": "scan.ply", "name": "garden"}
        self.write_scene(objects=[scan, {"type": "box", "hidden": True}])
        refusal = "scan.ply: there is nothing to export but Gaussian splats"
        for source in ("scan.ply", "scene.json"):
            self.assert_fails(INPUT, refusal, "export", source, "-o", "out.glb")
            self.assertEqual(list(self.folder.glob("*out.glb*")), [])

        for kept, contents in (
            ("meshes", {"objects": [scan, {"type": "box"}]}),
            ("extensions", {"objects": [scan, {"type": "point_light"}]}),
            ("cameras", {"objects": [scan], "cameras": {"front": CAMERA}}),
        ):
            self.write_scene(version=2, **contents)
            document, warnings = self.export("scene.json")
            self.assertIn(kept, document)
            self.assertIn("garden: its splats are left out", warnings)

    def test_mistakes(self):
        self.write("a.obj", TRIANGLE)
        self.assertNotIn("cameras", self.export("a.obj")[0])
        before = self.read("out.glb")
        self.write_scene(objects=[{"type": "mesh", "file": "out.glb"}])
        self.write_scene("broken.json", objects=[{"type": "mesh", "file": "gone.obj"}])
        self.assert_fails(USAGE, "-o scene.glb", "export", "a.obj")
        self.assert_fails(USAGE, "must end in .glb", "export", "a.obj", "-o", "a.gltf")
        self.assert_fails(USAGE, "is an input", "export", "scene.json", "-o", "out.glb")
        self.assert_fails(INPUT, "gone.obj", "export", "broken.json", "-o", "out.glb")
        self.assert_fails(OUTPUT, "does not exist", "export", "a.obj", "-o", "no/a.glb")
        self.assertEqual(self.read("out.glb"), before)


@unittest.skipUnless(os.environ.get("RAYSMITH_BPY"), "RAYSMITH_BPY is not set")
class Blender(ExportTest):
    def test_it_sees_what_we_do(self):
        shutil.copy(INPUTS / "letter.png", self.folder)
        materials = {"paper": {"textures": {"color": "letter.png"}}}
        sheet = {"type": "quad", "material": "paper"}
        for objects in (
            [FILM["objects"][0]],
            FILM["objects"][1]["objects"][:1],
            FILM["objects"],
        ):
            self.write_scene(
                **{
                    **FILM,
                    "cameras": {"top": FILM["cameras"]["top"]},
                    "materials": materials,
                    "objects": [*objects, sheet],
                }
            )
            self.export("scene.json")
            script = Path(__file__).with_name("blender_report.py")
            words = [
                os.environ["RAYSMITH_BPY"],
                script,
                self.folder / "out.glb",
                *TIMES,
            ]
            printed = subprocess.run(words, capture_output=True, text=True, check=True)
            seen = json.loads(printed.stdout.split("REPORT")[1].splitlines()[0])
            for time, box in zip(TIMES, seen["bounds"], strict=True):
                ours = self.call_json("info", "scene.json", "--at", time)["bounds"]
                for a, b in zip(box["min"] + box["max"], ours["min"] + ours["max"]):
                    self.assertAlmostEqual(a, b, delta=0.01, msg=time)
        self.assertIn("top", seen["cameras"])
        self.assertIn("paper", seen["materials"])
        self.assertEqual(seen["lights"], ["bulb"])
        self.assertEqual(len(seen["images"]), 1)


if __name__ == "__main__":
    unittest.main()
