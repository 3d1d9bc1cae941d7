"""The programs in docs/examples."""

import json
import re
import subprocess
import sys
import unittest
from importlib.util import find_spec

import numpy as np
from support import ROOT, Case


class Examples(Case):
    def run_example(self, name, *arguments):
        command = [sys.executable, ROOT / "docs/examples" / name, *arguments]
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def test_random_views(self):
        self.run_example("random_views.py", ROOT / "assets/knot.ply", self.folder, "2")
        frames = json.loads((self.folder / "transforms.json").read_text())["frames"]
        self.assertEqual(len(frames), 2)
        self.assertEqual(len(list(self.folder.glob("*.png"))), 2)
        depth = np.load(self.folder / "depth.npy")
        self.assertTrue(
            0.05 < (depth > 0).mean() < 0.5 and 1.7 < depth[depth > 0].min()
        )
        self.assertFalse(depth[:, [0, -1]].any() or depth[:, :, [0, -1]].any())

    def test_lidar(self):
        said = self.run_example(
            "lidar.py", ROOT / "assets/knot.ply", self.folder / "points.npy"
        )
        returns, from_floor = map(int, re.findall(r"\d+", said))
        points = np.load(self.folder / "points.npy")
        self.assertEqual(points.shape, (returns, 4))
        on_model = points[points[:, 1] > points[:, 1].min() + 1e-4]
        self.assertAlmostEqual(len(on_model), returns - from_floor, delta=3)
        self.assertTrue(len(on_model) > 500 and abs(on_model[:, :3]).max() < 0.501)

    def test_worlds(self):
        self.run_example("worlds.py", self.folder)
        self.assertEqual(
            len({path.read_bytes() for path in self.folder.glob("*.png")}), 8
        )

    @unittest.skipUnless(find_spec("torch"), "needs PyTorch")
    def test_fitting_a_mesh_to_depth(self):
        first, last = map(
            float, re.findall(r"\d\.\d+", self.run_example("fit_depth.py", "80"))
        )
        self.assertLess(last, first / 10)


if __name__ == "__main__":
    unittest.main()
