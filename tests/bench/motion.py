"""The row that poses a crowd."""

import json
import random
from collections.abc import Iterator
from statistics import median

from harness import Harness, Result, at_most, note


def foxes(bench: Harness) -> Iterator[Result]:
    """1,000 foxes, each at its own point of the clip "Run" and moving along keyframes. The wall time
    from a new frame's time until the world is ready for rays. Median of 98 frames."""
    chance, fox = random.Random(0), str(bench.data("Fox.glb"))
    objects = [
        {"type": "mesh", "file": fox, "clip": "Run", "loop": True}
        | {"clip_start": -chance.random(), "rotation": [0, chance.uniform(-20, 20), 0]}
        | {
            "keys": [
                {"time": time, "position": [n % 40 * 90, 0, n // 40 * 220 + 300 * time]}
                for time in (0, 10)
            ]
        }
        for n in range(bench.scaled(1000, 10))
    ]
    scene = bench.scratch / "foxes.json"
    scene.write_text(json.dumps({"version": 2, "objects": objects}))
    first, *later = bench.measure("frames", scene, runs=bench.scaled(99, 3))["frame_ms"]
    note(f"the first frame takes {first:.1f} ms")
    yield at_most("A frame of 1,000 running foxes", median(later), " ms", 2)
