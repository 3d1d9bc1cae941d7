"""Lets Ctrl-C stop a call into the C library.

Python runs signal handlers only between its own instructions, so the library's progress callback
runs a few. That is a generator's next step, since a function could be interrupted before it had
reached its `try`.
"""

from collections.abc import Iterator
from ctypes import CFUNCTYPE, c_bool, c_void_p, cast


def keep_going(caught: list[BaseException]) -> Iterator[bool]:
    while True:
        try:
            while True:
                yield not caught
        except GeneratorExit:
            return
        except BaseException as interruption:  # noqa: BLE001 - `check` raises it again
            caught.append(interruption)


class InterruptWatch:
    def __init__(self) -> None:
        self.caught: list[BaseException] = []
        steps = keep_going(self.caught)
        next(steps)
        self.callback = CFUNCTYPE(c_bool)(steps.__next__)  # it needs none of the arguments
        self.address = cast(self.callback, c_void_p).value

    def check(self) -> None:
        if self.caught:
            first = self.caught[0]
            self.caught.clear()
            raise first
