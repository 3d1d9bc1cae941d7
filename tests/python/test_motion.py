"""Keyframes, optical flow and motion blur."""

import json
import unittest

import numpy as np
from gltf_poses import Model, turn_of, write_puppet
from support import Case, cameras_around, moved, torus
from test_clips import HITS, at_hits

import raysmith as rs


def project(cameras, pose, points):
    seen = moved(np.linalg.inv(pose), points) @ cameras.K.T
    return seen[:, :2] / seen[:, 2:]


def pixels_of(chosen):
    return np.argwhere(chosen)[:, ::-1]


class Keys(Case):
    def pose_at(self, scene, thing, at):
        seen = self.renderer.render(scene, size=(1, 1), maps=["object_to_world"], at=at)
        return seen["object_to_world"][thing.id]

    def path_of(self, times, values, at, **more):
        scene = rs.Scene()
        box = scene.add_shape("box")
        box.set_keys(times, position=np.outer(values, [1, 0, 0]), **more)
        return np.array([self.pose_at(scene, box, each)[0, 3] for each in at])

    def test_linear_and_step(self):
        times, values, at = [2, 0, 0.5], [3, 1, -1], [-1, 0, 0.25, 0.5, 1.25, 2, 9]
        found = self.path_of(times, values, at, interpolation="linear")
        np.testing.assert_allclose(found, [1, 1, 0, -1, 1, 3, 3], atol=1e-6)
        found = self.path_of(times, values, at, interpolation="step")
        np.testing.assert_allclose(found, [1, 1, 1, -1, -1, 3, 3], atol=1e-6)

    def test_a_smooth_path_has_no_corner_and_does_not_overshoot(self):
        times, values, at = [0, 1, 1.5, 3, 4], [0, 1, 4, 4, -2], np.linspace(0, 4, 801)
        found = self.path_of(times, values, at)
        np.testing.assert_allclose(np.interp(times, at, found), values, atol=1e-6)
        np.testing.assert_array_equal(found[300:601], 4)
        self.assertTrue((np.diff(found[:301]) > 0).all())
        self.assertLess(abs(np.diff(found, 2)).max() / 0.005, 0.4)

    def test_angles_can_spin_and_quaternions_take_the_short_way(self):
        scene = rs.Scene()
        box = scene.add_shape("box")
        box.set_keys([0, 1], rotation=[(0, 0, 0), (0, 720, 0)])
        np.testing.assert_allclose(
            self.pose_at(scene, box, 0.125)[0, :3], [0, 0, 1], atol=1e-6
        )
        box.set_keys([0, 1], quaternion=[(0, 0, 0, 2), (0, 0, -1, -1)])
        half = np.radians(90 / 4 / 2)
        turn = turn_of(np.array([0, 0, np.sin(half), np.cos(half)]))
        np.testing.assert_allclose(
            self.pose_at(scene, box, 0.25)[:3, :3], turn, atol=1e-6
        )
        box.set_keys(None, quaternion=None)
        np.testing.assert_array_equal(self.pose_at(scene, box, 0.25), np.eye(4))

    def test_a_lights_keys_replace_what_it_was_given(self):
        def lit(given, later=None, **keys):
            scene = rs.Scene(env="none", size=(8, 8), eye=(0, 4, 4), target=(0, 0, 0))
            scene.add_shape("quad", scale=9)
            lamp = scene.add_light("point", given, position=(0, 2, 0))
            lamp.set_keys([0, 1], **keys)
            if later:
                lamp.intensity = later
            return self.renderer.render(scene, spp=1, maps=["rgba"], at=0)["rgba"]

        expected = lit((8, 4, 0))
        self.assertGreater(expected[..., 0].mean(), 0.05)
        for picture in (
            lit((50, 25, 0), intensity=[8, 0]),
            lit(8, color=[(1, 0.5, 0), (0, 0, 1)]),
            lit(1, later=(50, 25, 0), intensity=[8, 0]),
        ):
            np.testing.assert_allclose(picture, expected, rtol=1e-5)

    def test_other_keys_leave_a_files_light_as_it_is(self):
        keys = [{"time": 0, "color": 0}, {"time": 1, "color": 1}]
        lamp = {"type": "point_light", "keys": keys}
        path = self.folder / "lamp.json"
        path.write_text(json.dumps({"version": 2, "objects": [lamp]}))
        scene = rs.load(path)
        scene.objects[0].set_keys([0], position=[(0, 1, 0)])
        scene.save(path)
        self.assertNotIn("intensity", json.loads(path.read_text())["objects"][0])

    def test_a_sharp_sun_stays_so_when_it_is_dimmed(self):
        sun = {"type": "sun_light", "angle": 0}
        path = self.folder / "sun.json"
        path.write_text(json.dumps({"version": 1, "objects": [sun]}))
        scene = rs.load(path)
        scene.objects[0].intensity = 0.5
        scene.save(path)
        saved = json.loads(path.read_text())
        self.assertEqual(saved["objects"][0]["angle"], 0)

    def keyed_scene(self):
        scene = rs.Scene(env="none", size=(20, 16), spp=2)
        group = scene.add_group(name="group")
        group.set_keys([0, 2], rotation=[(0, 0, 0), (0, 80, 0)])
        ring = scene.add_mesh(*torus(), parent=group, name="ring")
        ring.set_keys(
            [0, 1, 2], scale=[(0, 0, 0), (1, 1, 1), (1, 0, 1)], interpolation="linear"
        )
        scene.add_shape("quad", position=(0, -1, 0), scale=9)
        lamp = scene.add_light("spot", angle=80, name="lamp")
        lamp.set_keys([0, 2], position=[(-2, 3, 0), (2, 3, 0)], intensity=[0, 40])
        scene.set_camera_keys([0, 2], eye=[(0, 2, 6), (2, 4, 6)], fov=[30, 50])
        return scene

    def test_objects_lights_and_the_camera_are_where_their_keys_say(self):
        still = rs.Scene(env="none", size=(20, 16), spp=2, eye=(0.5, 2.5, 6), fov=35)
        still.add_mesh(*torus(), parent=still.add_group(rotation=(0, 20, 0)), scale=0.5)
        still.add_shape("quad", position=(0, -1, 0), scale=9)
        still.add_light("spot", 10, angle=80, position=(-1, 3, 0))
        scene, maps = self.keyed_scene(), ["rgba", "instance"]
        self.assertNotIn(2, self.renderer.render(scene, maps=maps, at=0)["instance"])
        self.assertIn(2, self.renderer.render(scene, maps=maps, at=2)["instance"])
        found = self.renderer.render(scene, maps=maps, at=0.5)
        self.assert_same(found, self.renderer.render(still, maps=maps))

    def test_keys_are_saved(self):
        scene, first, second = (
            self.keyed_scene(),
            self.folder / "a.json",
            self.folder / "b.json",
        )
        scene["group"].set_keys([0, 1, 2], quaternion=self.random.normal(size=(3, 4)))
        scene.save(first)
        again = rs.load(first)
        self.assert_same(
            self.renderer.render(again, at=0.7), self.renderer.render(scene, at=0.7)
        )
        again.save(second)
        self.assertEqual(json.loads(first.read_text()), json.loads(second.read_text()))
        self.assertEqual(json.loads(first.read_text())["version"], 2)

    def test_normalizing_changes_no_frame(self):
        self.keyed_scene().save(self.folder / "a.json")
        plain, small = (
            rs.load(self.folder / "a.json", at=0.8, normalize=n) for n in (False, True)
        )
        found, expected = (
            self.renderer.render(each, bounces=1)["rgba"] for each in (small, plain)
        )
        self.assertLess(abs(found - expected).mean(), 0.002 * expected[..., :3].mean())

    def test_keys_are_not_left_in_another_groups_space(self):
        scene = self.keyed_scene()
        with self.assertRaisesRegex(rs.UsageError, "lamp would move"):
            scene["lamp"].parent = scene.add_group(position=(1, 0, 0))

    def test_framing_takes_in_a_short_jump(self):
        scene = rs.Scene(at=0)
        ball = scene.add_shape("sphere")
        ball.set_keys([0, 0.5, 1, 20], position=np.outer([0, 9, 0, 0], [0, 1, 0]))
        scene.frame((32, 32))
        for at in (0, 0.25, 0.5):
            self.assertIn(
                ball.id,
                self.renderer.render(scene, at=at, maps=["instance"])["instance"],
            )

    def test_wrong_keys_are_refused(self):
        box = rs.Scene().add_shape("box")
        for message, times, members in [
            ('did you mean "position"', [0], {"positon": (0, 0, 0)}),
            ('it has no "intensity"', [0], {"intensity": [1]}),
            ("two keys at the time 1", [1, 1], {"position": (0, 0, 0)}),
            (r"position\[1\]", [0, 1], {"position": [(0, 0, 0), (0, np.nan, 0)]}),
            ("quaternion must not be zero", [0], {"quaternion": (0, 0, 0, 0)}),
            ("scale", [0, 1], {"scale": np.ones((3, 3))}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(rs.UsageError, message):
                box.set_keys(times, **members)


class Flow(Case):
    def test_a_skinned_model_under_a_moving_camera(self):
        path = write_puppet(self.folder / "puppet.gltf", *torus())
        scene, model = rs.load(path, clip="cubic", at=0.6, fps=5), Model(path)
        scene.objects[0].set_keys([0, 1], position=[(0, 0, 0), (1, 0, 0)])
        cameras = rs.Cameras.look_at(
            [(1, 2, 5), (1.4, 1.7, 4.6)], (0.5, 0, 0), (400, 300)
        )
        now, later = cameras.camera_to_world
        moving = rs.Cameras(cameras.K, now, cameras.size, next_camera_to_world=later)
        seen = self.renderer.render(scene, moving, maps=[*HITS, "flow"])
        met = seen["triangle"] >= 0
        points = at_hits(model.corners(2, 0.8), seen, met) + (0.8, 0, 0)
        expected = project(cameras, later, points) - pixels_of(met)
        self.assertGreater(abs(expected).mean(), 5)
        np.testing.assert_allclose(seen["flow"][met], expected, atol=0.01)
        np.testing.assert_array_equal(seen["flow"][~met], 0)

    def test_shapes_and_a_keyed_camera(self):
        scene = rs.Scene(size=(120, 90), at=0, fps=2)
        floor, ball = scene.add_shape("quad", scale=6), scene.add_shape("sphere")
        ball.set_keys(
            [0, 1], rotation=[(0, 0, 0), (0, 0, 60)], scale=[(1, 1, 1), (3, 1, 1)]
        )
        scene.set_camera_keys([0, 1], eye=[(0, 2, 4), (1, 2, 4)], fov=[40, 30])
        seen = self.renderer.render(scene, maps=["position", "instance", "flow"])
        later = rs.Cameras.look_at((0.5, 2, 4), (0, 0, 0), (120, 90), fov=35)
        turn = turn_of(np.array([0, 0, np.sin(np.pi / 12), np.cos(np.pi / 12)]))
        for thing, change in ((floor, np.eye(3)), (ball, turn * (2, 1, 1))):
            met = seen["instance"] == thing.id
            expected = project(
                later, later.camera_to_world, seen["position"][met] @ change.T
            )
            self.assertGreater(met.sum(), 100)
            np.testing.assert_allclose(
                seen["flow"][met], expected - pixels_of(met), atol=0.01
            )

    def test_what_stands_still_has_none(self):
        scene = rs.Scene(at=0.5)
        ring, ball = scene.add_mesh(*torus()), scene.add_shape("sphere")
        self.assertFalse(
            self.renderer.render(scene, cameras_around(2), maps=["flow"])["flow"].any()
        )
        ball.set_keys([0, 1], position=[(0, 0, 0), (0, 1, 0)])
        seen = self.renderer.render(scene, cameras_around(2), maps=["flow", "instance"])
        self.assertFalse(seen["flow"][seen["instance"] == ring.id].any())
        self.assertTrue((seen["flow"][seen["instance"] == ball.id, 1] < 0).all())

    def test_a_panorama_goes_the_short_way_and_a_pinhole_cannot_see_behind(self):
        scene = rs.Scene()
        scene.add_shape("sphere", scale=4)
        turned = np.eye(4)
        turned[:3, :3] = turn_of(np.array([0, 1, 0, 3]))
        cameras = rs.Cameras(None, np.eye(4), (36, 18), None, "equirectangular", turned)
        flow = self.renderer.render(scene, cameras, maps=["flow"])["flow"]
        expected = (-np.degrees(2 * np.arctan(1 / 3)) / 10, 0)
        np.testing.assert_allclose(
            flow, np.broadcast_to(expected, flow.shape), atol=0.01
        )
        cameras = rs.Cameras.look_at((0, 0, 0), (0, 0, 1), (4, 4))
        cameras.next_camera_to_world = cameras.camera_to_world @ np.diag([-1, 1, -1, 1])
        self.assertTrue(
            np.isnan(self.renderer.render(scene, cameras, maps=["flow"])["flow"]).all()
        )


class Blur(Case):
    def assert_is_average(
        self, scene, sharp_cameras=lambda share: None, cameras=None, **options
    ):
        def average(seed):
            return np.mean(
                [
                    self.renderer.render(
                        scene,
                        sharp_cameras(0.8 * share),
                        at=0.5 + 0.4 * share,
                        spp=8,
                        seed=seed + n,
                    )["rgba"]
                    for n, share in enumerate((np.arange(64) + 0.5) / 64)
                ],
                0,
            )

        def distance(a, b):
            return np.sqrt(np.mean((a - b) ** 2))

        scene.set(size=(32, 24), fps=2, bounces=3, **options)
        expected, other = average(0), average(100)
        blurred, sharp = (
            self.renderer.render(scene, cameras, at=0.5, spp=512, shutter=shutter)[
                "rgba"
            ]
            for shutter in (0.8, 0)
        )
        self.assertGreater(distance(sharp, expected), 6 * distance(other, expected))
        self.assertLess(distance(blurred, expected), 1.5 * distance(other, expected))
        self.assertAlmostEqual(
            blurred[..., :3].mean() / expected[..., :3].mean(), 1, delta=0.01
        )

    def test_objects_with_their_shadows_and_lights(self):
        scene = rs.Scene(env=(0.1, 0.1, 0.1), eye=(0, 3, 5))
        scene.add_shape("quad", position=(0, -0.5, 0), scale=20)
        ring = scene.add_mesh(*torus(), scale=0.5)
        ring.set_keys(
            [0, 0.7, 1],
            position=[(-3, 0, 0), (0, 1, 0), (2, 0, 0)],
            rotation=[(0, 0, 0), (0, 0, 200), (0, 0, 300)],
        )
        scene.add_shape("box").set_keys([0.4, 0.8], scale=[(1, 1, 1), (0, 0, 0)])
        for lamp in scene.add_light("point", 20), scene.add_light("area", 20):
            lamp.set_keys([0, 1], position=[(-5, 4, 0), (3, 4, 1)])
        self.assert_is_average(scene)

    def test_what_grows_from_nothing(self):
        scene = rs.Scene(env="sky", at=0.5, eye=(0, 2, 5), target=(0, 0, 0))
        floor = scene.add_shape("quad", position=(0, -1.5, 0), scale=20)
        ball = scene.add_shape("sphere")
        ball.material = scene.add_material(color=(0, 0, 0))
        ball.set_keys([0.5, 1], scale=[(0, 0, 0), (3, 3, 3)])
        self.assert_is_average(scene)
        floor.hidden = True
        seen = self.renderer.render(
            scene, size=(5, 5), shutter=1, maps=["rgba", "instance"]
        )
        self.assertFalse(seen["instance"].any())
        self.assertEqual(self.renderer.closest_point(scene, (0, 1, 0)).distance, np.inf)

    def test_deformation_under_the_files_camera(self):
        path = write_puppet(self.folder / "puppet.gltf", *torus())
        self.assert_is_average(
            rs.load(path, clip="linear", env="sky"), transparent=True
        )

    def test_cameras_from_arrays(self):
        scene = rs.Scene(env="sky")
        scene.add_mesh(
            *torus(), rotation=(60, 0, 0), material={"color": (0.8, 0.1, 0.1)}
        )

        def at(share):
            cameras = rs.Cameras.look_at((share, 0, 5), (share, 0, 0), (32, 24))
            roll = turn_of(np.array([0, 0, np.sin(share / 2), np.cos(share / 2)]))
            cameras.camera_to_world[:3, :3] = cameras.camera_to_world[:3, :3] @ roll
            return cameras

        moving = at(0)
        moving.next_camera_to_world = at(1).camera_to_world
        self.assert_is_average(scene, at, moving)

    def test_a_scene_that_does_not_move_is_unchanged_and_maps_stay_sharp(self):
        scene, cameras, maps = (
            rs.Scene(at=0.3),
            cameras_around(2),
            ["depth", "instance", "flow"],
        )
        ring = scene.add_mesh(*torus())
        sharp = self.renderer.render(scene, cameras, spp=2)
        self.assert_same(self.renderer.render(scene, cameras, spp=2, shutter=1), sharp)
        ring.set_keys([0, 1], position=[(0, 0, 0), (9, 0, 0)])
        maps.append("object_to_camera")
        blurred = self.renderer.render(
            scene, cameras, spp=2, shutter=1, maps=["rgba", *maps]
        )
        del blurred["rgba"]
        self.assert_same(blurred, self.renderer.render(scene, cameras, maps=maps))
        poses = self.renderer.render(scene, cameras, maps=maps[-1:])
        self.assert_same({maps[-1]: blurred[maps[-1]]}, poses)

    def test_worlds_that_move_are_refused(self):
        scene = rs.Scene(at=0, shutter=0.5)
        ball = scene.add_shape("sphere")
        ball.set_keys([0, 1], position=[(0, 0, 0), (1, 0, 0)])
        worlds = rs.Worlds([ball], colors=np.ones((2, 1, 3)))
        with self.assertRaisesRegex(rs.UsageError, "worlds can have no blur or flow"):
            self.renderer.render(scene, cameras_around(2), worlds=worlds)


if __name__ == "__main__":
    unittest.main()
