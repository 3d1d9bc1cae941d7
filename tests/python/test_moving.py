"""Scenes that change from step to step."""

import os
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import DEVICE, Case, cameras_around, libraries, native, random_poses, torus

import raysmith as rs

MAPS = ["rgba", "depth", "instance", "triangle"]


def host_bytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


class Moving(Case):
    def setUp(self):
        super().setUp()
        self.vertices, self.faces = torus()

    def look(self, scene, renderer=None):
        renderer = renderer or self.renderer
        out = renderer.render(scene, cameras_around(2), maps=MAPS, spp=3, bounces=3)
        return out | {"signed": renderer.signed_distance(scene, self.vertices * 0.9)}

    def with_ring(self, vertices, faces, **properties):
        scene = rs.Scene()
        scene.add_mesh(*torus(30, 9), position=(0, -1, 0))
        ring = scene.add_mesh(vertices, faces, **properties)
        scene.add_instance(ring, position=(0, 1, 0), scale=0.5)
        return scene, ring

    def test_moved_vertices_give_what_a_new_mesh_does(self):
        bent = self.vertices + np.float32(0.3) * np.sin(3 * self.vertices[:, ::-1])
        steps = [
            bent,
            0 * bent,
            1.2 * bent,
            self.random.permutation(bent),
            self.vertices,
        ]
        for library in libraries():
            for material in {}, {"emission": 2}:
                with self.subTest(library=library.name, **material):
                    arrays = map(library.array, (self.vertices, self.faces))
                    scene, ring = self.with_ring(*arrays, material=material)
                    self.look(scene)
                    for vertices in steps:
                        ring.vertices = library.array(vertices)
                        fresh, _ = self.with_ring(
                            vertices, self.faces, material=material
                        )
                        found, expected = (
                            self.look(scene),
                            self.look(fresh, rs.Renderer(DEVICE)),
                        )
                        # Only a moving mesh keeps triangles that have shrunk to nothing.
                        for name in expected if vertices.any() else MAPS:
                            agree = np.isclose(
                                found[name], expected[name], rtol=1e-3, atol=1e-5
                            )
                            self.assertGreater(
                                agree.mean(), 0.97 if name == "rgba" else 0.995, name
                            )
                        assert_array_equal(ring.vertices, vertices)
                    assert_array_equal(ring.faces, self.faces)

    def test_vertices_are_copied_and_may_change_sides(self):
        scene, ring = self.with_ring(self.vertices, self.faces)
        other = rs.Renderer("cpu")
        for step, library in enumerate(2 * libraries(), 2):
            vertices = library.array(self.vertices * step)
            ring.vertices = vertices
            if library.is_mutable:
                vertices *= 0
            for renderer in self.renderer, other:
                hit = renderer.cast(scene, (100, 0, 0), (-1, 0, 0))
                assert_allclose(hit.distance, 100 - 1.35 * step, rtol=1e-6)

    def test_normals_follow(self):
        scene = rs.Scene()
        square = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        mesh = scene.add_mesh(square, [[0, 1, 2], [0, 2, 3]], normals=[0, 0, 1])
        for slope in 0.5, -1.0:
            square[:, 2] = slope * square[:, 0]
            mesh.vertices = native().array(square)
            normal = self.renderer.render(scene, size=(1, 1), maps="normal")["normal"][
                0, 0
            ]
            assert_allclose(
                normal, np.array([-slope, 0, 1]) / np.hypot(slope, 1), atol=1e-6
            )

    def test_points_move(self):
        scene = rs.Scene()
        cloud = scene.add_points(self.vertices, radius=0.01)
        for shift in 3, 7:
            cloud.vertices = native().array(self.vertices + np.float32(shift))
            near = self.renderer.closest_point(scene, self.vertices + shift)
            assert_array_equal(near.triangle, np.arange(len(self.vertices)))
            assert_allclose(near.distance, 0.01, atol=1e-5)

    def test_bad_vertices_and_faces_are_refused_and_change_nothing(self):
        scene, ring = self.with_ring(self.vertices, self.faces)
        before = self.look(scene)
        for library in libraries():
            for value in np.nan, np.inf, 1e35:
                bad = self.vertices.copy()
                bad[[17, 200], 1] = value
                with self.assertRaisesRegex(
                    rs.InputError, "vertex 17: its position is not finite"
                ):
                    ring.vertices = library.array(bad)
                with self.assertRaisesRegex(rs.InputError, "vertex 17"):
                    scene.add_mesh(library.array(bad), library.array(self.faces))
            for index in -1, len(self.vertices), 1 << 32, -(1 << 40):
                faces = self.faces.astype(np.int64)
                faces[[5, 300], 2] = index
                with self.assertRaisesRegex(
                    rs.InputError, f"triangle 5: index {index} is out of range"
                ):
                    scene.add_mesh(library.array(self.vertices), library.array(faces))
            with self.assertRaisesRegex(
                rs.UsageError, r"vertices must have the shape \(288, 3\)"
            ):
                ring.vertices = library.array(self.vertices[1:])
        self.assert_same(self.look(scene), before)

    def test_poses_of_many_objects(self):
        scene = rs.Scene()
        balls = [scene.add_shape("sphere", scale=0.01) for _ in range(2000)]
        for library in libraries():
            poses = random_poses(self.random, len(balls), spread=50)
            quaternions = np.concatenate(
                [poses[:, :3, 3], self.random.normal(size=(2000, 4))], 1
            )
            scene.set_poses(balls, library.array(quaternions))
            near = self.renderer.closest_point(scene, poses[:, :3, 3])
            assert_array_equal(near.instance, [ball.id for ball in balls])
            assert_allclose(near.distance, 0.005, atol=1e-5)
        scene.set_poses(np.array([ball.id for ball in balls]), poses)
        assert_allclose(balls[77].pose, poses[77], atol=1e-12)

    def test_removing_frees_memory_and_leaves_the_rest(self):
        scene, _ = self.with_ring(self.vertices, self.faces)
        before, size = self.look(scene), self.renderer.device_bytes
        group = scene.add_group()
        scene.add_mesh(*torus(300, 100), parent=group, scale=2)
        self.look(scene)
        self.assertGreater(self.renderer.device_bytes, size + 2_000_000)
        scene.remove(group)
        self.assert_same(self.look(scene), before)
        self.assertLess(self.renderer.device_bytes, size + 1000)

    def test_meshes_that_were_built_together_outlive_each_other(self):
        scene = rs.Scene()
        colors = self.random.uniform(size=self.vertices.shape)
        rings = [
            scene.add_mesh(
                self.vertices * np.float32(0.3 + i / 9),
                self.faces,
                colors=colors[::sign],
                position=(0, i % 3, 0),
            )
            for i, sign in enumerate([1, -1] * 5)
        ]
        for index in self.random.permutation(len(rings))[:-1]:
            self.assert_same(self.look(scene), self.look(scene, rs.Renderer(DEVICE)))
            scene.remove(rings[index])
            if index % 2:
                scene.add_mesh(*torus(5 + index, 5), position=(0, -1, 0))

    def test_memory_is_flat_over_ten_thousand_steps(self):
        library = native()
        vertices, faces = map(library.array, torus(6, 4))
        scene, cloth = self.with_ring(vertices, faces)
        origins, hits, sizes, passing = library.array(self.vertices[:8]), None, [], []
        for step in range(10_000):
            cloth.vertices = vertices * (1 + step % 7 / 10)
            cloth.position = (step % 5, 0, 0)
            passing.append(
                scene.add_mesh(vertices, faces, material={"color": step % 10 / 10})
            )
            if len(passing) > 3:
                scene.remove(passing.pop(0))
            hits = self.renderer.cast(scene, origins, origins, out=hits)
            if step % 3500 == 2999:
                sizes.append((self.renderer.device_bytes, host_bytes()))
        self.assertEqual(sizes[0][0], sizes[-1][0])
        if "LD_PRELOAD" not in os.environ:  # the sanitizer holds on to what is freed
            self.assertLess(sizes[-1][1] - sizes[0][1], 2 << 20)


if __name__ == "__main__":
    unittest.main()
