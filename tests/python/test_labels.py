"""Labels, against closed forms and against pictures of each object alone."""

import base64
import json
import subprocess
import sys
import unittest

import numpy as np
from support import DEVICE, Case, cameras_around, libraries, random_poses, torus

import raysmith as rs

TALLIES = [
    "visible_pixels",
    "whole_pixels",
    "visible_box",
    "whole_box",
    "visible_share",
]
POSES = ["object_to_world", "object_to_camera"]
SQUARE = (
    np.float32([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]),
    [[0, 1, 2], [0, 2, 3]],
)


def box_of(mask):
    y, x = np.nonzero(mask)
    return [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1] if len(x) else [0] * 4


class Labels(Case):
    def crowd(self):
        scene = rs.Scene()
        vertices, faces = torus()
        # Those with one pose share a tree, and the first two lie in the same place.
        for shift in (0, 0, 0.6):
            scene.add_mesh(vertices + np.float32(shift), faces)
        for shape, pose in zip(
            ["sphere", "box", "cylinder", "quad", "disk"], random_poses(self.random, 5)
        ):
            scene.add_shape(shape, pose=pose, scale=1.5)
        scene.add_points(self.random.normal(size=(60, 3)), radius=0.15)
        lace = scene.add_mesh(
            *SQUARE, uvs=SQUARE[0][:, :2] / 2 + 0.5, position=(0, 0, 1)
        )
        lace.set_material(textures={"opacity": self.random.random((4, 4))})
        scene.add_shape("sphere", scale=3, hidden_from_camera=True)
        scene.add_shape("box", hidden=True)
        scene.add_light("point", 5, position=(0, 3, 0))
        return scene

    def assert_tallies(self, scene, cameras, **options):
        out = self.renderer.render(
            scene, cameras, maps=["instance", *TALLIES], **options
        )
        hidden = {each: each.hidden for each in scene.objects}
        for each in hidden:
            for other, was_hidden in hidden.items():
                other.hidden = was_hidden or other != each
            alone = self.renderer.render(scene, cameras, maps="instance", **options)
            for kind, maps in ("visible", out), ("whole", alone):
                masks = maps["instance"] == each.id
                np.testing.assert_array_equal(
                    out[f"{kind}_pixels"][:, each.id], masks.sum((1, 2))
                )
                np.testing.assert_array_equal(
                    out[f"{kind}_box"][:, each.id], [box_of(mask) for mask in masks]
                )
        for each, was_hidden in hidden.items():
            each.hidden = was_hidden
        share = out["visible_pixels"] / np.maximum(out["whole_pixels"], 1)
        np.testing.assert_allclose(out["visible_share"], share, rtol=1e-6)
        return out

    def test_whole_is_what_each_covers_alone(self):
        scene, cameras = self.crowd(), cameras_around(3, (45, 34))
        usual = self.assert_tallies(scene, cameras)
        self.assertEqual(usual["whole_pixels"].shape, (3, 14))
        self.assertEqual(
            list(np.flatnonzero(usual["whole_pixels"].sum(0))), [*range(1, 11)]
        )
        self.assertFalse(usual["visible_pixels"][:, 2].any())
        denser = self.assert_tallies(scene, cameras, solid=0.1)
        self.assertGreater(
            denser["whole_pixels"][:, 10].sum(), usual["whole_pixels"][:, 10].sum()
        )

    def test_any_lens_will_do(self):
        scene, near = self.crowd(), cameras_around(2, (32, 24), distance=2.5)
        wide = [[5, 0, 15.5], [0, 5, 11.5], [0, 0, 1]]
        for K, distortion, model in [
            (near.K, [0.2, 0, 0.01, 0], "perspective"),
            (wide, None, "fisheye"),
            (None, None, "equirectangular"),
        ]:
            cameras = rs.Cameras(K, near.camera_to_world, near.size, distortion, model)
            out = self.assert_tallies(scene, cameras)
            self.assertGreater(out["whole_pixels"].sum(), out["visible_pixels"].sum())

    def test_a_ray_counts_any_number_of_objects(self):
        scene = rs.Scene()
        for depth in self.random.permutation(50):
            scene.add_shape("box", position=(0, 0, -2 * depth))
        cameras = rs.Cameras.look_at([(0, 0, 5)], (0, 0, 0), (21, 21))
        self.assertTrue(
            self.assert_tallies(scene, cameras)["whole_pixels"][0, 1:].all()
        )

    def test_a_culled_back_covers_nothing(self):
        corners = base64.b64encode(SQUARE[0][:3].tobytes()).decode()
        model = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [
                {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}
            ],
            "materials": [{"doubleSided": False}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [
                {
                    "byteLength": 36,
                    "uri": f"data:application/octet-stream;base64,{corners}",
                }
            ],
        }
        (self.folder / "sign.gltf").write_text(json.dumps(model))
        scene = rs.Scene()
        sign = scene.add_file(self.folder / "sign.gltf")
        scene.add_shape("sphere", scale=3)
        cameras = rs.Cameras.look_at([(0, 0, 5), (0, 0, -5)], (0, 0, 0), (20, 20))
        front, back = self.assert_tallies(scene, cameras)["whole_pixels"][:, sign.id]
        self.assertTrue(front > 0 and back == 0)

    def test_a_half_hidden_square_in_closed_form(self):
        scene = rs.Scene()
        far = scene.add_mesh(*SQUARE, uvs=SQUARE[0][:, :2] * (0.5, -0.5) + 0.5)
        near = scene.add_mesh(*SQUARE, position=(0.5, 0, 2), scale=0.5)
        K = [[20, 0, 15.5], [0, 20, 11.5], [0, 0, 1]]
        pose = np.diag([1.0, -1, -1, 1])
        pose[2, 3] = 4
        out = self.renderer.render(
            scene, rs.Cameras(K, pose, (32, 24)), maps=[*TALLIES, "uv", "camera_normal"]
        )
        self.assertEqual(list(out["whole_box"][far.id]), [11, 7, 10, 10])
        self.assertEqual(list(out["visible_box"][far.id]), [11, 7, 5, 10])
        self.assertEqual(list(out["visible_share"][[0, far.id, near.id]]), [0, 0.5, 1])
        v, u = np.mgrid[0.05:1:0.1, 0.05:0.5:0.1]
        np.testing.assert_allclose(
            out["uv"][7:17, 11:16], np.stack([u, v], -1), atol=1e-5
        )
        np.testing.assert_allclose(out["camera_normal"][10, 12], [0, 0, -1], atol=1e-6)
        self.assertFalse(out["uv"][0].any() or out["camera_normal"][0].any())

    def test_normals_turn_with_the_camera_but_not_its_skew(self):
        cameras = cameras_around(3)
        cameras.K[..., 0, 1] = 4
        out = self.renderer.render(
            self.crowd(), cameras, maps=["normal", "camera_normal"]
        )
        expected = out["normal"] @ cameras.camera_to_world[:, None, :3, :3]
        np.testing.assert_allclose(out["camera_normal"], expected, atol=1e-5)

    def test_poses_and_tallies_follow_each_world(self):
        scene = rs.Scene()
        scene.remove(scene.add_shape("box"))
        group = scene.add_group(position=(1, 0, 0))
        child = scene.add_shape(
            "box", parent=group, position=(0, 0.5, 0), scale=(1, 2, 1)
        )
        still = scene.add_shape("sphere", rotation=(10, 20, 30))
        poses, cameras = random_poses(self.random, 3, 1), cameras_around(3)
        for library in libraries():
            worlds = rs.Worlds([group], library.array(poses))
            lent = rs.Cameras(
                cameras.K, library.array(cameras.camera_to_world), cameras.size
            )
            out = self.renderer.render(
                scene, lent, worlds=worlds, maps=[*POSES, *TALLIES]
            )
            self.assertTrue(library.holds(out["whole_box"]))
            out = {name: library.numpy(array) for name, array in out.items()}
            expected = np.zeros((3, 5, 4, 4))
            expected[:, group.id] = poses[:, 0]
            expected[:, child.id] = poses[:, 0] @ child.pose
            expected[:, still.id] = still.pose
            to_camera = np.linalg.inv(cameras.camera_to_world)[:, None] @ expected
            np.testing.assert_allclose(out["object_to_world"], expected, atol=1e-5)
            np.testing.assert_allclose(out["object_to_camera"], to_camera, atol=1e-5)
        for world in range(3):
            group.pose = poses[world, 0]
            alone = self.renderer.render(scene, cameras, maps=TALLIES)
            for name in TALLIES:
                np.testing.assert_array_equal(out[name][world], alone[name][world])

    def test_a_batch_in_parts_fills_a_callers_own_rows(self):
        scene, cameras = self.crowd(), cameras_around(3)
        whole = self.renderer.render(
            scene, cameras, maps=["whole_box", "object_to_camera"]
        )
        out = {
            "rgba": np.empty((3, 14, 20, 4), np.float32),
            "whole_box": np.empty((4, 3, 3), np.int64).T,
            "object_to_camera": np.empty((3, 3, 4, 4), np.float32),
        }
        self.renderer.render(scene, cameras, out=out, spp=1, noise=0.1)
        for name in whole:
            np.testing.assert_array_equal(out[name], whole[name][:, :3])
        out["whole_pixels"] = np.empty((3, 4), np.int32)
        with self.assertRaisesRegex(
            rs.UsageError, r"whole_pixels must have the shape \(3, 3\)"
        ):
            self.renderer.render(scene, cameras, out=out)

    def test_categories_are_inherited_and_keep_their_numbers(self):
        scene = rs.Scene()
        gone = scene.add_shape("disk", category="rug")
        group = scene.add_group(category="chair")
        seat = scene.add_shape("box", parent=group)
        cushion = scene.add_shape(
            "sphere", parent=group, position=(0, 1, 0), category="cushion"
        )
        floor = scene.add_shape("quad", position=(0, -1, 0), scale=5)
        scene.remove(gone)

        def assert_numbers(*numbers):
            self.assertEqual(
                tuple(each.category_id for each in (seat, cushion, floor)), numbers
            )
            out = self.renderer.render(
                scene, cameras_around(2), maps=["instance", "category"]
            )
            self.assertEqual(len(np.unique(out["instance"])), 4)
            np.testing.assert_array_equal(
                out["category"], np.array([0, 0, 0, *numbers])[out["instance"]]
            )

        assert_numbers(2, 3, 0)
        scene.number_categories({"table": 67, "chair": 62})
        assert_numbers(62, 68, 0)
        cushion.category, floor.category = "", "table"
        self.assertEqual(cushion.category, "chair")
        for wrong in ["a", "a"], {"a": 1, "b": 1}, {"a": 0}, {"a": 1 << 40}, [""], "ab":
            with self.assertRaises(rs.UsageError):
                scene.number_categories(wrong)
        assert_numbers(62, 62, 67)
        scene.number_categories(["table", "chair"])
        assert_numbers(2, 2, 1)

    def test_files_hold_what_arrays_do(self):
        scene = self.crowd()
        scene.objects[3].category = "ball"
        scene.set(eye=(2, 3, 4), target=(0, 0, 0), size=(40, 30))
        scene.save(self.folder / "a.json")
        words = f"render a.json -o a.png --aov labels --spp 1 --device {DEVICE}"
        subprocess.run(
            [sys.executable, "-m", "raysmith", *words.split()],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        maps = ["instance", "category", "camera_normal", "uv"]
        out = self.renderer.render(
            rs.load(self.folder / "a.json"), maps=[*maps, *TALLIES, *POSES]
        )
        self.assertEqual(out["category"].max(), 1)
        for name in maps:
            np.testing.assert_array_equal(
                np.load(self.folder / f"a.{name}.npy"), out[name]
            )
        rows = json.loads((self.folder / "a.objects.json").read_text())["objects"]
        self.assertEqual([row["instance"] for row in rows], [*range(1, 13)])
        for name in TALLIES + POSES:
            np.testing.assert_allclose(
                [row[name] for row in rows], out[name][1:13], atol=1e-5
            )
        self.assertIsNotNone(out._repr_png_())


if __name__ == "__main__":
    unittest.main()
