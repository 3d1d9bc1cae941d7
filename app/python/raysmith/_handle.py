"""A C scene, and who may touch it. Calls run without the GIL, so that alone would not do."""

import os
import threading
import warnings
import weakref
from ctypes import c_void_p
from typing import Any, NoReturn

from ._library import call, changes_scene, library

# A fork copies a lock that another thread holds, but not the thread that would release it.
LOCK_HOLDERS: weakref.WeakSet[Any] = weakref.WeakSet()


def renew_locks() -> None:
    for holder in LOCK_HOLDERS:
        holder._make_locks()


os.register_at_fork(after_in_child=renew_locks)


def refuse_pickling(_: object) -> NoReturn:
    raise TypeError(
        "a scene or a renderer cannot be pickled or copied; make one in each process, "
        "or save the scene and load it there"
    )


class SceneHandle:
    """Any number of renderers may read the scene at once, or one thread may call on it."""

    def __init__(self, pointer: c_void_p) -> None:
        self.pointer = pointer
        self._make_locks()
        LOCK_HOLDERS.add(self)
        self.warnings_given = 0
        self.changes = 0
        self.file_stamps: dict[bytes, tuple[int, ...]] = {}
        # At exit, a daemon thread may still be using it.
        weakref.finalize(self, library.raysmith_scene_destroy, pointer).atexit = False

    def _make_locks(self) -> None:
        self.in_use = threading.Lock()
        self.counting = threading.Lock()
        self.readers = 0
        # A new mesh must not be taken for an unused one.
        self.adding = threading.RLock()

    __reduce__ = refuse_pickling

    def forget_if_changed(self, path: bytes) -> None:
        """The library reads each path once, but a loop may write one file again and again."""
        try:
            file = os.stat(path)
        except OSError:
            return  # loading says why
        stamp = file.st_ino, file.st_size, file.st_mtime_ns
        if self.file_stamps.setdefault(os.path.abspath(path), stamp) != stamp:
            self.call("mesh_forget_file", path)
            self.file_stamps[os.path.abspath(path)] = stamp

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
            self.changes += changes_scene(name)
            return call(name, self.pointer, *arguments)

    def give_warnings(self) -> None:
        """Of what loading had to mend or leave out, to whoever called our caller."""
        while text := self.call("scene_warning", self.warnings_given):
            self.warnings_given += 1
            warnings.warn(os.fsdecode(text), stacklevel=3)
