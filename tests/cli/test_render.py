import json
import os
import pty
import signal
import struct
import subprocess
import unittest

from program import (
    CORNELL,
    DEVICE,
    INPUT,
    OUTPUT,
    PROGRAM,
    TRIANGLE,
    USAGE,
    ProgramTest,
)

SMALL = ("--size", "16x12", "--spp", "4")
QUICK = (*SMALL, "--device", "cpu")
ENDLESS = ("--size", "16x12", "--spp", "16000000", "--device", "cpu")


class Render(ProgramTest):
    def test_the_extension_picks_the_format(self):
        starts = {
            "png": b"\x89PNG",
            "JPG": b"\xff\xd8",
            "pfm": b"PF\n16 12",
            "exr": b"v/1",
            "hdr": b"#?",
        }
        for extension, start in starts.items():
            self.assertEqual(
                self.call("render", CORNELL, "-o", f"a.{extension}", *QUICK).stdout, ""
            )
            self.assertTrue(self.read(f"a.{extension}").startswith(start), extension)

    def test_flags_win_and_linear_output_is_untouched(self):
        name = self.write_scene(
            environment="sky", render={"size": [99, 99], "exposure": 3}
        )
        self.call("render", name, "-o", "a.pfm", "--env", "0.25,0.5,4", *QUICK)
        self.assertEqual(self.read_pfm("a.pfm"), (0.25, 0.5, 4) * 16 * 12)

    def test_the_seed_alone_changes_the_bytes(self):
        self.call("render", CORNELL, "-o", "a.pfm", *QUICK, "--threads", "1")
        self.call("render", CORNELL, "-o", "b.pfm", *QUICK, "--threads", "3")
        self.call("render", CORNELL, "-o", "c.pfm", *QUICK, "--seed", "1")
        self.assertEqual(self.read("a.pfm"), self.read("b.pfm"))
        self.assertNotEqual(self.read("a.pfm"), self.read("c.pfm"))

    def test_stats_and_the_device_taken(self):
        result = self.call(
            "render", CORNELL, "-o", "a.png", *SMALL, "--stats", "stats.json"
        )
        stats = json.loads(self.read("stats.json"))
        self.assertIn(f"Using {stats['device']}", result.stderr)
        self.assertNotIn("\033", result.stderr)
        self.assertEqual(stats["samples"], 4)
        self.assertGreaterEqual(stats["rays"], 16 * 12 * 4)
        for key in ("load_ms", "build_ms", "render_ms", "write_ms", "device_bytes"):
            self.assertGreater(stats[key], 0, key)

    def test_paths_that_overflow_are_counted_and_warned_of(self):
        for intensity, lost in ((1, 0), (1e30, 16 * 12 * 4)):
            scene = {
                "version": 1,
                "camera": {
                    "type": "orthographic",
                    "eye": [0, 1, 0],
                    "up": [1, 0, 0],
                    "height": 1e-6,
                },
                "objects": [
                    {"type": "quad", "size": 1e-4},
                    {
                        "type": "point_light",
                        "position": [0, 1e-6, 0],
                        "intensity": intensity,
                    },
                ],
            }
            (self.folder / "near.json").write_text(json.dumps(scene))
            result = self.call(
                "render", "near.json", "-o", "a.pfm", *SMALL, "--stats", "-"
            )
            self.assertEqual(json.loads(result.stdout)["non_finite_paths"], lost)
            self.assertEqual(f"near.json: {lost} paths" in result.stderr, lost > 0)

    def test_descriptors_pipes_and_devices_are_written_in_place(self):
        words = ("render", CORNELL, "-o", "a.png", *QUICK, "--stats")
        with open(self.folder / "log", "wb", buffering=0) as log:
            for path in ("/dev/stdout", f"/dev/fd/{log.fileno()}"):
                log.write(b"before\n")
                subprocess.run(
                    [PROGRAM, *words, path],
                    cwd=self.folder,
                    stdout=log,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[log.fileno()],
                    check=True,
                )
            log.write(b"after\n")
        self.assertRegex(self.read("log"), rb"^(before\n\{[^}]+\}\n){2}after\n$")
        self.assertIn("rays", json.loads(self.call(*words, "/dev/stdout").stdout))
        self.assertEqual(self.call(*words, "/dev/null").stdout, "")
        self.assert_fails(OUTPUT, "not open for writing", *words, "/dev/fd/99")
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.call(*words, "pipe")
        self.assertIn("rays", json.loads(os.read(reader, 10000)))

    def test_cuda_never_falls_back(self):
        self.call(
            "render",
            CORNELL,
            "-o",
            "a.png",
            *SMALL,
            "--device",
            "cuda:99",
            status=DEVICE,
        )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_outputs_are_checked_before_rendering(self):
        self.assert_fails(USAGE, "a.tiff", "render", CORNELL, "-o", "a.tiff", *ENDLESS)
        self.assert_fails(
            OUTPUT, "does not exist", "render", CORNELL, "-o", "no/a.png", *ENDLESS
        )
        stats = ("--stats", "no/stats.json")
        self.assert_fails(
            OUTPUT, "no/stats", "render", CORNELL, "-o", "a.png", *stats, *ENDLESS
        )

    def test_no_input_is_overwritten(self):
        self.call("render", CORNELL, "-o", "m.png", *QUICK)
        self.write("m.mtl", "newmtl m\nmap_Kd m.png\n")
        mesh = self.write("m.obj", "mtllib m.mtl\nusemtl m\n" + TRIANGLE)
        scene = self.write_scene()
        for words in [
            (mesh, "-o", "m.png"),
            (scene, "--env", "m.png", "-o", "./m.png"),
            (scene, "-o", "a.png", "--stats", scene),
        ]:
            self.assert_fails(
                USAGE, "will not be overwritten", "render", *words, *QUICK
            )

    def test_strict_stops_at_a_warning(self):
        name = self.write("a.obj", "mtllib gone.mtl\n" + TRIANGLE)
        self.assert_fails(
            INPUT, "gone.mtl", "render", name, "-o", "a.png", "--strict", *QUICK
        )
        self.assertFalse((self.folder / "a.png").exists())
        self.assertIn(
            "warning", self.call("render", name, "-o", "a.png", *QUICK).stderr
        )

    def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_picture(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        # A test runner in the background would pass on an ignored SIGINT, but not a handled one.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        words = [PROGRAM, "render", CORNELL, "-o", "a.pfm", *ENDLESS]
        environment = {**os.environ, "TERM": "xterm"}
        process = subprocess.Popen(
            words, cwd=self.folder, stderr=theirs, env=environment
        )
        self.addCleanup(process.kill)
        os.close(theirs)
        shown = b""
        while b" left" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertIn(b"/16000000 spp", shown)
        self.assertGreater(sum(self.read_pfm("a.pfm")), 0)


class Bench(ProgramTest):
    def test_rays_inside_a_sphere_all_hit(self):
        name = self.write_scene(objects=[{"type": "sphere", "radius": 3}])
        view = (
            "--eye",
            "0,0,0",
            "--target",
            "0,0,-1",
            "--size",
            "64x32",
            "--runs",
            "1",
        )
        result = self.call_json("bench", name, *view, "--device", "cpu")
        sets = ("primary", "bounce1", "bounce2")
        self.assertEqual(result["rays"], dict.fromkeys(sets, 64 * 32))
        self.assertEqual(result["hits"], result["rays"])
        self.assertEqual(result["wrong"], dict.fromkeys(sets, 0))
        self.assertAlmostEqual(result["mean_distance"]["primary"], 3, places=3)
        # The mean chord of cosine-distributed rays is two thirds of the diameter.
        self.assertAlmostEqual(result["mean_distance"]["bounce1"], 4, delta=0.15)
        self.assertGreater(result["mrays_per_s"]["bounce2"], 0)
        self.assertGreaterEqual(result["build_ms"], 0)
        self.assertIn(
            "bounce2", self.call("bench", name, *view, "--device", "cpu").stdout
        )


class ModelFiles(ProgramTest):
    def test_a_feeble_emitter_does_not_replace_the_studio(self):
        self.write("m.obj", "mtllib m.mtl\nusemtl m\n" + TRIANGLE)
        tiny = ("--size", "8x8", "--spp", "1")
        for radiance, environment in ((0.001, "studio"), (1, "none")):
            self.write("m.mtl", f"newmtl m\nKd 0.5\nKe {radiance}\n")
            self.call("render", "m.obj", "-o", "a.pfm", *tiny)
            self.call("render", "m.obj", "-o", "b.pfm", "--env", environment, *tiny)
            self.assertEqual(self.read("a.pfm"), self.read("b.pfm"))

    def test_an_image_keeps_its_number_when_an_earlier_one_is_lost(self):
        for name, color in (
            ("a.pfm", (1, 0, 0)),
            ("b.pfm", (0, 1, 0)),
            ("c.pfm", (0, 0, 1)),
        ):
            (self.folder / name).write_bytes(
                b"PF\n1 1\n-1\n" + struct.pack("<3f", *color)
            )
        self.write("m.mtl", "newmtl m\nmap_Kd a.pfm\nmap_Ke b.pfm\nmap_Ks c.pfm\n")
        self.write("m.obj", "mtllib m.mtl\nusemtl m\n" + TRIANGLE)
        second = {"unlit": True, "textures": {"color": {"file": "m.obj", "image": 1}}}
        scene = self.write_scene(
            camera={"eye": [0, 0, 2], "fov": 1},
            objects=[{"type": "box", "material": second}],
        )
        first = self.folder / "a.pfm"
        for lose in (lambda: first.write_text("damaged"), first.unlink):
            lose()
            self.call("render", scene, "-o", "out.pfm", "--size", "1x1", "--spp", "1")
            self.assertEqual(self.read_pfm("out.pfm"), (0, 1, 0))
        (self.folder / "b.pfm").unlink()
        self.assert_fails(INPUT, "has no image 1", "info", scene)


if __name__ == "__main__":
    unittest.main()
