"""raysmith pack: the folder renders the same bytes, wherever it is and whatever else has gone."""

import base64
import json
import shutil
import struct
import subprocess
import unittest

from program import INPUT, OUTPUT, PROGRAM, TRIANGLE, USAGE, ProgramTest
from rigged_model import rigged_model

SMALL = ["--size", "32x24", "--spp", "4", "--device", "cpu", "--strict"]


class Pack(ProgramTest):
    def write_color(self, name, *rgb):
        self.write(name, "")
        (self.folder / name).write_bytes(b"PF\n1 1\n-1\n" + struct.pack("<3f", *rgb))

    def write_obj(self, name, library):
        self.write(name, f"mtllib {library}\nusemtl m\n{TRIANGLE}")

    def listing(self, folder):
        top = self.folder / folder
        return sorted(str(p.relative_to(top)) for p in top.rglob("*") if p.is_file())

    def assert_stands_alone(self, source, *flags):
        """Everything but the pack is under "work"."""
        self.call("render", source, "-o", "before.png", *SMALL, *flags)
        self.call("pack", source, "-o", "new/packed")
        (self.folder / "new/packed").rename(self.folder / "moved")
        for path in (self.folder / "work").rglob("*.pfm"):
            self.write_color(path, 0, 0, 0)
        self.call("render", "moved/scene.json", "-o", "changed.png", *SMALL, *flags)
        shutil.rmtree(self.folder / "work")
        self.call("render", "moved/scene.json", "-o", "gone.png", *SMALL, *flags)
        self.assertEqual(self.read("changed.png"), self.read("before.png"))
        self.assertEqual(self.read("gone.png"), self.read("before.png"))

    def test_files_of_every_kind_and_place(self):
        work = self.folder / "work"
        for i, place in enumerate(["a/maps", "b/maps", "shared", "far/away", "lib"]):
            self.write_color(f"work/{place}/map.pfm", i / 5, 1 - i / 5, i % 2)
        self.write_obj("work/a/models/m.obj", "m.mtl")
        self.write("work/a/models/m.mtl", "newmtl m\nmap_Kd ..\\..\\Shared\\map.pfm\n")
        self.write_obj("work/b/models/m.obj", work / "lib/m.mtl")
        self.write(
            "work/lib/m.mtl",
            f"newmtl m\nKe 1 1 1\nmap_Ke map.pfm\nmap_Kd {work}/far/away/map.pfm\n",
        )
        gltf = json.loads(rigged_model())
        data = base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1])
        (work / "shared/rig data.bin").write_bytes(data)
        gltf["buffers"][0]["uri"] = "../../shared/rig%20data.bin"
        self.write("work/c/d/rig.gltf", json.dumps(gltf))
        (work / "link").symlink_to(work / "c/d")

        def quad(x, texture):
            look = {"textures": {"color": texture}}
            return {"type": "quad", "position": [x, 0, 1], "material": look}

        self.write_scene(
            "work/scenes/room.json",
            version=2,
            environment={"file": str(work / "shared/map.pfm")},
            objects=[
                {"type": "mesh", "file": "../a/models/m.obj"},
                {"type": "mesh", "file": "../b/models/m.obj", "position": [-2, 0, 0]},
                {"type": "mesh", "file": "../link/rig.gltf", "position": [2, 0, 0]},
                quad(0, "../a/maps/map.pfm"),
                quad(1, "../b/maps/map.pfm"),
                quad(2, {"file": "../b/models/m.obj", "image": 1}),
            ],
        )
        self.assert_stands_alone("work/scenes/room.json", "--at", "0.4")
        self.assertIn("maps/map.pfm", self.listing("moved"))
        self.assertIn("maps-2/map.pfm", self.listing("moved"))

    def test_a_mesh_file(self):
        self.write_obj("work/chair/m.obj", "m.mtl")
        self.write("work/chair/m.mtl", "newmtl m\nmap_Kd C:\\old\\map.pfm\n")
        self.write_color("work/chair/textures/map.pfm", 1, 0, 0)
        self.write("work/chair/notes.txt", "not used")
        self.assert_stands_alone("work/chair/m.obj")
        self.assertEqual(
            self.listing("moved"),
            ["chair/m.mtl", "chair/m.obj", "chair/textures/map.pfm", "scene.json"],
        )

    def test_a_model_keeps_its_camera_and_clip(self):
        self.write("work/rig.gltf", rigged_model())
        self.assert_stands_alone("work/rig.gltf", "--at", "0.6")

    def test_normalized_glass_keeps_its_depth_of_colour(self):
        glass = {"type": "glass", "attenuation_distance": 2}
        box = {"type": "box", "size": 8, "material": "glass"}
        scene = {"version": 1, "materials": {"glass": glass}, "objects": [box]}
        self.write("box.json", json.dumps(scene))
        self.call("export", "box.json", "-o", "box.glb")
        self.call("pack", "box.glb", "-o", "packed", "--normalize")
        (packed,) = json.loads(self.read("packed/scene.json"))["objects"]
        self.assertEqual(packed["materials"], {"glass": {"attenuation_distance": 0.25}})

    def test_a_normalized_models_lamps_light_it_as_before(self):
        lamp = {"type": "point_light", "position": [0, 6, 6], "intensity": 50}
        self.write_scene(objects=[{"type": "box", "size": 8}, lamp])
        self.call("export", "scene.json", "-o", "box.glb")
        self.call("pack", "box.glb", "-o", "packed", "--normalize")
        self.call("export", "box.glb", "-o", "small.glb", "--normalize")
        view = *SMALL, "--env", "none"
        self.call("render", "box.glb", "-o", "direct.png", "--normalize", *view)
        for source in "packed/scene.json", "small.glb":
            self.call("render", source, "-o", "kept.png", *view)
            self.call("compare", "direct.png", "kept.png")

    def test_packing_again_replaces_only_the_scene(self):
        self.write("work/m.obj", TRIANGLE)
        self.call("pack", "work/m.obj", "-o", "out")
        self.call("pack", "work/m.obj", "-o", "out/")
        self.assertEqual(self.listing("out"), ["scene.json", "work/m.obj"])
        self.write("work/m.obj", TRIANGLE + "# changed\n")
        self.call("pack", "work/m.obj", "-o", "out")
        self.assertEqual(self.read("out/work/m.obj").decode(), TRIANGLE)
        self.assertIn(b"work-2/m.obj", self.read("out/scene.json"))
        self.assert_fails(USAGE, "is an input", "pack", "out/scene.json", "-o", "out")

    def test_a_failure_leaves_nothing(self):
        self.write("work/m.obj", TRIANGLE)
        self.write_scene(objects=[{"type": "mesh", "file": "work/gone.obj"}])
        self.assert_fails(USAGE, "-o packed", "pack", "work/m.obj")
        self.assert_fails(INPUT, "gone.obj", "pack", "scene.json", "-o", "out")
        self.assert_fails(OUTPUT, "cannot", "pack", "work/m.obj", "-o", "scene.json")
        # This is copied, but then no scene file can name it.
        latin = self.write("work/caf\udce9.obj", TRIANGLE)
        words = [PROGRAM, "pack", latin, "-o", "out/deep"]
        result = subprocess.run(
            words, cwd=self.folder, capture_output=True, check=False
        )
        self.assertEqual(result.returncode, OUTPUT)
        self.assertIn(b"not UTF-8", result.stderr)
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
