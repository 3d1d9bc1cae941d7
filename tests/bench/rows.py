"""The rows that need nothing but raysmith. Each one's docstring is its method."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from harness import (
    HERE,
    VIEW_FOV,
    VIEWS,
    Harness,
    Result,
    RowError,
    as_flags,
    at_least,
    at_most,
    note,
)

RAY_SETS = ("primary", "bounce 1", "bounce 2")
# OptiX 9.0 on an H100 80GB HBM3: Mrays/s of each set with a compacted fast-trace tree, and the
# milliseconds of its fast-trace and fast-build builds.
OPTIX_MRAYS = {
    "sponza": (2148, 727, 592),
    "conference": (7006, 1719, 1141),
    "dragon": (3760, 649, 410),
}
OPTIX_BUILD_MS = {
    "sponza": (1.55, 0.36),
    "conference": (1.79, 0.42),
    "dragon": (2.94, 0.87),
}
# Where our own target is stricter than OptiX's fast-trace build.
MOST_BUILD_MS = {"sponza": 0.6, "dragon": 1.1}
RELEASE_DIAGONAL_MS = 8400


def cast(bench: Harness, scene: Path | str, runs: int = 9, **flags: Any) -> Any:
    size = bench.scaled("3840x2160", "64x36")
    figures = bench.measure(
        "rays", scene, size=size, runs=bench.scaled(runs, 1), **flags
    )
    if any(rays["wrong"] for rays in figures["sets"]):
        raise RowError(f"{scene}: some hits disagree with brute force")
    return figures


@cache
def cast_at_mesh(bench: Harness, name: str) -> Any:
    return cast(bench, bench.data(f"{name}.ply"), fov=VIEW_FOV, **VIEWS[name])


def speed_ratio(measured: Any, baseline: Any) -> float:
    """The geometric mean over the ray sets, for two forms of one scene."""
    ratios = []
    for name, one, other in zip(RAY_SETS, measured["sets"], baseline["sets"]):
        if abs(one["mean_distance"] / other["mean_distance"] - 1) > 0.05:
            raise RowError(f"{name} rays meet different scenes: {one} and {other}")
        ratios.append(one["mrays_per_s"] / other["mrays_per_s"])
        note(
            f"{name}: {one['mrays_per_s']:.1f} against {other['mrays_per_s']:.1f} Mrays/s"
        )
    return geometric_mean(ratios)


def rays(bench: Harness) -> Iterator[Result]:
    """Closest hits of 3840x2160 primary rays and two bounces in three meshes, as `raysmith bench`
    casts them, against OptiX's recorded figures. Median of 9; a sample of each set is checked by
    brute force. 12% of the dragon's triangles are degenerate."""
    ratios = []
    for mesh, optix in OPTIX_MRAYS.items():
        for name, ours, theirs in zip(
            RAY_SETS, cast_at_mesh(bench, mesh)["sets"], optix
        ):
            ratios.append(ours["mrays_per_s"] / theirs)
            note(
                f"{mesh} {name}: {ours['mrays_per_s']:.1f} Mrays/s, {ratios[-1]:.2f}x OptiX"
            )
    yield at_least(
        "Ray casts against OptiX, geometric mean",
        geometric_mean(ratios),
        "x",
        4,
        "5x",
    )
    yield at_least(
        "Ray casts against OptiX, slowest set", min(ratios), "x", 2.8, "3.5x"
    )


def build(bench: Harness) -> Iterator[Result]:
    """All BVHs, from triangles that are already on the device. Median of 9 after a warm-up."""
    for mesh, (fast_trace, fast_build) in OPTIX_BUILD_MS.items():
        figures = cast_at_mesh(bench, mesh)
        ms = figures["build_ms"]
        most = MOST_BUILD_MS.get(mesh, fast_trace)
        yield at_most(f"BVH build, {mesh}", ms, " ms", most, f"{fast_build} ms")
        triangles = bench.measure("memory", bench.data(f"{mesh}.ply"))["triangles"]
        note(f"refining takes {figures['refine_ms']:.2f} ms more")
        rate = figures["refine_ms"] / triangles * 1e6
        yield at_most(f"Refining a million triangles, {mesh}", rate, " ms", 25, "")


def weekend(bench: Harness) -> Iterator[Result]:
    """assets/one-weekend.json: 1200x800, 10 samples, 50 bounces. Warm is the median wall time of
    21 renders in one process; cold is the command line's render_ms."""
    scene = HERE.parents[1] / "assets" / "one-weekend.json"
    flags = bench.scaled({}, {"size": "60x40"})
    warm = median(bench.measure("render", scene, runs=21, **flags)["render_ms"])
    yield at_most("One Weekend, warm", warm, " ms", 3, "2 ms")
    yield Result(
        "One Weekend, cold",
        f"{bench.render_command(scene, **flags)['render_ms']:.3g} ms",
    )


def schedule(bench: Harness) -> Iterator[Result]:
    """The wavefront's speed over that of finish_paths alone, which is a megakernel that regenerates
    paths: 1920x1080, 32 samples, 8 bounces. Median of 3."""
    sky = {"env": bench.data("rooitou_park_1k.hdr"), "fov": VIEW_FOV}
    scenes: dict[str, Any] = {
        "CornellBox-Original.obj": {"eye": "0,1,3.9", "target": "0,1,0"},
        "sponza.ply": VIEWS["sponza"] | sky,
        "dragon.ply": VIEWS["dragon"] | sky,
        "staircase.glb": {},
    }
    task = {"size": bench.scaled("1920x1080", "32x18"), "spp": 32, "bounces": 8}
    for name, view in scenes.items():
        file, flags = bench.data(name), task | view
        alone, queued = (
            median(
                bench.measure("render", file, runs=3, queues=q, **flags)["render_ms"]
            )
            for q in (0, 1)
        )
        yield Result(f"Wavefront against megakernel, {name}", f"{alone / queued:.2f}x")


def staircase(bench: Harness) -> Iterator[Result]:
    """The three ray sets from the file's own camera: through its 775 meshes, and through the same
    triangles baked into one mesh of positions. Geometric mean of the ratios."""
    scene = bench.data("staircase.glb")
    ratio = speed_ratio(cast(bench, scene), cast(bench, scene, bake=1))
    yield at_least(
        "Staircase as loaded, against one mesh", 100 * ratio, "%", 80, "100%"
    )


def interior(bench: Harness) -> Iterator[Result]:
    """The staircase from the file's own camera: 1080x1920, 256 samples, 12 bounces. The median
    render_ms of 3 runs of the command line."""
    flags = {"size": bench.scaled("1080x1920", "18x32"), "spp": bench.scaled(256, 1)}
    scene = bench.data("staircase.glb")
    ms = median(
        bench.render_command(scene, bounces=12, **flags)["render_ms"] for _ in range(3)
    )
    yield at_most("Staircase, 256 samples", ms / 1e3, " s", 1.05, "0.8 s")


def startup(bench: Harness) -> Iterator[Result]:
    """Wall time, to its exit, of `raysmith render dragon.ply -o picture.png --size 1920x1080
    --spp 64 --bounces 12 --integrator plain`: framed, in the studio, from the page cache.
    Median of 5."""
    scene = bench.data("dragon.ply")
    seconds = []
    for _ in range(bench.scaled(5, 1)):
        start = time.perf_counter()
        stats = bench.render_command(
            scene, size=bench.scaled("1920x1080", "32x18"), spp=64, bounces=12
        )
        seconds.append(time.perf_counter() - start)
        stages = ", ".join(
            f"{key} {ms:.0f}" for key, ms in stats.items() if key.endswith("_ms")
        )
        note(f"{seconds[-1]:.3f} s: {stages}")
    yield at_most("Process start to PNG, dragon", median(seconds), " s", 0.45, "0.35 s")


def memory(bench: Harness) -> Iterator[Result]:
    """Device bytes after the build and before any film, less those of an empty world, over the
    triangles in the file."""
    for mesh in VIEWS:
        figures = bench.measure("memory", bench.data(f"{mesh}.ply"), env="none")
        each = figures["bytes"] / figures["triangles"]
        yield at_most(f"Device memory a triangle, {mesh}", each, " B", 60)


def dispatch(bench: Harness) -> Iterator[Result]:
    """The three ray sets through a million shapes of every kind, with kernels that call each hit()
    through its table against the usual ones. Geometric mean of the ratios; median of 3."""
    count = bench.scaled(1_000_000, 1000)
    indirect = cast(
        bench, "shapes", runs=3, count=count, program="bench_scenes_indirect"
    )
    ratio = speed_ratio(indirect, cast(bench, "shapes", runs=3, count=count))
    yield Result(
        f"{count:,} shapes, indirect against inlined", f"{100 * ratio:.3g}%", aim="85%"
    )


def render_generated(
    bench: Harness,
    kind: str,
    full_count: int,
    build_targets: tuple[int, int] | None = None,
) -> Iterator[Result]:
    """The targets are the milliseconds that the world's build must take at most, and aims at. It is
    the first in its process."""
    count = bench.scaled(full_count, full_count // 1000)
    flags = {
        "size": bench.scaled("960x540", "320x180"),
        "spp": bench.scaled(16, 2),
        "bounces": 8,
    }
    if bench.options.out:
        flags["output"] = bench.options.out / f"{kind}.png"
    figures = bench.measure("render", kind, count=count, **flags)
    note(
        f"build {figures['build_ms']:.0f} ms, of which BVHs {figures['bvh_ms']:.0f}; "
        f"render {figures['render_ms'][0]:.0f} ms; peak {figures['peak_bytes'] / 1e9:.2f} GB"
    )
    seconds = (figures["build_ms"] + figures["render_ms"][0]) / 1e3
    yield Result(
        f"{count:,} {kind}, build and render", f"{seconds:.3g} s", "runs", met=True
    )
    if build_targets:
        most, aim = build_targets
        what = f"{count:,} {kind}, the world's build"
        yield at_most(what, figures["build_ms"], " ms", most, f"{aim} ms")
        later = bench.measure("builds", kind, count=count, runs=4, **flags)["build_ms"][
            1:
        ]
        note(f"later builds in one process take {median(later):.0f} ms")


def triangles(bench: Harness) -> Iterator[Result]:
    """One torus of 100 million distinct triangles, made in memory: 960x540, 16 samples."""
    yield from render_generated(bench, "triangles", 100_000_000)


def instances(bench: Harness) -> Iterator[Result]:
    """Ten million turned instances of a torus of 512 triangles: 960x540, 16 samples."""
    yield from render_generated(bench, "instances", 10_000_000, (600, 100))


def spheres(bench: Harness) -> Iterator[Result]:
    """A million spheres, each its own object: 960x540, 16 samples."""
    yield from render_generated(bench, "spheres", 1_000_000, (60, 10))


def points(bench: Harness) -> Iterator[Result]:
    """A cloud of ten million points on a torus: 960x540, 16 samples."""
    yield from render_generated(bench, "points", 10_000_000)


def pipes(bench: Harness) -> Iterator[Result]:
    """12,800 long, thin triangles, as 400 pipes in random directions: 960x540, 16 samples."""
    yield from render_generated(bench, "pipes", 12_800)


def diagonal(bench: Harness) -> Iterator[Result]:
    """The render_ms of `raysmith render pipe_diag_200x32.ply` with no flags, against that which
    raysmith 0.1 took on an H200. The same pipes upright are timed too."""
    flags = {"integrator": "auto"} | bench.scaled({}, {"size": "32x18", "spp": 1})
    slanting, upright = (
        bench.render_command(bench.data(f"pipe_{way}_200x32.ply"), **flags)["render_ms"]
        for way in ("diag", "axis")
    )
    note(f"{slanting:.1f} ms, and {upright:.1f} upright")
    gain = RELEASE_DIAGONAL_MS / slanting
    yield at_least("Diagonal pipes against raysmith 0.1", gain, "x", 10, "50x")


def load(bench: Harness) -> Iterator[Result]:
    """The dragon in each format, once and as ten copies; see load.c."""
    mesh = bench.data(bench.scaled("dragon.ply", "CornellBox-Original.obj"))
    lines = bench.run(bench.program("bench_load"), mesh).splitlines()
    for line in lines:
        note(line)
    for line in lines[2:]:
        name, copies, megabytes, ms, *_ = line.split()
        yield Result(f"Load {name} x{copies}, {megabytes} MB", f"{ms} ms")


def viewer(bench: Harness) -> Iterator[Result]:
    """Orbiting in sponza, moving one instance, and memory after edits; see viewer.py."""
    small = [
        "--size=64x64",
        "--seconds=0.3",
        "--instances=100",
        "--edits=3",
        "--rounds=1",
    ]
    said = bench.run(
        sys.executable,
        HERE / "viewer.py",
        bench.program("raysmith"),
        bench.data("sponza.ply"),
        f"--device={bench.options.device}",
        # A circle that stays inside the atrium, where every path bounces.
        "--eye=-15,20,-3.87",
        "--target=0,20,-3.87",
        *bench.scaled([], small),
    )
    for line in said.splitlines():
        what, _, measured = line.rpartition(": ")
        yield Result(f"Viewer: {what}", measured)


def batch(bench: Harness) -> Iterator[Result]:
    """24 views of each glTF sample, with depth, and memory over 1,000 models; see batch.py."""
    said = bench.run(
        sys.executable,
        HERE / "batch.py",
        bench.program("raysmith"),
        bench.options.data,
        f"--device={bench.options.device}",
        *bench.scaled([], ["--size=16x16", "--spp=1", "--models=10"]),
    )
    for line in said.splitlines():
        what, _, measured = line.rpartition(": ")
        if what.startswith("Pictures a second"):
            yield at_least(f"Batch: {what}", float(measured), "", 40)
        else:
            yield Result(f"Batch: {what}", measured)


def recipe(bench: Harness) -> Iterator[Result]:
    """The data set of docs/batch.md: 24 random views of each glTF sample, at 512x512 and 64 samples,
    with depth, all labels, cameras and COCO annotations. From the process's start to its exit."""
    found = (bench.options.data.resolve() / "gltf").rglob("*")
    models = sorted(path for path in found if path.suffix in (".gltf", ".glb"))
    listing = bench.scratch / "models.txt"
    listing.write_text("".join(f"{path}\t{i}\n" for i, path in enumerate(models)))
    with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
        flags = {
            "list": listing,
            "output": f"{folder}/{{name}}/{{frame:3}}.png",
            "random-views": bench.scaled(24, 2),
            "lights": "none",
            "env": "studio",
            "look": "plain",
            "size": bench.scaled("512x512", "16x16"),
            "spp": bench.scaled(64, 1),
            "aov": "depth,labels",
            "write-cameras": f"{folder}/{{name}}/transforms.json",
            "coco": f"{folder}/coco.json",
            "device": bench.options.device,
            "stats": "-",
        }
        words = ["render", "--normalize", "--two-sided", *as_flags(flags)]
        start = time.perf_counter()
        stats = json.loads(bench.run(bench.program("raysmith"), *words))
        seconds = time.perf_counter() - start
    parts = ("load", "build", "render", "write")
    note(
        "Seconds, summed over threads: "
        + ", ".join(f"{part} {stats[part + '_ms'] / 1e3:.2f}" for part in parts)
    )
    yield at_least("Recipe: pictures a second", stats["pictures"] / seconds, "", 200)


def denoise(bench: Harness) -> Iterator[Result]:
    """The wall time that denoising adds to reading a picture of 1920x1080 and 64 samples, with its
    albedo and normals. Median of 9, after a first that loads the library and sets up its filter.
    Needs Open Image Denoise, and for the target a build with the CUDA device."""
    flags = {"size": bench.scaled("1920x1080", "64x36"), "spp": bench.scaled(64, 2)}
    for name in ("dragon.ply", "staircase.glb"):
        figures = bench.measure("denoise", bench.data(name), runs=10, **flags)
        first, *later = figures["added_ms"]
        where = "GPU" if figures["on_gpu"] else "CPU"
        note(f"the first picture takes {first:.0f} ms more")
        yield at_most(f"Denoising on the {where}, {name}", median(later), " ms", 6)
