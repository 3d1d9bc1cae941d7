"""Backgrounds, catchers, lights' radii and projected textures, from Python."""

import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import Case

import raysmith as rs

# 3 above the origin, with +x to the right, and 4 wide there.
FROM_ABOVE = rs.Cameras(
    np.array([[12.0, 0, 7.5], [0, 12, 7.5], [0, 0, 1]]),
    np.array([[1.0, 0, 0, 0], [0, 0, -1, 3], [0, 1, 0, 0], [0, 0, 0, 1]])[None],
    size=(16, 16),
)


class Studio(Case):
    def draw(self, scene, channel, **options):
        out = self.renderer.render(scene, FROM_ABOVE, spp=16, maps=[channel], **options)
        return out[channel][0]

    def test_a_catcher_shows_the_background(self):
        scene = rs.Scene()
        scene.set(env="none")
        scene.add_light("sun")
        floor = scene.add_shape("backdrop", scale=20, position=(0, 10, 0), catcher=True)
        self.assertTrue(floor.catcher)
        shown = self.draw(scene, "rgba", background="#ff00bc")
        assert_allclose(shown, np.tile([1, 0, 0.5029, 1], (16, 16, 1)), atol=1e-4)
        floor.catcher = False
        lit = self.draw(scene, "rgba", background=(1, 0, 0), bounces=1)
        assert_allclose(lit[..., :3], 0.7 / np.pi, rtol=1e-3)
        with self.assertRaisesRegex(rs.UsageError, "background-blur.* 45"):
            self.draw(scene, "rgba", background_blur=46)

    def test_a_radius_is_kept_keyed_and_checked(self):
        scene = rs.Scene()
        scene.add_shape("quad", scale=9)
        scene.add_shape("quad", position=(0, 1, 0), hidden_from_camera=True)
        bulb = scene.add_light("point", position=(0, 2, 0), radius=0.5)
        bulb.intensity = 4
        self.assertEqual(bulb.radius, 0.5)
        soft = self.draw(scene, "rgba")
        bulb.radius = 0
        self.assertFalse(np.array_equal(self.draw(scene, "rgba"), soft))
        bulb.set_keys(np.array([0.0, 2]), radius=np.array([0.0, 1]))
        assert_array_equal(self.draw(scene, "rgba", at=1), soft)
        with self.assertRaisesRegex(rs.UsageError, "radius must be at least 0"):
            bulb.radius = -1
        with self.assertRaisesRegex(rs.UsageError, "is a sun"):
            scene.add_light("sun", radius=1)
        with self.assertRaisesRegex(rs.UsageError, "not a light"):
            scene.add_shape("sphere", radius=1)
        with self.assertRaisesRegex(rs.UsageError, "catches nothing"):
            bulb.catcher = True

    def test_a_projection_follows_textures_and_vertices(self):
        scene = rs.Scene()
        corners = np.float32([[-2, 0, -2], [-2, 0, 2], [2, 0, 2], [2, 0, -2]])
        sheet = scene.add_mesh(corners, np.int32([[0, 1, 2], [0, 2, 3]]))
        sheet.set_material(color=1)
        self.assertFalse(self.draw(scene, "uv").any())
        sheet.set_material(textures={"color": np.ones((2, 2, 3), np.float32)})
        across = (np.arange(16) + 0.5) / 16
        assert_allclose(self.draw(scene, "uv")[5, :, 0], across, atol=1e-5)
        sheet.vertices = 2 * corners
        assert_allclose(self.draw(scene, "uv")[:, 5, 1], 0.25 + across / 2, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
