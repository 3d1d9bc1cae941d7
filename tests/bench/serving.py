"""The viewer in a browser. The client is a script that decodes every frame, and needs the Python
packages Pillow and websocket-client."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

from harness import HERE, Harness, Result, RowError, as_flags, at_least, at_most, note

sys.path.append(str(HERE.parent / "web"))

MOVES_A_SECOND = 125
WARMING_SECONDS = 2


@dataclass
class Frame:
    delay: float  # since the last move that it shows was sent
    size: int
    is_full: bool


def orbit(url: str, view: tuple[int, int], seconds: float) -> list[Frame]:
    from page import Page

    page = Page(url)
    page.show_until(lambda: page.header)
    margins = [
        whole - part
        for whole, part in zip(page.header["size"], page.header["view"][2:])
    ]
    page.send("size", view[0] + margins[0], view[1] + margins[1], 1)
    page.show_until(lambda: tuple(page.header["picture"]) == view)
    x, y = (corner + 20 for corner in page.header["view"][:2])
    page.send("button", x, y, 0, 1)
    sent_at: dict[int, float] = {}
    start = time.monotonic()
    end = start + WARMING_SECONDS + seconds

    def drag() -> None:
        while time.monotonic() < end:
            sent_at[page.inputs + 1] = time.monotonic()
            page.send("move", x + 10 + len(sent_at), y)
            time.sleep(max(start + len(sent_at) / MOVES_A_SECOND - time.monotonic(), 0))

    hand = threading.Thread(target=drag)
    hand.start()
    frames = []
    while data := page.receive(max(end - time.monotonic(), 1e-3)):
        header, _ = page.take(data)
        now = time.monotonic()
        if now > end:
            break
        if (
            header.get("traced")
            and now > start + WARMING_SECONDS
            and header["input"] in sent_at
        ):
            frames.append(
                Frame(
                    now - sent_at[header["input"]],
                    len(data),
                    header["traced"] == "full",
                )
            )
    hand.join()
    page.close()
    if len(frames) < 4:
        raise RowError(f"only {len(frames)} frames came")
    return frames


def report(link: str, frames: list[Frame], seconds: float, must: float) -> Result:
    full = sum(frame.is_full for frame in frames)
    delays = sorted(1e3 * frame.delay for frame in frames)
    note(
        f"{link}: {full} full and {len(frames) - full} reduced frames, of {median(frame.size for frame in frames) / 1e3:.0f} kB; "
        f"delay {median(delays):.0f} ms, and {delays[len(delays) * 95 // 100]:.0f} at the 95th percentile"
    )
    return at_least(f"Browser, {link}: frames a second", full / seconds, "", must)


def delay_ms(frames: list[Frame]) -> float:
    return 1e3 * median(frame.delay for frame in frames)


def serve(bench: Harness) -> Iterator[Result]:
    """`raysmith view --serve`, dragged round a circle inside sponza with 125 moves a second: a view of
    1920x1080, 1 sample, 4 bounces, denoised. Only newly traced frames of the full size count, for
    10 s after 2 of warming up. The delay is from sending a move to having decoded the first frame
    that shows it, for the last move of each frame. First directly, and then through a relay."""
    from relay import Relay

    view, seconds = bench.scaled((1920, 1080), (160, 90)), bench.scaled(10, 2)
    flags: dict[str, Any] = {
        "device": bench.options.device,
        "eye": "-15,20,-3.87",
        "target": "0,20,-3.87",
        "env": "sky",
        "exposure": 4,  # a dark picture would compress too well
        "spp": 1,
        "bounces": 4,
    }
    program = str(bench.program("raysmith"))
    scene = [str(bench.data("sponza.ply")), *bench.scaled(["--denoise"], [])]
    # Without a denoiser this fails at once, where the viewer would only show a message.
    trial = {"size": "8x8", "output": bench.scratch / "trial.png"}
    bench.run(program, "render", *scene, *as_flags(trial | flags))
    with subprocess.Popen(
        [program, "view", *scene, *as_flags(flags), "--serve", "0"],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"XDG_STATE_HOME": str(bench.scratch)},
    ) as server:
        try:
            assert server.stdout
            if not (url := server.stdout.readline().strip()):
                raise RowError("the viewer did not start")
            frames = orbit(url, view, seconds)
            yield report("same machine", frames, seconds, 60)
            yield at_most(
                "Browser, same machine: input to frame", delay_ms(frames), " ms", 50
            )

            port = url.split(":")[2].partition("/")[0]
            with Relay(int(port), megabits=20, round_trip_ms=50) as link:
                frames = orbit(
                    url.replace(f":{port}/", f":{link.port}/"), view, seconds
                )
            yield report("20 Mbit/s and 50 ms", frames, seconds, 30)
            quarter = len(frames) // 4
            first, last = delay_ms(frames[:quarter]), delay_ms(frames[-quarter:])
            yield Result(
                "Browser, that link: delay in the first and last quarters",
                f"{first:.0f}, {last:.0f} ms",
                "no growth",
                met=last < 1.1 * first,
            )
        finally:
            server.terminate()
