"""Real cameras, from Python and from files, against OpenCV's own projections."""

import json
import os
import struct
import subprocess
import sys
import unittest
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import DEVICE, Case, busy_scene, cameras_around, random_poses

import raysmith as rs

SIZE = (160, 120)
K = np.array([[110, 0, 77.5], [0, 115, 62], [0, 0, 1]])
RATIONAL = [5.2, 3.1, 4e-4, -2e-4, 0.15, 5.5, 4.8, 0.85]
LENSES = [
    ("perspective", [-0.2, 0.08, 0.002, -0.003]),
    ("perspective", [0.3, 0.2, -0.01, 0.01, 0.1]),
    ("perspective", RATIONAL),
    ("perspective", [*RATIONAL, 0.003, -0.001, -0.002, 0.001]),
    ("fisheye", [0, 0, 0, 0]),
    ("fisheye", [-0.04, 0.02, -0.01, 0.002]),
]
ROOM = {"version": 1, "objects": [{"type": "box", "size": 40}]}
needs_opencv = unittest.skipUnless(find_spec("cv2"), "OpenCV is not installed")


def in_camera(pose, points):
    return (points - pose[:3, 3]) @ pose[:3, :3]


def pixel_centres(shape):
    return np.stack(np.indices(shape[:2])[::-1], -1)


def opencv_error(model, K, distortion, pose, positions):
    """In pixels, at the worst pixel of a map of positions."""
    cv2 = import_module("cv2")
    project = (cv2.fisheye if model == "fisheye" else cv2).projectPoints
    points, still = in_camera(pose, positions).reshape(-1, 1, 3), np.zeros(3)
    found = project(points, still, still, np.array(K), np.array(distortion, float))[0]
    return abs(
        found.reshape(-1, 2) - pixel_centres(positions.shape).reshape(-1, 2)
    ).max()


class LensCase(Case):
    def setUp(self):
        super().setUp()
        self.room = rs.load(self.write("room.json", ROOM))
        self.pose = random_poses(self.random)

    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))
        return self.folder / name

    def command(self, flags, *more):
        words = *flags.split(), *more
        line = [sys.executable, "-m", "raysmith", "render", *words, "--device", DEVICE]
        subprocess.run(line, cwd=self.folder, check=True, capture_output=True)

    def maps(self, cameras):
        return self.renderer.render(
            self.room, cameras, maps=["position", "depth", "distance"]
        )


class Arrays(LensCase):
    @needs_opencv
    def test_maps_agree_with_opencv(self):
        for model, distortion in LENSES:
            # A camera of 24 million pixels would have as many to a radian.
            for k in K, [[4000, 0, -2300], [0, 4000, 1900], [0, 0, 1]]:
                with self.subTest(model=model, distortion=distortion, K=k):
                    k = np.array(k, float)
                    out = self.maps(rs.Cameras(k, self.pose, SIZE, distortion, model))
                    error = opencv_error(
                        model, k, distortion, self.pose, out["position"]
                    )
                    self.assertLess(error, 0.01)
                    z = in_camera(self.pose, out["position"])[..., 2]
                    depth = out["distance"] if model == "fisheye" else z
                    assert_allclose(out["depth"], depth, rtol=1e-5)

    @needs_opencv
    def test_pictures_agree_with_opencv(self):
        """A small lamp's light is centred where its middle projects."""
        cv2, still = import_module("cv2"), np.zeros(3)
        place = np.array([0.5, -0.35, 1])
        scene = rs.Scene(env="none")
        scene.add_shape("sphere", position=place, scale=0.008, material={"emission": 1})
        k = np.diag([600.0, 600, 1])
        for model, distortion in LENSES[0], LENSES[-1]:
            project = (cv2.fisheye if model == "fisheye" else cv2).projectPoints
            at = project(place[None, None], still, still, k, np.array(distortion))[
                0
            ].ravel()
            moved = k + np.outer([*(5.3 - at), 0], [0, 0, 1])
            cameras = rs.Cameras(moved, np.eye(4), (12, 12), distortion, model)
            light = self.renderer.render(scene, cameras, spp=2048, bounces=0)["rgba"][
                ..., :1
            ]
            centre = (pixel_centres(light.shape) * light).sum((0, 1)) / light.sum()
            assert_allclose(centre, 5.3, atol=0.01)

    def test_skew_acts_after_distortion(self):
        k = K + [[0, 9, 0], [0, 0, 0], [0, 0, 0]]
        out = self.maps(rs.Cameras(k, self.pose, SIZE, [0.2, 0, 0, 0]))
        seen = in_camera(self.pose, out["position"])
        plane = seen[..., :2] / seen[..., 2:]
        bent = plane * (1 + 0.2 * (plane**2).sum(-1, keepdims=True))
        assert_allclose(
            bent @ k[:2, :2].T + k[:2, 2], pixel_centres(seen.shape), atol=0.01
        )

    def test_a_panorama_goes_by_longitude_and_latitude(self):
        out = self.maps(rs.Cameras(None, self.pose, (90, 30), model="equirectangular"))
        x, y, z = np.moveaxis(in_camera(self.pose, out["position"]), -1, 0)
        angles = np.stack([np.arctan2(x, z) / 2, np.arctan2(y, np.hypot(x, z))], -1)
        pixels = (angles / np.pi + 0.5) * (90, 30) - 0.5
        assert_allclose(pixels, pixel_centres(x.shape), atol=0.01)
        assert_array_equal(out["depth"], out["distance"])

    def test_pixels_that_no_ray_lands_on_are_empty(self):
        k = np.array([[10, 0, 39.5], [0, 10, 39.5], [0, 0, 1]])
        radius = np.linalg.norm(pixel_centres((80, 80)) - 39.5, axis=-1) / 10
        sky = rs.Scene(env=(1, 1, 1))
        # r - r^3 / 27 folds back at 3, having reached 2.
        for model, k1, edge in ("fisheye", 0, np.pi), ("perspective", -1 / 27, 2):
            cameras = rs.Cameras(k, self.pose, (80, 80), [k1, 0, 0, 0], model)
            assert_array_equal(self.maps(cameras)["depth"] > 0, radius < edge)
            rgba = self.renderer.render(sky, cameras, spp=2)["rgba"]
            assert_array_equal(
                np.unique(rgba[radius < edge - 0.1], axis=0), [[1, 1, 1, 1]]
            )
            assert_array_equal(
                np.unique(rgba[radius > edge + 0.1], axis=0), [[0, 0, 0, 1]]
            )
            rgba = self.renderer.render(self.room, cameras, spp=2, transparent=True)[
                "rgba"
            ]
            self.assertFalse(rgba[radius > edge + 0.1].any())

    def test_each_view_has_its_own_lens_and_zeros_are_a_pinhole(self):
        scene, plain = busy_scene(), cameras_around(2)
        lenses = np.array([[0.0, 0, 0, 0], [0.5, 0, 0, 0]])
        both = rs.Cameras(plain.K, plain.camera_to_world, plain.size, lenses)
        alone = rs.Cameras(plain.K, plain.camera_to_world[1], plain.size, lenses[1])
        found, straight, bent = (
            self.renderer.render(scene, each, spp=2)["rgba"]
            for each in (both, plain, alone)
        )
        assert_array_equal(found, [straight[0], bent])
        self.assertTrue((bent != straight[1]).any())

    def test_a_bad_lens_is_named(self):
        for distortion, model, message in [
            ([0.1, 0, 0], "perspective", "4, 5, 8 or 12"),
            ([0.1, 0, 0, 0, 0], "fisheye", "a fisheye has 4"),
            ([0.1, 0, 0, 0], "equirectangular", "only a perspective"),
            ([[0, 0, 0, 0], [np.nan, 0, 0, 0]], "fisheye", "distortion of view 1"),
            (None, "fish", "model must be"),
        ]:
            with self.assertRaisesRegex(rs.UsageError, message):
                self.maps(rs.Cameras(K, self.pose, SIZE, distortion, model))


class Files(LensCase):
    def assert_same_cameras(self, found, expected):
        self.assertEqual((found.model, found.size), (expected.model, expected.size))
        assert_allclose(found.camera_to_world, expected.camera_to_world, atol=1e-6)
        if expected.K is not None:
            assert_allclose(found.K[0], expected.K, atol=1e-6)
        if np.any(expected.distortion):
            assert_allclose(found.distortion[0], expected.distortion)
        else:
            self.assertIsNone(found.distortion)

    def test_a_camera_that_a_file_would_change_is_not_saved(self):
        for k, pose, cause in (
            (np.transpose(K), self.pose, "K is not"),
            (2 * K, self.pose, "K is not"),
            (K, self.pose.T, "last column"),
            (K, self.pose * [-1, 1, 1, 1], "right-handed"),
        ):
            with self.assertRaisesRegex(rs.UsageError, cause):
                cameras = rs.Cameras(k, pose[None], SIZE)
                cameras.save(self.folder / "saved.json", ["a.png"], self.room)

    def test_every_lens_goes_through_every_file(self):
        for model, distortion in [*LENSES, ("equirectangular", None)]:
            with self.subTest(model=model, distortion=distortion):
                k = None if distortion is None else K
                cameras = rs.Cameras(k, self.pose[None], SIZE, distortion, model)
                cameras.save(self.folder / "saved.json", ["a.png"], self.room)
                self.command(
                    "room.json -o a.png --spp 1 --aov position"
                    " --cameras saved.json --write-cameras again.json",
                )
                for name in "saved.json", "again.json", "a.camera.json":
                    self.assert_same_cameras(
                        rs.Cameras.load(self.folder / name, self.room), cameras
                    )
                positions = np.load(self.folder / "a.position.npy")
                assert_allclose(positions, self.maps(cameras)["position"][0], atol=1e-3)
                record = json.loads((self.folder / "a.camera.json").read_text())
                self.assertEqual(record["version"], 2)

    def test_the_spellings_of_transforms(self):
        lens = {"w": 160, "h": 120, "fl_x": 110, "fl_y": 115, "cx": 78, "cy": 62.5}
        frame = {"transform_matrix": (self.pose * [1, -1, -1, 1]).tolist()}
        for top, own, model, distortion in [
            ({"k1": 1, "p2": 4, "k3": 5}, {"k1": 2}, "perspective", [2, 0, 0, 4, 5]),
            (
                {"distortion_params": [1, 2, 3, 0, 5, 6]},
                {},
                "perspective",
                [1, 2, 5, 6, 3],
            ),
            ({}, {"distortion": [[1, 2, 3, 4, 5]]}, "perspective", [1, 2, 3, 4, 5]),
            ({"k4": 1, "k5": 0}, {}, "perspective", [0, 0, 0, 0, 0, 1, 0, 0]),
            (
                {"is_fisheye": True, "k3": 3, "k4": 4, "p1": 0},
                {},
                "fisheye",
                [0, 0, 3, 4],
            ),
            ({"k4": 4}, {"camera_model": "OPENCV_FISHEYE"}, "fisheye", [0, 0, 0, 4]),
            (
                {"is_fisheye": False, "distortion_model": "none"},
                {},
                "perspective",
                None,
            ),
            ({"latlong": True}, {}, "equirectangular", None),
            ({"camera_model": "EQUIRECTANGULAR"}, {}, "equirectangular", None),
        ]:
            with self.subTest(top=top, own=own):
                path = self.write("t.json", lens | top | {"frames": [frame | own]})
                k = None if model == "equirectangular" else K
                expected = rs.Cameras(k, self.pose[None], SIZE, distortion, model)
                self.assert_same_cameras(rs.Cameras.load(path, self.room), expected)

    def test_gaussian_splatting(self):
        camera = {
            "id": 0,
            "img_name": "a",
            "width": 160,
            "height": 120,
            "fx": 110,
            "fy": 115,
        }
        camera["position"] = self.pose[:3, 3].tolist()
        camera["rotation"] = self.pose[:3, :3].tolist()
        centred = [[110, 0, 79.5], [0, 115, 59.5], [0, 0, 1]]
        self.assert_same_cameras(
            rs.Cameras.load(self.write("cameras.json", [camera]), self.room),
            rs.Cameras(centred, self.pose[None], SIZE),
        )

    def test_colmap_models(self):
        square, folder = (
            [[110, 0, 77.5], [0, 110, 62], [0, 0, 1]],
            self.folder / "sparse/0",
        )
        folder.mkdir(parents=True)
        # A third of a turn about (1, 1, 1) takes x to y; the file has its inverse.
        image = [0.5, -0.5, -0.5, -0.5, 1, 2, 3]
        pose = [[[0, 0, 1, -3], [1, 0, 0, -1], [0, 1, 0, -2], [0, 0, 0, 1]]]
        (folder / "images.txt").write_text(
            f"# a\n4 {' '.join(map(str, image))} 9 a b.png\n\n"
        )
        (folder / "images.bin").write_bytes(
            struct.pack("<QI7dI2sQ24x", 1, 4, *image, 9, b"a", 1)
        )
        for number, name, k, count in [
            (0, "SIMPLE_PINHOLE", square, 0),
            (1, "PINHOLE", K, 0),
            (2, "SIMPLE_RADIAL", square, 1),
            (3, "RADIAL", square, 2),
            (4, "OPENCV", K, 4),
            (5, "OPENCV_FISHEYE", K, 4),
            (6, "FULL_OPENCV", K, 8),
            (8, "SIMPLE_RADIAL_FISHEYE", square, 1),
            (9, "RADIAL_FISHEYE", square, 2),
        ]:
            values = [110, *[115] * (k is K), 78, 62.5, *RATIONAL[:count]]
            (folder / "cameras.txt").write_text(
                f"9 {name} 160 120 {' '.join(map(str, values))}"
            )
            packed = struct.pack(f"<QIIQQ{len(values)}d", 1, 9, number, *SIZE, *values)
            (folder / "cameras.bin").write_bytes(packed)
            model = "fisheye" if "FISHEYE" in name else "perspective"
            listed = RATIONAL[:count] + [0] * (4 - count)
            for path in self.folder, folder / "images.txt":
                with self.subTest(name=name, path=path):
                    expected = rs.Cameras(k, pose, SIZE, listed, model)
                    self.assert_same_cameras(rs.Cameras.load(path, self.room), expected)

    @needs_opencv
    @unittest.skipUnless(
        os.environ.get("RAYSMITH_TEST_DATA"), "RAYSMITH_TEST_DATA is unset"
    )
    def test_a_real_capture(self):
        folder = Path(os.environ["RAYSMITH_TEST_DATA"]) / "colmap"
        text, binary = (
            rs.Cameras.load(folder / f"cameras.{e}", self.room) for e in ("txt", "bin")
        )
        assert_allclose(text.camera_to_world, binary.camera_to_world, atol=1e-4)
        # The file lists the first by name third.
        first = np.linalg.inv(text.camera_to_world[0])
        assert_allclose(first[:3, 3], [6.31523, 0.333285, 1.79851])
        self.command(
            "room.json -o {frame}.png --spp 1 --size 177x133 --aov position",
            "--cameras",
            folder,
        )
        k = np.diag([1 / 16, 1 / 16, 1]) @ binary.K[10]
        k[:2, 2] -= 15 / 32
        positions = np.load(self.folder / "10.position.npy")
        lens = "perspective", k, binary.distortion[10], binary.camera_to_world[10]
        self.assertLess(opencv_error(*lens, positions), 0.01)

    def test_a_scene_file_keeps_its_lens(self):
        for keys, fy in [
            ({"type": "fisheye", "k4": 0.001}, 20 / np.pi),
            ({"type": "fisheye", "fisheye_fov": 270}, 20 / 1.5 / np.pi),
            ({"type": "equirectangular"}, 20 / np.pi),
            ({"fov": 90, "k1": 0.1, "p2": 0.01, "s4": 0.01}, 10),
        ]:
            with self.subTest(keys):
                camera = {"eye": [1, 2, 3], "target": [0, 0, 0]} | keys
                scene = rs.load(self.write("a.json", ROOM | {"camera": camera}))
                scene.save(self.folder / "b.json")
                saved = json.loads((self.folder / "b.json").read_text())
                self.assertEqual((saved["version"], saved["camera"]), (2, camera))
                self.command("b.json -o b.png --spp 1 --size 30x20 --aov position")
                told = rs.Cameras.load(self.folder / "b.camera.json", scene)
                self.assertAlmostEqual(told.K[0, 1, 1], fy)
                positions = np.load(self.folder / "b.position.npy")
                assert_allclose(self.maps(told)["position"][0], positions, atol=1e-3)


if __name__ == "__main__":
    unittest.main()
