"""The JSON Schema and the program's reader accept the same scenes."""

import json
import subprocess
import unittest

from installed import InstalledTest, prefix
from program import INPUT, PROGRAM, ROOT, TRIANGLE

try:
    from jsonschema import Draft7Validator
except ImportError:
    Draft7Validator = None

WRONG_KINDS = [None, True, "x", [], {"x": 1}]
# Values of other kinds than those that a key's own schema suggests.
OTHER_FORMS = [0.5, "#2060c0", [1, 2], [1, 2, 3]]


def in_objects(record):
    return {"objects": [record]}


def in_materials(record):
    return {"materials": {"x": record}}


def in_textures(record):
    return in_materials({"textures": {"color": record}})


def edges(schema):
    """The values at and just past each limit anywhere in a schema, and its words."""
    if isinstance(schema, list):
        return [value for part in schema for value in edges(part)]
    found = [*schema.get("enum", []), *edges(schema.get("anyOf", []))]
    for key, way in (("minimum", -1), ("maximum", 1)):
        if key in schema:
            found += [schema[key], schema[key] + way * max(1, abs(schema[key]) / 1e6)]
    if "minItems" in schema:
        rest = [1] * (schema["minItems"] - 1)
        found += [[value, *rest] for value in edges(schema["items"])]
    return found


@unittest.skipUnless(Draft7Validator, "python3-jsonschema is not installed")
class Schema(InstalledTest):
    def setUp(self):
        super().setUp()
        text = (prefix() / "share/raysmith/scene.schema.json").read_text()
        self.schema = json.loads(text)
        self.definitions = self.schema["definitions"]
        self.validator = Draft7Validator(self.schema)
        self.write("a.obj", TRIANGLE)
        axes = "".join(f"property float {axis}\n" for axis in "xyz")
        self.write(
            "a.ply",
            f"ply\nformat ascii 1.0\nelement vertex 1\n{axes}end_header\n0 0 0\n",
        )
        (self.folder / "a.pfm").write_bytes(b"PF\n1 1\n-1.0\n" + bytes(12))

    def verdict(self, keys):
        """Whether the scene is valid, on which the schema and the reader must agree."""
        scene = {
            "version": 1,
            "materials": {"x": {}},
            "camera": {"eye": [7, 8, 9]},
            **keys,
        }
        self.write("scene.json", json.dumps(scene))
        result = subprocess.run(
            [PROGRAM, "info", self.folder / "scene.json"],
            capture_output=True,
            text=True,
            check=False,
        )
        valid = self.validator.is_valid(scene)
        with self.subTest(keys):
            self.assertEqual(result.returncode, 0 if valid else INPUT, result.stderr)
        return valid

    def test_it_is_a_schema(self):
        Draft7Validator.check_schema(self.schema)

    def test_the_projects_scenes_are_valid(self):
        paths = [*ROOT.glob("assets/*.json"), *ROOT.glob("tests/images/scenes/*.json")]
        self.assertGreater(len(paths), 20)
        for path in paths:
            with self.subTest(path.name):
                self.validator.validate(json.loads(path.read_bytes()))

    def test_what_the_editor_saves_is_valid(self):
        self.need_viewer()
        paths = sorted(ROOT.glob("tests/images/scenes/*.json"))
        lines = [f'open "{path}"\nsave {path.name}\n' for path in paths]
        self.write("script", "resize 32 32\n" + "".join(lines) + "exit\n")
        self.shell("raysmith view --script script --device cpu --spp 1")
        for path in paths:
            with self.subTest(path.name):
                self.validator.validate(json.loads(self.read(path.name)))

    def test_each_key_takes_the_same_values(self):
        for name, place, base in [
            ("render", lambda record: {"render": record}, {}),
            ("camera", lambda record: {"camera": record}, {"eye": [7, 8, 9]}),
            ("environment", lambda record: {"environment": record}, {"type": "sky"}),
            ("material", in_materials, {}),
            ("texture", in_textures, {"file": "a.pfm"}),
            ("object", in_objects, {"type": "spot_light"}),
            ("object", in_objects, {"type": "disk"}),
        ]:
            tried = []
            for key, schema in self.definitions[name]["properties"].items():
                # These must also be there in the file, which no schema knows.
                if key not in ("file", "image", "follows"):
                    forms = [] if schema in tried else WRONG_KINDS + OTHER_FORMS
                    tried.append(schema)
                    for value in forms + edges(schema):
                        if (key, value) != ("material", "#2060c0"):
                            self.verdict(place({**base, key: value}))

    def test_each_type_takes_the_same_keys(self):
        samples = {
            **dict.fromkeys(["size", "radius", "height", "color", "angle", "fov"], 1),
            **dict.fromkeys(["intensity", "inner_angle", "zenith", "nadir"], 1),
            **dict.fromkeys(["target", "direction"], (1, 2, 3)),
            **{f"{letter}{n}": 0.1 for letter in "kps" for n in range(1, 7)},
            "fisheye_fov": 200,
            "part": 0,
            **dict.fromkeys(["clip_start", "clip_speed", "light_scale"], 1),
            "clip": None,
            "variant": None,
            "loop": True,
            "color_by": "x",
            "category": "x",
            "color_map": "grey",
            "color_range": [0, 1],
            "point_radius": 1,
            "hidden_from_camera": True,
            "catcher": True,
            "materials": {"*": {"color": 1, "textures": {"normal": None}}},
            "material": "x",
            "objects": [],
            "file": "a.ply",
        }
        samples = json.loads(json.dumps(samples))
        for kind in self.definitions["object_type"]["enum"]:
            base = {"type": kind, **({"file": "a.ply"} if kind == "mesh" else {})}
            self.assertTrue(self.verdict(in_objects(base)))
            for key in self.definitions["object"]["dependencies"]:
                self.verdict(in_objects({**base, key: samples[key]}))
        samples["file"] = "a.pfm"
        for name, kinds in [
            ("camera", self.definitions["camera"]["properties"]["type"]["enum"]),
            ("environment", self.definitions["environment_type"]["enum"]),
        ]:
            for base in [{}, *({"type": kind} for kind in kinds)]:
                for key in self.definitions[name]["dependencies"]:
                    self.verdict({name: {**base, key: samples[key]}})

    def test_rules_that_span_keys(self):
        up = [0, 1, 0]
        for keys in [
            {"version": 3},
            {"object": []},
            {"environment": "image"},
            {"environment": -1},
            {"environment": {"file": "a.pfm", "color": 1}},
            in_objects({}),
            in_objects({"type": "mesh"}),
            in_objects({"type": "mesh", "file": ""}),
            in_objects({"type": "box", "size": [1, 2]}),
            in_objects({"type": "box", "size": 1, "radius": 1}),
            in_objects({"type": "box", "size": 1, "height": 1}),
            in_objects({"type": "box", "target": up, "direction": up}),
            in_objects({"type": "box", "target": up, "rotation": up}),
            in_objects({"type": "box", "direction": up, "rotation": up}),
            in_objects({"type": "box", "direction": [0, 0, 0]}),
            in_objects({"type": "group", "objects": [{"type": "cone"}]}),
            in_materials({"textures": {"colour": "a.pfm"}}),
            in_textures({}),
            {"camera": {"target": up}},
            {"camera": {"eye": up, "keys": [{"eye": up}]}},
            {"camera": {"eye": up, "keys": [{"time": 0, "fov": 0}]}},
            in_objects({"type": "box", "keys": [{"time": 0, "size": 1}]}),
            in_objects({"type": "box", "keys": [{"time": 0, "interpolation": "x"}]}),
        ]:
            self.assertFalse(self.verdict(keys), keys)
        self.assertTrue(self.verdict({"version": 2, "render": {"integrator": "plain"}}))
        key = {"time": 1, "interpolation": "step"}
        moving = in_objects({"type": "box", "keys": [key | {"target": up, "scale": 2}]})
        cameras = {"top": {"keys": [key | {"eye": up, "fov": 20}]}}
        self.assertTrue(self.verdict({**moving, "camera": "top", "cameras": cameras}))
        for surroundings in ("sky", "#2060c0", 1, up):
            self.assertTrue(self.verdict({"environment": surroundings}))


if __name__ == "__main__":
    unittest.main()
