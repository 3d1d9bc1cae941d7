"""Viewer scripts, under SDL's dummy driver. None depends on where a panel lies."""

import json
import subprocess
import sys
import unittest
from typing import Any

from frozen import (
    DEVICE,
    EVERY_FLAG,
    INPUT,
    PROGRAM,
    STILL_LIFE,
    USAGE,
    ReleaseTest,
    released,
)

SKIPPED = 77
VIEW = "view --device cpu --threads 2 --size 64x48 --spp 2 --bounces 1"


class ViewerTest(ReleaseTest):
    def play(self, words: str, script: str, status: int = 0) -> list[Any]:
        """Gives the lines of JSON that the script printed."""
        line = f"{VIEW} {words} --script -"
        printed = self.call(line, status, script, SDL_VIDEODRIVER="dummy")
        return [json.loads(line) for line in printed.splitlines()]

    def test_status(self) -> None:
        (status,) = self.play(STILL_LIFE, "wait finished\nstatus\nexit\n")
        varying = {
            "build_ms",
            "device_bytes",
            "meshes_built",
            "seconds",
            "full_frames",
            "reduced_frames",
        }
        self.assert_holds(status, released("status.json"), varying)

    def test_it_takes_every_scene_flag(self) -> None:
        script = "wait finished\nstatus\nexit\n"
        (status,) = self.play(f"{STILL_LIFE} {EVERY_FLAG} --size 80x60 --spp 3", script)
        self.assert_holds(status, {"size": [80, 60], "samples": 3})

    def test_a_script_edits_and_saves(self) -> None:
        script = self.read("scripts/edit.txt").decode()
        opened, edited, undone, saved = self.play("", script)
        self.assert_holds(opened, {"objects": 2, "modified": False})
        self.assert_holds(edited, {"objects": 6, "modified": True})
        self.assertEqual(undone["objects"], 5)
        self.assert_holds(
            saved, {"name": "edited.json", "modified": False, "size": [96, 64]}
        )
        counts = {"triangles": 12, "objects": 5, "lights": 1}
        self.assert_holds(self.call_json("info out/edited.json --strict"), counts)

        scene = self.read_json("out/edited.json")
        box = next(item for item in scene["objects"] if item["type"] == "box")
        self.assert_holds(box["position"], [0.0, 2.0, 0.5])
        self.assert_holds(scene["materials"][box["material"]]["color"], [1.0, 0.0, 0.5])
        expected = {
            "render": {"spp": 3},
            "camera": {"fov": 55.0},
            "environment": {"intensity": 2.0},
        }
        self.assert_holds(scene, expected)
        self.assertEqual(self.png_size("out/picture.png"), (96, 64))
        self.assertGreaterEqual(self.png_size("out/window.png"), (96, 64))

    def test_a_script_moves_the_mouse_and_presses_keys(self) -> None:
        objects = [{"type": "sphere", "name": "ball", "radius": 1}]
        camera = {"eye": [0, 0, 5]}
        self.write_json("ball.json", version=1, camera=camera, objects=objects)
        clicked, place, renamed, dropped = self.play(
            "ball.json --size 320x240 --spp 1", self.read("scripts/input.txt").decode()
        )
        self.assertEqual(clicked["selected"], ["ball"])
        self.assertEqual(len(place), 2)
        self.assertEqual(renamed["selected"], ["globe"])
        self.assertEqual(dropped["objects"], 2)
        scene = self.read_json("out/moved.json")
        self.assertGreater(scene["objects"][0]["position"][1], 0.1)
        self.assertLess(scene["camera"]["eye"][2], 4.9)

    def test_a_scene_that_the_release_saved_is_saved_again_whole(self) -> None:
        self.write("script.txt", "save scenes/again.json\nexit\n")
        line = (
            "view scenes/from-viewer.json --device cpu --threads 2 --script script.txt"
        )
        self.call(line, SDL_VIDEODRIVER="dummy")
        info = self.call_json("info scenes/again.json")
        self.assert_holds(info, released("info/from-viewer.json"))

    def test_statuses(self) -> None:
        self.play("", "no-such-command\n", USAGE)
        self.play("", "open absent.json\n", INPUT)
        self.call(f"{VIEW} --script -", DEVICE, "exit\n")


if __name__ == "__main__":
    devices = subprocess.check_output([PROGRAM, "devices", "--json"])
    if not json.loads(devices)["viewer"]["works"]:
        sys.exit(SKIPPED)
    unittest.main()
