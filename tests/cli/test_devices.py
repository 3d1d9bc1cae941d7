import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from program import CORNELL, DEVICE, PROGRAM, ProgramTest


class Devices(ProgramTest):
    def built_with(self, part):
        rows = self.call("--version").stdout.splitlines()[1:]
        return dict(row.split(None, 1) for row in rows)[part] != "no"

    def render(self, *flags, status=0):
        tiny = ("--size", "4x4", "--spp", "1", "-o", "a.png")
        return self.call("render", CORNELL, *tiny, *flags, status=status).stderr

    def test_each_device_fares_as_render_finds(self):
        found = self.call_json("devices")
        gpus = found["cuda"]["gpus"]
        for gpu in gpus:
            self.render("--device", gpu["device"], status=0 if gpu["works"] else DEVICE)
            self.assertEqual(gpu["works"], gpu["problem"] is None)
            self.assertIn(gpu["denoises"], (False, found["denoiser"]["works"]))
            self.assertGreater(gpu["memory_bytes"], 1 << 30)
            self.assertIn(gpu["name"], self.call("devices").stdout)
        self.render("--device", f"cuda:{len(gpus)}", status=DEVICE)
        self.assertEqual(found["cpu"]["threads"], len(os.sched_getaffinity(0)))

    @mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="")
    def test_no_gpu_is_explained_and_is_no_failure(self):
        cuda = self.call_json("devices")["cuda"]
        self.assertEqual(cuda["gpus"], [])
        self.assertIn(cuda["problem"], self.render("--device", "cuda", status=DEVICE))
        self.assertIn(f"no GPU: {cuda['problem']}\n", self.call("devices").stdout)
        self.assertEqual("without CUDA" in cuda["problem"], not self.built_with("CUDA"))

    def test_what_was_built_in_loads(self):
        found = self.call_json("devices")
        self.assertEqual(found["viewer"]["works"], self.built_with("viewer"))
        self.assertEqual(found["assimp"]["works"], self.built_with("Assimp"))
        self.render("--denoise", status=0 if found["denoiser"]["works"] else DEVICE)

    @mock.patch.dict(os.environ, RAYSMITH_OIDN="/nowhere/oidn.so")
    def test_a_missing_library_is_named(self):
        denoiser = self.call_json("devices")["denoiser"]
        self.assertFalse(denoiser["works"])
        self.assertIn("/nowhere/oidn.so", denoiser["problem"])
        self.assertRegex(self.call("devices").stdout, "denoiser +absent: .*/nowhere/")

    def test_the_viewer_is_not_taken_from_the_working_folder(self):
        (self.folder / "bin").mkdir()
        alone = shutil.copy(PROGRAM, self.folder / "bin")
        for module in Path(PROGRAM).parent.glob("libraysmith-view.so"):
            (self.folder / module.name).symlink_to(module)
        result = subprocess.run(
            [alone, "devices"], cwd=self.folder, capture_output=True, check=True
        )
        self.assertIn(b"libraysmith-view.so is missing", result.stdout)


if __name__ == "__main__":
    unittest.main()
