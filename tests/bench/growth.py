"""Rows for work that must grow no faster than its input, each at one and ten times the size."""

import json
import struct
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness import Harness, Result, at_most

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
PIXEL = b"PF 1 1 -1\n" + struct.pack("<3f", 1, 1, 1)

# Fills a folder with so many items, and gives the program's arguments.
Maker = Callable[[Harness, Path, int], list[Any]]


def batch_of(
    bench: Harness, folder: Path, count: int, text: str, env: Any
) -> list[Any]:
    models = [folder / f"{i}.obj" for i in range(count)]
    for model in models:
        model.write_text(text)
    (folder / "list.txt").write_text("".join(f"{model}\n" for model in models))
    words = ["render", "--list", folder / "list.txt", "-o", folder / "out/{name}.png"]
    return [
        *words,
        "--size=8x8",
        "--spp=1",
        "--env",
        env,
        "--device",
        bench.options.device,
    ]


def plain_models(bench: Harness, folder: Path, count: int) -> list[Any]:
    return batch_of(bench, folder, count, TRIANGLE, "sky")


def lost_libraries(bench: Harness, folder: Path, count: int) -> list[Any]:
    return batch_of(
        bench, folder, count, "mtllib lost.mtl\nusemtl m\n" + TRIANGLE, "sky"
    )


def studio(bench: Harness, folder: Path, count: int) -> list[Any]:
    return batch_of(bench, folder, count, TRIANGLE, "studio")


def panorama(bench: Harness, folder: Path, count: int) -> list[Any]:
    return batch_of(bench, folder, count, TRIANGLE, bench.data("rooitou_park_1k.hdr"))


def images(_: Harness, folder: Path, count: int) -> list[Any]:
    names = [f"{i}.pfm" for i in range(count)]
    for name in names:
        (folder / name).write_bytes(PIXEL)
    materials = {name: {"textures": {"color": name}} for name in names}
    (folder / "scene.json").write_text(
        json.dumps({"version": 1, "materials": materials})
    )
    return ["info", folder / "scene.json"]


def seconds(bench: Harness, make: Maker, count: int) -> float:
    folder = bench.scratch / f"{make.__name__}-{count}"
    folder.mkdir()
    words = make(bench, folder, count)
    start = time.perf_counter()
    bench.run(bench.program("raysmith"), *words)
    return time.perf_counter() - start


def growth(bench: Harness) -> Iterator[Result]:
    """Batches of triangles in one folder, at 8x8 and one sample, and a scene file of many
    images, from start to exit. Ten times the items may take fifteen times as long."""
    for what, make, full in (
        ("OBJ files with no mtllib", plain_models, 200),
        ("OBJ files whose library is lost", lost_libraries, 200),
        ("inputs in the studio", studio, 20),
        ("inputs under one 1K panorama", panorama, 20),
        ("images in a scene file", images, 3000),
    ):
        count = bench.scaled(full, 2)
        small, large = (seconds(bench, make, n) for n in (count, 10 * count))
        yield Result(
            f"{count:,} and {10 * count:,} {what}", f"{small:.3g} s, {large:.3g} s"
        )
        yield at_most(f"Ten times the {what}", large / small, "x", 15)
