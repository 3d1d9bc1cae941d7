import json
import math
import struct
import unittest

from program import CORNELL, INPUT, TRIANGLE, USAGE, ProgramTest

CPU = ("--spp", "2", "--device", "cpu", "--threads", "1")
QUICK = ("--size", "24x16", *CPU)
AT_Z_5 = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]]
LENS = {"w": 20, "h": 10, "fl_x": 30, "fl_y": 18, "cx": 7, "cy": 6.5}


def transform(matrix, point):
    return [sum(a * b for a, b in zip(row, (*point, 1))) for row in matrix[:3]]


class CameraTest(ProgramTest):
    def read_json(self, name):
        return json.loads(self.read(name))

    def read_npy(self, name):
        data = self.read(name)
        data = data[10 + struct.unpack_from("<H", data, 8)[0] :]
        return struct.unpack(f"<{len(data) // 4}f", data)

    def write_transforms(self, frame=None, **keys):
        frames = [{"transform_matrix": AT_Z_5, **(frame or {})}]
        return self.write("t.json", json.dumps({**keys, "frames": frames}))

    def assert_near(self, actual, expected, delta=1e-6):
        self.assertLess(math.dist(actual, expected), delta, (actual, expected))


class CameraFiles(CameraTest):
    def assert_same_picture(self, a, b):
        self.assertEqual(self.read(a)[:9], self.read(b)[:9])
        self.assertGreater(len(set(self.read_pfm(a))), 20)
        self.assert_near(self.read_pfm(a), self.read_pfm(b), 1e-3)

    def test_written_cameras_read_back_to_the_same_pictures(self):
        objects = [{"type": "box"}, {"type": "sphere", "position": [1, 1, 0]}]
        aimed = {"eye": [2, 3, 6], "target": [0.5, 0, 0]}
        for camera in (
            aimed | {"up": [0.3, 1, 0], "aperture": 0.4},
            {"eye": [0, 6, 0], "target": [0, 0, 0]},
            aimed | {"type": "orthographic", "height": 4},
        ):
            render = ("render", self.write_scene(objects=objects, camera=camera))
            flags = ["--turntable", "3", "--aov", "depth", *QUICK]
            nerf = "type" not in camera
            flags += ["--write-cameras", "t.json"] * nerf
            self.call(*render, "-o", "a{frame}.pfm", *flags)
            records = [self.read_json(f"a{i}.camera.json") for i in range(3)]
            self.write("array.json", json.dumps(records))
            for name in ["array.json"] + ["t.json"] * nerf:
                self.call(*render, "-o", "b{frame}.pfm", "--cameras", name, *CPU)
                for i in range(3):
                    self.assert_same_picture(f"a{i}.pfm", f"b{i}.pfm")
            self.call(*render, "-o", "c.pfm", "--cameras", "a1.camera.json", *CPU)
            self.assert_same_picture("a1.pfm", "c.pfm")
        flags = ("-o", "d.pfm", "--write-cameras", "t.json", *QUICK)
        self.assert_fails(USAGE, "cannot hold an orthographic", *render, *flags)

    def test_intrinsics_are_honoured_and_k_projects_onto_the_pixels(self):
        wall = self.write_scene(objects=[{"type": "box", "size": [40, 40, 2]}])
        name = self.write_transforms(LENS, camera_angle_x=1, k1=0)
        flags = ("--aov", "position", "--write-cameras", "again.json", *CPU)
        self.call("render", wall, "-o", "a.png", "--cameras", name, *flags)
        positions = self.read_npy("a.position.npy")
        camera = self.read_json("a.camera.json")
        self.assertEqual(len(positions), 20 * 10 * 3)
        for i in range(20 * 10):
            u, v, point = i % 20, i // 20, positions[3 * i : 3 * i + 3]
            expected = (4 * (u + 0.5 - 7) / 30, -4 * (v + 0.5 - 6.5) / 18, 1)
            self.assert_near(point, expected, 1e-4)
            x, y, z = transform(
                camera["K"], transform(camera["world_to_camera"], point)
            )
            self.assert_near((x / z, y / z, z), (u, v, 4), 1e-3)
        again = self.read_json("again.json")
        self.assert_near([again[key] for key in LENS], list(LENS.values()))
        self.assertEqual(again["frames"][0]["transform_matrix"], AT_Z_5)

    def test_size_scales_the_intrinsics(self):
        render = ("render", CORNELL, "-o", "a.png", "--write-cameras", "out.json", *CPU)
        for keys, expected in [
            (LENS, [40, 20, 60, 36, 14, 13]),
            ({"camera_angle_x": math.pi / 2}, [40, 20, 20, 20, 20, 10]),
        ]:
            name = self.write_transforms(**keys)
            self.call(*render, "--cameras", name, "--size", "40x20")
            self.assert_near(
                [self.read_json("out.json")[key] for key in LENS], expected
            )

    def test_frames_with_lenses_of_their_own_keep_them(self):
        frames = [{"transform_matrix": AT_Z_5, "fl_x": f} for f in (10, 20)]
        self.write("t.json", json.dumps({"w": 8, "h": 8, "fl_y": 5, "frames": frames}))
        for name, ending in (("transforms.json", ".png"), ("transforms_val.json", "")):
            flags = ("--cameras", "t.json", "--write-cameras", f"set/{name}", *CPU)
            self.call("render", CORNELL, "-o", "set/val/{frame}.png", *flags)
            written = self.read_json(f"set/{name}")
            self.assertNotIn("fl_x", written)
            self.assertAlmostEqual(written["camera_angle_x"], 2 * math.atan(0.4))
            self.assert_near([frame["fl_y"] for frame in written["frames"]], (10, 20))
            self.assertEqual(written["frames"][1]["file_path"], "val/1" + ending)

    def test_what_cannot_be_rendered_is_refused_by_name(self):
        render = ("render", CORNELL, "-o", "a.png", "--cameras", "t.json", *CPU)
        mirrored = [[-1, 0, 0, 0], *AT_Z_5[1:]]
        for frame, keys, message in [
            ({}, LENS | {"k4": 0.1}, 'add "k5": 0'),
            ({"p2": -0.01}, LENS | {"is_fisheye": True}, "frames[0].p2: the fisheye"),
            ({}, LENS | {"distortion": [1, 2]}, "distortion: expected 4, 5, 8 or 12"),
            ({}, LENS | {"distCoeffs": [1, 0, 0, 0]}, "distCoeffs: not supported"),
            ({"lens_distortion": {"k1": 1}}, LENS, "lens_distortion: not supported"),
            ({}, LENS | {"equirectangular": True}, "equal-area"),
            ({}, LENS | {"camera_model": "FISHEYE624"}, "FISHEYE624"),
            ({}, {"fl_x": 30}, "give w and h, or --size"),
            ({}, {"w": 8, "h": 8}, "needs camera_angle_x or fl_x"),
            ({"transform_matrix": mirrored}, LENS, "not a rotation"),
            ({"transform_matrix": [[1, 2]]}, LENS, "4 rows of 4 numbers"),
        ]:
            with self.subTest(message):
                self.write_transforms(frame, **keys)
                self.assert_fails(INPUT, message, *render)
        self.write_transforms(**LENS)
        self.assert_fails(INPUT, "would be stretched", *render, "--size", "8x8")
        self.write("t.json", '{"frames": []}')
        self.assert_fails(INPUT, "holds no camera", *render)
        self.write("t.json", '{"version": 3, "K": []}')
        self.assert_fails(INPUT, "newer", *render)

    def test_frames_may_differ_in_their_model(self):
        lenses = [{"is_fisheye": True, "k1": 0.1}, {}, {"k2": 0.2}, {"latlong": True}]
        frames = [{"transform_matrix": AT_Z_5} | lens for lens in lenses]
        self.write("0.json", json.dumps(LENS | {"frames": frames}))
        for i in range(2):
            flags = ("--cameras", f"{i}.json", "--write-cameras", f"{i + 1}.json", *CPU)
            self.call("render", CORNELL, "-o", "{frame}.png", "--aov", "depth", *flags)
            records = [self.read_json(f"{frame}.camera.json") for frame in range(4)]
            self.assertEqual(
                [(r["version"], r["projection"], r.get("distortion")) for r in records],
                [
                    (2, "fisheye", [0.1, 0, 0, 0]),
                    (1, "perspective", None),
                    (2, "perspective", [0, 0.2, 0, 0]),
                    (2, "equirectangular", None),
                ],
            )

    def test_colmap_images_are_taken_by_name_with_or_without_their_points(self):
        self.write("m/cameras.txt", "1 SIMPLE_PINHOLE 8 8 9 4 4\n")
        first, second = "1 1 0 0 0 0 0 1 1 c.png\n", "2 1 0 0 0 0 0 2 1 17\n"
        for points in ("", "\n", "1.5 2 -1\n", "1.5 2 -1 " * 9 + "\n"):
            self.write("m/images.txt", first + points + second + points)
            flags = ("--cameras", "m", "--write-cameras", "t.json", *CPU)
            self.call("render", CORNELL, "-o", "{frame}.png", *flags)
            frames = self.read_json("t.json")["frames"]
            self.assertEqual([f["transform_matrix"][2][3] for f in frames], [-2, -1])

    def test_a_bad_colmap_model_is_explained(self):
        render = ("render", CORNELL, "-o", "a.png", *CPU, "--cameras")
        self.assert_fails(INPUT, "no cameras.bin or cameras.txt", *render, ".")
        lens, image = "1 PINHOLE 8 8 9 9 4 4\n", "1 1 0 0 0 0 0 0 1 a.png\n"
        for cameras, images, message in [
            (
                "#\n1 FOV 8 8 9 9 4 4 1",
                image,
                "cameras.txt: line 2: camera model 'FOV': not",
            ),
            (lens[:-3], image, "line 1: cy: a number is missing"),
            (lens[:-1] + " 0.1", image, "PINHOLE has 4 parameters"),
            (lens * 2, image, "camera 1 is listed twice"),
            ("2" + lens[1:], image, "images.txt: line 1: the model has no camera 1"),
            (lens, "1 0" + image[3:], "quaternion has a length of 0"),
            (lens, "# none", "images.txt: holds no image"),
        ]:
            self.write("cameras.txt", cameras)
            self.write("images.txt", images)
            self.assert_fails(INPUT, message, *render, "cameras.txt")
        (self.folder / "cameras.bin").write_bytes(struct.pack("<QIIQ", 1, 1, 0, 8))
        self.assert_fails(
            INPUT, "record 1 of 1: the height: the file is cut short", *render, "."
        )


class Aiming(CameraTest):
    def test_azimuth_and_elevation(self):
        name = self.write_scene(camera={"eye": [1, 0, 2], "target": [1, 0, 0]})
        for flags, eye in [
            ("--azimuth 90", (3, 0, 0)),
            ("--elevation 30", (1, 1, 3**0.5)),
            ("--azimuth 180 --elevation -30", (1, -1, -(3**0.5))),
            ("--up z --azimuth 0 --elevation 0", (1, -2, 0)),
            ("--up z --azimuth 90 --elevation 30", (1 + 3**0.5, 0, 1)),
        ]:
            camera = self.call_json("info", name, *flags.split())["camera"]
            self.assert_near(camera["eye"], eye)

    def test_a_turntable_goes_round_with_the_model_in_frame(self):
        rod = self.write_scene(objects=[{"type": "box", "size": [1, 1, 9]}])
        flags = ("--azimuth", "0", "--elevation", "0", "--aov", "depth", *QUICK)
        self.call("render", rod, "-o", "{frame}.png", "--turntable", "12", *flags)
        cameras = [self.read_json(f"{i}.camera.json") for i in range(12)]
        distance = cameras[0]["camera_to_world"][2][3]
        for i, camera in enumerate(cameras):
            angle = math.radians(30 * i)
            eye = (distance * math.sin(angle), 0, distance * math.cos(angle))
            self.assert_near(transform(camera["camera_to_world"], (0, 0, 0)), eye)
            for corner in ((0.5, 0.5, 4.5), (-0.5, -0.5, -4.5)):
                seen = transform(camera["world_to_camera"], corner)
                x, y, z = transform(camera["K"], seen)
                self.assertTrue(0 < x / z < 23 and 0 < y / z < 15, i)

    def test_normalize_centres_and_scales_but_keeps_the_look(self):
        mesh = self.write("m.obj", TRIANGLE)
        bounds = self.call_json("info", mesh, "--normalize")["bounds"]
        self.assertEqual(bounds, {"min": [-0.25, -0.5, 0], "max": [0.25, 0.5, 0]})
        lamp = {"type": "point_light", "position": [12, 6, 9], "intensity": 50}
        objects = [{"type": "box", "size": [8, 4, 4], "position": [10, 0, 0]}, lamp]
        camera = {"eye": [14, 5, 12], "target": [10, 0, 0]}
        name = self.write_scene(objects=objects, camera=camera)
        self.call("render", name, "-o", "a.pfm", *QUICK)
        self.call("render", name, "-o", "b.pfm", "--normalize", *QUICK)
        self.assertGreater(max(self.read_pfm("a.pfm")), 0.05)
        self.assert_near(self.read_pfm("a.pfm"), self.read_pfm("b.pfm"), 1e-3)


if __name__ == "__main__":
    unittest.main()
