"""The rows that run another renderer beside raysmith, on the same Lambertian scenes.

A peer is a script in a process of its own. It reads a job (see `write_job`), and writes PFM images
and a file that holds its seconds.
"""

import json
import os
import shutil
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import (
    HERE,
    VIEW_FOV,
    VIEWS,
    Harness,
    Result,
    RowError,
    at_least,
    note,
    read_pfm,
)

BOUNCES = 8
TILE = 8
# Images are compared up to this radiance: a sun in view is hit so rarely that it stays noisy.
BRIGHTEST = 20
Corner = tuple[float, ...]


@dataclass
class Scene:
    name: str
    file: Path
    flags: dict[str, Any]  # raysmith's
    meshes: list[dict[str, Any]]  # the peer's: a PLY file, Kd and Ke


def write_ply(path: Path, polygons: list[list[Corner]]) -> None:
    corners = [p[k] for p in polygons for i in range(2, len(p)) for k in (0, i - 1, i)]
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(corners)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(corners) // 3}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    vertices = [struct.pack("<3f", *corner) for corner in corners]
    faces = [struct.pack("<B3i", 3, i, i + 1, i + 2) for i in range(0, len(corners), 3)]
    path.write_bytes(b"".join([header.encode(), *vertices, *faces]))


def statements(path: Path) -> list[list[str]]:
    lines = (line.partition("#")[0].split() for line in path.read_text().splitlines())
    return [words for words in lines if words]


def split_cornell(source: Path, folder: Path) -> list[dict[str, Any]]:
    """A mesh for each material, without the duplicated faces, which would darken a peer's image."""
    meshes: dict[str, dict[str, Any]] = {}
    for key, *values in statements(source.with_suffix(".mtl")):
        if key == "newmtl":
            mesh = meshes[values[0]] = {"file": str(folder / f"{values[0]}.ply")}
        elif key in ("Kd", "Ke"):
            mesh[key] = [float(value) for value in values]
    vertices: list[Corner] = []
    faces: dict[str, dict[frozenset[Corner], list[Corner]]] = {}
    for key, *values in statements(source):
        if key == "v":
            vertices.append(tuple(float(value) for value in values))
        elif key == "usemtl":
            distinct = faces.setdefault(values[0], {})
        elif key == "f":  # this file counts back from the latest vertex
            polygon = [vertices[int(value)] for value in values]
            distinct.setdefault(frozenset(polygon), polygon)
    for name, mesh in meshes.items():
        write_ply(Path(mesh["file"]), list(faces[name].values()))
    return list(meshes.values())


def open_scene(bench: Harness, name: str) -> Scene:
    flags: dict[str, Any] = {"bounces": BOUNCES}
    if name == "cornell":
        file = bench.data("CornellBox-Original.obj")
        flags |= {"eye": "0,1,3.9", "target": "0,1,0", "fov": 40, "env": "none"}
        return Scene(name, file, flags, split_cornell(file, bench.scratch))
    file = bench.data(f"{name}.ply")
    flags |= VIEWS[name] | {
        "fov": VIEW_FOV,
        "env": str(bench.data("rooitou_park_1k.hdr")),
    }
    return Scene(
        name, file, flags, [{"file": str(file), "Kd": [0.7] * 3, "Ke": [0] * 3}]
    )


def write_job(bench: Harness, scene: Scene, **task: Any) -> Path:
    """The scene's flags and meshes, the peer's own task, and the folder for its results."""
    job: dict[str, Any] = (
        scene.flags | task | {"meshes": scene.meshes, "folder": str(bench.scratch)}
    )
    for key in ("eye", "target"):
        job[key] = [float(value) for value in job[key].split(",")]
    path = bench.scratch / "job.json"
    path.write_text(json.dumps(job))
    return path


def take_seconds(bench: Harness) -> float:
    path = bench.scratch / "seconds.txt"
    seconds = float(path.read_text())
    path.unlink()
    return seconds


def read_clipped(path: Path) -> Any:
    return read_pfm(path).clip(max=BRIGHTEST)


def render(
    bench: Harness, scene: Scene, size: tuple[int, int], **flags: Any
) -> tuple[float, Any]:
    """Gives raysmith's seconds, warm, and its linear image."""
    output = bench.scratch / "ours.pfm"
    flags |= scene.flags | {"size": f"{size[0]}x{size[1]}", "output": output}
    return bench.measure("render", scene.file, **flags)["render_ms"][
        0
    ] / 1e3, read_clipped(output)


def mean_difference(ours: Any, theirs: Any) -> float:
    """Of the worst channel, as a fraction."""
    return float(abs(ours.mean((0, 1)) / theirs.mean((0, 1)) - 1).max())


def tile_difference(ours: Any, theirs: Any) -> float:
    height, width, _ = ours.shape
    one, other = (
        image.reshape(height // TILE, TILE, width // TILE, TILE, 3).mean((1, 3))
        for image in (ours, theirs)
    )
    return float((abs(one - other) / (other + 0.02)).max())


def relative_mse(image: Any, converged: Any) -> float:
    return float(((image - converged) ** 2 / (converged**2 + 0.01)).mean())


def speed_up(scene: Scene, samples: int, ours: float, theirs: float) -> float:
    millions = samples / 1e6
    note(
        f"{scene.name}: {millions / ours:.4g} against {millions / theirs:.4g} million samples/s"
    )
    return theirs / ours


def against_mitsuba(bench: Harness, scene: Scene) -> Iterator[Result]:
    size, spp = bench.scaled(((1920, 1080), 256), ((64, 36), 16))
    small, converged_spp, noisy_spp = bench.scaled(
        ((256, 144), 4096, 32), ((32, 16), 512, 8)
    )
    images = {"converged": converged_spp, "noisy": noisy_spp}
    variant = bench.options.mitsuba_variant
    job = write_job(
        bench, scene, variant=variant, size=size, spp=spp, small=small, images=images
    )
    note(bench.run(sys.executable, HERE / "peer_mitsuba.py", job).strip())
    their_converged, their_noisy = (
        read_clipped(bench.scratch / f"{name}.pfm") for name in images
    )

    _, converged = render(bench, scene, small, spp=converged_spp, seed=1)
    mean = mean_difference(converged, their_converged)
    tile = tile_difference(converged, their_converged)
    what = f"Mitsuba, {scene.name}"
    agree = mean <= 0.01 and tile <= 0.05
    yield Result(
        f"{what}: mean, worst tile differ",
        f"{mean:.2%}, {tile:.1%}",
        "1%, 5%",
        met=agree,
    )

    seconds, _ = render(bench, scene, size, spp=spp)
    ratio = speed_up(scene, size[0] * size[1] * spp, seconds, take_seconds(bench))
    yield at_least(f"{what}: samples a second", ratio, "x", 3, "5x")

    equal_spp = max(int(noisy_spp * ratio), 1)
    _, noisy = render(bench, scene, small, spp=equal_spp, seed=2)
    reference = (converged + their_converged) / 2
    ours, theirs = relative_mse(noisy, reference), relative_mse(their_noisy, reference)
    note(
        f"relative MSE {ours:.3g} at {equal_spp} samples, against {theirs:.3g} at {noisy_spp}"
    )
    yield Result(
        f"{what}: error at equal time",
        f"{ours / theirs:.3g}x",
        "below 1x",
        met=ours < theirs,
    )


def mitsuba(bench: Harness) -> Iterator[Result]:
    """Mitsuba 3's path tracer, with its default sampler and Russian roulette: the Cornell box, and
    grey sponza and dragon under rooitou_park; 8 bounces, box filter. Finished pixels are cut off
    at BRIGHTEST.

    Agreement: both render 256x144 at 4096 samples; each channel's mean, and that of each 8x8 tile.
    Speed: wall time of 1920x1080 at 256 samples, warm.
    Error: at 256x144, Mitsuba gets 32 samples and raysmith those that the speeds above allow in the
    same time. It is the mean of (x - c)^2 / (c^2 + 0.01), where c is the mean of the two converged
    images, whose seeds are their own."""
    for name in ("cornell", "sponza", "dragon"):
        yield from against_mitsuba(bench, open_scene(bench, name))


def cycles(bench: Harness) -> Iterator[Result]:
    """The CPU back end against Blender's Cycles on the same cores: 320x180, 64 samples, 8 bounces,
    box filter, no denoiser, clamp or adaptive sampling. Cycles' time is its own figure for
    rendering, without set-up. The images' means must agree within 3%."""
    if not shutil.which("blender"):
        raise RowError("blender is not on the PATH")
    size, spp = bench.scaled(((320, 180), 64), ((64, 36), 256))
    threads = len(os.sched_getaffinity(0))
    for name in ("cornell", "sponza"):
        scene = open_scene(bench, name)
        job = write_job(bench, scene, size=size, spp=spp, threads=threads)
        blender = [
            "blender",
            "--background",
            "--factory-startup",
            "--python-exit-code",
            "1",
        ]
        bench.run(*blender, "--python", HERE / "peer_cycles.py", "--", job)
        seconds, image = render(bench, scene, size, spp=spp, device="cpu")
        mean = mean_difference(image, read_clipped(bench.scratch / "cycles.pfm"))
        what = f"Cycles on {threads} cores, {name}"
        yield Result(f"{what}: means differ", f"{mean:.2%}", "3%", met=mean <= 0.03)
        ratio = speed_up(scene, size[0] * size[1] * spp, seconds, take_seconds(bench))
        yield at_least(f"{what}: samples a second", ratio, "x", 1)
