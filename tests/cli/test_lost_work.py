"""A run replaces nothing that an input uses, drops no input, and mixes no data sets."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from bad_files import png
from program import CORNELL, PROGRAM, TRIANGLE, USAGE
from test_batch import QUICK, BatchTest

COLOR_TYPE, RGB, RGBA = 25, 2, 6  # of a PNG: its place, and two values
FILLS_THE_FRAME = ("--eye", "0.2,0.2,0.1", "--target", "0.2,0.2,0")


class FolderTest(BatchTest):
    def assert_refused(self, message, *words):
        before = self.files(".")
        self.assert_fails(USAGE, message, *words)
        self.assertEqual(self.files("."), before)


class FilesInUse(FolderTest):
    def add_table(self, texture, folder="."):
        """Its texture has just the size of a picture, and is one."""
        (self.folder / texture).parent.mkdir(parents=True, exist_ok=True)
        self.call("render", CORNELL, "-o", texture, *QUICK)
        name = os.path.relpath(texture, folder)
        self.write(f"{folder}/table.mtl", f"newmtl wood\nmap_Kd {name}\n")
        text = "mtllib table.mtl\nusemtl wood\n" + TRIANGLE
        return self.write(f"{folder}/table.obj", text)

    def test_another_inputs_texture_is_spared_in_any_order(self):
        table = self.add_table("out/m0.png", "models")
        for inputs in (("m0.obj", table), (table, "m0.obj")):
            own_shard = f"{inputs.index('m0.obj')}/2"
            for flags in ((), ("--skip-existing",), ("--shard", own_shard)):
                with self.subTest(inputs=inputs, flags=flags):
                    words = ("render", *inputs, "-o", "out/{name}.png", *QUICK, *flags)
                    self.assert_refused("m0.png is an input", *words)

    def test_however_late_it_comes_in_the_list(self):
        names = [f"m1.obj\tcopy{i}" for i in range(20)]
        self.write("list", "\n".join(["m0.obj", *names, self.add_table("m0.png")]))
        words = ("render", "--list", "list", "-o", "{name}.png", *QUICK)
        self.assert_refused("m0.png is an input", *words)
        self.assert_refused("m0.png is an input", *words, "--skip-existing")

    def test_a_texture_is_no_finished_picture(self):
        words = ("render", self.add_table("table.png"), "-o", "{name}.png", *QUICK)
        for flags in ((), ("--size", "6x6")):
            self.assert_refused("is an input", *words, "--skip-existing", *flags)

    def test_nor_is_one_that_lies_among_finished_pictures(self):
        names = [f"m1.obj\tcopy{i}" for i in range(20)]
        self.write("list", "\n".join(names))
        words = ("render", "--list", "list", "-o", "out/{name}.png", *QUICK)
        self.call(*words)
        table = self.add_table("out/table.png", "models")
        (self.folder / "out/table.png").write_bytes(png(12, 8))
        self.write("list", "\n".join([*names, table]))
        self.assert_refused("table.png is an input", *words, "--skip-existing")

    def test_every_kind_of_output_and_of_use(self):
        table = self.add_table("wood.png")
        sky = self.write_scene(environment={"type": "image", "file": "wood.png"})
        self.write_scene("s.json")
        (self.folder / "m0.png").symlink_to("wood.png")
        (self.folder / "m1.camera.json").symlink_to("s.json")
        for flags, used in [
            (f"m0.obj {table}", "wood.png"),
            (f"m0.obj {sky}", "wood.png"),
            ("m1.obj m0.obj --env wood.png", "wood.png"),
            (f"m1.obj {table} --stats table.mtl", "table.mtl"),
            (f"m1.obj {table} --write-cameras {{name}}.mtl", "table.mtl"),
            ("m1.obj s.json --aov depth", "s.json"),
        ]:
            with self.subTest(flags):
                words = ("render", *flags.split(), "-o", "{name}.png", *QUICK)
                self.assert_refused(f"{used} is an input", *words)

    def test_earlier_pictures_are_still_replaced(self):
        words = ("render", "m0.obj", self.add_table("wood.png"), "-o", "{name}.png")
        self.call(*words, *QUICK)
        self.assertEqual(self.stats(*words, *QUICK, "--seed", "1")["pictures"], 2)
        self.assertEqual(self.stats(*words, *QUICK, "--skip-existing")["skipped"], 2)

    def test_a_reference_does_not_replace_a_texture(self):
        cases = [
            {"name": "a", "scene": "m0.obj", "reference": "wood.png"},
            {"name": "b", "scene": self.add_table("wood.png"), "reference": "b.png"},
        ]
        suite = self.write_scene(cases=cases)
        self.assert_refused("wood.png is an input", "test", suite, "--update")


class ChangedFlags(FolderTest):
    def test_a_data_set_is_not_mixed(self):
        self.call(*self.batch("out", frames=4))
        (self.folder / "out/m1/002.png").unlink()
        shutil.rmtree(self.folder / "out/m2")
        for flags, message in [
            ("--turntable 8", "m0/001.camera.json does not match"),
            ("--turntable 2", "m0/001.camera.json does not match"),
            ("--turntable 1", "transforms.json lists 4 views, but this run has 1"),
            ("--size 24x16", "m0/000.png is 12x8, but this run's --size is 24x16"),
            ("--aov depth", "was made with --aov id"),
            ("--aov depth,id,normal", "was made without --aov normal"),
            ("--elevation 5", "does not match this run's cameras"),
            ("--fov 30", "does not match this run's cameras"),
            ("--normalize", "does not match this run's cameras"),
            ("--turntable 8 --shard 1/6", "does not match this run's cameras"),
        ]:
            with self.subTest(flags):
                words = self.batch("out", "--skip-existing", *flags.split(), frames=4)
                self.assert_refused(message, *words)
        self.assert_refused("give the flags that made it, or another folder", *words)
        stats = self.stats(*self.batch("out", "--skip-existing", frames=4))
        self.assertEqual((stats["pictures"], stats["skipped"]), (5, 7))

    def test_the_transforms_alone_tell(self):
        words = ["render", *self.models, "-o", "out/{name}/{frame}.png", *QUICK]
        words += ["--write-cameras", "out/{name}/transforms.json", "--skip-existing"]
        self.call(*words, "--turntable", "4")
        self.assert_refused(
            "lists 4 views, but this run has 8", *words, "--turntable=8"
        )
        words.append("--turntable=4")
        self.assert_refused("transforms.json does not match", *words, "--azimuth=1")
        self.assert_refused("was made without --aov depth", *words, "--aov=depth")
        edited = json.loads(self.read("out/m0/transforms.json")) | {"aabb_scale": 4}
        self.write("out/m0/transforms.json", json.dumps(edited, indent=2))
        self.assertEqual(self.stats(*words, "--spp", "3")["skipped"], 12)

    def test_the_pictures_alone_tell(self):
        for extension in ("png", "jpg", "exr", "pfm", "hdr"):
            words = ["render", "m0.obj", "-o", f"{extension}/{{frame}}.{extension}"]
            words += [*QUICK, "--turntable", "3", "--skip-existing"]
            with self.subTest(extension):
                self.call(*words, "--aov", "normal")
                self.assert_refused("made with --aov normal", *words)
                words += ["--aov", "normal"]
                self.assert_refused("without --aov depth", *words, "--aov=depth,normal")
                self.assert_refused("is 12x8, but", *words, "--size", "8x12")
                self.assertEqual(self.stats(*words)["skipped"], 3)
        words = ["render", "m0.obj", "-o", "{frame}.png", *QUICK, "--skip-existing"]
        self.call(*words, "--turntable=3", "--transparent")
        self.assert_refused("made with --transparent", *words, "--turntable=3")
        words.append("--transparent")
        self.assert_refused("2.png is past the end", *words, "--turntable=2")

    def test_an_aperture_that_was_dropped_tells(self):
        words = ["render", "scene.json", "-o", "a.png", *QUICK, "--aov", "depth"]
        self.write_scene(camera={"aperture": 0.5}, objects=[{"type": "box"}])
        self.call(*words)
        self.write_scene(objects=[{"type": "box"}])
        self.assert_refused("a.camera.json", *words, "--skip-existing")

    def test_a_turntable_that_may_have_grown_is_warned_of(self):
        cameras = ("--write-cameras", "c/transforms.json")
        for folder, flags in ("a", ()), ("b", ("--aov=depth",)), ("c", cameras):
            words = ("render", "m0.obj", "-o", folder + "/{frame}.png", *QUICK, *flags)
            words += ("--turntable=3", "--skip-existing")
            self.assertNotIn("warning", self.call(*words).stderr)
            self.assertNotIn("warning", self.call(*words).stderr)
            (self.folder / folder / "2.png").unlink()
            said = self.call(*words).stderr
            self.assertEqual("are of --turntable 3" in said, not flags)


class Lists(FolderTest):
    def test_a_list_reads_alike_however_it_was_saved(self):
        clean = "# models\nm0.obj\nm1.obj\tother name\nm2.obj\n"
        for saved in [
            clean.replace("\n", "\r").encode(),
            clean.replace("\n", "\r\r\n").encode(),
            clean.replace("\n", "  \n \t \n").encode(),
            clean.replace("\n", "\t\n\t").encode(),
            clean.replace("\n", "\n  ").replace("\t", " \t\t ").encode(),
            clean.replace("\n", "\r\n").encode("utf-16"),
            b'"m0.obj"\n"m1.obj"\t"other name"\n"m2.obj" \n""\n',
        ]:
            with self.subTest(saved):
                (self.folder / "list").write_bytes(saved)
                self.call("render", "--list", "list", "-o", "out/{name}.png", *QUICK)
                names = {"m0.png", "other name.png", "m2.png"}
                self.assertEqual(set(self.files("out")), names)
                shutil.rmtree(self.folder / "out")

    def test_a_space_that_is_part_of_a_name_stays(self):
        self.write("list", self.write(" m0.obj", TRIANGLE))
        self.call("render", "--list", "list", "-o", "out/{name}.png", *QUICK)
        self.assertEqual(set(self.files("out")), {" m0.png"})


class Signals(FolderTest):
    def setUp(self):
        """Starts a render into a pipe that is full, so it cannot end by itself."""
        super().setUp()
        os.mkfifo(self.folder / "a.pfm")
        self.pipe = os.open(self.folder / "a.pfm", os.O_RDWR | os.O_NONBLOCK)
        self.addCleanup(os.close, self.pipe)
        os.write(self.pipe, bytes(1 << 20))
        words = [PROGRAM, "render", CORNELL, "-o", "a.pfm", *QUICK, "--spp=16000000"]
        self.process = subprocess.Popen(
            words, cwd=self.folder, stderr=subprocess.DEVNULL
        )
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.wait_for_sigterm("SigCgt", True)

    def wait_for_sigterm(self, mask, is_set):
        while self.process.poll() is None:
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            bits = int(status.split(f"{mask}:")[1].split()[0], 16)
            if bits >> (signal.SIGTERM - 1) & 1 == is_set:
                return
            time.sleep(0.001)

    def test_a_signal_that_comes_twice_keeps_the_picture(self):
        for _ in range(2):
            self.process.terminate()
            self.wait_for_sigterm("ShdPnd", False)
        os.read(self.pipe, 1 << 20)
        self.assertEqual(self.process.wait(60), -signal.SIGTERM)
        self.assertTrue(os.read(self.pipe, 1 << 20).startswith(b"PF\n12 8\n"))

    def test_a_later_signal_ends_a_run_that_is_stuck(self):
        for _ in range(600):
            self.process.terminate()
            if self.process.poll() is None:
                time.sleep(0.1)
        self.assertEqual(self.process.poll(), -signal.SIGTERM)


class Alpha(FolderTest):
    def test_a_frame_that_the_model_fills_has_alpha_too(self):
        model = self.write("a.obj", TRIANGLE)
        for flags, has_alpha in ((), False), (("--transparent",), True):
            for name in ("a.png", "a.exr"):
                self.call("render", model, "-o", name, *QUICK, *FILLS_THE_FRAME, *flags)
            self.assertEqual(self.read("a.png")[COLOR_TYPE], RGBA if has_alpha else RGB)
            channels = self.read("a.exr").split(b"chlist\0")[1][4:]
            self.assertEqual(channels[:2], b"A\0" if has_alpha else b"B\0")

    def test_resuming_gives_alpha_to_a_frame_that_lacks_it(self):
        words = ("render", self.write("a.obj", TRIANGLE), "-o", "a.png", *QUICK)
        self.call(*words, *FILLS_THE_FRAME)
        self.call(*words, *FILLS_THE_FRAME, "--transparent", "--skip-existing")
        self.assertEqual(self.read("a.png")[COLOR_TYPE], RGBA)


if __name__ == "__main__":
    unittest.main()
