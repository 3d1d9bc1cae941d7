"""Variants and extended materials, from Python."""

import json
import unittest

import numpy as np
from numpy.testing import assert_allclose
from support import ROOT, Case

import raysmith as rs

MODEL = ROOT / "tests/fuzz/seeds/gltf/variants.gltf"
# 3 in front of the origin, and narrow.
HEAD_ON = rs.Cameras(
    np.array([[100.0, 0, 1.5], [0, 100, 1.5], [0, 0, 1]]),
    np.array([[1.0, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 3], [0, 0, 0, 1]])[None],
    size=(4, 4),
)


class Materials(Case):
    def setUp(self):
        super().setUp()
        self.scene = rs.Scene()
        self.scene.set(env=(1, 1, 1))
        self.sail = self.scene.add_file(MODEL)

    def seen(self):
        out = self.renderer.render(self.scene, HEAD_ON, spp=64, maps=["rgba"])
        return out["rgba"][0, ..., :3].mean((0, 1))

    def test_a_variant_is_chosen_by_name_or_number(self):
        self.assertEqual(self.sail.variants, ["Green", "Blue", "Plain"])
        for chosen, name, channel in (
            ("Blue", "Blue", 2),
            (0, "Green", 1),
            (None, None, 0),
        ):
            self.sail.variant = chosen
            self.assertEqual((self.sail.variant, self.seen().argmax()), (name, channel))
        self.scene.set(variant="Blue")
        self.assertEqual(self.sail.variant, "Blue")
        with self.assertRaisesRegex(rs.UsageError, 'has no variant "Pink"'):
            self.sail.variant = "Pink"
        self.assertEqual(self.sail.variant, "Blue")

    def test_a_files_material_on_a_shape_sets_the_saved_version(self):
        self.scene.add_shape("sphere").material = self.sail.materials[0]
        self.scene.save(self.folder / "scene.json")
        saved = json.loads((self.folder / "scene.json").read_text())
        self.assertIn("sheen_color", *saved["materials"].values())
        self.assertEqual(saved["version"], 2)

    def test_a_new_objects_material_changes_its_variant(self):
        added = self.scene.add_file(MODEL, material={"color": 0.5}, variant="Blue")
        shown = added.materials[0]
        self.assertEqual((shown["color"], shown["dispersion"]), ((0.5, 0.5, 0.5), 1))

    def test_a_material_becomes_extended_and_plain_again(self):
        self.sail.set_material(color=0, specular=0, sheen_color=0)
        assert_allclose(self.seen(), 0)
        self.sail.set_material(
            diffuse_transmission=1, diffuse_transmission_color=(0.2, 0.4, 0.8)
        )
        assert_allclose(self.seen(), (0.2, 0.4, 0.8), rtol=0.05)
        self.sail.set_material(diffuse_transmission=0)
        assert_allclose(self.seen(), 0)

    def test_a_value_that_is_given_with_its_texture_multiplies_it(self):
        self.sail.set_material(
            color=0,
            specular=0,
            sheen_color=0,
            diffuse_transmission=0.5,
            textures={"diffuse_transmission": np.full((2, 2), 0.5)},
        )
        assert_allclose(self.seen(), 0.25, rtol=0.05)

    def test_each_world_of_a_batch_keeps_what_is_extended(self):
        self.sail.set_material(specular=0, sheen_color=0, diffuse_transmission=0.5)
        colors = np.array([[[1.0, 0, 0]], [[0, 0, 1]]])
        worlds = rs.Worlds([self.sail], np.tile(np.eye(4), (2, 1, 1, 1)), colors)
        out = self.renderer.render(
            self.scene, HEAD_ON, worlds=worlds, spp=256, maps=["rgba"]
        )
        seen = out["rgba"].reshape(2, -1, 4)[..., :3].mean(1)
        assert_allclose(seen, 0.5 + 0.5 * colors[:, 0], atol=0.03)


if __name__ == "__main__":
    unittest.main()
