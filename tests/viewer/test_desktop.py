"""Builds a scene under Xvfb with real mouse and key events. The script's pipe only asks."""

import os
import shutil
import subprocess
import sys
import unittest

from live_viewer import Viewer, ViewerTest
from program import TRIANGLE


class DesktopTest(ViewerTest):
    def setUp(self) -> None:
        super().setUp()
        reading, writing = os.pipe()
        server = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                str(writing),
                "-screen",
                "0",
                "1280x800x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ],
            pass_fds=[writing],
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        os.close(writing)
        with open(reading) as announced:
            display = announced.readline().strip()
        self.assertTrue(display, "Xvfb did not start")
        self.environment |= {
            "DISPLAY": f":{display}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
        }

    def xdotool(self, *words: object) -> str:
        return subprocess.check_output(
            ["xdotool", *map(str, words)], env=self.environment, text=True, timeout=120
        )

    def open_window(self) -> Viewer:
        self.viewer = self.start("--spp", "2", "--bounces", "3", "--seed", "5")
        self.viewer.wait_for(size=[400, 480])
        self.window = self.xdotool(
            "search", "--sync", "--onlyvisible", "--name", "raysmith"
        ).split()[0]
        # No window manager is there to give it the keyboard.
        self.xdotool(
            "windowmove",
            "--sync",
            self.window,
            0,
            0,
            "windowfocus",
            "--sync",
            self.window,
        )
        return self.viewer

    def point_at(self, place: str) -> list[int]:
        """Returns once the viewer has seen the mouse there, and so every event before."""
        at: list[int] = self.viewer.ask(f"locate {place}")
        self.move_to(at[0], at[1] + 1)
        self.move_to(*at)
        return at

    def move_to(self, x: int, y: int) -> None:
        self.xdotool("mousemove", x, y)
        self.viewer.wait_until(lambda _: self.viewer.ask("locate") == [x, y])

    def click(self, *places: str) -> None:
        for place in places:
            x, y = self.point_at(place)
            self.xdotool("click", 1)
            self.move_to(x + 1, y)

    def drag(self, place: str, right: int, down: int) -> None:
        x, y = self.point_at(place)
        self.xdotool("mousedown", 1)
        for step in (1, 2, 3):
            self.move_to(x + right * step // 3, y + down * step // 3)
        self.xdotool("mouseup", 1)

    def choose_file(self, keys: str, name: str) -> None:
        self.xdotool("key", keys)
        self.viewer.wait_for(dialog="file")
        self.xdotool("type", name)
        self.xdotool("key", "Return")
        self.viewer.wait_for(dialog=None)

    def test_a_scene_built_by_hand_renders_as_it_looked(self) -> None:
        self.write("sail.obj", TRIANGLE)
        viewer = self.open_window()
        self.click("Add", "Sphere", "Add", "Cylinder", "Add", '"Point light"')
        viewer.wait_for(objects=5, selected=["Point light"])
        self.choose_file("ctrl+i", "sail.obj")
        viewer.wait_for(objects=6, selected=["sail.obj"], undo_steps=4)

        self.click("200 250")
        viewer.wait_for(selected=["Sphere"])
        self.drag('"handle y"', 0, -60)
        viewer.wait_for(undo_steps=5)
        self.click("Metal")
        viewer.wait_for(undo_steps=6)
        self.drag("Roughness", 45, 0)
        viewer.wait_for(undo_steps=7)
        self.drag("30 30", 45, 15)

        self.xdotool("key", "Delete")
        viewer.wait_for(objects=5, undo_steps=8)
        self.xdotool("key", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z")
        viewer.wait_for(objects=6, undo_steps=4)
        self.xdotool("key", "ctrl+shift+z", "ctrl+shift+z", "ctrl+shift+z")
        viewer.wait_for(undo_steps=7)
        self.choose_file("ctrl+s", "built")
        status = viewer.wait_for(
            name="built.json", modified=False, finished=True, samples=2
        )
        self.xdotool("key", "F12")
        viewer.wait_until(lambda _: (self.folder / "built-001.png").exists())
        self.assertEqual(
            self.xdotool("getwindowname", self.window), "built.json - raysmith\n"
        )
        self.xdotool("key", "ctrl+q")
        viewer.assert_ends()

        scene = self.saved("built.json")
        objects = {each["name"]: each for each in scene["objects"]}
        x, y, z = objects["Sphere"]["position"]
        self.assertTrue(x == 0 and 1 < y < 1.5 and z == 0, (x, y, z))
        self.assertEqual(objects["sail.obj"]["file"], "sail.obj")
        self.assertEqual(scene["materials"]["Sphere"]["type"], "metal")
        self.assertGreater(scene["materials"]["Sphere"]["roughness"], 0.3)
        self.assertNotEqual(scene["camera"]["eye"], [3, 2.5, 6.5])
        self.assert_render_gives("built.json", "built-001.png", status)

    def test_the_window_can_be_resized_hidden_and_made_tiny(self) -> None:
        viewer = self.open_window()
        geometry = self.xdotool("getwindowgeometry", "--shell", self.window)
        size = {
            key: int(value)
            for key, value in (line.split("=") for line in geometry.split())
        }
        self.xdotool("windowsize", self.window, 40, 30)
        viewer.wait_for(size=[1, 1], finished=True, error=None)
        self.xdotool("windowunmap", "--sync", self.window)
        self.assertTrue(viewer.status("add box", "wait finished")["finished"])
        self.xdotool("windowmap", "--sync", self.window)
        self.xdotool(
            "windowsize", self.window, size["WIDTH"] - 100, size["HEIGHT"] - 280
        )
        frames = viewer.wait_for(size=[300, 200], finished=True)["full_frames"]
        viewer.run("orbit 10")
        viewer.wait_until(lambda status: status["full_frames"] > frames)


if __name__ == "__main__":
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        print("skipped: needs Xvfb and xdotool")
        sys.exit(77)
    unittest.main()
