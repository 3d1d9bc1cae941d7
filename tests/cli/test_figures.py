"""Ground truth, transparency, time limits and denoising, read back by other people's tools."""

import json
import os
import shutil
import struct
import subprocess
import unittest
import zlib
from unittest import mock

from program import CORNELL, DEVICE, USAGE, ProgramTest

try:
    import numpy as np
except ImportError:
    np = None

needs_numpy = unittest.skipUnless(np, "NumPy is not installed")
needs_denoiser = unittest.skipUnless(
    os.environ.get("RAYSMITH_OIDN"), "RAYSMITH_OIDN does not name Open Image Denoise"
)

# The surface |x| + |y| + |z| = 1, as a red upper half and a blue lower one.
OCTAHEDRON = """mtllib gem.mtl
v 1 0 0\nv 0 0 -1\nv -1 0 0\nv 0 0 1\nv 0 1 0\nv 0 -1 0
o top\nusemtl red\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5
o bottom\nusemtl blue\nf 2 1 6\nf 3 2 6\nf 4 3 6\nf 1 4 6
"""
VIEW = ("--size", "61x40", "--eye", "1.5,0.4,3", "--target", "0.1,0,0", "--spp", "16")


class FigureTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("gem.mtl", "newmtl red\nKd 0.8 0 0\nnewmtl blue\nKd 0 0 0.8\n")
        self.write("gem.obj", OCTAHEDRON)

    def render(self, output, *flags, status=0):
        return self.call(
            "render", "gem.obj", *VIEW, "-o", output, *flags, status=status
        )

    def load(self, name):
        return np.load(self.folder / name)

    def load_png(self, name):
        """Values from 0 to 1. Every row of our files has PNG's "up" filter."""
        data, at, packed = self.read(name), 8, b""
        width, height = struct.unpack(">II", data[16:24])
        while at < len(data):
            size, kind = struct.unpack(">I4s", data[at : at + 8])
            packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
            at += size + 12
        rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
        return rows[:, 1:].cumsum(0, np.uint8).reshape(height, width, -1) / 255

    @needs_numpy
    def test_depth_back_projects_onto_the_mesh(self):
        self.render("a.png", "--aov", "all")
        camera = json.loads(self.read("a.camera.json"))
        depth, ids = self.load("a.depth.npy"), self.load("a.id.npy")
        self.assertEqual((depth.shape, ids.dtype), ((40, 61), np.uint32))
        v, u = np.nonzero(depth)
        self.assertGreater(len(v), 200)
        seen = np.linalg.inv(camera["K"]) @ [u, v, np.ones_like(u)] * depth[v, u]
        pose = np.array(camera["camera_to_world"])
        points = seen.T @ pose[:3, :3].T + pose[:3, 3]

        def assert_map(name, expected):
            found = self.load(f"a.{name}.npy")
            np.testing.assert_allclose(found[v, u], expected, atol=1e-4)
            self.assertFalse(found[depth == 0].any())

        np.testing.assert_allclose(np.abs(points).sum(1), 1, atol=1e-4)
        assert_map("position", points)
        assert_map("distance", np.linalg.norm(seen, axis=0))
        assert_map("normal", np.sign(points) / np.sqrt(3))
        is_top = points[:, 1] > 0
        assert_map("albedo", np.where(is_top[:, None], [0.8, 0, 0], [0, 0, 0.8]))
        table = {row["part"]: row for row in json.loads(self.read("a.ids.json"))["ids"]}
        assert_map("id", np.where(is_top, table["top"]["id"], table["bottom"]["id"]))
        self.assertEqual(table["top"]["material"], "red")

    @needs_numpy
    @unittest.skipUnless(shutil.which("exrmaketiled"), "OpenEXR's tools are absent")
    def test_openexr_reads_our_layers(self):
        self.render("a.exr", "--aov", "all", "--transparent")
        self.render("b.png", "--aov", "all")
        # One uncompressed tile: OpenEXR decodes every value, and leaves them at the end.
        tool = ["exrmaketiled", "-z", "none", "-t", "61", "40", "a.exr", "tile.exr"]
        subprocess.run(tool, cwd=self.folder, check=True)
        header = subprocess.check_output(
            ["exrheader", self.folder / "a.exr"], text=True
        )
        names = [x.split(",")[0].strip() for x in header.splitlines() if "32-bit" in x]
        self.assertEqual(names[:4], ["A", "B", "G", "R"])
        self.assertEqual(len(names), 16)
        values = np.frombuffer(self.read("tile.exr")[-61 * 40 * 16 * 4 :], "<u4")
        layers = dict(zip(names, values.reshape(40, 16, 61).swapaxes(0, 1)))
        channels = {"depth": "Z", "distance": "Z", "id": "X", "albedo": "RGB"}
        for name, letters in {**channels, "normal": "XYZ", "position": "XYZ"}.items():
            np.testing.assert_array_equal(
                np.stack([layers[f"{name}.{letter}"] for letter in letters], 2),
                self.load(f"b.{name}.npy").view("<u4").reshape(40, 61, -1),
            )

    @needs_numpy
    def test_edges_composite_cleanly_over_black_and_white(self):
        ball = {"type": "sphere", "material": {"unlit": True, "color": [0.8, 0.4, 0.1]}}
        words = ("render", self.write_scene(objects=[ball]), *VIEW, "--tonemap", "none")
        self.call(*words, "--env", "0,20,0", "--transparent", "-o", "clear.png")
        clear = self.load_png("clear.png")
        color, alpha = clear[..., :3], clear[..., 3:]
        self.assertGreater(((alpha > 0) & (alpha < 1)).sum(), 20)
        linear = np.where(
            color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92
        )
        for grey in 0, 1:
            self.call(*words, "--env", f"{grey},{grey},{grey}", "-o", "over.pfm")
            expected = np.reshape(self.read_pfm("over.pfm"), (40, 61, 3))[::-1]
            composite = linear * alpha + grey * (1 - alpha)
            np.testing.assert_allclose(composite, expected, atol=0.006)

    def test_transparency_needs_a_format_that_keeps_it(self):
        result = self.render("a.jpg", "--transparent", status=USAGE)
        self.assertIn("needs .png or .exr", result.stderr)

    def test_a_time_limit_reports_the_samples_that_it_reached(self):
        words = ("render", CORNELL, "--size", "24x24", "--stats", "-")
        stats = json.loads(self.call(*words, "--time", "0.05", "-o", "a.pfm").stdout)
        self.call(*words, "--spp", str(stats["samples"]), "-o", "b.pfm")
        self.assertEqual(self.read("a.pfm"), self.read("b.pfm"))

    def test_without_the_denoiser_it_says_how_to_get_it(self):
        with mock.patch.dict(os.environ, RAYSMITH_OIDN=str(self.folder / "absent.so")):
            result = self.render("a.png", "--denoise", status=DEVICE)
        self.assertIn("conda-forge openimagedenoise", result.stderr)
        self.assertFalse((self.folder / "a.png").exists())

    @needs_numpy
    @needs_denoiser
    def test_denoising_brings_colour_and_shadow_closer_to_the_truth(self):
        self.write("gem.mtl", "newmtl red\nKd 0.6\nnewmtl blue\nKd 0.4\n")

        def picture(*flags):
            self.render("a.png", "--transparent", "--ground", "--size", "96x96", *flags)
            rgba = self.load_png("a.png")
            return rgba[..., :3] * rgba[..., 3:], rgba[..., 3]

        truths = picture("--spp", "128", "--seed", "1")
        noisy, clean = picture("--spp", "4"), picture("--spp", "4", "--denoise")
        for truth, before, after in zip(truths, noisy, clean):
            self.assertLess(abs(after - truth).mean(), 0.7 * abs(before - truth).mean())


if __name__ == "__main__":
    unittest.main()
