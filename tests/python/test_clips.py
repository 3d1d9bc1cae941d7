"""Clips put every vertex where an evaluation in NumPy does."""

import json
import os
import unittest
import warnings
from pathlib import Path

import numpy as np
from gltf_poses import Model, write_puppet
from support import Case, cameras_around, moved, random_poses, torus

import raysmith as rs

HITS = ["position", "triangle", "barycentric", "instance"]


def at_hits(corners, seen, chosen):
    return np.einsum(
        "nc,ncx->nx", seen["barycentric"][chosen], corners[seen["triangle"][chosen]]
    )


class Clips(Case):
    def setUp(self):
        super().setUp()
        self.path = write_puppet(self.folder / "puppet.gltf", *torus())
        self.puppet = Model(self.path)

    def assert_posed(self, scene, corners):
        points = corners.reshape(-1, 3)
        low, high = points.min(0), points.max(0)
        size, middle = np.linalg.norm(high - low), (low + high) / 2
        np.testing.assert_allclose(scene.bounds, [low, high], atol=1e-5 * size)
        self.assertLess(
            self.renderer.closest_point(scene, points).distance.max(), 1e-5 * size
        )
        eyes = middle + size * np.array([(1, 0.5, 1), (-1, 0.2, 1), (0, -1, -1)])
        seen = self.renderer.render(
            scene, rs.Cameras.look_at(eyes, middle, (48, 48)), maps=HITS
        )
        met = seen["triangle"] >= 0
        self.assertGreater(met.sum(), 100)
        np.testing.assert_allclose(
            seen["position"][met], at_hits(corners, seen, met), atol=2e-5 * size
        )

    def assert_plays(self, path, shares):
        model = Model(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            scene = rs.load(path)
        clips = scene.objects[0].clips
        self.assertEqual(
            [name for name, _ in clips], [clip.get("name", "") for clip in model.clips]
        )
        for clip, (_, seconds) in enumerate(clips):
            for share in shares:
                with self.subTest(path.name, clip=clip, share=share):
                    scene.set(clip=clip, at=share * seconds)
                    self.assert_posed(scene, model.corners(clip, share * seconds))

    def test_each_interpolation_of_nodes_skins_and_morphs(self):
        self.assert_plays(self.path, [-1, 0, 0.05, 0.17, 0.25, 0.5, 0.625, 0.9, 1, 3])

    @unittest.skipUnless(
        "RAYSMITH_TEST_DATA" in os.environ, "RAYSMITH_TEST_DATA is not set"
    )
    def test_the_sample_models(self):
        paths = Path(os.environ["RAYSMITH_TEST_DATA"]).glob("gltf*/**/*.gl[bt]*")
        animated = [path for path in paths if Model(path).clips]
        self.assertGreaterEqual(len(animated), 4)
        for path in animated:
            self.assert_plays(path, [0, 0.13, 0.41, 0.77, 1.2])

    def assert_saved_with_its_camera(self, scene):
        scene.save(self.folder / "saved.json")
        before, after = (
            self.renderer.render(shown, size=(8, 8), maps=["object_to_camera"])
            for shown in (scene, rs.load(self.folder / "saved.json"))
        )
        np.testing.assert_allclose(
            after["object_to_camera"][1], before["object_to_camera"][1], atol=1e-5
        )

    def test_a_camera_is_saved_where_an_edited_model_has_taken_it(self):
        scene = rs.load(self.path, at=0)
        puppet = scene.objects[0]
        puppet.vertices = 1.1 * puppet.vertices
        puppet.position = (0.5, 0, 0)
        self.assert_saved_with_its_camera(scene)
        puppet.set_keys([0, 2], position=[(0, 0, 0), (1, 0, 0)])
        with self.assertRaisesRegex(rs.Error, "the camera's motion would be lost"):
            scene.save(self.folder / "saved.json")

    def test_a_saved_camera_follows_the_same_model_when_another_is_edited(self):
        other = write_puppet(self.folder / "other.gltf", *torus())
        objects = [{"type": "mesh", "file": path.name} for path in (other, self.path)]
        text = {"version": 2, "camera": {"follows": 1}, "objects": objects}
        (self.folder / "two.json").write_text(json.dumps(text))
        scene = rs.load(self.folder / "two.json", at=0.3)
        scene.objects[0].vertices = 1.1 * scene.objects[0].vertices
        self.assert_saved_with_its_camera(scene)

    def test_normals_bend_too(self):
        scene = rs.load(self.path, clip="cubic", at=0.8)
        cameras = cameras_around(3, (40, 40))
        seen = self.renderer.render(scene, cameras, maps=[*HITS, "normal"])
        met = seen["triangle"] >= 0
        expected = at_hits(self.puppet.corners(2, 0.8, "NORMAL"), seen, met)
        cosines = (seen["normal"][met] * expected).sum(1) / np.linalg.norm(
            expected, axis=1
        )
        self.assertGreater(np.percentile(abs(cosines), 5), 0.999)

    def test_without_a_time_nothing_moves(self):
        file = json.loads(self.path.read_text())
        del file["animations"]
        (self.folder / "still.gltf").write_text(json.dumps(file))
        cameras, maps = cameras_around(2), ["rgba", "depth"]
        still = self.renderer.render(
            rs.load(self.folder / "still.gltf"), cameras, spp=2, maps=maps
        )
        scene = rs.load(self.path)
        self.assert_same(self.renderer.render(scene, cameras, spp=2, maps=maps), still)
        timed = self.renderer.render(scene, cameras, spp=2, maps=maps, at=1)
        self.assertFalse(np.array_equal(timed["depth"], still["depth"]))
        self.assert_same(self.renderer.render(scene, cameras, spp=2, maps=maps), still)
        scene.objects[0].play(None)
        self.assert_same(
            self.renderer.render(scene, cameras, spp=2, maps=maps, at=1), still
        )

    def test_a_frame_does_not_depend_on_those_before(self):
        scene, cameras = rs.load(self.path, clip="linear"), cameras_around(2)
        for at in (None, 0.2, 1.9):
            self.renderer.render(scene, cameras, spp=1, **({"at": at} if at else {}))
        after = self.renderer.render(scene, cameras, spp=2, at=0.7)
        with rs.Renderer(self.renderer.device) as fresh:
            alone = fresh.render(rs.load(self.path, clip=1, at=0.7), cameras, spp=2)
        self.assert_same(after, alone)

    def test_a_crowd_has_its_own_clips_and_timing(self):
        scene, expected = rs.Scene(at=1.1), []
        plays = [
            (1, 0, 1, False),
            (2, 0.4, 1, False),
            (1, -3, 1.5, True),
            (1, 0, 1, False),
            (2, 0, -1, True),
        ]
        for pose, (clip, start, speed, loop) in zip(
            random_poses(self.random, 5, spread=4), plays
        ):
            scene.add_file(self.path, pose=pose).play(
                clip, start=start, speed=speed, loop=loop
            )
            own = (1.1 - start) * speed
            expected.append(
                moved(pose, self.puppet.corners(clip, own % 2 if loop else own))
            )
        scene.save(self.folder / "crowd.json")
        for shown in (scene, rs.load(self.folder / "crowd.json")):
            for each, corners in zip(shown.objects, expected):
                near = self.renderer.closest_point(shown, corners.mean(1))
                self.assertLess(near.distance.max(), 1e-4)
                self.assertGreater((near.instance == each.id).mean(), 0.99)

    def test_signs_follow_the_pose(self):
        scene = rs.load(self.path, clip="linear")
        points = self.random.uniform(-1.5, 1.5, (2000, 3))
        for at in (0.3, 1.4):
            scene.set(at=at)
            corners, baked = self.puppet.corners(1, at).reshape(-1, 3), rs.Scene()
            baked.add_mesh(corners, np.arange(len(corners)).reshape(-1, 3))
            found = self.renderer.signed_distance(scene, points)
            np.testing.assert_allclose(
                found, self.renderer.signed_distance(baked, points), atol=1e-4
            )
            self.assertGreater((found < 0).sum(), 50)

    def test_worlds_share_the_pose(self):
        scene = rs.load(self.path, clip="cubic", at=0.9)
        poses, cameras = random_poses(self.random, 2, 1, spread=0.5), cameras_around(2)
        worlds = rs.Worlds(scene.objects, poses)
        both = self.renderer.render(scene, cameras, worlds=worlds, maps=HITS)
        for index, pose in enumerate(poses[:, 0]):
            seen = {name: values[index] for name, values in both.items()}
            met = seen["triangle"] >= 0
            expected = moved(pose, at_hits(self.puppet.corners(2, 0.9), seen, met))
            self.assertGreater(met.sum(), 20)
            np.testing.assert_allclose(seen["position"][met], expected, atol=1e-4)

    def test_its_camera_rides_along_and_is_saved(self):
        scene = rs.load(self.path, clip="linear", size=(24, 24))
        scene.save(self.folder / "saved.json")
        outer = rs.Scene(size=(24, 24))
        outer.add_file(self.path).play("linear")
        outer.set(camera="crane")
        pose = self.puppet.placed_nodes(1, 0.9)[7]["world"] @ np.diag([1, -1, -1, 1])
        focal = 12 / np.tan(0.4)
        camera = rs.Cameras(
            [[focal, 0, 11.5], [0, focal, 11.5], [0, 0, 1]], pose, (24, 24)
        )
        expected = self.renderer.render(scene, camera, maps=["depth"], at=0.9)["depth"]
        self.assertGreater((expected > 0).sum(), 30)
        for shown in (scene, outer, rs.load(self.folder / "saved.json")):
            found = self.renderer.render(shown, maps=["depth"], at=0.9)["depth"]
            np.testing.assert_allclose(found, expected, atol=1e-3)

    def test_new_vertices_end_its_clips(self):
        scene = rs.load(self.path, at=1)
        self.renderer.render(scene, maps=["depth"], size=(8, 8))
        puppet = scene.objects[0]
        puppet.vertices = 2 * puppet.vertices
        self.assertEqual(puppet.clips, [])
        self.assert_posed(scene, puppet.vertices[puppet.faces])

    def test_colours_keep_them(self):
        scene = rs.load(self.path, clip="linear", at=1)
        self.renderer.render(scene, maps=["depth"], size=(8, 8))
        scene.objects[0].set_colors(abs(scene.objects[0].vertices) / 9)
        self.assert_posed(scene, self.puppet.corners(1, 1))
        with self.assertRaisesRegex(rs.OutputError, "its clip would be lost"):
            scene.save(self.folder / "saved.json")

    def test_a_wrong_clip_is_told_the_right_ones(self):
        known = 'no clip "run"; it has 0 "step", 1 "linear", 2 "cubic"'
        with self.assertRaisesRegex(rs.UsageError, known):
            rs.load(self.path, clip="run")
        with self.assertRaisesRegex(rs.UsageError, 'no clip "3"'):
            rs.load(self.path).objects[0].play(3)

    def test_a_damaged_clip_is_a_warning(self):
        file = json.loads(self.path.read_text())
        file["animations"][0]["samplers"][1]["output"] = 0
        self.path.write_text(json.dumps(file))
        with self.assertWarnsRegex(UserWarning, "clip 0 moves nothing: accessors"):
            scene = rs.load(self.path, clip=2, at=0.3)
        self.assert_posed(scene, self.puppet.corners(2, 0.3))

    def test_memory_is_flat_over_many_frames(self):
        scene, used = rs.load(self.path, clip="linear"), []
        for frame in range(40):
            self.renderer.render(
                scene, size=(8, 8), spp=1, at=frame / 9, shutter=frame % 2
            )
            used.append(self.renderer.device_bytes)
        self.assertLess(max(used[20:]), 1.01 * max(used[:4]))


if __name__ == "__main__":
    unittest.main()
