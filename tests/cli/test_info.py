import re
import unittest

from program import INPUT, ROOT, TRIANGLE, ProgramTest


class Info(ProgramTest):
    def test_instances_are_expanded(self):
        self.write("modèles/tri angle.obj", TRIANGLE)
        mesh = {"type": "mesh", "file": "../modèles/tri angle.obj"}
        objects = [
            mesh,
            {**mesh, "position": [5, 0, -1]},
            {**mesh, "hidden": True},
            {"type": "sphere"},
            {"type": "sun_light"},
        ]
        info = self.call_json(
            "info", self.write_scene("scènes/a.json", objects=objects)
        )
        counts = [
            info[key]
            for key in ("triangles", "points", "objects", "lights", "materials")
        ]
        self.assertEqual(counts, [2, 0, 3, 1, 1])
        self.assertEqual(info["bounds"], {"min": [-0.5, -0.5, -1], "max": [6, 2, 0.5]})
        self.assertEqual(info["warnings"], [])

    def test_an_empty_scene_has_no_bounds(self):
        self.assertIsNone(self.call_json("info", self.write_scene())["bounds"])

    def test_warnings_are_listed_and_strict_fails_on_them(self):
        (self.folder / "a.obj").write_bytes(
            b"mtllib perdu\xe9.mtl\n" + TRIANGLE.encode()
        )
        self.assertIn("perdu", self.call_json("info", "a.obj")["warnings"][0])
        name = self.write("b.obj", "mtllib gone.mtl\n" + TRIANGLE)
        self.assertIn("gone.mtl", self.call("info", name).stdout)
        self.assertIn(
            "gone.mtl", self.call("info", name, "--strict", status=INPUT).stderr
        )

    def test_alpha_of_colours_is_a_warning_unless_it_is_full(self):
        corners = ["0 0 0", "1 0 0", "0 1 0"]
        vertex = "ply\nformat ascii 1.0\nelement vertex 3\n"
        vertex += "".join(f"property float {axis}\n" for axis in "xyz")
        face = "element face 1\nproperty list uchar int vertex_indices\n"
        rgba = "".join(f"property uchar {channel}\n" for channel in "rgba")
        for alpha, warnings in ((255, 0), (128, 1)):
            color = f"255 0 0 {alpha}"
            colored = [f"{corner} {color}" for corner in corners]
            files = {
                "a.obj": [*(f"v {line}" for line in colored), "f 1 2 3"],
                "vertex.ply": [f"{vertex}{rgba}{face}end_header", *colored, "3 0 1 2"],
                "face.ply": [
                    f"{vertex}{face}{rgba}end_header",
                    *corners,
                    f"3 0 1 2 {color}",
                ],
            }
            for name, lines in files.items():
                info = self.call_json("info", self.write(name, "\n".join(lines)))
                self.assertEqual(
                    ["alpha" in line for line in info["warnings"]], [True] * warnings
                )

    def test_a_cloud_loses_only_its_points_at_nan(self):
        header = "ply\nformat ascii 1.0\nelement vertex 3\n"
        header += (
            "".join(f"property double {axis}\n" for axis in "xyz") + "end_header\n"
        )
        gap = "nan nan nan\n"
        name = self.write("a.ply", header + gap + "5000000.1 0 0\n5000000.2 0 0\n")
        info = self.call_json("info", name)
        self.assertEqual(info["points"], 2)
        self.assertAlmostEqual(info["bounds"]["max"][0], 5000000.2, delta=0.01)
        self.assertEqual(
            info["warnings"], ["a.ply: points that are not finite are left out"]
        )
        self.assert_fails(
            INPUT, "no geometry", "info", self.write(name, header + 3 * gap)
        )

    def test_bad_input(self):
        self.assert_fails(INPUT, "gone.json: cannot read", "info", "gone.json")
        name = self.write_scene(objects=[{"type": "mesh", "file": "gone.ply"}])
        self.assert_fails(
            INPUT, "line 1: objects[0].file: gone.ply: cannot read", "info", name
        )

    def test_the_examples_are_clean(self):
        examples = list(ROOT.glob("assets/*.json"))
        self.assertGreaterEqual(len(examples), 3)
        for example in examples:
            self.assertGreater(
                self.call_json("info", str(example), "--strict")["objects"], 0
            )

    def test_the_manuals_scene_loads(self):
        manual = (ROOT / "docs/scene-file.md").read_text(encoding="utf-8")
        name = self.write(
            "a.json", re.findall(r"```json\n(.*?)```", manual, re.DOTALL)[0]
        )
        self.assertEqual(self.call_json("info", name, "--strict")["objects"], 3)


if __name__ == "__main__":
    unittest.main()
