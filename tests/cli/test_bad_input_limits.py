"""Small files that ask for too much are refused by the limit's name, under a cap of 2 GiB."""

import math
import os
import unittest
from unittest import mock

from bad_files import (
    CORNERS,
    SANITIZED,
    BadInputTest,
    data_uri,
    draco,
    exr_header,
    gltf,
    ply,
    png,
    positions,
    scene,
    textured_gltf,
    three_mf,
)
from program import TRIANGLE, USAGE

GEOMETRY = "expands past the limit of 512 MiB plus 256 times"
DECODED = "expands past the limit of 1024 MiB plus 256 times"
PRIMITIVE = {"attributes": {"POSITION": 0}}
LARGE = CORNERS * 100_000


def instanced(accessor):
    attributes = {"attributes": {"TRANSLATION": accessor}}
    return {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": attributes}}


def stars(corners, faces):
    vertices = "".join(
        f"v {(1 + i % 2) * math.cos(i * math.tau / corners)} {(1 + i % 2) * math.sin(i * math.tau / corners)} 0\n"
        for i in range(corners)
    )
    return vertices + f"f {' '.join(str(i + 1) for i in range(corners))}\n" * faces


class Limits(BadInputTest):
    def test_a_setting_may_reach_its_limit_and_go_no_further(self):
        self.put("a.obj", TRIANGLE)
        for flag, last, beyond in [
            ("--size", "32768x1", "32769x1"),
            ("--spp", "16777216", "16777217"),
            ("--bounces", "1024", "1025"),
            ("--exposure", "64", "64.1"),
            ("--exposure", "-64", "-64.1"),
            ("--wireframe", "100", "100.1"),
            ("--fov", "0.001", "0.0009"),
            ("--fov", "179.999", "179.9991"),
        ]:
            with self.subTest(f"{flag} {last}"):
                self.call("info", "a.obj", flag, last)
                self.assert_fails(USAGE, flag, "info", "a.obj", flag, beyond)

    def test_a_number_may_reach_1e30(self):
        self.call("info", self.put("a.obj", "v 1e30 0 0\n" + TRIANGLE))
        self.assert_all_refused(
            [
                ("a.obj", "v 2e30 0 0\n" + TRIANGLE, r"1e\+?30"),
                ("a.json", scene(camera={"eye": [2e30, 0, 0]}), r"1e\+?30"),
            ]
        )

    def test_a_hundred_warnings_are_listed(self):
        self.put("a.gltf", textured_gltf([f"gone{i}.png" for i in range(150)]))
        found = self.call_json("info", "a.gltf")["warnings"]
        self.assertEqual(found[100:], ["further warnings are left out"])

    def test_file_size(self):
        self.put("a.gltf", gltf(buffers=[{"uri": "vast.bin"}]))
        self.put("a.obj", "mtllib vast.mtl\n" + TRIANGLE)
        self.put("b.gltf", textured_gltf(["vast.png"]))
        readers = {"vast.bin": "a.gltf", "vast.mtl": "a.obj", "vast.png": "b.gltf"}
        for name in ("vast.obj", "vast.json", *readers):
            with self.subTest(name):
                os.truncate(
                    self.folder / self.put(name, ""), 65 << 30
                )  # a hole takes no disk
                self.assert_refused(
                    name, "past the limit of 64 GiB", "info", readers.get(name, name)
                )
        os.truncate(self.folder / self.put("vast.fbx", ""), 4 << 30)
        self.assert_refused("vast.fbx", "past the limit of 4294967295 bytes")

    def test_counts_and_nesting(self):
        group = '{"type": "group", "objects": ['
        deep = '{"version": 1, "objects": ['
        self.assert_all_refused(
            [
                ("a.ply", ply(2**31, 0, ""), "past the limit of 1073741824"),
                (
                    "a.gltf",
                    gltf(accessors=[positions(2**31)]),
                    "past the limit of 1073741824",
                ),
                (
                    "a.obj",
                    TRIANGLE + "f" + " 1 2 3" * 1_400_000,
                    "corners are past the limit",
                ),
                (
                    "deep.gltf",
                    '{"extras":' + "[" * 10**5,
                    "nesting is past the limit of 2048",
                ),
                (
                    "groups.json",
                    deep + group * 501 + "]}" * 502,
                    "nested more than 500 deep",
                ),
                (
                    "deep.json",
                    deep + group * 10**5 + "]}" * (10**5 + 1),
                    "nesting is past the limit",
                ),
                (
                    "swell.gltf",
                    '{"nodes":[' + "{}," * 10**7 + "{}]}",
                    "arrays are past the limit",
                ),
                (
                    "swell.json",
                    '{"up":[' + "{}," * 10**7 + "{}]}",
                    "arrays are past the limit",
                ),
                (
                    "size.json",
                    scene(render={"size": [32768, 32768]}),
                    "past the limit of 268435456",
                ),
            ]
        )

    def test_too_many_textures(self):
        self.put("a.gltf", textured_gltf(["data:,"] * (2**16 + 1)))
        self.assert_refused("a.gltf", "textures are past the limit of 65536")

    def test_gltf_expansion(self):
        sparse = {
            "count": 1,
            "indices": {"bufferView": 0, "componentType": 5125},
            "values": {"bufferView": 0},
        }
        many = [{"primitives": [PRIMITIVE] * 20_000}]
        names = range(3000)
        self.put("large.bin", LARGE)
        one_file = gltf(
            meshes=[{"primitives": [{"attributes": {"POSITION": i}} for i in names]}],
            accessors=[positions(len(LARGE) // 12, bufferView=i) for i in names],
            bufferViews=[{"buffer": i, "byteLength": len(LARGE)} for i in names],
            buffers=[{"uri": "large.bin"} for _ in names],
        )
        self.assert_all_refused(
            [
                ("zeros.gltf", gltf(accessors=[positions(10**9)]), GEOMETRY),
                (
                    "sparse.gltf",
                    gltf(accessors=[positions(10**9, sparse=sparse)]),
                    GEOMETRY,
                ),
                ("shared.gltf", gltf(LARGE, meshes=many), GEOMETRY),
                (
                    "posed.gltf",
                    gltf(LARGE, nodes=[{"mesh": 0, "weights": []}] * 3000),
                    GEOMETRY,
                ),
                ("nodes.gltf", gltf(meshes=many, nodes=[{"mesh": 0}] * 5000), GEOMETRY),
                ("instances.gltf", gltf(LARGE, nodes=[instanced(0)] * 500), GEOMETRY),
                (
                    "endless.gltf",
                    gltf(
                        nodes=[instanced(1)],
                        accessors=[positions(3, bufferView=0), positions(10**9)],
                    ),
                    "instances are past the limit",
                ),
                ("one-file.gltf", one_file, GEOMETRY),
            ]
        )

    @unittest.skipIf(SANITIZED, "a sanitizer's heap escapes the limit on memory")
    def test_other_libraries_are_held_in(self):
        components = "".join(
            f"<object id='{i + 1}'><components>"
            + f"<component objectid='{i}'/>" * 2
            + "</components></object>"
            for i in range(1, 40)
        )
        either = DECODED + "|past the limit of 5 seconds"  # on a slow machine
        self.assert_all_refused(
            [
                ("a.3mf", three_mf(objects=components, shown=40), GEOMETRY),
                ("a.gltf", draco(b"\xff\xff\xff\x7f", kind=b"\3\0"), either),
            ]
        )

    def test_images(self):
        self.put("good.png", png(1, 1))
        for name, content, cause in [
            ("wide.png", png(65537, 1), "past the limit of 65536 a side"),
            ("vast.png", png(20000, 20000, 0), "or 268435456 pixels"),
            ("flat.exr", exr_header(16384, 16384) + b"\1" * 200_000, DECODED),
        ]:
            with self.subTest(name):
                self.assert_refused(
                    self.put(name, content), cause, "compare", name, "good.png"
                )
                self.put("a.gltf", textured_gltf([name]))
                self.assert_refused(name, cause, "info", "a.gltf")

    def test_textures_are_limited_together_and_each_file_counts_once(self):
        flat = png(4096, 4096)
        names = [self.put(f"{i}.png", flat) for i in range(50)]
        self.put("a.mtl", "newmtl m\n" + "".join(f"map_Kd {name}\n" for name in names))
        self.assert_all_refused(
            [
                ("files.gltf", textured_gltf(names), DECODED),
                ("embedded.gltf", textured_gltf([data_uri(flat)] * 50), DECODED),
                ("a.obj", "mtllib a.mtl\nusemtl m\n" + TRIANGLE, DECODED),
                (
                    "a.json",
                    scene(materials={n: {"textures": {"color": n}} for n in names}),
                    DECODED,
                ),
            ]
        )
        self.put("a.gltf", textured_gltf(["./" * i + "0.png" for i in range(50)]))
        self.assertEqual(self.call_json("info", "a.gltf")["images"], 1)

    def test_scene_files(self):
        self.put("parts.gltf", gltf(nodes=[{"mesh": 0}] * 20_000))
        self.put("large.gltf", gltf(accessors=[positions(6_000_000)]))
        for i in range(50):
            (self.folder / f"{i}.gltf").symlink_to("large.gltf")
        self.assert_all_refused(
            [
                (
                    "parts.json",
                    scene(objects=[{"type": "mesh", "file": "parts.gltf"}] * 10_000),
                    "200000000 instances are past the limit",
                ),
                (
                    "links.json",
                    scene(
                        objects=[
                            {"type": "mesh", "file": f"{i}.gltf"} for i in range(50)
                        ]
                    ),
                    GEOMETRY,
                ),
            ]
        )

    def test_the_user_can_allow_a_trusted_file_more(self):
        self.put("a.gltf", gltf(accessors=[positions(10**9)]))
        self.assert_refused("a.gltf", "set RAYSMITH_LIMIT_FACTOR")
        self.put("parts.gltf", gltf(nodes=[{"mesh": 0}] * 5000))
        placed = {"type": "mesh", "file": "parts.gltf", "hidden": True}
        self.put("a.json", scene(objects=[placed] * 5000))
        self.assert_refused("a.json", "set RAYSMITH_LIMIT_FACTOR")
        with mock.patch.dict(os.environ, RAYSMITH_LIMIT_FACTOR="2"):
            self.assert_refused("a.gltf", "1024 MiB plus 512 times")
            self.assertEqual(self.call_json("info", "a.json")["warnings"], [])

    @unittest.skipIf(SANITIZED, "it runs under no cap")
    def test_a_file_may_not_take_most_of_the_memory(self):
        del os.environ["RAYSMITH_LIMIT_FACTOR"]
        self.assert_refused(
            self.put("a.gltf", gltf(LARGE, nodes=[instanced(0)] * 100)), GEOMETRY
        )

    def test_a_folders_name_does_not_make_a_warning_an_error(self):
        (self.folder / "past the limit").mkdir()
        self.put("past the limit/a.png", "no picture")
        self.put("past the limit/a.gltf", textured_gltf(["a.png"]))
        found = self.call_json("info", "past the limit/a.gltf")
        self.assertIn("the texture is left out", found["warnings"][0])

    def test_a_vast_concave_face_becomes_a_fan(self):
        count = 20_000
        self.put("a.obj", stars(count, 1))
        found = self.call_json("info", "a.obj")
        self.assertEqual(found["triangles"], count - 2)
        self.assertIn("too many corners", found["warnings"][0])

    def test_a_concave_face_is_exact_among_many_plain_ones(self):
        self.put("a.obj", stars(3000, 1) + "f 1 2 3\n" * 500_000)
        self.assertEqual(self.call_json("info", "a.obj")["warnings"], [])

    @unittest.skipIf(SANITIZED, "using up the limit takes too long")
    def test_concave_faces_share_one_limit(self):
        self.put("a.obj", stars(3000, 200))
        found = self.call_json("info", "a.obj")
        self.assertEqual(found["triangles"], 200 * 2998)
        self.assertIn("too many corners", found["warnings"][0])

    def test_cases_of_a_suite(self):
        self.put("a.json", '{"version": 1, "cases": [' + "{}," * 100_000 + "{}]}")
        self.assert_refused("a.json", "past the limit of 100000", "test", "a.json")


if __name__ == "__main__":
    unittest.main()
