"""Files as exporters, scanners and data sets write them give the right pictures and maps."""

import json
import math
import os
import shutil
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from bad_files import (
    SANITIZED,
    BadInputTest,
    exr_header,
    gltf,
    png,
    png_of_chunks,
    positions,
    textured_gltf,
)
from program import INPUT, ROOT

try:
    import numpy as np
except ImportError:
    raise unittest.SkipTest("NumPy is not installed") from None

INPUTS = ROOT / "tests/cli/inputs"
FRONT = ("--eye", "0,0,2", "--target", "0,0,0")
QUAD = (
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.5\nusemtl m\nf 1/1 2/1 3/1 4/1\n"
)
RED, BLUE = [1, 0, 0], [0, 0, 1]


def commas(numbers):
    return ",".join(map(str, numbers))


def exr(channels):
    """One pixel, from a dictionary of channels' names and values."""
    names = sorted(channels)
    pixel = struct.pack(f"<{len(names)}f", *(channels[name] for name in names))
    header = exr_header(1, 1, names)
    return header + struct.pack("<QII", len(header) + 8, 0, len(pixel)) + pixel


class FileTest(BadInputTest):
    def render(self, model, *flags, output="a.png"):
        small = (
            "--size",
            "32x32",
            "--spp",
            "4",
            "--device",
            "cpu",
            "--aov",
            "albedo,depth",
        )
        return self.call("render", str(model), "-o", output, *small, *flags).stderr

    def map(self, name):
        return np.load(self.folder / f"a.{name}.npy")

    def shown(self, model, *flags):
        """The PNG's pixels where there is a surface. Each row is stored less the one above."""
        self.render(model, *flags)
        rows = zlib.decompress(self.read("a.png").split(b"IDAT", 1)[1])
        steps = np.frombuffer(rows, np.uint8).reshape(32, -1)[:, 1:]
        return np.cumsum(steps, 0, np.uint8).reshape(32, 32, 3)[self.map("depth") > 0]

    def compare(self, reference, test, status=0):
        words = ("compare", str(reference), str(test), "--json")
        return json.loads(self.call(*words, status=status).stdout)


class Surfaces(FileTest):
    def test_of_doubled_faces_the_one_that_looks_at_the_ray_wins(self):
        self.put("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n")
        for slope in (0, 0.7):
            corners = [
                (x, y, slope * (x + y / 3))
                for x, y in ((-2, -2), (2, -2), (2, 2), (-2, 2))
            ]
            vertices = "".join("v {:.6f} {:.6f} {:.6f}\n".format(*c) for c in corners)
            for twin in ("1 4 3 2", "4 3 2 1"):  # split along either diagonal
                self.put(
                    "a.obj",
                    f"{vertices}usemtl front\nf 1 2 3 4\nusemtl back\nf {twin}\n",
                )
                for eye, color in (("0,0,2", RED), ("0,0,-2", BLUE)):
                    with self.subTest(slope=slope, twin=twin, eye=eye):
                        self.render("a.obj", "--eye", eye, "--target", "0,0,0")
                        self.assertTrue((self.map("albedo") == color).all())

    def test_maps_stop_at_an_opacity_and_have_no_noise(self):
        self.put("a.obj", QUAD)
        for opacity, flags, depth in [
            (0.9, (), 2),
            (0.5, (), 2),
            (0.4, (), 0),
            (0.4, ("--solid", "0.3"), 2),
            (0.9, ("--solid", "1"), 0),
        ]:
            with self.subTest(opacity=opacity, flags=flags):
                self.put("a.mtl", f"newmtl m\nd {opacity}\n")
                self.render("a.obj", *FRONT, *flags)
                np.testing.assert_allclose(self.map("depth"), depth, atol=1e-5)

    def test_made_tangents_match_blenders(self):
        self.render(INPUTS / "tangents/tan.glb", output="given.png")
        self.render(INPUTS / "tangents/notan.glb", output="made.png")
        self.assertLess(self.compare("given.png", "made.png")["rmse"], 0.001)

    def test_3mf_as_slicers_write_it(self):
        self.assertEqual(
            self.call_json("info", str(INPUTS / "3mf/split.3mf"))["triangles"], 2
        )
        for name, colors in (("group_object", [BLUE]), ("base_triangle", [BLUE, RED])):
            self.render(INPUTS / f"3mf/{name}.3mf", "--elevation", "80")
            seen = self.map("albedo")[self.map("depth") > 0]
            self.assertEqual(np.unique(seen, axis=0).tolist(), colors)

    def test_a_node_of_absurd_scale_is_left_out(self):
        self.render(self.put("a.gltf", gltf()), *FRONT)
        alone = self.map("depth")
        for odd in (
            {"scale": [1e-20] * 3},
            {"scale": [1e20] * 3},
            {"translation": [1e25, 0, 0]},
        ):
            with self.subTest(odd):
                self.put("a.gltf", gltf(nodes=[{"mesh": 0}, {"mesh": 0} | odd]))
                self.assertIn("part 1", self.render("a.gltf", *FRONT))
                np.testing.assert_array_equal(self.map("depth"), alone)
        self.put("a.gltf", gltf(nodes=[{"mesh": 0, "scale": [1, 1, 1e-20]}]))
        self.render("a.gltf", *FRONT, "--strict")
        np.testing.assert_allclose(self.map("depth"), alone, atol=1e-5)

    def test_a_stray_item_changes_neither_depths_nor_the_camera(self):
        side, place = 30, np.array([500000, 120, 5400000])
        random = np.random.default_rng(1)
        grid = [
            (x / 3, math.sin(x + z) / 3, z / 3)
            for z in range(side)
            for x in range(side)
        ]
        points = place + grid + random.uniform(0, 0.1, (side * side, 3))
        vertices = "".join("v {:.4f} {:.4f} {:.4f}\n".format(*p) for p in points)
        cells = [i for i in range(1, side * (side - 1)) if i % side]
        faces = "".join(f"f {i} {i + side} {i + side + 1} {i + 1}\n" for i in cells)
        for model, stray in [
            (vertices, "v 0 0 0\n"),
            (vertices, "v 3 1 2\n"),
            (vertices + faces, "v 1 0 0\nv 2 0 0\nv 1 1 0\nf -3 -2 -1\n"),
        ]:
            with self.subTest(stray):
                view = (
                    "--eye",
                    commas(place + [5, 12, 6]),
                    "--target",
                    commas(place + [5, 0, 5]),
                )
                self.render(self.put("a.obj", model), *view)
                alone = self.map("depth")
                self.render(self.put("a.obj", model + stray), *view)
                np.testing.assert_allclose(self.map("depth"), alone, atol=1e-3)
                self.render("a.obj")
                self.assertGreater((self.map("depth") > 0).mean(), 0.1)


class Looks(FileTest):
    def lit(self, **light):
        """The red square of point.gltf, under another light."""
        model = json.loads((INPUTS / "light-units/point.gltf").read_text())
        model["extensions"]["KHR_lights_punctual"]["lights"] = [light]
        return self.put("a.gltf", json.dumps(model))

    def test_blenders_candela_look_as_its_own_units_do(self):
        unitless = self.shown(INPUTS / "light-units/blender-unitless.glb").mean()
        candela = INPUTS / "light-units/blender-default.glb"
        self.assertAlmostEqual(self.shown(candela).mean(), unitless, delta=1)
        for flags in (("--exposure", "0"), ("--look", "plain")):
            self.assertGreater(self.shown(candela, *flags).max(), 250)

    def test_any_bright_light_leaves_red_red(self):
        for kind, intensity in (
            ("point", 54351),
            ("point", 3000),
            ("directional", 1e5),
        ):
            with self.subTest(kind=kind, intensity=intensity):
                red, green, _ = self.shown(
                    self.lit(type=kind, intensity=intensity)
                ).mean(0)
                self.assertGreater(red, max(100, green + 80))

    def test_linear_outputs_and_scene_files_keep_the_files_units(self):
        model = self.lit(type="directional", intensity=683)
        self.render(model, *FRONT, output="a.pfm")
        self.assertAlmostEqual(
            self.read_pfm("a.pfm")[0] / (0.8 * 683 / math.pi), 1, delta=0.2
        )
        scene = self.write_scene(objects=[{"type": "mesh", "file": model}])
        self.assertGreater(self.shown(scene).min(), 240)

    def test_a_weak_light_keeps_the_studio(self):
        model = self.lit(type="directional", intensity=0.1)
        self.assertGreater(self.shown(model)[:, 0].mean(), 150)
        self.assertLess(self.shown(model, "--look", "plain")[:, 0].mean(), 60)

    def test_the_public_sofa_gets_the_studio(self):
        if "RAYSMITH_TEST_DATA" not in os.environ:
            self.skipTest("RAYSMITH_TEST_DATA is not set")
        sofa = Path(
            os.environ["RAYSMITH_TEST_DATA"],
            "gltf-more/GlamVelvetSofa/GlamVelvetSofa.glb",
        )
        np.testing.assert_array_equal(
            self.shown(sofa), self.shown(sofa, "--env", "studio")
        )

    def test_an_unlit_model_keeps_its_colours(self):
        dark = INPUTS / "unlit/dark.gltf"
        self.assertTrue((self.shown(dark, *FRONT) == 48).all())
        self.assertTrue((self.shown(dark, *FRONT, "--tonemap", "neutral") == 17).all())


class Images(FileTest):
    def test_tiff_and_16_bit_textures(self):
        self.render(INPUTS / "tiff/quad.obj", *FRONT, "--strict")
        self.assertTrue((self.map("albedo") == RED).all())
        albedos = []
        for name in ("g16a", "g16b"):
            self.put(
                "a.mtl", f"newmtl m\nKd 1 1 1\nmap_Kd {INPUTS}/compare/{name}.png\n"
            )
            self.render(self.put("a.obj", QUAD), *FRONT, "--strict")
            albedos.append(self.map("albedo").mean())
        self.assertTrue(0 < abs(albedos[0] - albedos[1]) < 0.01)

    def test_invalid_pngs_that_the_first_release_read(self):
        header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 6, 0, 0, 0)
        red = b"IDAT" + zlib.compress(bytes([0, 255, 0, 0, 255]))
        swapped = b"IDAT" + zlib.compress(bytes([0, 0, 0, 255, 255]))[2:-4]
        valid = png_of_chunks(header, red)
        self.put("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd red.png")
        look = {"color": 1, "textures": {"color": "red.png"}}
        scene = self.write_scene(objects=[{"type": "box", "material": look}])
        for flaw, data in {
            "CRC": valid[:-16] + bytes(4) + valid[-12:],
            "Adler": png_of_chunks(header, red[:-4] + bytes(4)),
            "interrupted": png_of_chunks(
                header, red[:7], b"tEXta\0", b"IDAT" + red[7:]
            ),
            "Apple": png_of_chunks(b"CgBI\x50\0\x20\6", header, swapped),
        }.items():
            self.put("red.png", data)
            for model in (self.put("a.obj", QUAD), scene):
                with self.subTest(flaw=flaw, model=model):
                    self.assertIn(
                        "red.png: is not a valid PNG", self.render(model, *FRONT)
                    )
                    np.testing.assert_allclose(
                        self.map("albedo")[16, 16], RED, atol=0.05
                    )

    def test_an_invalid_png_may_not_inflate_without_bound(self):
        flood = png(1, 1, 100 << 20)
        self.put("a.png", flood[:29] + bytes(4) + flood[33:])
        self.assert_fails(INPUT, "CRC error", "compare", "a.png", "a.png")

    def test_lossy_codecs_layers_and_parts(self):
        for reference, name, error in [
            ("zip", "dwaa", 0.01),
            ("zip", "pxr24", 0),
            ("combined", "layers", 0),
            ("combined", "parts", 0),
        ]:
            found = self.compare(
                INPUTS / f"exr/{reference}.exr", INPUTS / f"exr/{name}.exr"
            )
            self.assertLessEqual(found["max_error"], error)

    @unittest.skipUnless(shutil.which("exrmaketiled"), "OpenEXR's tools are absent")
    def test_every_codec_in_tiles(self):
        source = INPUTS / "exr/zip.exr"
        for codec in (
            "none",
            "rle",
            "zip",
            "piz",
            "pxr24",
            "b44",
            "b44a",
            "dwaa",
            "dwab",
        ):
            tool = ["exrmaketiled", "-m", "-z", codec, source, self.folder / "a.exr"]
            subprocess.run(tool, check=True, capture_output=True)
            self.assertLess(self.compare(source, "a.exr")["mean_error"], 0.01)

    def test_the_layer_that_is_the_picture(self):
        def layer(name, value):
            return {name + letter: value for letter in "RGB"}

        self.put("one.exr", exr(layer("", 1)))
        for channels in [
            layer("", 1) | layer("Combined.", 2),
            layer("AO.", 2) | layer("beauty.", 1),
            layer("Composite.Combined.", 1) | layer("A.Combined.", 2),
            layer("diffuse.", 1) | {"Z": 2, "N.X": 2, "N.Y": 2, "N.Z": 2},
            {"depth.Z": 1},
        ]:
            with self.subTest(channels):
                self.compare("one.exr", self.put("a.exr", exr(channels)))
        self.put("a.exr", exr(layer("Back.Combined.", 1) | layer("Fore.Combined.", 2)))
        self.assert_fails(
            INPUT, '"Back.Combined", "Fore.Combined"', "compare", "one.exr", "a.exr"
        )

    def test_an_infinite_sun_is_clamped(self):
        sun = str(INPUTS / "exr/infinite-sun.exr")
        said = self.render(self.put("a.obj", QUAD), "--env", sun, output="a.pfm")
        self.assertIn("column 5, row 3 from the top is not finite", said)
        self.assertTrue(np.isfinite(self.read_pfm("a.pfm")).all())

    def test_a_batch_shares_its_environment_and_changes_no_pixel(self):
        self.put("a.mtl", "newmtl m\nmap_Kd " + str(INPUTS / "tiff/red.tif"))
        models = [self.put("a.obj", QUAD), self.put("b.gltf", gltf())]
        for env in ("studio", str(INPUTS / "exr/zip.exr")):
            flags = ("--env", env, "--size", "8x8", "--spp", "2", "--device", "cpu")
            self.call("render", *models, "-o", "{name}.pfm", *flags)
            for model in models:
                self.call("render", model, "-o", "alone.pfm", *flags)
                self.assertEqual(self.read("alone.pfm"), self.read(model[0] + ".pfm"))

    def test_compare_sees_depth_colour_spaces_and_windows(self):
        pair = (INPUTS / "compare/g16a.png", INPUTS / "compare/g16b.png")
        self.assertAlmostEqual(self.compare(*pair)["max_error"], 255 / 65535)
        for reference, test, cause in [
            ("s.png", "lin.png", "gamma 1"),
            ("base.exr", "ap0.exr", "primaries 0.73,0.27"),
            ("base.exr", "crop.exr", "a window at 8,4 of 64x32"),
        ]:
            reference, test = INPUTS / "compare" / reference, INPUTS / "compare" / test
            self.assertIn(cause, self.compare(reference, test, status=1)["reason"])
            self.compare(test, test)


@unittest.skipIf(
    SANITIZED or os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") < 8 << 30,
    "needs 8 GiB, and no sanitizer",
)
class LargeFiles(FileTest):
    def setUp(self):
        super().setUp()
        del os.environ["RAYSMITH_LIMIT_FACTOR"]

    def test_six_flat_8k_textures(self):
        flat = png(8192, 8192)
        self.put(
            "a.gltf", textured_gltf([self.put(f"{i}.png", flat) for i in range(6)])
        )
        self.assertEqual(self.call_json("info", "a.gltf")["images"], 6)

    def test_half_a_million_trees_of_30_parts(self):
        tree = {"primitives": [{"attributes": {"POSITION": 0}}] * 30}
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
        forest = gltf(
            meshes=[tree],
            nodes=[{"mesh": 0, "extensions": copies}],
            accessors=[positions(3, bufferView=0), positions(500_000)],
        )
        found = self.call_json("info", self.put("a.gltf", forest), *FRONT)
        self.assertEqual(found["objects"], 15_000_000)


if __name__ == "__main__":
    unittest.main()
