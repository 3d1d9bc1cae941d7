"""Python's scene.view()."""

import contextlib
import io
import os
import subprocess
import sys
import time
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from page import Page
from program import ProgramTest

import raysmith as rs

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
FACES = [(0, 1, 2), (0, 2, 3)]
DOWN, UP, CTRL = 1, 0, 2


class Following(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_STATE_HOME=str(self.folder)))
        self.scene = rs.Scene(env="none", spp=1, bounces=0, tonemap="none")
        self.square = self.scene.add_mesh(
            SQUARE, FACES, name="square", material={"emission": (1, 0, 0)}
        )

    def watch(self):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.view = self.enterContext(
                self.scene.view(device="cpu", threads=1, two_sided=True)
            )
        self.assertEqual(printed.getvalue(), f"{self.view.url}\n{self.view.tunnel}\n")
        self.page = Page(self.view.url)
        self.addCleanup(self.page.close)

    def middle_of(self, channel):
        """Across the picture, from 0 to 1, of what has that colour."""
        columns = (
            np.nonzero(np.asarray(self.page.layers[0])[..., channel] > 200)[1]
            if self.page.header
            else []
        )
        return (
            columns.mean() / self.page.layers[0].width if len(columns) > 20 else np.nan
        )

    def shows_card(self):
        x, y, width, _ = self.page.header["view"]
        return self.page.layers[1].getpixel((x + width // 3, y + 50))[3] > 0

    def press(self, key, modifiers=0):
        self.page.send("key", key, DOWN, modifiers, -1)
        self.page.send("key", key, UP, 0, -1)

    def test_it_shows_each_kind_of_change(self):
        self.watch()
        self.page.show_until(lambda: abs(self.middle_of(0) - 0.5) < 0.02)
        self.square.vertices = SQUARE + (0.5, 0, 0)
        self.page.show_until(lambda: self.middle_of(0) > 0.6)
        self.square.position = (-1, 0, 0)
        self.page.show_until(lambda: self.middle_of(0) < 0.4)
        self.square.set_material(emission=(0, 1, 0))
        self.page.show_until(lambda: self.middle_of(1) < 0.4)
        self.scene.set(eye=(-0.5, 0, 5), target=(-0.5, 0, 0))
        self.page.show_until(lambda: abs(self.middle_of(1) - 0.5) < 0.02)
        changes = self.scene._handle.changes
        self.scene.objects[0].vertices.sum()
        self.assertEqual(self.scene._handle.changes, changes, "reading is no change")

    def test_a_drag_goes_on_through_updates(self):
        self.watch()
        self.page.show_until(lambda: self.middle_of(0) > 0)
        self.page.send("move", 300, 100)
        self.page.send("button", 300, 100, 1, 1)
        self.page.send("move", 310, 100)
        for step, channel in enumerate((1, 2, 0), 1):
            before = self.middle_of(channel - 1)
            self.square.set_material(emission=np.eye(3)[channel])
            self.page.show_until(lambda channel=channel: self.middle_of(channel) > 0)
            self.page.send("move", 310 + 25 * step, 100)
            self.page.show_until(
                lambda channel=channel, least=before + 0.04: (
                    self.middle_of(channel) > least
                )
            )

    def test_edits_there_hold_updates_up_and_can_be_saved(self):
        self.watch()
        self.page.show_until(lambda: self.middle_of(0) > 0)
        self.press("a", CTRL)
        self.press("g", CTRL)
        self.page.show_until(lambda: "*" in self.page.header["title"])
        self.assertFalse(self.shows_card())
        self.square.set_material(emission=(0, 1, 0))
        self.page.show_until(self.shows_card)
        self.assertGreater(self.middle_of(0), 0)
        self.press("s", CTRL)
        self.page.send("text", str(self.folder / "kept.json"))
        self.press("Return")
        self.page.show_until(lambda: self.middle_of(1) > 0)
        self.view.close()
        kept = rs.load(self.folder / "kept.json")
        np.testing.assert_array_equal(kept["square"].vertices, SQUARE)
        self.assertIsNotNone(kept["square"].parent)
        self.assertIsNone(self.square.parent)

    def test_closing_and_a_notebook(self):
        self.watch()
        self.assertIn(f'<iframe src="{self.view.url}"', self.view._repr_html_())
        self.page.show_until(lambda: self.page.header)
        self.view.close()
        self.assertEqual(self.page.wait_for_farewell()[0], 4001)
        self.assertFalse(self.view._folder.exists())

    def test_errors_are_raised(self):
        with self.assertRaisesRegex(rs.UsageError, "did you mean --denoise"):
            self.scene.view(denoised=True)
        self.watch()
        with self.assertRaisesRegex(rs.DeviceError, "Address already in use"):
            self.scene.view(int(self.view.url.split(":")[2].partition("/")[0]))

    def test_the_viewer_ends_with_its_python(self):
        for ending in ("", "os.kill(os.getpid(), 9)"):
            program = f"import os, raysmith\nprint(raysmith.Scene().view(device='cpu')._process.pid, flush=True)\n{ending}"
            printed = subprocess.run(
                [sys.executable, "-c", program],
                stdout=subprocess.PIPE,
                env=os.environ | {"TMPDIR": str(self.folder)},
                timeout=120,
                check=False,
            ).stdout
            deadline = time.monotonic() + 120
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                while Path(f"/proc/{int(printed.split()[-1])}/cmdline").read_bytes():
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.05)


if __name__ == "__main__":
    unittest.main()
