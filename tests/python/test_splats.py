"""Gaussian splats, against an independent blend and against closed forms."""

import dataclasses
import unittest
import warnings

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from splat_blend import Splats, blend, ply_columns, ply_file, random_splats, spz_file
from support import Case, libraries, moved, random_poses

import raysmith as rs

EYE = np.array([0.3, 0.5, 4.0])
SIZE = (24, 18)
CAMERA = rs.Cameras.look_at([EYE], (0, 0, 0), SIZE)


def to_display(light):
    return np.where(
        light <= 0.0031308,
        12.92 * light,
        1.055 * np.maximum(light, 1e-9) ** (1 / 2.4) - 0.055,
    )


def to_linear(shown):
    return ((np.asarray(shown) + 0.055) / 1.055) ** 2.4


def pixel_rays(cameras=CAMERA, within=(0, 0)):
    y, x = np.mgrid[: cameras.size[1], : cameras.size[0]]
    pixels = np.stack([x + within[0], y + within[1], np.ones(x.shape)], -1).reshape(
        -1, 3
    )
    ways = (
        pixels
        @ np.linalg.inv(np.reshape(cameras.K, (3, 3))).T
        @ cameras.camera_to_world[0, :3, :3].T
    )
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


def expected_picture(splats, background=0.0):
    """The mean light of 6 by 6 rays a pixel, as display values, and their alpha."""
    grid = (np.arange(6) + 0.5) / 6 - 0.5
    blends = [blend(splats, EYE, pixel_rays(within=(x, y))) for x in grid for y in grid]
    shown = np.array(
        [color + passing[:, None] * background for color, passing, _ in blends]
    )
    light = np.where(shown <= 0.04045, shown / 12.92, to_linear(shown)).mean(0)
    alpha = 1 - np.mean([passing for _, passing, _ in blends], 0)
    return to_display(light).reshape(*SIZE[::-1], 3), alpha.reshape(SIZE[::-1])


def decibels(found, expected):
    return -10 * np.log10(np.mean((found - expected) ** 2))


def narrow_view(eye, target):
    return rs.Cameras.look_at([eye], target, (4, 4), fov=0.01)


class SplatCase(Case):
    def scene_of(self, splats, **options):
        scene = rs.Scene(**options)
        self.added = scene.add_splats(**vars(splats))
        return scene

    def draw(self, scene, cameras=CAMERA, spp=64, **options):
        return self.renderer.render(scene, cameras, spp=spp, maps=["rgba"], **options)[
            "rgba"
        ][0]

    def seen(self, scene, eye, target, **options):
        return self.draw(scene, narrow_view(eye, target), **options)[..., :3].mean(
            (0, 1)
        )

    def add_sheets(self, scene, heights, opacities, colors, **properties):
        """Level splats, so wide that they are even."""
        centers = np.outer(heights, (0, 1, 0))
        return scene.add_splats(
            centers,
            scales=(1e3, 0, 1e3),
            opacities=opacities,
            colors=colors,
            **properties,
        )


class Pictures(SplatCase):
    def test_each_degree_matches_the_blend_with_no_options(self):
        for degree in range(4):
            splats = random_splats(self.random, 150, degree)
            scene = self.scene_of(splats)
            expected = expected_picture(splats)[0]
            self.assertGreater(
                decibels(to_display(self.draw(scene)[..., :3]), expected), 47
            )
            shown = self.renderer.render(scene, CAMERA, spp=64, maps=["display"])[
                "display"
            ][0]
            self.assertGreater(
                decibels(shown[..., :3] / 255, np.minimum(expected, 1)), 46
            )

    def test_rays_that_meet_more_splats_than_one_walk_holds(self):
        splats = random_splats(self.random, 600, 1, size=1.5)
        splats.opacities = 0.03 * splats.opacities + 0.005
        splats.centers[300:], splats.rotations[300:], splats.scales[300:] = (
            splats.centers[:300],
            splats.rotations[:300],
            splats.scales[:300],
        )
        splats.colors[300:] = splats.colors[:300]  # twins are at equal distances
        scene = self.scene_of(splats)
        self.assertGreater(
            decibels(
                to_display(self.draw(scene)[..., :3]), expected_picture(splats)[0]
            ),
            50,
        )
        distances = self.renderer.cast(scene, EYE, pixel_rays()).distance
        self.assertGreater(
            np.isclose(distances, blend(splats, EYE, pixel_rays())[2], 1e-4).mean(),
            0.99,
        )

    def test_those_at_one_distance_go_by_their_number_and_then_by_their_set(self):
        scene, colors = rs.Scene(), self.random.random((2, 200, 3))
        for of_set in colors:
            self.add_sheets(scene, np.zeros(200), 0.01, of_set)
        in_order = colors.transpose(1, 0, 2).reshape(-1, 3)
        expected = 0.01 * 0.99 ** np.arange(400) @ in_order
        found = to_display(self.seen(scene, (0, 2, 0.001), (0, 0, 0)))
        assert_allclose(found, expected, atol=1e-4)
        # 0.99 to the 69th is the first power under a half.
        self.assertEqual(self.renderer.cast(scene, (0, 2, 0), (0, -1, 0)).triangle, 68)

    def test_backgrounds_are_blended_in_display_values_too(self):
        splats = random_splats(self.random, 100, 0)
        scene = self.scene_of(splats)
        expected, alpha = expected_picture(splats, to_display(np.array([1, 0.5, 0.2])))
        self.assertGreater(
            decibels(
                to_display(self.draw(scene, background=(1, 0.5, 0.2))[..., :3]),
                expected,
            ),
            47,
        )
        assert_allclose(self.draw(scene, transparent=True)[..., 3], alpha, atol=0.02)
        scene.set(env=(1, 0.5, 0.2))
        self.assertGreater(
            decibels(to_display(self.draw(scene)[..., :3]), expected), 47
        )

    def test_sets_that_overlap_are_blended_as_one_wherever_they_are_put(self):
        splats = random_splats(self.random, 120, 2)
        whole = self.draw(self.scene_of(splats), spp=4)
        scene, pose = rs.Scene(), random_poses(self.random)
        pose[:3, :3] *= 2.5
        for half in (slice(0, None, 2), slice(1, None, 2)):
            first = scene.add_splats(
                **{key: values[half] for key, values in vars(splats).items()},
                hidden=True,
            )
            scene.add_instance(first).pose = pose
        placed = pose @ CAMERA.camera_to_world[0]
        placed[:3, :3] /= 2.5
        found = self.draw(scene, rs.Cameras(CAMERA.K, placed[None], SIZE), spp=4)
        self.assertGreater(decibels(found, whole), 60)

    def test_moved_centres_and_each_kind_of_array(self):
        splats = random_splats(self.random, 50, 1)
        scene = self.scene_of(splats)
        self.draw(scene, spp=1)
        splats.centers = splats.centers[::-1].astype(np.float32)
        self.added.vertices = splats.centers
        expected = self.draw(scene, spp=1)
        for library in libraries():
            given = Splats(*map(library.array, dataclasses.astuple(splats)))
            assert_array_equal(
                self.draw(self.scene_of(given), spp=1), expected, library.name
            )

    def test_bad_arrays_are_named(self):
        good = vars(random_splats(self.random, 3, 0))
        for change, error, message in [
            (
                {"rotations": np.zeros(4)},
                rs.InputError,
                "splat 0: its rotation is zero",
            ),
            (
                {"scales": np.array([[1.0] * 3, [-2, 1, 1], [1, 1, 1]])},
                rs.InputError,
                "splat 1: its scale",
            ),
            (
                {"opacities": np.array([0, 1, 2.5])},
                rs.InputError,
                "splat 2: its opacity is not from 0 to 1",
            ),
            ({"colors": np.full(3, np.nan)}, rs.InputError, "splat 0: its colour"),
            ({"colors": np.zeros((3, 5, 3))}, rs.UsageError, "colors.*1, 4, 9 or 16"),
            ({"scales": np.ones((2, 3))}, rs.UsageError, "scales"),
        ]:
            with self.assertRaisesRegex(error, message):
                rs.Scene().add_splats(**good | change)


class MapsAndQueries(SplatCase):
    def test_depth_is_where_half_the_light_has_been_stopped(self):
        splats = random_splats(self.random, 300, 0)
        scene = self.scene_of(splats)
        expected = blend(splats, EYE, pixel_rays())[2]
        maps = self.renderer.render(scene, CAMERA, maps=["distance", "instance"])
        assert_allclose(
            maps["distance"].ravel(), np.where(expected < np.inf, expected, 0), 1e-4
        )
        assert_array_equal(
            maps["instance"].ravel(), self.added.id * (expected < np.inf)
        )
        assert_allclose(
            self.renderer.cast(scene, EYE, pixel_rays()).distance, expected, 1e-4
        )
        self.assertTrue(0.1 < np.mean(expected < np.inf) < 0.9)

    def test_a_hit_names_its_splat_and_solid_moves_it(self):
        scene = rs.Scene()
        self.add_sheets(scene, [3, 1, 2], 0.4, [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
        view = narrow_view((0, 5, 1e-3), (0, 0, 0))
        for solid, distance, splat in (
            (0.3, 2, 0),
            (0.5, 3, 2),
            (0.7, 4, 1),
            (0.8, 0, -1),
        ):
            maps = self.renderer.render(
                scene,
                view,
                maps=["distance", "triangle", "albedo", "normal"],
                solid=solid,
            )
            assert_allclose(maps["distance"], distance, 1e-4)
            assert_array_equal(maps["triangle"], splat)
            assert_allclose(maps["albedo"][0, 0, 0], np.arange(3) == splat, atol=1e-5)
            assert_allclose(maps["normal"][0, 0, 0], (0, splat >= 0, 0), atol=1e-5)

    def test_a_material_changes_no_map(self):
        scene = self.scene_of(random_splats(self.random, 100, 0))
        scene.add_shape("box", position=(0, 0, 2), scale=0.3)
        maps = ["albedo", "instance", "whole_pixels"]
        before = self.renderer.render(scene, CAMERA, maps=maps)
        self.added.set_material(color=(1, 0, 0), opacity=0.1)
        self.assert_same(self.renderer.render(scene, CAMERA, maps=maps), before)

    def test_far_splats_are_drawn_but_are_not_in_the_bounds(self):
        centers = self.random.uniform(-1, 1, (500, 3)).astype(np.float32)
        centers[:40] *= 50 / np.linalg.norm(centers[:40], axis=1, keepdims=True)
        scene = rs.Scene()
        added = scene.add_splats(centers, scales=(0.1, 0.1, 0.1), colors=(1, 1, 1))

        def assert_bounds(subject):
            assert_allclose(
                scene.bounds, [subject.min(0) - 0.2, subject.max(0) + 0.2], atol=1e-5
            )

        assert_bounds(centers[40:])
        self.assertGreater(self.seen(scene, 1.1 * centers[0], centers[0]).min(), 0.9)
        scene.save(self.folder / "kept.json")
        assert_allclose(rs.load(self.folder / "kept.json").bounds, scene.bounds)
        added.vertices = 2 * centers
        assert_bounds(2 * centers[40:])
        added.pose = pose = random_poses(self.random)
        assert_bounds(moved(pose, 2 * centers[40:]))

    def test_the_closest_point_is_a_centre(self):
        splats, pose = random_splats(self.random, 200, 0), random_poses(self.random)
        splats.opacities += 0.01 * (splats.opacities < 0.5)
        scene = self.scene_of(splats)
        self.added.pose = pose
        points = self.random.uniform(-3, 3, (50, 3))
        gaps = np.linalg.norm(points[:, None] - moved(pose, splats.centers), axis=-1)
        assert_array_equal(
            self.renderer.closest_point(scene, points).triangle, gaps.argmin(1)
        )
        assert_allclose(self.renderer.signed_distance(scene, points), gaps.min(1), 1e-4)

    def test_a_mesh_beside_them_keeps_its_inside(self):
        corners = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
        scene = self.scene_of(random_splats(self.random, 200, 0))
        scene.add_mesh(
            corners + (50, 0, 0), [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]
        )
        assert_allclose(
            self.renderer.signed_distance(scene, [(50, 0, 0), (52, 2, 2)]),
            (-(3**-0.5), 3**0.5),
            1e-4,
        )


class WithMeshes(SplatCase):
    """Under two sheets, of which the nearer is half opaque."""

    COLORS = np.array([(0.9, 0.1, 0.5), (0.1, 0.8, 0.5)])
    LIGHT = to_linear(0.5 * COLORS[0] + 0.495 * COLORS[1])

    def setUp(self):
        super().setUp()
        self.scene = rs.Scene(env="none")

    def add_ceiling(self, **properties):
        return self.add_sheets(
            self.scene, [2, 3], [0.5, 1.0], self.COLORS, **properties
        )

    def test_mirrors_and_glass_show_the_same_colour(self):
        self.add_ceiling()
        assert_allclose(self.seen(self.scene, (0, 1, 1), (0, 2, 0)), self.LIGHT, 1e-3)
        self.scene.add_shape(
            "quad", material={"color": 1, "metallic": 1, "roughness": 0}
        )
        assert_allclose(self.seen(self.scene, (0, 1, 1), (0, 0, 0)), self.LIGHT, 2e-3)
        glass = {"color": 1, "transmission": 1, "roughness": 0, "specular": 1}
        self.scene.add_shape(
            "box", position=(5, 1, 0), scale=(2, 0.1, 2), material=glass
        )
        assert_allclose(
            self.seen(self.scene, (5, 0.5, 0.01), (5, 2, 0), spp=1024),
            self.LIGHT * 0.96 / 1.04,
            0.01,
        )

    def test_they_light_meshes_under_both_integrators(self):
        self.add_ceiling(hidden_from_camera=True)
        self.scene.add_shape("quad", material={"color": 0.5})
        for integrator in ("plain", "auto"):
            found = self.seen(
                self.scene, (0, 9, 1), (0, 0, 0), spp=256, integrator=integrator
            )
            assert_allclose(found, 0.5 * self.LIGHT, 0.01)
        assert_array_equal(self.seen(self.scene, (0, 9, 1), (0, 0, 0), bounces=0), 0)

    def test_they_shadow_meshes(self):
        self.add_sheets(self.scene, [2, 3], [0.5, 0.2], np.zeros(3))
        self.scene.add_shape("quad", material={"color": 1})
        sun = self.scene.add_light("sun", np.pi)
        assert_allclose(
            self.seen(self.scene, (0, 1, 1), (0, 0, 0), spp=4096), 0.4, 0.02
        )
        self.scene.remove(sun)
        self.scene.set(env=(1, 1, 1))
        # By chance for the rays that aim at the sky, and in display values for those that find it.
        self.assertTrue(
            to_linear(0.4)
            <= self.seen(self.scene, (0, 1, 1), (0, 0, 0), spp=256)[0] * 1.01
            < 0.42
        )

    def test_a_mesh_hides_those_behind_it_and_shows_through_those_in_front(self):
        self.add_ceiling()
        self.scene.add_shape(
            "quad",
            position=(0, 2.5, 0),
            rotation=(180, 0, 0),
            material={"color": 0, "emission": 0.3},
        )
        assert_allclose(
            self.seen(self.scene, (0, 0, 0.01), (0, 2, 0)),
            0.5 * to_linear(self.COLORS[0]) + 0.15,
            1e-3,
        )

    def test_a_mesh_shadows_them_if_they_are_a_catcher(self):
        floor = self.add_sheets(self.scene, [0, -0.1], 1.0, np.full(3, 0.8))
        self.scene.add_light("sun", np.pi / 2)
        self.scene.add_shape("disk", position=(0, 20, 0), material={"color": 0})

        def brightness(x):
            return self.seen(self.scene, (x, 1, 1), (x, 0, 0), spp=256)[0] / to_linear(
                0.8
            )

        self.assertAlmostEqual(brightness(0), 1, 4)
        floor.catcher = True
        self.assertAlmostEqual(
            brightness(0), 0.5, delta=0.01
        )  # the sun gives as much as the even sky
        self.assertAlmostEqual(brightness(3), 1, delta=0.003)

    def test_a_shadow_shows_through_them_with_no_noise(self):
        self.add_sheets(self.scene, [1], 0.5, np.zeros(3))
        self.scene.add_shape("quad", position=(0, 5, 0), scale=1e6)
        view = narrow_view((0, 2, 1), (0, 0, 0))
        self.scene.set(env=(1, 1, 1))
        alpha = self.draw(self.scene, view, 1, ground=True, transparent=True)[..., 3]
        assert_allclose(alpha, 1, atol=1e-5)
        assert_allclose(
            self.draw(self.scene, view, 1, ground=True)[..., :3], 0, atol=1e-5
        )

    def test_alone_they_shadow_the_ground(self):
        self.add_sheets(self.scene, [2e3], 1.0, np.ones(3))
        self.scene.add_splats([(0, 0, 0)], scales=(0, 0, 0), colors=(0, 0, 0))
        level = self.scene.bounds[0][1]
        alpha = self.draw(
            self.scene,
            narrow_view((9, level + 1, 1), (9, level, 0)),
            1024,
            ground=True,
            transparent=True,
        )[..., 3].mean()
        # The cosine-weighted mean of the Gaussian, at r deviations from its middle.
        height, r = (2e3 - level) / 1e3, np.arange(0.0005, 3.33, 0.001)
        share = 2 * r * height**2 / (r**2 + height**2) ** 2
        self.assertAlmostEqual(
            alpha, np.sum(share * np.exp(-(r**2) / 2)) * 0.001, delta=0.008
        )

    def test_a_catcher_mirrors_them(self):
        self.add_ceiling(catcher=True)
        self.scene.add_shape(
            "quad",
            scale=9,
            catcher=True,
            material={"color": 1, "metallic": 1, "roughness": 0},
        )
        assert_allclose(self.seen(self.scene, (0, 1, 1), (0, 0, 0)), self.LIGHT, 0.01)

    def test_a_new_scene_gets_its_studio_back_with_a_mesh(self):
        scene = self.scene_of(random_splats(self.random, 5, 0))
        assert_array_equal(self.seen(scene, (9, 9, 9), (9, 9, 0)), 0)
        scene.add_shape("sphere")
        self.assertGreater(self.seen(scene, (9, 9, 9), (9, 9, 0)).min(), 0.1)


class Files(SplatCase):
    def load(self, name, data):
        (self.folder / name).write_bytes(data)
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            scene = rs.load(self.folder / name)
        self.warnings = [str(each.message).partition(": ")[2] for each in said]
        return scene

    def assert_shows(self, scene, splats):
        self.assertGreater(
            decibels(self.draw(scene, spp=2), self.draw(self.scene_of(splats), spp=2)),
            65,
        )

    def test_ply_of_each_degree_and_form(self):
        for degree, form in enumerate(
            ("ascii", "binary_big_endian", "ascii", "binary_little_endian")
        ):
            splats = random_splats(self.random, 60, degree)
            extra = {
                name: np.zeros(60)
                for name in ("nx", "ny", "nz", "red", "green", "blue", "alpha")
            }
            columns = dict(sorted((ply_columns(splats) | extra).items()))
            self.assert_shows(self.load("a.ply", ply_file(columns, form)), splats)
            self.assertEqual(self.warnings, [])

    def test_ply_that_is_flat_damaged_or_has_more(self):
        splats = random_splats(self.random, 60, 4)
        columns = ply_columns(splats) | {"filter_3D": np.zeros(60)}
        del columns["scale_2"]
        for row, name in enumerate(("x", "f_rest_3", "scale_0", "opacity")):
            columns[name] = np.where(np.arange(60) == row, np.nan, columns[name])
        splats.colors, splats.scales[:, 2] = splats.colors[:, :16], 0
        self.assert_shows(
            self.load("a.ply", ply_file(columns)),
            Splats(*(part[4:] for part in vars(splats).values())),
        )
        self.assertRegex(
            "\n".join(self.warnings),
            "^harmonics above degree 3.*\n.*'filter_3D'.*\nsplats with .* left out$",
        )

    def test_another_element_beside_splats_is_warned_of(self):
        data = ply_file(ply_columns(random_splats(self.random, 5, 0)))
        camera = b"element camera 1\nproperty uchar zoom\nend_header"
        self.load("a.ply", data.replace(b"end_header", camera) + b"1")
        self.assertEqual(self.warnings, ["element 'camera' is ignored"])

    def test_a_mesh_brings_the_studio_unless_none_was_chosen(self):
        data = ply_file(ply_columns(random_splats(self.random, 5, 0)))
        opened, dark = self.load("a.ply", data), self.load("a.ply", data)
        dark.set(env="none")
        studio = self.seen(rs.Scene(), (9, 9, 9), (9, 9, 0))
        for scene, expected in ((opened, studio), (dark, 0)):
            assert_array_equal(self.seen(scene, (9, 9, 9), (9, 9, 0)), 0)
            scene.add_shape("sphere")
            assert_allclose(self.seen(scene, (9, 9, 9), (9, 9, 0)), expected, 1e-5)

    def test_ply_that_lacks_a_property_says_which(self):
        columns = ply_columns(random_splats(self.random, 5, 0))
        del columns["rot_3"]
        self.load("a.ply", ply_file(columns))
        self.assertIn(
            "is not read as splats, since it lacks the property 'rot_3'", self.warnings
        )

    def test_spz_of_each_version(self):
        for version, degree in ((2, 3), (3, 1), (4, 0), (4, 2), (4, 4)):
            data, rounded = spz_file(random_splats(self.random, 60, degree), version)
            rounded.colors = rounded.colors[:, :16]
            self.assert_shows(self.load("a.spz", data), rounded)
            self.assertEqual(len(self.warnings), degree == 4)
            with self.assertRaisesRegex(
                rs.InputError, "a.spz: (rotations|harmonics): the file is cut short"
            ):
                self.load("a.spz", data[:-30])
        with self.assertRaisesRegex(rs.InputError, "a.spz: header: is of version 5"):
            self.load("a.spz", spz_file(rounded, 5)[0])

    def test_a_saved_scene_gives_the_same_bytes(self):
        splats = random_splats(self.random, 60, 2)
        splats.opacities[:2], splats.scales[2, 0] = (0, 1), 0
        scene = self.scene_of(splats)
        scene.save(self.folder / "kept.json")
        for channel in ("rgba", "display"):
            before, after = (
                self.renderer.render(each, CAMERA, spp=2, maps=[channel])
                for each in (scene, rs.load(self.folder / "kept.json"))
            )
            self.assert_same(after, before)


if __name__ == "__main__":
    unittest.main()
