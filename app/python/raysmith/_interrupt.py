"""Lets Ctrl-C stop a call into the C library.

Python runs signal handlers only between its own instructions, so the library's progress callback
runs a few. That is a generator's next step, since a function could be interrupted before it had
reached its `try`.
"""

from collections.abc import Iterator
from ctypes import CFUNCTYPE, c_bool, c_void_p, cast


def keep_going(caught: list[BaseException]) -> Iterator[bool]:
    try:
        yield True  # Python 3.11 blames a signal on what comes before the loop
        while True:
            yield True
    except GeneratorExit:
        return
    except BaseException as interruption:  # noqa: BLE001 - `check` raises it again
        caught.append(interruption)
    while True:
        yield False


class InterruptWatch:
    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.caught: list[BaseException] = []
        steps = keep_going(self.caught)
        next(steps)
        self.callback = CFUNCTYPE(c_bool)(
            steps.__next__
        )  # it needs none of the arguments
        self.address = cast(self.callback, c_void_p).value

    def check(self) -> None:
        if caught := self.caught:
            self.start()
            raise caught[0]
