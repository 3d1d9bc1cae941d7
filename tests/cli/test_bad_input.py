"""Every format, damaged in every way: status 3, the file's name and the cause."""

import bz2
import io
import math
import struct
import unittest
import zipfile

from bad_files import (
    CORNERS,
    RENDER,
    BadInputTest,
    cameras,
    collada,
    draco,
    exr_header,
    fbx,
    glb,
    gltf,
    ply,
    png,
    positions,
    scene,
    stl,
    textured_gltf,
    three_mf,
)
from program import TRIANGLE

LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
HTML = "\n<!DOCTYPE html>\n<html><body>Sign in</body></html>\n"
NAN_CORNERS = struct.pack("<f", math.nan) + CORNERS[4:]
TEXT_CORNERS = "0 0 0\n1 0 0\n0 1 0\n"
FACE = struct.pack("<B3i", 3, 0, 1, 2)
FACET = "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
SELF_NODE = "<node id='n'><instance_node url='#n'/></node>"
SELF_OBJECT = (
    "<object id='2'><components><component objectid='2'/></components></object>"
)
INDEXED = {
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [
        positions(3, bufferView=0),
        {"type": "SCALAR", "componentType": 5125, "count": 6, "bufferView": 0},
    ],
}

SOUND = {
    "a.obj": TRIANGLE,
    "text.ply": ply(3, 1, TEXT_CORNERS + "3 0 1 2\n"),
    "binary.ply": ply(3, 1, CORNERS + FACE),
    "text.stl": FACET + "endfacet\nendsolid\n",
    "binary.stl": stl(1),
    "a.off": "OFF\n3 1 0\n" + TEXT_CORNERS + "3 0 1 2\n",
    "a.gltf": gltf(),
    "a.glb": glb(gltf()),
    "draco.gltf": draco(),
    "a.fbx": fbx(),
    "a.dae": collada(),
    "a.3mf": three_mf(),
}

DAMAGED = [
    ("none.obj", "# nothing\no chair\n", "no geometry"),
    ("none.ply", ply(0, 0, ""), "no geometry"),
    ("none.stl", "solid\nendsolid\n", "no geometry"),
    ("none.gltf", gltf(nodes=[{}]), "no geometry"),
    ("none.glb", glb(gltf(nodes=[], meshes=[])), "no geometry"),
    ("none.fbx", fbx().replace('C: "OO",1,2\n', ""), "no geometry"),
    ("none.dae", collada("<node id='n'/>"), "no geometry"),
    ("none.3mf", three_mf(objects="<object id='2'/>", shown=2), "no geometry"),
    ("cut.obj", TRIANGLE[:-6], "cut short"),
    ("cut.json", scene(objects=[{"type": "sphere"}] * 3)[:-8], "cut short"),
    ("cut-draco.gltf", draco(corners=CORNERS[:20]), "cut short"),
    ("count.ply", ply(10**9, 1, TEXT_CORNERS), "more than the file holds"),
    ("count-binary.ply", ply(3, 10**9, CORNERS + FACE), "more than the file holds"),
    ("count.stl", stl(4 * 10**9), "but the file holds 1"),
    ("count.gltf", gltf(accessors=[positions(10**9, bufferView=0)]), "view has 36"),
    ("count.glb", glb(gltf())[:12] + b"\xff\xff\xff\x7fJSON" + bytes(999), "cut short"),
    ("count-draco.gltf", draco(b"\xff\xff\xff\x7f\3\1\0\1\2"), "damaged"),
    ("count.fbx", fbx().replace("*9", "*2000000000"), "damaged"),
    ("count.dae", collada().replace("count='9'", "count='2000000000'"), "damaged"),
    ("index.obj", TRIANGLE + "f 1 2 4\n", "line 6: position index '4' is out of range"),
    ("index.ply", ply(3, 1, TEXT_CORNERS + "3 0 1 3\n"), "index 3 is out of range"),
    ("index.gltf", gltf(**INDEXED), "out of range for 3 vertices"),
    ("index.glb", glb(gltf(**INDEXED)), "out of range for 3 vertices"),
    ("index-draco.gltf", draco(b"\1\3\1\0\1\7"), "index 7 is out of range"),
    ("index.fbx", fbx(indices="0,1,-9"), "out of range"),
    ("index.dae", collada(indices="0 1 7"), "Invalid data index"),
    ("index.3mf", three_mf(index=7), "out of range"),
    ("cycle.gltf", gltf(nodes=[{"mesh": 0, "children": [0]}]), "cycle"),
    ("cycle.dae", collada(SELF_NODE), "cycle"),
    ("cycle.3mf", three_mf(objects=SELF_OBJECT, shown=2), "cycle"),
    (
        "cycle.json",
        scene(objects=[{"type": "mesh", "file": "cycle.json"}]),
        "unknown kind",
    ),
    ("nan.obj", "v nan 0 0\n" + TRIANGLE, "line 6: vertex 1 .* not finite"),
    ("vast.obj", "v 1e39 0 0\n" + TRIANGLE, "beyond 1e30"),
    ("nan.ply", ply(3, 1, NAN_CORNERS + FACE), "not finite"),
    ("nan.stl", stl(1, NAN_CORNERS), "not a finite"),
    ("inf.stl", FACET.replace("1 0 0", "inf 0 0") + "endsolid\n", "not a finite"),
    ("nan.gltf", gltf(NAN_CORNERS), "not finite"),
    ("nan-draco.gltf", draco(corners=NAN_CORNERS), "not finite"),
    ("nan.fbx", fbx("nan,0,0,1,0,0,0,1,0"), "not finite"),
    ("nan.dae", collada(numbers="nan 0 0 1 0 0 0 1 0"), "not finite"),
    ("nan.3mf", three_mf("nan"), "not finite"),
    ("nan.json", scene(objects=[{"type": "sphere", "radius": math.nan}]), "near 'NaN'"),
    ("vast.json", '{"version": 1, "camera": {"fov": 1e999}}', "overflow"),
]

IMAGES = [
    ("empty.png", "", "an empty file"),
    ("lfs.png", LFS, "Git LFS"),
    ("page.png", HTML, "HTML"),
    ("cut.png", png(64, 64)[:-20], "cut short"),
    ("count.png", png(9000, 9000, 0), "cut short"),
    ("cut.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF", "cut short|damaged"),
    ("count.tga", struct.pack("<2xB9xHHBx", 2, 9000, 9000, 24), "cut short"),
    (
        "count.hdr",
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\n",
        "cut short",
    ),
    ("count.pfm", "PF\n9000 9000\n-1\n", "cut short"),
    ("count.exr", exr_header(9000, 9000), "cut short"),
    ("cut.exr", exr_header(8, 8) + bytes(16), "cut short"),
]


class DamagedFiles(BadInputTest):
    def test_sound_models_load_and_are_refused_when_cut_short(self):
        for name, content in SOUND.items():
            with self.subTest(name):
                if name != "a.obj":  # which has no count or end to miss
                    self.assert_refused(self.put(name, content[:-14]), "cut short")
                if name == "draco.gltf":  # skips in a build without Draco
                    self.assert_refused(self.put(name, draco(b"")), "damaged")
                found = self.call_json("info", self.put(name, content))
                self.assertEqual((found["triangles"], found["warnings"]), (1, []))

    def test_each_kind_of_damage(self):
        self.assert_all_refused(DAMAGED)

    def test_a_large_scene_file_that_is_cut_short(self):
        text = '{"version": 1, "objects": [' + '{"type": "box"},' * 7_000_000
        self.assert_refused(self.put("a.json", text), "cut short")

    def test_what_a_failed_download_leaves(self):
        kinds = ("obj", "ply", "stl", "gltf", "glb", "fbx", "dae", "3mf", "json")
        leavings = (("", "empty"), (LFS, "Git LFS"), (HTML, "HTML page"))
        self.assert_all_refused([(f"a.{k}", *left) for k in kinds for left in leavings])
        self.put("a.gltf", gltf(buffers=[{"uri": "a.bin", "byteLength": 36}]))
        self.put("a.obj", "mtllib a.mtl\nusemtl wood\n" + TRIANGLE)
        for content, cause in leavings[1:]:
            self.assert_refused(self.put("a.bin", content), cause, "info", "a.gltf")
            self.assert_refused(
                self.put("a.mtl", content), cause, "info", "a.obj", "--strict"
            )

    def test_pages_and_archives_are_known_by_their_content(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as packed:
            packed.writestr("a.obj", TRIANGLE)
        self.assert_all_refused(
            [
                ("a.obj", archive.getvalue(), "ZIP; unpack"),
                ("a.stl", bz2.compress(stl(1)), "bzip2; unpack"),
                ("a.ply", "<!-- served -->" + HTML, "HTML page"),
                ("a.dae", "<?xml version='1.0'?>" + HTML, "HTML page"),
            ]
        )

    def test_a_damaged_fbx_object_beside_a_sound_one_is_named(self):
        bare = 'Geometry: 3, "Geometry::h", "Mesh" {\n}\nModel:'
        self.put(
            "a.fbx",
            fbx().replace("Model:", bare, 1).replace("C:", 'C: "OO",3,2\nC:', 1),
        )
        self.assert_refused(
            "a.fbx", "a damaged object is left out", "info", "a.fbx", "--strict"
        )

    def test_a_damaged_library_is_a_warning(self):
        self.put("a.obj", "mtllib a.mtl\nusemtl wood\n" + TRIANGLE)
        for line, cause in (("Kd 1 nan 1", "not a finite"), ("Kd 1 1", "cut short")):
            self.put("a.mtl", f"newmtl wood\n{line}")
            self.assertIn(cause, self.call_json("info", "a.obj")["warnings"][0])
            self.assert_refused("a.mtl", cause, "info", "a.obj", "--strict")

    def test_camera_files(self):
        render = (
            "render",
            self.put("a.obj", TRIANGLE),
            "--cameras",
            "c.json",
            "-o",
            "{frame}.png",
            *RENDER[2:],
        )
        self.put("c.json", cameras())
        self.call(*render)
        for content, cause in [
            ("", "empty"),
            (LFS, "Git LFS"),
            (HTML, "HTML page"),
            (cameras(frames=[]), "no camera"),
            (cameras()[:-20], "cut short"),
            (cameras(camera_angle_x=math.inf), "near 'Infinity'"),
            (cameras(w=10**9), "must be from 1 to 32768"),
            (cameras(w=32768, h=32768), "past the limit of 268435456 pixels"),
            ("[" * 10**5, "nesting is past the limit"),
        ]:
            with self.subTest(cause):
                self.assert_refused(self.put("c.json", content), cause, *render)

    def test_images_are_errors_unless_a_model_names_them(self):
        self.put("a.obj", TRIANGLE)
        self.put("good.png", png(1, 1))
        for name, content, cause in IMAGES:
            with self.subTest(name):
                self.assert_refused(
                    self.put(name, content), cause, "compare", "good.png", name
                )
                self.assert_no_texture(name, cause)

    def test_pixels_that_are_not_finite_are_a_warning(self):
        self.put("a.obj", TRIANGLE)
        for value in ("nan", "inf", "-inf"):
            with self.subTest(value):
                rows = struct.pack("<6f", 1, 1, float(value), 1, 1, 1)
                name = self.put("a.pfm", b"Pf 3 2 -1\n" + rows)
                self.put("a.gltf", textured_gltf([name]))
                for words in (("a.gltf",), ("a.obj", "--env", name)):
                    found = self.call_json("info", *words)
                    self.assertEqual(found["images"], 1)
                    self.assertIn("column 2, row 1 from the top", found["warnings"][0])

    def assert_no_texture(self, name, cause):
        self.assert_refused(name, cause, "render", "a.obj", "--env", name, *RENDER)
        self.put("a.json", scene(materials={"m": {"textures": {"color": name}}}))
        self.assert_refused(name, cause, "info", "a.json")
        self.put("a.gltf", textured_gltf([name]))
        self.assertRegex(self.call_json("info", "a.gltf")["warnings"][0], cause)
        self.assert_refused(name, cause, "info", "a.gltf", "--strict")


if __name__ == "__main__":
    unittest.main()
