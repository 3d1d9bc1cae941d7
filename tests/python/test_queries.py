"""Rays and points, against brute force and closed forms."""

import unittest

import brute_force
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import ON_GPU, Case, moved, random_poses, torus

import raysmith as rs

SHEAR = np.array([[1.5, 0.7, 0, 0], [0, 0.4, 0.2, 0], [0.3, 0, 1, 0], [0, 0, 0, 1]])
STRETCHES = [np.eye(4), np.diag([2, 0.3, 1, 1]), np.diag([-1, 1, 1, 1]), SHEAR]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class Instances(Case):
    """A mesh four times: turned, stretched, mirrored and sheared."""

    def setUp(self):
        super().setUp()
        self.vertices, self.faces = torus(16, 8)
        self.scene = rs.Scene()
        self.poses = random_poses(self.random, 4) @ STRETCHES
        first = self.scene.add_mesh(self.vertices, self.faces, pose=self.poses[0])
        for pose in self.poses[1:]:
            self.scene.add_instance(first, pose=pose)
        self.each = np.stack(
            [moved(pose, self.vertices)[self.faces] for pose in self.poses]
        )
        self.corners = self.each.reshape(-1, 3, 3)
        self.points = self.random.uniform(-3, 3, (600, 3))
        self.directions = unit(self.random.normal(size=(600, 3)))

    def blended(self, hits):
        corners = self.each[hits.instance - 1, hits.triangle]
        return (hits.barycentric[..., None] * corners).sum(-2)

    def test_closest_hits(self):
        names = ["distance", "instance", "triangle", "barycentric", "point", "normal"]
        hits = self.renderer.cast(
            self.scene, self.points, 3 * self.directions, outputs=names
        )
        distances = brute_force.ray_distances(
            self.corners, self.points, self.directions
        )
        assert_allclose(hits.distance, distances.min(1), atol=2e-5)
        met = np.isfinite(hits.distance)
        self.assertTrue(50 < met.sum() < 500)
        found = (hits.instance - 1) * len(self.faces) + hits.triangle
        assert_array_equal(found[met], distances.argmin(1)[met])
        on_ray = self.points[met] + hits.distance[met, None] * self.directions[met]
        assert_allclose(hits.point[met], on_ray, atol=2e-5)
        assert_allclose(self.blended(hits)[met], on_ray, atol=2e-5)
        a, b, c = np.moveaxis(self.corners[found[met]], 1, 0)
        normal = unit(np.cross(b - a, c - a))
        normal *= -np.sign(brute_force.dot(normal, self.directions[met]))[:, None]
        assert_allclose(hits.normal[met], normal, atol=1e-5)
        self.assertTrue(
            (hits.instance[~met] == 0).all() and (hits.triangle[~met] == -1).all()
        )

    def test_least_and_greatest_distances(self):
        least = self.random.uniform(0, 2, len(self.points))
        distances = brute_force.ray_distances(
            self.corners, self.points, self.directions
        )
        expected = np.where(
            (distances > least[:, None]) & (distances < 2.5), distances, np.inf
        ).min(1)
        rays = self.scene, self.points, self.directions
        limits = {"min_distance": least, "max_distance": 2.5}
        assert_allclose(
            self.renderer.cast(*rays, **limits).distance, expected, atol=2e-5
        )
        assert_array_equal(
            self.renderer.occluded(*rays, **limits), np.isfinite(expected)
        )
        self.assertFalse(self.renderer.occluded(*rays, max_distance=0).any())

    def test_closest_points(self):
        near = self.renderer.closest_point(self.scene, self.points)
        expected = brute_force.nearest_distances(self.corners, self.points)
        assert_allclose(near.distance, expected, atol=5e-6)
        assert_allclose(
            np.linalg.norm(near.point - self.points, axis=1), expected, atol=5e-6
        )
        assert_allclose(self.blended(near), near.point, atol=1e-5)

    def test_a_mirrored_instance_has_an_inside_too(self):
        windings = [
            brute_force.winding_numbers(each, self.points) for each in self.each
        ]
        is_inside = np.abs(windings).sum(0) > 0.5
        self.assertGreater(np.abs(windings[2]).round().sum(), 2)
        distances = brute_force.nearest_distances(self.corners, self.points)
        found = self.renderer.signed_distance(self.scene, self.points)
        assert_allclose(found, np.where(is_inside, -distances, distances), atol=5e-6)

    def test_many_at_once_are_what_few_are(self):
        """Large calls are sorted, cut into parts, and take other kernels."""
        count = 4_500_000 if ON_GPU else 70_000
        points = self.random.uniform(-3, 3, (count, 3)).astype(np.float32)
        directions = points[::-1]
        some = self.random.choice(count, 2000)
        for ask in [
            lambda rows: self.renderer.cast(self.scene, points[rows], directions[rows]),
            lambda rows: {
                "": self.renderer.occluded(self.scene, points[rows], directions[rows])
            },
            lambda rows: self.renderer.closest_point(self.scene, points[rows]),
            lambda rows: {"": self.renderer.signed_distance(self.scene, points[rows])},
        ]:
            many, few = ask(slice(None)), ask(some)
            for name in few:
                assert_allclose(
                    many[name][some], few[name], atol=1e-5 * (name == "barycentric")
                )

    def test_rays_leave_the_surface_that_they_start_on(self):
        self.scene.add_shape("quad", position=(0, -1, 0), scale=30)
        self.scene.add_shape("sphere", position=(2, 0, 2), scale=2)
        for count in 5_000, 100_000:
            eye = np.float32([3, 9, 7])
            aims = unit(self.random.uniform(-3, 3, (count, 3)) - eye).astype(np.float32)
            first = self.renderer.cast(self.scene, eye, aims)
            met = first.instance > 0
            origins = eye + first.distance[met, None] * aims[met]
            directions = self.random.normal(size=origins.shape)
            exact = self.renderer.cast(self.scene, origins, directions, min_distance=0)
            self.assertGreater((exact.distance < 1e-4).mean(), 0.2)
            hits = self.renderer.cast(self.scene, origins, directions)
            is_own = (hits.instance == first.instance[met]) & (hits.distance < 1e-3)
            self.assertLess(
                (is_own & (hits.triangle == first.triangle[met])).mean(), 2e-4
            )
            past = self.renderer.cast(
                self.scene, origins, directions, min_distance=1e-3
            )
            self.assertGreater(
                np.isclose(hits.distance, past.distance, atol=1e-3).mean(), 0.99
            )
            blocked = self.renderer.occluded(self.scene, origins, directions)
            assert_array_equal(blocked, hits.instance > 0)

    def test_a_huge_floor_in_the_same_mesh_hides_nothing_near(self):
        corners = np.float32([[-1, 0, 1], [1, 0, 1], [0, 0, -1]])
        scene = rs.Scene()
        scene.add_mesh(
            np.concatenate([corners * 1e4 - (0, 1, 0), corners, corners + (0, 1, 0)]),
            np.arange(9).reshape(3, 3),
        )
        for count in 1, 40_000:
            hits = self.renderer.cast(
                scene, np.tile([0, 1e-3, 0], (count, 1)), (0, -1, 0)
            )
            assert_array_equal(hits.triangle, 1)
            assert_allclose(hits.distance, 1e-3, atol=1e-6)

    def test_places_far_apart_each_keep_their_detail(self):
        scene = rs.Scene()
        places = np.array([[0, 0, 0], [500_000.3, 100, 5_000_000.7], [3, 0, 0]])
        balls = [scene.add_shape("sphere", position=place) for place in places]
        offsets = unit(self.random.normal(size=(50, 3))) * 0.7
        for place in places:
            near = self.renderer.closest_point(scene, place + offsets)
            assert_allclose(near.distance, 0.2, atol=2e-4)
            cameras = rs.Cameras.look_at(place + (0, 0, 2.1), place, (9, 9))
            depth = self.renderer.render(scene, cameras, maps="depth")["depth"]
            self.assertAlmostEqual(depth[..., 4, 4].item(), 1.6, delta=2e-4)
        away = np.array([-7e6, 0.1, 3e5])
        worlds = rs.Worlds(balls[:1], [[[*away, 0, 0, 0, 1]]])
        near = self.renderer.closest_point(scene, [away + offsets], worlds=worlds)
        assert_allclose(near.distance, 0.2, atol=2e-4)

    def test_what_is_not_finite_finds_nothing(self):
        points = np.array(
            [[np.nan, 0, 0], [np.inf, 0, 0], [1e30, 0, 0], [0, 0, 0], [0, 0, 0]]
        )
        directions = np.array(
            [[1, 0, 0], [-1, 0, 0], [-1, 0, 0], [0, 0, 0], [np.nan, 1, 0]]
        )
        hits = self.renderer.cast(self.scene, points, directions)
        self.assertTrue(np.isinf(hits.distance).all() and not hits.instance.any())
        self.assertTrue(
            np.isnan(self.renderer.signed_distance(self.scene, points[:3])).all()
        )


class Signs(Case):
    def check_signs(self, scene, corners, points):
        winding = brute_force.winding_numbers(corners, points)
        is_clear = abs(winding - 0.5) > 0.005
        self.assertGreater((winding > 0.5).sum(), 20)
        found = self.renderer.signed_distance(scene, points)
        assert_array_equal((found < 0)[is_clear], (winding > 0.5)[is_clear])

    def test_a_mesh_with_holes(self):
        vertices, faces = torus(48, 24)
        middles = vertices[faces].mean(1)
        faces = faces[
            (middles[:, 1] < 0.15 * middles[:, 0])
            & (self.random.random(len(faces)) > 0.1)
        ]
        scene = rs.Scene()
        scene.add_mesh(vertices, faces, pose=SHEAR)
        points = moved(
            SHEAR, self.random.uniform((-1.4, -0.5, -1.4), (1.4, 0.5, 1.4), (2000, 3))
        )
        self.check_signs(scene, moved(SHEAR, vertices)[faces], points)

    def test_a_solid_whose_parts_are_objects_of_their_own(self):
        vertices, faces = torus()
        scene = rs.Scene()
        for shift, part in enumerate(np.array_split(self.random.permutation(faces), 9)):
            scene.add_mesh(vertices - np.float32(shift), part, position=shift)
        self.check_signs(
            scene, vertices[faces], self.random.uniform(-1.4, 1.4, (1000, 3))
        )

    def test_long_triangles_count_once(self):
        """Those that the builder splits."""
        vertices, faces = torus(6, 5)
        vertices = moved(random_poses(self.random) @ np.diag([30, 1, 1, 1]), vertices)
        scene = rs.Scene()
        scene.add_mesh(vertices, faces[::2])
        small = torus(100, 50)
        scene.add_mesh(*small)
        corners = np.concatenate([vertices[faces[::2]], small[0][small[1]]])
        points = vertices[self.random.choice(len(vertices), (300, 4))].mean(1)
        points += self.random.normal(0, 0.01, points.shape)
        self.check_signs(
            scene, corners, np.concatenate([points, small[0][:100] * 0.95])
        )

    def test_a_mesh_that_shared_a_tree_and_left(self):
        vertices, faces = torus()
        scene = rs.Scene()
        scene.add_mesh(*torus(60, 30))
        small = scene.add_mesh(vertices + np.float32([0, 3, 0]), faces)
        self.assertLess(self.renderer.signed_distance(scene, [1, 3, 0]), 0)
        small.position = (0, 3, 0)
        assert_array_equal(
            self.renderer.signed_distance(scene, [[1, 3, 0], [1, 6, 0]]) < 0, [0, 1]
        )
        self.assertGreater(self.renderer.closest_point(scene, [1.35, 3, 0]).distance, 2)

    def test_flat_shapes_and_points_have_no_inside(self):
        scene = rs.Scene()
        scene.add_shape("quad", scale=50)
        scene.add_shape("disk", position=(0, 1, 0), rotation=(180, 0, 0), scale=50)
        scene.add_points([[0, 5, 0]], radius=1)
        found = self.renderer.signed_distance(
            scene, [[0, -0.25, 0], [0, 0.75, 0], [0, 5.25, 0]]
        )
        assert_allclose(found, [0.25, 0.25, 0.75], atol=1e-5)


def shape_samples(shape):
    """Points all over its surface, about 0.003 apart."""
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(-0.5, 0.5, 331)] * 2))
    ring = 0.5 * np.cos(2 * np.pi * u), 0.5 * np.sin(2 * np.pi * u)
    disk = np.stack([ring[0] * (v + 0.5), 0 * u, ring[1] * (v + 0.5)], -1)
    quad, lift = np.stack([u, 0 * u, v], -1), np.array([0, 0.5, 0])
    width = np.cos(np.pi * v)
    angle = np.pi / 2 * (v + 0.5)
    curve = np.stack([u, -0.3125 * np.sin(angle), -0.3125 * np.cos(angle)], -1)
    floor = np.stack([u, 0 * u - 0.5, 0.5 - 0.6875 * (v + 0.5)], -1)
    return {
        "backdrop": np.concatenate(
            [floor, curve - [0, 0.1875, 0.1875], floor[:, [0, 2, 1]]]
        ),
        "quad": quad,
        "disk": disk,
        "sphere": np.stack(
            [ring[0] * width, 0.5 * np.sin(np.pi * v), ring[1] * width], -1
        ),
        "cylinder": np.concatenate(
            [np.stack([ring[0], v, ring[1]], -1), disk + lift, disk - lift]
        ),
        "box": np.concatenate(
            [np.roll(quad + s * lift, i, -1) for i in range(3) for s in (-1, 1)]
        ),
    }[shape]


HOLDS = {
    "sphere": lambda p: np.linalg.norm(p, axis=-1) < 0.5,
    "box": lambda p: abs(p).max(-1) < 0.5,
    "cylinder": lambda p: (np.hypot(p[:, 0], p[:, 2]) < 0.5) & (abs(p[:, 1]) < 0.5),
    "quad": lambda p: np.zeros(len(p), bool),
    "disk": lambda p: np.zeros(len(p), bool),
    "backdrop": lambda p: np.zeros(len(p), bool),
}


class Shapes(Case):
    def test_each_shape_however_it_is_stretched(self):
        special = [[0, 0, 0], [0.2, 0, 0], [0, 0.3, 0], [0, 0, -0.1], [0, 40, 0]]
        local = np.concatenate([special, self.random.normal(size=(25, 3)) * 0.4])
        for shape, holds in HOLDS.items():
            for pose in [*STRETCHES, *(random_poses(self.random, 4) @ STRETCHES)[1::2]]:
                with self.subTest(shape=shape, pose=pose.tolist()):
                    scene = rs.Scene()
                    added = scene.add_shape(shape, pose=pose)
                    points, surface = (
                        moved(pose, local),
                        moved(pose, shape_samples(shape)),
                    )
                    squared = (
                        (points**2).sum(1)[:, None]
                        - 2 * points @ surface.T
                        + (surface**2).sum(1)
                    )
                    sampled = np.sqrt(squared.min(1).clip(0))
                    near = self.renderer.closest_point(scene, points)
                    self.assertLess((near.distance - sampled).max(), 2e-5)
                    self.assertLess((sampled - near.distance).max(), 0.012)
                    assert_allclose(
                        np.linalg.norm(near.point - points, axis=1),
                        near.distance,
                        atol=2e-5,
                    )
                    self.assertTrue(
                        (near.instance == added.id).all()
                        and (near.triangle == -1).all()
                    )
                    assert_array_equal(
                        self.renderer.signed_distance(scene, points) < 0, holds(local)
                    )

    def test_points_are_balls(self):
        centres, points = self.random.normal(size=(2, 300, 3))
        scene = rs.Scene()
        scene.add_points(centres, radius=0.01, scale=2)
        near = self.renderer.closest_point(scene, points)
        gaps = abs(np.linalg.norm(points[:, None] - 2 * centres, axis=-1) - 0.02)
        assert_allclose(near.distance, gaps.min(1), atol=2e-6)
        assert_array_equal(near.triangle, gaps.argmin(1))

    def test_an_empty_scene(self):
        self.assertEqual(self.renderer.signed_distance(rs.Scene(), [0, 0, 0]), np.inf)
        self.assertEqual(
            self.renderer.cast(rs.Scene(), [0, 0, 0], [0, 0, 1]).instance, 0
        )

    def test_survey_coordinates_keep_their_detail(self):
        vertices, faces = torus()
        far = np.array([4_500_000.3, 200, -640_000.7])
        here, there = rs.Scene(), rs.Scene()
        here.add_mesh(vertices, faces)
        assert_allclose(
            there.add_mesh(vertices + far, faces).vertices,
            vertices + far,
            rtol=0,
            atol=1e-6,
        )
        points = self.random.normal(size=(200, 3))
        found = self.renderer.signed_distance(there, points + far)
        assert_allclose(found, self.renderer.signed_distance(here, points), atol=1e-4)


if __name__ == "__main__":
    unittest.main()
