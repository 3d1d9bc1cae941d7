"""Runs the viewer with its script on a pipe, so that a test can ask how it stands."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable
from typing import Any

from program import PROGRAM, ProgramTest

PATIENCE_SECONDS = 120


class Viewer:
    def __init__(self, test: "ViewerTest", words: tuple[str, ...]) -> None:
        self.test = test
        self.log = test.folder / f"viewer-{time.monotonic_ns()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [
                    PROGRAM,
                    "view",
                    "--script",
                    "-",
                    "--device",
                    "cpu",
                    "--threads",
                    "1",
                    *words,
                ],
                cwd=test.folder,
                env=test.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        test.addCleanup(self.kill)

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def messages(self) -> str:
        return self.log.read_text(encoding="utf-8")

    def run(self, *lines: str) -> None:
        assert self.process.stdin
        self.process.stdin.write("".join(line + "\n" for line in lines))
        self.process.stdin.flush()

    def ask(self, *lines: str) -> Any:
        assert self.process.stdout
        self.run(*lines)
        ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
        answer = self.process.stdout.readline() if ready else ""
        self.test.assertTrue(answer, f"no answer to {lines}:\n{self.messages()}")
        return json.loads(answer)

    def status(self, *lines_before: str) -> Any:
        return self.ask(*lines_before, "status")

    def wait_until(self, holds: Callable[[Any], object]) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(status := self.status()):
            self.test.assertLess(
                time.monotonic(), deadline, f"{status}\n{self.messages()}"
            )
            time.sleep(0.05)
        return status

    def wait_for(self, **wanted: object) -> Any:
        return self.wait_until(
            lambda status: all(status[key] == wanted[key] for key in wanted)
        )

    def assert_ends(self, *lines_before: str, status: int = 0) -> None:
        if lines_before:
            self.run(*lines_before)
        self.test.assertEqual(
            self.process.wait(PATIENCE_SECONDS), status, self.messages()
        )


class ViewerTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        # No test may reach the desktop, or the autosaves, of whoever runs it.
        private = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "GDK_SCALE")
        self.environment = {
            key: os.environ[key] for key in os.environ if key not in private
        }
        self.environment |= {
            "SDL_VIDEODRIVER": "dummy",
            "XDG_STATE_HOME": str(self.folder / "state"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }

    def start(self, *words: str) -> Viewer:
        return Viewer(
            self, ("--size", "400x480", "--spp", "1", "--bounces", "1", *words)
        )

    def saved(self, name: str) -> Any:
        return json.loads(self.read(name))

    def assert_render_gives(self, scene: str, picture: str, status: Any) -> None:
        size = "{}x{}".format(*status["size"])
        self.call(
            "render", scene, "--size", size, "--device", "cpu", "-o", "render.png"
        )
        self.assertTrue(
            self.read(picture) == self.read("render.png"), "the pictures differ"
        )
