"""glTF's variants of materials, by the flag and in scene files; and the keys that came with them."""

import json
import unittest

from program import INPUT, ROOT, USAGE, ProgramTest

MODEL = (ROOT / "tests/fuzz/seeds/gltf/variants.gltf").read_text()
MESH = {"type": "mesh", "file": "sail.gltf"}
VIEW = ["--size", "4x4", "--spp", "16", "--eye", "0,0,9", "--target", "0,0,0"]
VIEW += ["--fov", "1", "--env", "1,1,1", "--device", "cpu"]


class Variants(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("sail.gltf", MODEL)

    def hue(self, source, *flags):
        self.call("render", source, "-o", "out.pfm", "--strict", *VIEW, *flags)
        pixels = self.read_pfm("out.pfm")
        return "rgb"[max(range(3), key=lambda channel: sum(pixels[channel::3]))]

    def packed(self, source, *flags):
        self.call("pack", source, "-o", "packed", *flags)
        return json.loads(self.read("packed/scene.json"))

    def test_the_flag_takes_a_name_or_a_number(self):
        self.assertEqual(self.hue("sail.gltf"), "r")
        for variant, hue in ("Green", "g"), ("1", "b"), ("Plain", "r"):
            self.assertEqual(self.hue("sail.gltf", "--variant", variant), hue)

    def test_info_lists_them(self):
        self.assertIn("--variant 1  Blue\n", self.call("info", "sail.gltf").stdout)
        listed = self.call_json("info", "sail.gltf")["variants"]
        self.assertEqual([each["name"] for each in listed], ["Green", "Blue", "Plain"])

    def test_each_object_has_its_own_and_the_flag_wins(self):
        aside = {**MESH, "variant": "Blue", "position": [5, 0, 0]}
        self.write_scene(version=2, objects=[{**MESH, "variant": 0}, aside])
        self.assertEqual(self.hue("scene.json"), "g")
        self.assertEqual(self.hue("scene.json", "--variant", "Blue"), "b")

    def test_an_unknown_one_is_an_error_that_lists_the_rest(self):
        known = 'has no variant "Pink"; it has 0 "Green", 1 "Blue", 2 "Plain"'
        self.assert_fails(USAGE, known, "info", "sail.gltf", "--variant", "Pink")
        self.write_scene(version=2, objects=[{**MESH, "variant": "Pink"}])
        message = f"objects[0].variant: sail.gltf: {known}"
        self.assert_fails(INPUT, message, "info", "scene.json")

    def test_a_misspelt_material_is_looked_for_in_every_variant(self):
        self.write_scene(version=2, objects=[{**MESH, "materials": {"pant": {}}}])
        self.assert_fails(INPUT, 'try "paint"', "info", "scene.json")

    def test_a_damaged_mapping_is_named(self):
        for good, bad, cause in [
            (
                '"variants": [1]',
                '"variants": [3]',
                "refers to variants[3], but the file has 3",
            ),
            ('"material": 2,', '"material": 9,', "refers to materials[9]"),
            ('"material": 2,', "", '"material" is missing'),
        ]:
            self.write("bad.gltf", MODEL.replace(good, bad))
            self.assert_fails(
                INPUT, f"bad.gltf: meshes[0]: {cause}", "info", "bad.gltf"
            )

    def test_saving_keeps_the_choice_and_changes_to_those_not_shown(self):
        changes = {"#0:1": {"color": [1, 0, 0]}}
        self.write_scene(version=2, objects=[{**MESH, "materials": changes}])
        saved = self.packed("scene.json", "--variant", "0")["objects"][0]
        self.assertEqual((saved["variant"], saved["materials"]), ("Green", changes))
        self.assertEqual(self.hue("packed/scene.json"), "g")
        self.assertEqual(self.hue("packed/scene.json", "--variant", "Blue"), "r")

    def test_an_export_shows_the_chosen_one_and_offers_them_all(self):
        self.call("export", "sail.gltf", "-o", "out.glb", "--variant", "Blue")
        self.assertEqual(self.hue("out.glb"), "b")
        for variant, hue in ("Green", "g"), ("Blue", "b"), ("Plain", "r"):
            self.assertEqual(self.hue("out.glb", "--variant", variant), hue)

    def test_two_of_one_name_stay_apart(self):
        self.write("sail.gltf", MODEL.replace('"Blue"', '"Green"'))
        self.call("export", "sail.gltf", "-o", "out.glb")
        for source in "sail.gltf", "out.glb":
            for variant, hue in ("Green", "g"), ("Green (1)", "b"), ("1", "b"):
                self.assertEqual(self.hue(source, "--variant", variant), hue)

    def test_a_numbered_name_may_be_taken_too(self):
        model = json.loads(MODEL)
        given = [{"name": "A (2)"}, {"name": "A"}, {"name": "A"}, {}, {"name": "3"}]
        model["extensions"]["KHR_materials_variants"]["variants"] = given
        self.write("sail.gltf", json.dumps(model))
        listed = self.call_json("info", "sail.gltf")["variants"]
        names = [variant["name"] for variant in listed]
        self.assertEqual(names, ["A (2)", "A", "A (2) (2)", "3", "3 (4)"])

    def test_resuming_notices_another(self):
        words = ["render", "sail.gltf", "-o", "out.png", "--aov", "depth", *VIEW]
        self.call(*words, "--variant", "Blue")
        self.call(*words, "--variant", "Blue", "--skip-existing")
        self.call(*words, "--variant", "Green", "--skip-existing", status=USAGE)

    def test_new_keys_make_a_file_of_version_2(self):
        for version, shown in [
            (1, MESH),
            (2, {**MESH, "variant": "Plain"}),
            (1, {"type": "box", "material": {"clearcoat": 1}}),
            (2, {"type": "box", "material": {"sheen_color": 1}}),
            (2, {"type": "box", "material": {"iridescence_ior": 2}}),
        ]:
            self.write_scene(version=2, objects=[shown])
            self.assertEqual(self.packed("scene.json")["version"], version, shown)


if __name__ == "__main__":
    unittest.main()
