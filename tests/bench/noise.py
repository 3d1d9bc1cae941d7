"""The row that measures how soon a picture is clean, on scenes with hard light."""

import math
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import Harness, Result, at_least, note, read_pfm

# For each scene: the cost of raysmith 0.1 and of Mitsuba 3.9.1 on an H100, and the gain required.
SCENES = {
    "many-lights": (0.0249, 0.165, 6),
    "window": (0.00574, 0.0463, 2),
    "pane": (8.12, 42.4, 200),
    "ajar": (0.0328, 0.136, 3),
    "bulbs": (0.326, 1.36, 8),
    "caustic": (0.0447, 0.133, 8),
    "living-room": (0.00766, 0.0352, 2),
    "plates": (0.0000149, 0.000503, 0.87),
}
SEEDS = range(1, 5)


def make_scenes(bench: Harness) -> dict[str, Path]:
    packed, folder = bench.data("living-room.tar.xz"), bench.scratch / "light"
    bench.run(sys.executable, packed.with_name("make.py"), folder)
    with tarfile.open(packed) as archive:
        archive.extractall(folder)
    files = {name: folder / f"{name}.json" for name in SCENES}
    return files | {"living-room": folder / "living-room" / "scene.json"}


def cost_of(bench: Harness, scene: Path, reference: Any) -> float:
    scale = bench.scaled(8, 1)
    truth = reference.repeat(scale, 0).repeat(scale, 1)
    flags = {
        "size": f"{truth.shape[1]}x{truth.shape[0]}",
        "integrator": "auto",
        "bounces": 12,
        "spp": 1_000_000,
        "time": bench.scaled(0.5, 0.05),
        "output": bench.scratch / "noisy.pfm",
    }
    pictures, milliseconds = [], []
    for seed in SEEDS:
        stats = bench.render_command(scene, seed=seed, **flags)
        pictures.append(read_pfm(flags["output"]))
        milliseconds.append(stats["build_ms"] + stats["render_ms"])
    # A lamp may be smaller than a pixel of the reference; a firefly is in only one picture.
    level = np.maximum(truth, np.min(pictures, 0))
    variance = np.mean(np.var(pictures, 0, ddof=1) / (level**2 + 0.01))
    return float(variance * np.mean(milliseconds) / 1e3)


def noise(bench: Harness) -> Iterator[Result]:
    """Cost is variance times the seconds of building and rendering: 768x512, 12 bounces, half a
    second. The variance is that between four seeds, over the pixel's level squared plus 0.01."""
    gains = []
    for name, scene in make_scenes(bench).items():
        released, mitsuba, must = SCENES[name]
        cost = cost_of(bench, scene, read_pfm(bench.data(f"{name}.pfm")))
        note(f"cost {cost:.3g}: {mitsuba / cost:.3g} times as soon as Mitsuba")
        gains.append(released / cost)
        yield at_least(f"Clean sooner than 0.1, {name}", gains[-1], "x", must)
    mean = math.prod(gains) ** (1 / len(gains))
    yield at_least("Clean sooner than 0.1, geometric mean", mean, "x", 6, "15x")
