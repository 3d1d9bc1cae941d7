"""The direction of anisotropy, on meshes that lack UVs or tangents, and in exports."""

import base64
import json
import struct
import unittest

from program import ROOT, ProgramTest

BRUSHED = {
    "pbrMetallicRoughness": {"roughnessFactor": 0.2},
    "extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 0.8}},
}
CORNERS = [(-1, -1, 0), (1, -1, 0), (0, 1, 0)]
NORMALS = [(0, 0, 1)] * 3
VIEW = ["--size", "4x4", "--spp", "4", "--eye", "0,0,9", "--target", "0,0,0"]
VIEW += ["--fov", "1", "--device", "cpu"]


def brushed_model(**arrays):
    """A glTF file's text. Each three vertices are a triangle."""
    data, views, accessors = b"", [], []
    for rows in arrays.values():
        packed = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        layout = {"componentType": 5126, "type": f"VEC{len(rows[0])}"}
        accessors.append({"bufferView": len(views), "count": len(rows), **layout})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    attributes = {name: index for index, name in enumerate(arrays)}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data), "uri": uri}],
            "bufferViews": views,
            "accessors": accessors,
            "materials": [BRUSHED],
            "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
        }
    )


class Anisotropy(ProgramTest):
    def stretch(self, model):
        """The axis along which the highlight of a surface that faces +z reaches far."""
        seen = {}
        for axis, direction in ("x", [-1, 0, -1]), ("y", [0, -1, -1]):
            sun = {"type": "sun_light", "direction": direction}
            self.write_scene(objects=[{"type": "mesh", "file": model}, sun])
            self.call("render", "scene.json", "-o", "out.pfm", *VIEW)
            seen[axis] = sum(self.read_pfm("out.pfm"))
        self.assertGreater(max(seen.values()), 100 * min(seen.values()))
        return max(seen, key=seen.__getitem__)

    def exported_attributes(self, source):
        self.call("export", source, "-o", "out.glb")
        data = self.read("out.glb")
        gltf = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
        return set(gltf["meshes"][0]["primitives"][0]["attributes"])

    def test_tangents_count_without_uvs(self):
        upwards = [(0, 1, 0, 1)] * 3
        model = brushed_model(POSITION=CORNERS, NORMAL=NORMALS, TANGENT=upwards)
        self.assertEqual(self.stretch(self.write("plate.gltf", model)), "y")
        self.exported_attributes("plate.gltf")
        self.assertEqual(self.stretch("out.glb"), "y")

    def test_an_export_has_tangents_along_u(self):
        turned = [(0, 0), (0, 1), (1, 0.5)]
        self.write("flat.gltf", brushed_model(POSITION=CORNERS, TEXCOORD_0=turned))
        self.write("bare.gltf", brushed_model(POSITION=CORNERS))
        metal = {"type": "metal", "anisotropy": 0.8, "anisotropy_rotation": 90}
        self.write_scene(
            "box.json", version=2, objects=[{"type": "box", "material": metal}]
        )
        for source, axis in ("flat.gltf", "y"), ("bare.gltf", "x"), ("box.json", "y"):
            with self.subTest(source):
                self.assertLessEqual(
                    {"NORMAL", "TANGENT"}, self.exported_attributes(source)
                )
                self.assertEqual(self.stretch("out.glb"), axis)

    def test_an_export_provides_for_variants_that_are_not_shown(self):
        sail = str(ROOT / "tests/fuzz/seeds/gltf/variants.gltf")
        self.assertLessEqual({"TEXCOORD_0", "TANGENT"}, self.exported_attributes(sail))


if __name__ == "__main__":
    unittest.main()
