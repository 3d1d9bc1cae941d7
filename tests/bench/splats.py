"""The rows for Gaussian splats."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from harness import HERE, Harness, Result, at_least, at_most, note, read_pfm

sys.path.append(str(HERE.parent / "python"))

COLUMNS, ROWS = 8, 4


def read_records(path: Path) -> tuple[bytes, Any]:
    """Of a PLY file that holds nothing but floats."""
    header, end, body = path.read_bytes().partition(b"end_header\n")
    names = [
        line.split()[2]
        for line in header.decode().splitlines()
        if line.startswith("property")
    ]
    return header + end, np.frombuffer(body, [(name, "<f4") for name in names])


def columns_of(records: Any, stem: str) -> Any:
    names = [name for name in records.dtype.names if name.startswith(stem)]
    return np.stack([records[name] for name in names], 1).astype(float)


def centers_of(records: Any) -> Any:
    return np.stack([records[axis] for axis in "xyz"], 1).astype(float)


def splats(bench: Harness) -> Iterator[Result]:
    """32 copies of the playbot, 8 by 4 on the ground, merged into one set of 992,000 splats. From
    above they fill a view of 1920x1080. The build is from host memory, uploads included: the
    median of 5, after the first in the process. Tracing is the median of 5 times 16 samples."""
    header, one = read_records(bench.data("playbot.ply"))
    low, high = np.percentile(centers_of(one), [0.5, 99.5], axis=0)
    step = high - low
    merged = np.tile(one, (ROWS, COLUMNS, 1))
    merged["x"] += step[0] * np.arange(COLUMNS)[:, None]
    merged["z"] += step[2] * np.arange(ROWS)[:, None, None]
    path = bench.scratch / "playbots.ply"
    path.write_bytes(
        header.replace(b"vertex %d" % len(one), b"vertex %d" % merged.size)
        + merged.tobytes()
    )

    target = low + step * (COLUMNS / 2, 1, ROWS / 2)
    half_height = min(ROWS * step[2], COLUMNS * step[0] * 9 / 16) / 2
    eye = target - np.array([0, 1, 0.01]) * half_height / np.tan(np.radians(20))
    samples = bench.scaled(16, 1)
    flags = {
        "size": bench.scaled("1920x1080", "192x108"),
        "spp": samples,
        "up": "-y",
        "eye": ",".join(map(str, eye)),
        "target": ",".join(map(str, target)),
    }
    if bench.options.out:
        flags["output"] = bench.options.out / "splats.png"
    figures = bench.measure("render", path, runs=bench.scaled(5, 1), **flags)
    first, *later = bench.measure("builds", path, runs=bench.scaled(6, 2), **flags)[
        "build_ms"
    ]
    note(f"the first build takes {first:.1f} ms, and its BVH {figures['bvh_ms']:.1f}")
    yield at_most("A million splats, build", median(later), " ms", 20)
    yield at_least(
        "A million splats, samples of the picture a second",
        1e3 * samples / median(figures["render_ms"]),
        "",
        200,
    )


def splat_error(bench: Harness) -> Iterator[Result]:
    """The playbot at 160x160 and 256 samples, with no flags but the camera's, against the tests' blend
    in NumPy of 3x3 rays a pixel. Both as display values."""
    from splat_blend import Splats, blend

    _, records = read_records(bench.data("playbot.ply"))
    centers = centers_of(records)
    rest = columns_of(records, "f_rest").reshape(len(records), 3, -1).transpose(0, 2, 1)
    given = Splats(
        centers,
        columns_of(records, "rot"),
        np.exp(columns_of(records, "scale")),
        1 / (1 + np.exp(-records["opacity"].astype(float))),
        np.concatenate([columns_of(records, "f_dc")[:, None], rest], 1),
    )
    low, high = np.percentile(centers, [0.5, 99.5], axis=0)
    side, within, target = bench.scaled(160, 8), 3, (low + high) / 2
    eye = target + (0, 0, 2 * (high - low).max())
    picture = bench.scratch / "playbot.pfm"
    bench.render_command(
        bench.data("playbot.ply"),
        output=picture,
        size=f"{side}x{side}",
        spp=256,
        eye=",".join(map(str, eye)),
        target=",".join(map(str, target)),
    )
    light = read_pfm(picture)
    found = np.where(
        light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055
    )

    across = ((np.arange(within * side) + 0.5) / (within * side) * 2 - 1) * np.tan(
        np.radians(20)
    )
    rows = []
    for y in across:  # from the bottom, as a PFM is
        ways = np.stack([across, np.full_like(across, y), -np.ones_like(across)], 1)
        slopes = (centers - eye)[:, 1] / (eye - centers)[:, 2]
        is_near = np.abs(slopes - y) * (eye - centers)[:, 2] < 4 * given.scales.max(1)
        near = Splats(*(values[is_near] for values in vars(given).values()))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        rows.append(blend(near, eye, ways)[0] if is_near.any() else np.zeros_like(ways))
    expected = np.reshape(rows, (side, within, side, within, 3)).mean((1, 3))
    error = np.mean((np.minimum(found, 1) - np.minimum(expected, 1)) ** 2)
    yield at_least(
        "The playbot against a blend in NumPy", -10 * np.log10(error), " dB", 35
    )
