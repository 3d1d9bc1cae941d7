"""Text that opened in the release. It is encoded here, where no editor can change it."""

import json
import unittest

from frozen import ReleaseTest

# Letters of two, three and four bytes in UTF-8. The last is a pair in UTF-16.
NAME = "caf\u00e9 \u6905\u5b50 \U0001fa91"
LATIN_NAME = "caf\u00e9 \u00c5\u00ff"
MARKED = ("utf-8", "utf-16-le", "utf-16-be")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
PLY = (
    "ply\nformat ascii 1.0\ncomment NAME\nelement vertex 3\nproperty float x\n"
    "property float y\nproperty float z\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
)
STL = (
    "solid NAME\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
    "vertex 0 1 0\nendloop\nendfacet\nendsolid NAME\n"
)


def marked(text: str, encoding: str) -> bytes:
    return f"\ufeff{text}".encode(encoding, "surrogatepass")


def obj(name: str) -> str:
    return (
        f"mtllib a.mtl\no {name}\nusemtl {name}\n{TRIANGLE}o other\nv 1 1 0\nf 2 4 3\n"
    )


def mtl(name: str) -> str:
    return f"newmtl {name}\nKd 1 0 0\nmap_Kd {name}.png\n"


class EncodingTest(ReleaseTest):
    def first_id(self, file: str) -> object:
        self.render(f"{file} -o out/a.png --aov id --strict")
        return self.read_json("out/a.ids.json")["ids"][0]

    def assert_obj_opens(self, name: str, model: bytes, library: bytes) -> None:
        self.write(f"{name}.png", self.read("inputs/letter.png"))
        self.write("a.obj", model)
        self.write("a.mtl", library)
        self.assert_holds(self.first_id("a.obj"), {"part": name, "material": name})
        self.assertEqual(self.call_json("info a.obj")["images"], 1)

    def test_scene_files(self) -> None:
        self.write(f"{NAME}.obj", TRIANGLE)
        objects = [{"type": "mesh", "name": NAME, "file": f"{NAME}.obj"}]
        text = json.dumps(
            {"version": 1, "objects": objects}, ensure_ascii=False, indent=1
        )
        for data in (
            text.encode(),
            *(marked(text.replace("\n", "\r\n"), e) for e in MARKED),
        ):
            with self.subTest(data[:4]):
                self.write("a.json", data)
                self.assert_holds(self.first_id("a.json"), {"name": NAME})

    def test_suites(self) -> None:
        text = self.read("suite/suite.json").decode()
        for encoding in MARKED:
            self.write("suite/marked.json", marked(text, encoding))
            self.call("test suite/marked.json --filter lens --device cpu --threads 2")

    def test_obj_and_mtl_with_byte_order_marks(self) -> None:
        for encoding in MARKED:
            with self.subTest(encoding):
                library = marked(mtl(NAME), encoding)
                self.assert_obj_opens(NAME, marked(obj(NAME), encoding), library)
                self.assert_obj_opens(NAME, obj(NAME).encode(), library)

    def test_latin_1_names(self) -> None:
        model, library = (text(LATIN_NAME).encode("latin-1") for text in (obj, mtl))
        self.assert_obj_opens(LATIN_NAME, model, library)

    def test_a_texture_whose_name_on_disk_is_latin_1(self) -> None:
        self.write("caf\udce9.png", self.read("inputs/letter.png"))
        self.write("a.obj", obj("caf\u00e9").encode("latin-1"))
        self.write("a.mtl", mtl("caf\u00e9").encode("latin-1"))
        self.assertEqual(self.call_json("info a.obj --strict")["images"], 1)

    def test_a_latin_1_comment_leaves_utf_8_names_alone(self) -> None:
        comment = b"# \xa9 \x81\x9d\n"
        model, library = comment + obj(NAME).encode(), comment + mtl(NAME).encode()
        self.assert_obj_opens(NAME, model, library)

    def test_utf_16_with_half_a_pair_half_a_unit_or_a_terminator(self) -> None:
        for data in (
            marked(f"# \ud83e cut short\n{TRIANGLE}", "utf-16-le"),
            marked(TRIANGLE, "utf-16-le") + b"\n",
            marked(f"{TRIANGLE}\0", "utf-16-le"),
        ):
            self.write("a.obj", data)
            self.assertEqual(self.call_json("info a.obj")["triangles"], 1)
        self.write("a.json", marked('{"version": 1}', "utf-16-le") + b"\n")
        self.assertEqual(self.call_json("info a.json")["objects"], 0)

    def test_line_ends(self) -> None:
        for end in ("\r\n", "\r"):
            model, library = (text(NAME).replace("\n", end) for text in (obj, mtl))
            self.assert_obj_opens(NAME, model.encode(), library.encode())

    def test_ply_and_stl(self) -> None:
        for file, template in (("a.ply", PLY), ("a.stl", STL)):
            text = template.replace("NAME", LATIN_NAME)
            for data in (text.encode("latin-1"), *(marked(text, e) for e in MARKED)):
                with self.subTest(file=file, start=data[:4]):
                    self.write(file, data)
                    info = self.call_json(f"info {file} --strict")
                    self.assertEqual(info["triangles"], 1)


if __name__ == "__main__":
    unittest.main()
