"""Drives the viewer under Xvfb with real mouse and key events. The script's pipe only asks."""

import os
import shutil
import subprocess
import sys
import unittest

from live_viewer import Viewer, ViewerTest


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
                "1280x900x24",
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

    def open_window(self, *words: str) -> Viewer:
        self.viewer = self.start("--spp", "2", "--bounces", "3", "--seed", "5", *words)
        self.viewer.status()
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
        self.answer_with(name)

    def answer_with(self, name: str) -> None:
        self.viewer.wait_for(dialog="file")
        self.xdotool("type", name)
        self.xdotool("key", "Return")
        self.viewer.wait_for(dialog=None)

    def press(self, *keys: str) -> None:
        """Returns once the viewer has taken them."""
        self.xdotool("key", *keys)
        x, y = self.viewer.ask("locate")
        self.move_to(max(x, 1) ^ 1, max(y, 0))

    def enter(self, field: str, text: str) -> None:
        self.click(field)
        self.xdotool("type", "--", text)
        self.press("Return")


def main() -> None:
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        print("skipped: needs Xvfb and xdotool")
        sys.exit(77)
    unittest.main()
