"""--frames, and .mp4 files."""

import json
import math
import os
import shutil
import signal
import subprocess
import time
import unittest
from unittest import mock

from program import OUTPUT, PROGRAM, USAGE
from rigged_model import rigged_model
from test_cameras import AT_Z_5, CPU, QUICK, CameraTest, transform


def linear_keys(member, start, end):
    return [
        {"time": 0, member: start, "interpolation": "linear"},
        {"time": 4, member: end},
    ]


class FilmTest(CameraTest):
    def setUp(self):
        super().setUp()
        self.ball = {
            "type": "sphere",
            "keys": linear_keys("position", [-1, 0, 0], [1, 0, 0]),
        }
        self.write_scene(
            "s.json", version=2, objects=[self.ball], camera={"eye": [0, 0, 4]}
        )

    def render(self, flags, **expected):
        return self.call("render", *QUICK, *flags.split(), **expected)

    def refuses(self, status, message, flags):
        self.assert_fails(status, message, "render", *QUICK, *flags.split())

    def files(self, folder):
        return {p.name: p.read_bytes() for p in (self.folder / folder).iterdir()}

    def eye(self, name):
        return transform(self.read_json(name)["camera_to_world"], (0, 0, 0))


class Frames(FilmTest):
    def test_up_levels_a_camera_that_rides_too(self):
        self.write("rig.gltf", rigged_model())
        for name, flags in ("still", ""), ("timed", "--at 0"):
            self.render(
                f"rig.gltf -o {name}.png --camera Rider --up=-y --aov depth {flags}"
            )
        still, timed = (
            self.read_json(f"{n}.camera.json")["camera_to_world"]
            for n in ("still", "timed")
        )
        self.assert_near([row[1] for row in timed], [row[1] for row in still])

    def test_each_frame_is_the_still_of_its_time(self):
        self.render(
            "s.json -o f/{frame}.png --frames 3 --at 1 --fps 2 --aov depth --write-cameras t.json"
        )
        self.assertEqual(
            [f["time"] for f in self.read_json("t.json")["frames"]], [1, 1.5, 2]
        )
        for frame, at in enumerate((1, 1.5, 2)):
            self.render(f"s.json -o still.png --at {at} --aov depth")
            for ending in ("png", "depth.npy", "camera.json"):
                self.assertEqual(
                    self.read(f"f/{frame}.{ending}"), self.read(f"still.{ending}")
                )
            self.assertEqual(self.read_json("still.camera.json")["time"], at)
        self.assertNotEqual(self.read("f/0.png"), self.read("f/1.png"))

    def test_a_scene_file_may_give_the_start_and_the_rate_and_move_its_camera(self):
        camera = {"eye": [0, 0, 4], "keys": linear_keys("eye", [0, 0, 4], [0, 0, 8])}
        self.write_scene(
            "c.json",
            version=2,
            render={"at": 1, "fps": 0.5},
            objects=[self.ball],
            camera=camera,
        )
        self.render(
            "c.json -o {frame}.png --frames 2 --aov depth --write-cameras t.json"
        )
        self.assert_near(
            self.eye("0.camera.json") + self.eye("1.camera.json"), (0, 0, 5, 0, 0, 7)
        )
        self.assertEqual(
            self.read_json("t.json")["frames"][1]["transform_matrix"][2][3], 7
        )

    def test_shards_and_resuming_give_the_same_files(self):
        flags = "--frames 5 --fps 2 --turntable 2 --aov depth"
        self.render(
            f"s.json -o whole/{{view}}-{{frame}}.png {flags} --write-cameras whole/t.json"
        )
        flags = f"s.json -o parts/{{view}}-{{frame}}.png {flags} --write-cameras parts/t.json"
        self.render(f"{flags} --shard 1/3")
        for change in ("--at 1", "--fps 3"):
            self.refuses(USAGE, "times", f"{flags} --skip-existing {change}")
        self.assertIn("3 existed", self.render(f"{flags} --skip-existing").stderr)
        self.assertEqual(self.files("parts"), self.files("whole"))
        self.assertEqual(self.read_json("whole/1-3.camera.json")["time"], 1.5)
        self.assert_near(self.eye("whole/1-3.camera.json"), (0, 0, -4))

    def test_resuming_notices_a_time_that_has_gone(self):
        self.render("s.json -o a.png --at 1 --aov depth")
        self.refuses(USAGE, "times", "s.json -o a.png --aov depth --skip-existing")

    def test_resuming_notices_other_blur_or_looping(self):
        flags = "s.json -o a.png --at 1 --aov depth --skip-existing"
        self.render(f"{flags} --shutter 0.5")
        self.render(f"{flags} --shutter 0.5")
        for change in ("", "--shutter 1", "--shutter 0.5 --loop"):
            self.refuses(USAGE, "a.camera.json", f"{flags} {change}")

    def test_without_a_view_in_the_name_views_advance_with_frames(self):
        self.render("s.json -o {frame}.png --frames 4 --turntable 4 --aov depth")
        self.assert_near(self.eye("1.camera.json"), (4, 0, 0))
        self.assertAlmostEqual(self.read_json("1.camera.json")["time"], 1 / 24)
        self.refuses(
            USAGE, "put {view} in -o", "s.json -o {frame}.png --frames 4 --turntable 3"
        )
        self.refuses(
            USAGE,
            "put {frame:3} in -o",
            "s.json -o {view}.png --frames 2 --turntable 3",
        )

    def test_views_that_advance_are_a_moving_camera(self):
        """Its blur is that of a camera whose keys take it the same way."""
        box, flags = {"type": "box"}, "--frames 2 --fps 1 --shutter 1 --env sky"
        lens = {"eye": [0, 0, 5], "target": [0, 0, 0]}
        keys = linear_keys("eye", [0, 0, 5], [2, 0, 5]) + linear_keys(
            "target", [0, 0, 0], [2, 0, 0]
        )
        self.write_scene(
            "keyed.json", version=2, objects=[box], camera=lens | {"keys": keys}
        )
        self.write_scene("still.json", objects=[box], camera=lens)
        self.render(f"keyed.json -o keyed{{frame}}.pfm {flags} --write-cameras t.json")
        self.render(f"still.json -o path{{frame}}.pfm {flags} --cameras t.json")
        self.render(f"still.json -o rig{{view}}{{frame}}.pfm {flags} --cameras t.json")
        for frame in range(2):
            path = self.read_pfm(f"path{frame}.pfm")
            self.assert_near(path, self.read_pfm(f"keyed{frame}.pfm"), 1e-3)
            self.assertGreater(
                math.dist(path, self.read_pfm(f"rig{frame}{frame}.pfm")), 0.1
            )
        self.render(f"still.json -o turn{{frame}}.pfm {flags} --turntable 2")
        self.assertGreater(
            math.dist(self.read_pfm("turn0.pfm"), self.read_pfm("rig00.pfm")), 0.1
        )

    def test_flow_leads_to_the_next_view(self):
        box = self.write_scene(objects=[{"type": "box"}], camera={"eye": [0, 1, 3]})
        self.render(
            f"{box} -o {{frame}}.png --frames 9 --turntable 9 --aov flow,position"
        )
        for frame in (0, 8):
            after = self.read_json(f"{(frame + 1) % 9}.camera.json")
            flow, points = (
                self.read_npy(f"{frame}.{name}.npy") for name in ("flow", "position")
            )
            seen = [i for i in range(24 * 16) if any(points[3 * i : 3 * i + 3])]
            self.assertGreater(len(seen), 20)
            for i in seen:
                x, y, z = transform(
                    after["K"],
                    transform(after["world_to_camera"], points[3 * i : 3 * i + 3]),
                )
                self.assert_near(
                    flow[2 * i : 2 * i + 2], (x / z - i % 24, y / z - i // 24), 0.01
                )

    def test_blur_and_flow_without_a_time_are_warned_of(self):
        for flags in ("--shutter 0.5", "--aov depth,flow"):
            self.assertIn(
                "nothing moves without", self.render(f"s.json -o a.png {flags}").stderr
            )
        for flags in ("--shutter 0.5 --at 0", "--shutter 0.5 --frames 1", ""):
            self.assertNotIn("warning", self.render(f"s.json -o a.png {flags}").stderr)


@unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
class Videos(FilmTest):
    def decode(self, name):
        words = [
            "ffmpeg",
            "-i",
            f"file:{name}",
            "-f",
            "rawvideo",
            "-pix_fmt",
            "rgb24",
            "-",
        ]
        return subprocess.run(
            words, cwd=self.folder, capture_output=True, check=True
        ).stdout

    def test_a_video_holds_the_pictures_in_order(self):
        flags = "s.json --frames 5 --fps 1 --size 32x24 --env 0.1,0.3,0.8"
        name = "-a:b;$(c)%d.mp4"
        self.render(f"{flags} --output={name}")
        self.render(f"{flags} -o {{frame}}.png")
        found, expected = self.decode(name), self.decode("%d.png")
        self.assertEqual(len(found), 5 * 32 * 24 * 3)
        self.assertLess(
            sum(abs(a - b) for a, b in zip(found, expected)) / len(found), 3
        )

    def test_an_odd_size_and_a_turntable(self):
        self.render("s.json -o a.mp4 --turntable 3 --size 15x9")
        self.assertEqual(len(self.decode("a.mp4")), 3 * 16 * 10 * 3)

    def test_shards_take_whole_videos_and_resuming_keeps_them(self):
        shutil.copy(self.folder / "s.json", self.folder / "t.json")
        flags = "s.json t.json -o v/{name}{view}.mp4 --frames 3 --random-views 2"
        for k in range(3):
            self.render(f"{flags} --shard {k}/3")
        whole = self.files("v")
        self.assertEqual(sorted(whole), ["s0.mp4", "s1.mp4", "t0.mp4", "t1.mp4"])
        self.assertEqual(
            {len(self.decode(f"v/{name}")) for name in whole}, {3 * 24 * 16 * 3}
        )
        (self.folder / "v/t0.mp4").write_bytes(whole["t0.mp4"][:-9])
        self.assertIn("9 existed", self.render(f"{flags} --skip-existing").stderr)
        self.assertEqual(self.files("v"), whole)

    def test_an_interrupted_video_leaves_the_earlier_one(self):
        self.write("v/a.mp4", "earlier")
        words = [
            PROGRAM,
            "render",
            "s.json",
            "-o",
            "v/a.mp4",
            "--frames",
            "100000",
            *QUICK,
        ]
        process = subprocess.Popen(words, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.addCleanup(process.kill)
        while not any(p.stat().st_size for p in self.folder.glob("v/.*.tmp")):
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertEqual(self.files("v"), {"a.mp4": b"earlier"})


class VideosThatFail(FilmTest):
    def test_a_missing_or_failing_ffmpeg_is_reported_and_harms_nothing(self):
        self.write("v/a.mp4", "earlier")
        reads_all = f"{shutil.which('cat')} >/dev/null"
        for script, message in [
            (None, "v/a.mp4: needs ffmpeg"),
            ("echo no codec >&2; exit 7", "ffmpeg failed, with status 7: no codec"),
            (f"{reads_all}; exit 1", "ffmpeg failed, with status 1"),
            ("exit 0", "ffmpeg stopped early"),
            ("kill -9 $$", "ended by signal 9"),
        ]:
            if script:
                (
                    self.folder / self.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n")
                ).chmod(0o755)
            with (
                self.subTest(message),
                mock.patch.dict(os.environ, PATH=str(self.folder / "bin")),
            ):
                self.refuses(OUTPUT, message, "s.json -o v/a.mp4 --frames 3")
                self.assertEqual(self.files("v"), {"a.mp4": b"earlier"})

    def test_what_a_video_cannot_hold_is_refused(self):
        for flags, message in [
            ("-o a.mp4 --shard 0/2", "give them -o film/{frame:4}.png"),
            ("-o a.mp4 --aov depth", "--aov goes with pictures"),
            ("-o a.mp4 --transparent", "needs .png or .exr"),
            ("-o {frame}.mp4", "but not {frame}"),
        ]:
            self.refuses(USAGE, message, f"s.json --frames 4 {flags}")
        frames = [{"transform_matrix": AT_Z_5, "w": w} for w in (8, 10)]
        self.write("t.json", json.dumps({"h": 8, "x_fov": 40, "frames": frames}))
        words = ("render", "s.json", "-o", "a.mp4", "--cameras", "t.json", *CPU)
        self.assert_fails(USAGE, "frame 1 is 10x8, after 8x8", *words)


if __name__ == "__main__":
    unittest.main()
