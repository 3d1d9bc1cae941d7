"""Colouring by a property, the radius of points, and a scene file's matrices and material changes."""

import struct
import unittest

from program import INPUT, USAGE, ProgramTest

HEADER = """ply
format {} 1.0
element vertex 4
property float x
property float y
property float z
property double time
property uchar red
property uchar green
property uchar blue
end_header
"""
# Times that float32 could not tell apart. The last point is a gap, and must not widen the range.
POINTS = [
    (-2, 0, 0, 1e9),
    (0, 0, 0, 1e9 + 1),
    (2, 0, 0, 1e9 + 2),
    (float("nan"), 0, 0, 0),
]
CAMERA = {"type": "orthographic", "eye": [0, 0, 9], "height": 2}
TWO_PARTS = (
    "mtllib m.mtl\nv -3 -1 0\nv -1 -1 0\nv -2 2 0\nv 1 -1 0\nv 3 -1 0\nv 2 2 0\n"
    "usemtl left\nf 1 2 3\nusemtl right\nf 4 5 6\n"
)


class MeshKeys(ProgramTest):
    def setUp(self):
        super().setUp()
        rows = "".join(" ".join(map(str, point)) + " 255 0 0\n" for point in POINTS)
        self.write("text.ply", HEADER.format("ascii") + rows)
        packed = b"".join(struct.pack("<3fd3B", *point, 255, 0, 0) for point in POINTS)
        header = HEADER.format("binary_little_endian").encode()
        (self.folder / "binary.ply").write_bytes(header + packed)
        self.write(
            "m.mtl", "newmtl left\nKd 0.25 0.25 0.25\nnewmtl right\nKd 0.5 0.5 0.5\n"
        )
        self.write("parts.obj", TWO_PARTS)

    def scene(self, **keys):
        return self.write_scene(
            version=2, camera=CAMERA, objects=[{"type": "mesh", **keys}]
        )

    def assert_reds(self, expected, *words):
        """Of the surfaces at x = -2, 0 and 2."""
        flags = ["--size", "45x15", "--spp", "1", "--aov", "albedo", "-o", "out.png"]
        self.call("render", *words, *flags)
        albedo = struct.unpack("<2025f", self.read("out.albedo.npy")[-8100:])
        for column, red in zip((7, 22, 37), expected, strict=True):
            self.assertAlmostEqual(albedo[3 * (7 * 45 + column)], red, places=4)

    def test_a_property_colours_the_vertices(self):
        for file in ("text.ply", "binary.ply"):
            keys = {"file": file, "point_radius": 0.5, "color_map": "grey"}
            self.assert_reds([1, 1, 1], self.scene(**keys))
            self.assert_reds([0, 0.125, 1], self.scene(**keys, color_by="time"))
            self.assert_reds(
                [1, 0, 0], self.scene(**keys, color_by="x", color_range=[-0.5, -1])
            )

    def test_flags_win_over_a_scene_files_keys(self):
        scene = self.scene(file="text.ply", color_by="time", point_radius=0.001)
        flags = ["--color-by", "x", "--color-map", "grey", "--color-range", "-2,6"]
        self.assert_reds([0, 1 / 64, 0.125], scene, *flags, "--point-radius", "0.5")

    def test_flags_reach_a_mesh_file(self):
        found = self.call_json(
            "info", "text.ply", "--point-radius", "0.5", "--color-by", "time"
        )
        self.assertEqual(found["bounds"]["max"], [2.5, 0.5, 0.5])
        self.assertNotIn("'time' is ignored", str(found["warnings"]))

    def test_wrong_choices_are_explained(self):
        listed = (
            "no property 'heat' to colour by; they have x, y, z, time, red, green, blue"
        )
        self.assert_fails(INPUT, listed, "info", "text.ply", "--color-by", "heat")
        self.assert_fails(
            INPUT, "only a PLY file", "info", "parts.obj", "--color-by", "x"
        )
        self.assert_fails(USAGE, "viridis", "info", "text.ply", "--color-map", "jet")
        self.assert_fails(
            USAGE, "two numbers", "info", "text.ply", "--color-range", "1"
        )

    def test_changes_pick_materials_by_name_part_or_all(self):
        for changes, reds in [
            ({"right": {"color": 1}}, [0.25, 0, 1]),
            ({"#0": {"color": 1}}, [1, 0, 0.5]),
            ({"*": {"color": 0.75}, "left": {"color": 0.125}}, [0.125, 0, 0.75]),
        ]:
            self.assert_reds(
                reds, self.scene(file="parts.obj", materials=changes), "--env", "none"
            )

    def test_matrices_and_quaternions_turn_a_mesh(self):
        mirror = [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
        for keys in ({"matrix": mirror}, {"quaternion": [0, 2, 0, 0]}):
            self.assert_reds(
                [0.5, 0, 0.25], self.scene(file="parts.obj", **keys), "--env", "none"
            )

    def test_bad_keys_are_explained(self):
        rows = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
        for keys, message in [
            ({"materials": {"rihgt": {}}}, 'no such material; try "right"'),
            ({"materials": {"*": {"type": "metal"}}}, "a change has no type"),
            ({"matrix": [0] * 16}, "matrix: expected three or four rows"),
            ({"matrix": [*rows, [1, 2, 3, 1]]}, "is it transposed?"),
            ({"matrix": rows, "scale": 2}, '"matrix" or "scale", not both'),
            ({"quaternion": [0, 0, 0, 0]}, "must not be zero"),
            ({"quaternion": [0, 0, 1]}, "four numbers"),
        ]:
            self.assert_fails(
                INPUT, message, "info", self.scene(file="parts.obj", **keys)
            )


if __name__ == "__main__":
    unittest.main()
