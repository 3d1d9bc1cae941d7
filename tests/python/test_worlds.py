"""Many worlds at once, each against a scene that was edited to match it."""

import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    ON_GPU,
    Case,
    busy_scene,
    cameras_around,
    one_view,
    random_poses,
    torus,
)

import raysmith as rs

MAPS = ["rgba", "depth", "albedo", "instance", "triangle", "id"]


class ManyWorlds(Case):
    def setUp(self):
        super().setUp()
        self.scene = busy_scene()
        # This one would share the ring's tree, were they not posed apart.
        self.scene.add_mesh(*torus(8, 5), name="twin")
        self.objects = [
            self.scene[name] for name in ("ring", "twin", "ball", "lamp", "spot")
        ]
        self.poses = random_poses(self.random, 3, 5, spread=1)
        self.poses[:, 3:, :3, :3] = np.eye(3)
        self.poses[:, 3:, 1, 3] += 3
        self.colors = self.random.uniform(size=(3, 5, 3))
        self.worlds = rs.Worlds(self.objects, self.poses, self.colors)

    def become(self, world):
        self.scene.set_poses(self.objects, self.poses[world])
        for each, color in zip(self.objects, self.colors[world]):
            each.set_material(color=color)

    def test_each_world_is_the_scene_with_its_poses_and_colours(self):
        cameras = cameras_around(3)
        batch = self.renderer.render(
            self.scene, cameras, worlds=self.worlds, maps=MAPS, spp=8
        )
        for world in range(3):
            self.become(world)
            alone = self.renderer.render(
                self.scene, one_view(cameras, world), maps=MAPS, spp=8
            )
            for name in MAPS[1:]:
                assert_allclose(
                    batch[name][world], alone[name], rtol=1e-5, err_msg=name
                )
            self.assertGreater(
                np.isclose(batch["rgba"][world], alone["rgba"], rtol=1e-3).mean(), 0.97
            )

    def test_a_batch_gives_the_bytes_of_its_worlds_rendered_singly(self):
        cameras = cameras_around(6)
        cameras.camera_to_world = cameras.camera_to_world.reshape(3, 2, 4, 4)
        cameras.camera_to_world[2, 0, :3, 3] = self.poses[
            2, 2, :3, 3
        ]  # inside that world's glass
        for options in (
            {"spp": 8},
            {"spp": 20, "noise": 0.1},
            {"spp": 2, "ground": True},
        ):
            batch = self.renderer.render(
                self.scene, cameras, worlds=self.worlds, maps=MAPS, **options
            )
            for world, view in np.ndindex(3, 2):
                just = rs.Worlds(
                    self.objects, self.poses[world, None], self.colors[world, None]
                )
                camera = one_view(cameras, (world, view))
                alone = self.renderer.render(
                    self.scene, camera, worlds=just, maps=MAPS, **options
                )
                self.assert_same(
                    {name: batch[name][world, view, None] for name in MAPS}, alone
                )

    def test_more_worlds_than_are_taken_at_once(self):
        count = 1200 if ON_GPU else 80
        poses = random_poses(self.random, count, 5).astype(np.float32)
        camera = one_view(cameras_around(1, (64, 64)), 0)
        options = {"maps": ["rgba", "depth"], "spp": 1, "bounces": 1}
        batch = self.renderer.render(
            self.scene, camera, worlds=rs.Worlds(self.objects, poses), **options
        )
        last = self.renderer.render(
            self.scene, camera, worlds=rs.Worlds(self.objects, poses[-1:]), **options
        )
        self.assert_same({name: views[-1:] for name, views in batch.items()}, last)

    def test_queries(self):
        for count in 200, 40_000:
            points, directions = self.random.normal(size=(2, 3, count, 3))
            hits = self.renderer.cast(
                self.scene, points, directions[:1], worlds=self.worlds
            )
            signed = self.renderer.signed_distance(
                self.scene, points[:, :500], worlds=self.worlds
            )
            for world in range(3):
                self.become(world)
                alone = self.renderer.cast(self.scene, points[world], directions[0])
                self.assertGreater(
                    np.isclose(hits.distance[world], alone.distance, 1e-4).mean(), 0.999
                )
                self.assertGreater(
                    (hits.instance[world] == alone.instance).mean(), 0.999
                )
                expected = self.renderer.signed_distance(
                    self.scene, points[world, :500]
                )
                assert_allclose(signed[world], expected, atol=1e-5)

    def test_the_scene_itself_is_left_as_it_was(self):
        cameras = cameras_around(3)
        before = self.renderer.render(self.scene, cameras, maps=MAPS, spp=2)
        for edit in (
            lambda: None,
            lambda: setattr(self.scene["floor"], "name", "ground"),
        ):
            self.renderer.render(self.scene, cameras, worlds=self.worlds, spp=1)
            edit()
            self.assert_same(
                self.renderer.render(self.scene, cameras, maps=MAPS, spp=2), before
            )

    def test_quaternions_keep_the_scale_and_groups_carry_what_they_hold(self):
        scene = rs.Scene()
        base = scene.add_group(position=(5, 5, 5))
        arm = scene.add_group(parent=base, scale=2, rotation=(10, 20, 30))
        scene.add_shape("sphere", parent=arm, position=(1, 0, 0))
        hand = scene.add_shape("sphere", parent=arm, scale=0.25)
        quarter_about_z = [0, 0, 0, 0, 0, 3, 3]
        worlds = rs.Worlds([arm, hand], [[quarter_about_z, [9, 0, 0, 0, 0, 0, 1]]])
        found = self.renderer.signed_distance(
            scene, [[[0, 2, 0], [9, 0, 0]]], worlds=worlds
        )
        assert_allclose(found, [[-1, -0.25]], atol=1e-5)

    def test_colours_alone(self):
        worlds = rs.Worlds([self.scene["floor"]], colors=[[[1.0, 0, 0]], [[0, 0.5, 0]]])
        camera = rs.Cameras.look_at((3, 1, 3), (3, 0, 3), (1, 1))
        albedo = self.renderer.render(self.scene, camera, worlds=worlds, maps="albedo")[
            "albedo"
        ]
        assert_array_equal(albedo[:, 0, 0], [[1, 0, 0], [0, 0.5, 0]])

    def test_what_is_wrong_is_named(self):
        def refused(message, worlds, count=3):
            with self.assertRaisesRegex(rs.UsageError, message):
                self.renderer.render(
                    self.scene, cameras_around(count), worlds=worlds, spp=1
                )

        for column in 1, 4:
            for bad in (
                np.full((4, 4), np.nan),
                np.diag([1, 0, 1, 1]),
                self.poses[0, 0].T,
            ):
                poses = self.poses.copy()
                poses[2, column] = bad
                refused(
                    rf"poses\[2, {column}\] is no pose", rs.Worlds(self.objects, poses)
                )
        refused(
            r"colors\[0, 0\] is not from 0 to 1",
            rs.Worlds(self.objects, colors=255 * self.colors),
        )
        refused(
            r"poses must have the shape \(3, 4, 4, 4\)",
            rs.Worlds(self.objects[:4], self.poses),
        )
        refused("an axis for the worlds", rs.Worlds(self.objects, self.poses[0]))
        refused("twice", rs.Worlds(self.objects[:1] * 5, self.poses))
        refused("counts the worlds, so it must be 3 or 1, not 2", self.worlds, count=2)
        refused(
            "not of this scene", rs.Worlds([busy_scene()["ring"]], self.poses[:, :1])
        )
        self.scene.remove(self.objects[0])
        refused("objects: the scene has no object", self.worlds)


if __name__ == "__main__":
    unittest.main()
