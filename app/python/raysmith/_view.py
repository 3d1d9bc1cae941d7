"""A scene in a browser. The viewer is a process of its own, and is sent copies of the scene, so
that nothing which happens there can block or crash the caller.
"""

import atexit
import html
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from raysmith_launcher import packaged

from ._errors import BY_STATUS, DeviceError, Error
from ._handle import SceneHandle
from ._library import call, encode, spell_all

FASTEST_SECONDS = 1 / 30
UNWATCHED_SECONDS = 0.25
# Edits wait while a copy is made. This is the most of the caller's time that copies take.
COPYING_SHARE = 0.1


def as_flags(options: Mapping[str, Any]) -> list[bytes]:
    return [
        b"--" + name + (b"" if value == b"true" else b"=" + value)
        for name, value in spell_all(options)
        if value != b"false"
    ]


class View:
    """What `Scene.view` gives. It serves until it is closed, or Python ends."""

    url: str
    """The address to open. Whoever has it can read and write your files."""
    tunnel: str
    """The `ssh` command that makes that address work on another machine."""

    def __init__(
        self, scene: SceneHandle, port: int, options: Mapping[str, Any]
    ) -> None:
        self._scene = scene
        self._owner = os.getpid()
        self._closing = threading.Event()
        self._folder = Path(tempfile.mkdtemp(prefix="raysmith-view-"))
        self._feeder = threading.Thread(target=self._keep_up, daemon=True)
        flags = as_flags({**options, "serve": port, "script": "-"})
        with (self._folder / "log").open("wb") as log:
            # In a session of its own, it does not get the Ctrl-C that stops a loop.
            self._process = subprocess.Popen(
                [encode(packaged("bin/raysmith")), b"view", *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                start_new_session=True,
            )
        atexit.register(self.close)
        try:
            self.url, self.tunnel = self._read_line(), self._read_line()
            self._send_copy()
        except (EOFError, BrokenPipeError):
            failure = self._failure()
            self.close()
            raise failure from None
        except BaseException:
            self.close()
            raise
        self._feeder.start()

    def _failure(self) -> Error:
        status = self._process.wait()
        said = os.fsdecode((self._folder / "log").read_bytes()).rpartition(
            "raysmith: "
        )[2]
        return BY_STATUS.get(status, DeviceError)(
            said.strip() or f"the viewer ended with status {status}"
        )

    def _read_line(self) -> str:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return os.fsdecode(line).strip()
        raise EOFError

    def _ask_status(self, before: bytes = b"") -> Any:
        assert self._process.stdin
        self._process.stdin.write(before + b"status\n")
        return json.loads(self._read_line())

    def _send_copy(self) -> None:
        """Returns once the viewer has taken it."""
        copy = self._folder / "copy"
        copy.mkdir()
        try:
            with self._scene as pointer:
                self._sent_changes = self._scene.changes
                start = time.monotonic()
                call("scene_save", pointer, encode(copy / "scene.json"))
                self._next_copy_at = start + (time.monotonic() - start) / COPYING_SHARE
            self._ask_status(b'follow "%s"\n' % encode(copy / "scene.json"))
        finally:
            shutil.rmtree(copy, ignore_errors=True)

    def _keep_up(self) -> None:
        try:
            while not self._closing.wait(
                max(self._next_copy_at - time.monotonic(), FASTEST_SECONDS)
            ):
                if self._scene.changes == self._sent_changes:
                    continue
                if not self._ask_status()["watched"]:
                    self._closing.wait(UNWATCHED_SECONDS)
                    continue
                try:
                    self._send_copy()
                except Error as error:
                    warnings.warn(f"the view is out of date: {error}", stacklevel=1)
        except (EOFError, BrokenPipeError):
            if self._process.wait() and not self._closing.is_set():
                warnings.warn(f"the view has ended: {self._failure()}", stacklevel=1)

    def close(self) -> None:
        """Ends the viewer. Edits that were made there and not saved go into its autosave."""
        if os.getpid() != self._owner:
            return
        atexit.unregister(self.close)
        self._closing.set()
        self._process.terminate()
        if self._feeder.is_alive():
            self._feeder.join()
        with self._process:
            shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self) -> "View":  # noqa: PYI034 (Python 3.10 has no Self)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<raysmith.View at {self.url}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (
            f'<iframe src="{url}" style="width: 100%; height: 640px; border: 0"></iframe>'
            f'<a href="{url}" target="_blank" rel="noreferrer">Open in a tab</a>'
        )
