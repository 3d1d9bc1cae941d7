"""On a large GPU, the command makes several pictures of a batch at once."""

import json
import subprocess
import sys
import unittest

from support import DEVICE, Case, busy_scene


class Batches(Case):
    def render(self, folder, *words):
        command = [sys.executable, "-m", "raysmith", "render", "--device", DEVICE]
        command += ["a.json", "broken.json", "b.json", "--random-views", "13"]
        command += ["--size", "48x32", "--spp", "3", "--aov", "depth,labels"]
        command += ["-o", folder + "/{name}{frame}.png", "--stats", "-", *words]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False
        )

    def files(self, folder):
        return {p.name: p.read_bytes() for p in (self.folder / folder).iterdir()}

    def test_a_long_batch_gives_the_files_of_its_short_shards(self):
        scene = busy_scene()
        scene.save(self.folder / "a.json")
        scene.add_shape("box", position=(0, 2, 0))
        scene.save(self.folder / "b.json")
        (self.folder / "broken.json").write_text("{")
        whole = self.render("whole")
        self.assertEqual(whole.returncode, 3, whole.stderr)
        self.assertEqual(json.loads(whole.stdout)["pictures"], 26)
        for shard in ("0/2", "1/2"):
            self.render("parts", "--shard", shard)
        self.assertEqual(self.files("whole"), self.files("parts"))


if __name__ == "__main__":
    unittest.main()
