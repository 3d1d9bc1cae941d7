"""A C scene, and who may touch it. Calls run without the GIL, so that alone would not do."""

import threading
import warnings
import weakref
from ctypes import c_void_p
from os import fsdecode
from typing import Any

from ._library import call, library


class SceneHandle:
    """Any number of renderers may read the scene at once, or one thread may call on it."""

    def __init__(self, pointer: c_void_p) -> None:
        self.pointer = pointer
        self.in_use = threading.Lock()
        self.counting = threading.Lock()
        self.readers = 0
        self.adding = (
            threading.RLock()
        )  # a new mesh must not be taken for an unused one
        self.warnings_given = 0
        # At exit, a daemon thread may still be using it.
        weakref.finalize(self, library.raysmith_scene_destroy, pointer).atexit = False

    def __enter__(self) -> c_void_p:
        with self.counting:
            if not self.readers:
                self.in_use.acquire()
            self.readers += 1
        return self.pointer

    def __exit__(self, *_: object) -> None:
        with self.counting:
            self.readers -= 1
            if not self.readers:
                self.in_use.release()

    def call(self, name: str, *arguments: Any) -> Any:
        with self.in_use:
            return call(name, self.pointer, *arguments)

    def give_warnings(self) -> None:
        """Of what loading had to mend or leave out, to whoever called our caller."""
        while text := self.call("scene_warning", self.warnings_given):
            self.warnings_given += 1
            warnings.warn(fsdecode(text), stacklevel=3)
