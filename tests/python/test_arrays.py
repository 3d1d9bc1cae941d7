"""Arrays of each library, in and out."""

import unittest
from importlib import import_module

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    ON_GPU,
    Case,
    busy_scene,
    cameras_around,
    libraries,
    random_poses,
    torus,
)

import raysmith as rs


class Arrays(Case):
    def setUp(self):
        super().setUp()
        self.scene = busy_scene()
        self.origins, self.directions = self.random.normal(size=(2, 6, 50, 3)).astype(
            np.float32
        )
        self.expected = self.renderer.cast(self.scene, self.origins, self.directions)

    def check(self, library, found, expected):
        self.assertTrue(all(library.holds(array) for array in found.values()))
        self.assert_same(
            {name: library.numpy(array) for name, array in found.items()}, expected
        )

    def test_results_are_of_the_callers_kind_and_device(self):
        cameras, poses = cameras_around(3), random_poses(self.random, 3, 1)
        objects, options = (
            [self.scene["ring"]],
            {"maps": ["rgba", "display", "instance"], "spp": 2},
        )
        for library in libraries():
            with self.subTest(library=library.name):
                origins, directions = (
                    library.array(self.origins),
                    library.array(self.directions),
                )
                self.check(
                    library,
                    self.renderer.cast(self.scene, origins, directions),
                    self.expected,
                )
                for name, arguments in [("occluded", 2), ("signed_distance", 1)]:
                    query = getattr(self.renderer, name)
                    found = query(self.scene, *[origins, directions][:arguments])
                    expected = query(
                        self.scene, *[self.origins, self.directions][:arguments]
                    )
                    self.check(library, {name: found}, {name: expected})
                theirs = rs.Cameras(
                    cameras.K, library.array(cameras.camera_to_world), cameras.size
                )
                worlds = rs.Worlds(objects, library.array(poses))
                found = self.renderer.render(
                    self.scene, theirs, worlds=worlds, **options
                )
                expected = self.renderer.render(
                    self.scene, cameras, worlds=rs.Worlds(objects, poses), **options
                )
                self.check(library, found, expected)
                self.assertTrue(found._repr_png_())
                values = self.origins[0, :, 0]
                self.check(
                    library,
                    {"": rs.color_map(library.array(values))},
                    {"": rs.color_map(values)},
                )

    def test_libraries_mix(self):
        for first in libraries():
            for second in libraries():
                arrays = first.array(self.origins), second.array(self.directions)
                distance = self.renderer.cast(self.scene, *arrays).distance
                owner = first if first.holds(distance) else second
                assert_array_equal(owner.numpy(distance), self.expected.distance)

    def test_doubles_integers_and_strides_simply_work(self):
        wide = np.zeros((7, 50, 12))
        wide[1:, :, ::4] = self.origins
        for library in libraries():
            with self.subTest(library=library.name):
                origins = library.array(wide)[1:, :, ::4]
                directions = library.array(
                    self.directions.swapaxes(0, 2).copy()
                ).swapaxes(0, 2)
                self.check(
                    library,
                    self.renderer.cast(self.scene, origins, directions),
                    self.expected,
                )
                down = library.array(np.array([0, -2, 0], np.int64))
                hit = self.renderer.cast(
                    self.scene, library.array(np.int16([3, 2, 3])), down
                )
                self.assertEqual(float(hit.distance), 2.5)
                vertices, faces = torus()
                mesh = self.scene.add_mesh(
                    library.array(vertices.T.astype(float)).T,
                    library.array(faces.astype(np.int64))[::2],
                )
                assert_array_equal(mesh.faces, faces[::2])
                assert_array_equal(mesh.vertices, vertices)
                self.scene.remove(mesh)

    def test_numpys_odd_arrays(self):
        packed = np.zeros((6, 50), [("flag", "u1"), ("origin", "f4", 3)])
        packed["origin"] = self.origins
        for origins in [
            self.origins[::-1, :, ::-1].copy()[::-1, :, ::-1],
            self.origins.astype(">f8"),
            np.broadcast_to(self.origins, self.origins.shape),
            packed["origin"],
            self.origins.tolist(),
        ]:
            self.assert_same(
                self.renderer.cast(self.scene, origins, self.directions), self.expected
            )

    def test_inputs_are_broadcast(self):
        origins, directions = self.origins[:, :1], self.directions[0]
        whole = [array.copy() for array in np.broadcast_arrays(origins, directions)]
        for library in libraries():
            found = self.renderer.cast(
                self.scene, library.array(origins), library.array(directions)
            )
            self.check(library, found, self.renderer.cast(self.scene, *whole))

    def test_none_at_all(self):
        for library in libraries():
            none = library.array(np.zeros((0, 3)))
            self.assertEqual(
                tuple(self.renderer.cast(self.scene, none, none).barycentric.shape),
                (0, 3),
            )
            cameras = rs.Cameras(np.eye(3), library.array(np.zeros((0, 4, 4))), (3, 2))
            self.assertEqual(
                tuple(self.renderer.render(self.scene, cameras)["rgba"].shape),
                (0, 2, 3, 4),
            )

    def test_out_is_filled_in_place(self):
        cameras = cameras_around(2, (5, 4))
        expected = self.renderer.render(
            self.scene, cameras, maps=["rgba", "depth"], spp=1
        )
        for library in libraries():
            origins, directions = (
                library.array(self.origins),
                library.array(self.directions),
            )
            earlier = self.renderer.cast(self.scene, -origins, directions)
            if not library.is_mutable:
                with self.assertRaisesRegex(
                    rs.UsageError, r"out\['distance'\] must be an array that"
                ):
                    self.renderer.cast(self.scene, origins, directions, out=earlier)
                continue
            again = self.renderer.cast(self.scene, origins, directions, out=earlier)
            self.assertIs(again.distance, earlier.distance)
            self.check(library, earlier, self.expected)

            table = library.array(np.full((6, 50, 3), 7.0))
            ids = library.array(np.zeros((6, 50), np.int64))
            self.renderer.cast(
                self.scene,
                origins,
                directions,
                out={"distance": table[..., 1], "triangle": ids},
            )
            assert_array_equal(library.numpy(table)[..., 1], self.expected.distance)
            assert_array_equal(library.numpy(table)[..., ::2], 7)
            assert_array_equal(library.numpy(ids), self.expected.triangle)

            rgbd = library.array(np.zeros((2, 4, 5, 5), np.float32))
            self.renderer.render(
                self.scene,
                cameras,
                spp=1,
                out={"rgba": rgbd[..., :4], "depth": rgbd[..., 4]},
            )
            assert_array_equal(library.numpy(rgbd)[..., :4], expected["rgba"])
            assert_array_equal(library.numpy(rgbd)[..., 4], expected["depth"])
            unaligned = library.array(np.zeros(161, np.float32))[1:].reshape(2, 4, 5, 4)
            self.renderer.render(self.scene, cameras, spp=1, out={"rgba": unaligned})
            assert_array_equal(library.numpy(unaligned), expected["rgba"])

    def test_each_small_call_has_arrays_of_its_own(self):
        scene = rs.Scene()
        scene.add_shape("quad")
        for library in libraries():
            down = library.array([0.0, -1, 0])
            found = [
                self.renderer.cast(scene, library.array([0.0, y, 0]), down).distance
                for y in (1, 2, 3)
            ]
            assert_allclose([library.numpy(each) for each in found], [1, 2, 3])

    def test_autograd_knows_that_out_was_written(self):
        scene = rs.Scene()
        scene.add_shape("sphere")
        for library in (each for each in libraries() if "torch" in each.name):
            points = library.array(np.ones((2, 3), np.float32))
            with import_module("torch").inference_mode():
                self.renderer.signed_distance(scene, points)
            distances = self.renderer.signed_distance(scene, points)
            loss = (points[:, 0].clone().requires_grad_() * distances).sum()
            self.renderer.signed_distance(scene, 2 * points, out=distances)
            with self.assertRaisesRegex(RuntimeError, "modified by an inplace"):
                loss.backward()

    def test_a_tensor_with_a_gradient(self):
        for library in libraries():
            if "torch" in library.name:
                origins = library.array(self.origins).requires_grad_()
                found = self.renderer.cast(self.scene, origins * 1, self.directions)
                assert_allclose(library.numpy(found.distance), self.expected.distance)
                self.assertFalse(found.distance.requires_grad)

    def test_what_is_wrong_is_named(self):
        def refused(message, origins, directions, **more):
            with self.assertRaisesRegex(rs.UsageError, message):
                self.renderer.cast(self.scene, origins, directions, **more)

        for library in libraries():
            good = library.array(self.origins)
            refused(
                r"origins must have the shape \(\.\.\., 3\), not \(6, 50, 2\)",
                good[..., :2],
                good,
            )
            refused(
                r"directions must have the shape \(6, 50, 3\), not \(6, 9, 3\)",
                good,
                good[:, :9],
            )
            refused(
                r"max_distance must have the shape \(6, 50\), not \(6,\)",
                good,
                good,
                max_distance=good[:, 0, 0],
            )
            refused(
                "directions must hold float32, .* not float16",
                good,
                library.array(np.float16([0, 0, 1])),
            )
            with self.assertRaisesRegex(
                rs.UsageError, "faces must hold integers, not float32"
            ):
                self.scene.add_mesh(good[0], good[0])
        good = self.origins
        refused(
            "origins is not an array that can be used: it must hold numbers",
            "abc",
            good,
        )
        refused("directions is NULL", good, None)
        refused(
            r"distance must have the shape \(6, 50\), not \(50,\)",
            good,
            good,
            out={"distance": good[0, :, 0]},
        )
        refused(
            "triangle must hold int32 or int64, not float32",
            good,
            good,
            out={"triangle": good[..., 0]},
        )
        refused(
            r"out\['distance'\] is read-only",
            good,
            good,
            out={"distance": np.broadcast_to(0.0, (6, 50))},
        )

    @unittest.skipUnless(ON_GPU, "needs a GPU")
    def test_an_array_that_the_renderer_cannot_reach_is_named(self):
        for library in libraries():
            if library.array(self.origins).__dlpack_device__()[0] == 2:
                with self.assertRaisesRegex(
                    rs.UsageError, r"points is on cuda:\d, but the renderer is on cpu"
                ):
                    rs.Renderer("cpu").closest_point(
                        self.scene, library.array(self.origins)
                    )


if __name__ == "__main__":
    unittest.main()
