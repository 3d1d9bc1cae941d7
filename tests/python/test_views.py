"""Many views at once, and their maps."""

import json
import struct
import subprocess
import sys
import unittest
import zlib

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    DEVICE,
    ON_GPU,
    ROOT,
    Case,
    busy_scene,
    cameras_around,
    moved,
    one_view,
)

import raysmith as rs

MAPS = ["rgba", "display", "depth", "distance", "normal", "albedo", "position"]
MAPS += ["id", "instance", "triangle", "barycentric"]


def decode_png(content):
    width, height = struct.unpack(">II", content[16:24])
    rows = zlib.decompress(content[41:-16])
    return (
        np.frombuffer(rows, np.uint8)
        .reshape(height, -1)[:, 1:]
        .reshape(height, width, 4)
    )


class Views(Case):
    def check_against_single_views(self, scene, cameras, some, **options):
        batch = self.renderer.render(scene, cameras, **options)
        for index in some:
            alone = self.renderer.render(scene, one_view(cameras, index), **options)
            self.assert_same(
                {name: views[index] for name, views in batch.items()}, alone
            )
        for views in batch.values():
            self.assertFalse(np.array_equal(views[0], views[1]))

    def test_a_batch_gives_the_bytes_of_its_views_rendered_singly(self):
        cameras = cameras_around(4, (19, 13))
        cameras.camera_to_world[2, :3, 3] = (0, 0.6, 0.1)  # inside the glass
        for options in [
            {"spp": 5},
            {"spp": 40, "integrator": "plain", "bounces": 3, "seed": 7},
            {"spp": 3, "transparent": True, "ground": True, "wireframe": 1},
            {"spp": 40, "noise": 0.1},
        ]:
            with self.subTest(**options):
                self.check_against_single_views(
                    busy_scene(), cameras, range(4), maps=MAPS, **options
                )

    def test_so_does_one_whose_views_each_learn_a_guide(self):
        size = (640, 480) if ON_GPU else (128, 128)
        self.check_against_single_views(
            busy_scene(), cameras_around(2, size), [1], spp=19, bounces=2
        )

    def test_so_does_one_that_is_taken_in_parts(self):
        count = 1100 if ON_GPU else 70
        cameras = cameras_around(count, (64, 63))
        options = {"maps": ["rgba", "depth"], "spp": 2 if ON_GPU else 1, "bounces": 1}
        self.check_against_single_views(
            busy_scene(), cameras, [0, count // 2, count - 1], **options
        )

    def test_maps_agree_with_the_camera_and_the_mesh(self):
        scene = busy_scene()
        ring = scene["ring"]
        ring.rotation, ring.scale = (20, 30, 0), (1, 2, 0.8)
        K = np.array([[40.0, 3, 21], [0, 46, 12.5], [0, 0, 1]])
        pose = cameras_around(1).camera_to_world[0]
        out = self.renderer.render(scene, rs.Cameras(K, pose, (40, 30)), maps=MAPS[2:])
        v, u = np.nonzero(out["depth"])
        in_camera = (
            np.stack([u, v, np.ones_like(u)], -1)
            @ np.linalg.inv(K).T
            * out["depth"][v, u, None]
        )
        assert_allclose(out["position"][v, u], moved(pose, in_camera), atol=1e-4)
        assert_allclose(
            out["distance"][v, u], np.linalg.norm(in_camera, axis=1), rtol=1e-5
        )
        on_ring = out["instance"] == ring.id
        self.assertGreater(on_ring.sum(), 100)
        corners = moved(ring.pose, ring.vertices)[ring.faces[out["triangle"][on_ring]]]
        blended = (out["barycentric"][on_ring][..., None] * corners).sum(1)
        assert_allclose(blended, out["position"][on_ring], atol=1e-4)
        self.assertTrue(
            (out["triangle"][~on_ring] == -1).all()
            and not out["barycentric"][~on_ring].any()
        )

    def test_pictures_and_cameras_are_those_of_the_command(self):
        flags = ["--size", "24x16", "--spp", "4", "--aov", "depth", "--device", DEVICE]
        command = [
            sys.executable,
            "-m",
            "raysmith",
            "render",
            ROOT / "assets/cornell.json",
            *flags,
        ]
        subprocess.run([*command, "-o", self.folder / "a.pfm"], check=True)
        scene = rs.load(ROOT / "assets/cornell.json")
        own = self.renderer.render(scene, size=(24, 16), spp=4, maps=["rgba", "depth"])
        written = np.frombuffer(
            (self.folder / "a.pfm").read_bytes()[-24 * 16 * 12 :], "<f4"
        )
        assert_array_equal(own["rgba"][::-1, :, :3].ravel(), written)
        assert_array_equal(own["depth"], np.load(self.folder / "a.depth.npy"))
        told = json.loads((self.folder / "a.camera.json").read_text())
        for cameras in [
            rs.Cameras(told["K"], [told["camera_to_world"]], (24, 16)),
            rs.Cameras.load(self.folder / "a.camera.json", scene),
        ]:
            depth = self.renderer.render(scene, cameras, maps=["depth"])["depth"]
            assert_allclose(depth[0], own["depth"], rtol=1e-5)

    def test_cameras_are_saved_and_loaded(self):
        scene, cameras = rs.Scene(), cameras_around(3)
        cameras.K = np.array([[30, 0, 8], [0, 33, 7.5], [0, 0, 1]])
        cameras.save(
            self.folder / "transforms.json",
            [self.folder / f"{i}.png" for i in range(3)],
            scene,
        )
        loaded = rs.Cameras.load(self.folder / "transforms.json", scene)
        self.assertEqual(loaded.size, cameras.size)
        assert_allclose(loaded.K, np.broadcast_to(cameras.K, (3, 3, 3)), atol=1e-9)
        assert_allclose(loaded.camera_to_world, cameras.camera_to_world, atol=1e-9)

    def test_a_camera_may_look_straight_down(self):
        cameras = rs.Cameras.look_at((0, 5, 0), (0, 0, 0), (5, 5))
        assert_allclose(
            cameras.camera_to_world[:3, :3], [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
        )

    def test_direct_light_from_a_sun(self):
        scene = rs.Scene(env="none")
        scene.add_shape("quad", scale=100, material={"color": 1})
        scene.add_light("sun", np.pi)
        cameras = rs.Cameras.look_at([(0, 5, 1), (1, 3, 0)], (0, 0, 0), (8, 8))
        assert_allclose(
            self.renderer.render(scene, cameras, spp=1, bounces=1)["rgba"], 1, rtol=1e-4
        )

    def test_a_bad_camera_is_named(self):
        scene, good = busy_scene(), cameras_around(3)
        for row, column, value in [(0, 3, np.nan), (3, 0, 2), (0, 0, 5), (1, 3, 1e30)]:
            poses = good.camera_to_world.copy()
            poses[1, row, column] = value
            with self.assertRaisesRegex(
                rs.UsageError, "camera_to_world of view 1 is no rigid pose"
            ):
                self.renderer.render(scene, rs.Cameras(good.K, poses, good.size), spp=1)
        for bad in good.K.T, 0 * good.K, np.diag([np.nan, 1, 1]):
            with self.assertRaisesRegex(rs.UsageError, "K of view 2 is not"):
                K = np.stack([good.K, good.K, bad])
                self.renderer.render(
                    scene, rs.Cameras(K, good.camera_to_world, good.size), spp=1
                )
        self.assertTrue(self.renderer.render(scene, good, maps="depth")["depth"].any())

    def test_options_hold_for_one_call(self):
        scene, cameras = busy_scene(), cameras_around(1)
        scene.set(spp=2)
        before = self.renderer.render(scene, cameras)
        self.assertFalse(
            np.array_equal(
                self.renderer.render(scene, cameras, seed=1)["rgba"], before["rgba"]
            )
        )
        self.assert_same(self.renderer.render(scene, cameras), before)
        for options, message in [
            ({"env": "sky"}, '"env" is an option of the scene'),
            ({"sp": 1}, 'did you mean "spp"'),
            ({"maps": ["colour"]}, "maps: there is no 'colour'"),
        ]:
            with self.assertRaisesRegex(rs.UsageError, message):
                self.renderer.render(scene, cameras, **options)

    def test_notebooks_and_files_show_the_pictures(self):
        out = self.renderer.render(busy_scene(), cameras_around(3), maps=MAPS, spp=1)
        sheet = decode_png(out._repr_png_())
        self.assertEqual(sheet.shape, (14 * len(MAPS), 20 * 3, 4))
        assert_array_equal(sheet[14:28, 20:40], out["display"][1])
        paths = out.save(self.folder / "views/{:02}.png")
        self.assertEqual([path.name for path in paths], ["00.png", "01.png", "02.png"])
        assert_array_equal(decode_png(paths[2].read_bytes()), out["display"][2])
        with self.assertRaisesRegex(rs.UsageError, "each view"):
            out.save(self.folder / "one.png")

    def test_the_memory_of_a_render_is_given_back(self):
        scene = busy_scene()
        self.renderer.render(scene, cameras_around(1), spp=1)
        before = self.renderer.device_bytes
        self.renderer.render(scene, cameras_around(1, (200, 100)), spp=4, bounces=1)
        self.assertEqual(self.renderer.device_bytes, before)
        self.assertLess(before, 4 << 20)


if __name__ == "__main__":
    unittest.main()
