"""Runs the benchmarks, and prints a table of each figure against its target on an H100.

    cmake --build build --target benchmarks
    python3 tests/bench/run.py build DATA

Needs numpy. The `mitsuba` row needs the Python package of that name, and `cycles` needs Blender.
The exit status is 1 if a row could not be measured; a missed target only shows in the table.
"""

import argparse
import inspect
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import growth
import motion
import noise
import peers
import rows
import serving
import splats
import tensors
from harness import Harness, Result, RowError, note

ROWS = {
    row.__name__: row
    for row in (
        noise.noise,
        rows.rays,
        rows.build,
        rows.weekend,
        peers.mitsuba,
        rows.schedule,
        rows.staircase,
        rows.interior,
        rows.startup,
        rows.memory,
        rows.dispatch,
        rows.triangles,
        rows.instances,
        rows.spheres,
        rows.points,
        rows.pipes,
        rows.diagonal,
        rows.load,
        rows.viewer,
        serving.serve,
        rows.batch,
        rows.recipe,
        growth.growth,
        rows.denoise,
        motion.foxes,
        splats.splats,
        splats.splat_error,
        tensors.tensor_rays,
        tensors.tensor_views,
        tensors.tensor_worlds,
        tensors.tensor_points,
        tensors.tensor_vertices,
        peers.cycles,
    )
}
VERDICTS = {True: "met", False: "SHORT", None: ""}
FAILED = "FAILED"


def row_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in ROWS]:
        raise argparse.ArgumentTypeError(
            f"no row {unknown[0]}; there are {', '.join(ROWS)}"
        )
    return names


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n\n".join(
            f"{name}: {inspect.getdoc(row)}" for name, row in ROWS.items()
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("build", type=Path, help="CMake's build folder, or a folder of the programs")
    data = os.environ.get("RAYSMITH_TEST_DATA")
    add(
        "data",
        type=Path,
        nargs="?",
        default=data,
        help="by default, RAYSMITH_TEST_DATA",
    )
    add("--only", type=row_names, default=list(ROWS), metavar="ROW,...")
    add("--skip", type=row_names, default=[], metavar="ROW,...")
    add("--device", default="auto", help="auto, cpu or cuda[:N]")
    add("--out", type=Path, help="a folder for pictures of the four large scenes")
    add("--mitsuba-variant", default="cuda_ad_rgb", metavar="NAME")
    add(
        "--timeout",
        type=float,
        default=600,
        help="the most seconds that one process may take",
    )
    add(
        "--quick", action="store_true", help="tiny sizes, only to see that the rows run"
    )
    options = parser.parse_args()
    if not options.data:
        parser.error("name the data folder, or set RAYSMITH_TEST_DATA")
    return options


def measure_row(bench: Harness, name: str) -> list[Result]:
    """A failure keeps the results that came before it."""
    print(name, flush=True)
    start = time.perf_counter()
    results = []
    try:
        for result in ROWS[name](bench):
            results.append(result)
            print(
                f"  {result.what}: {result.measured} {VERDICTS[result.met]}", flush=True
            )
    except (
        RowError,
        OSError,
        ValueError,
        ArithmeticError,
        subprocess.TimeoutExpired,
    ) as error:
        results.append(Result(name, FAILED))
        print(f"  {FAILED}: {error}", flush=True)
    note(f"({time.perf_counter() - start:.1f} s)")
    return results


def print_table(title: str, results: list[Result]) -> None:
    lines = [(title, "Measured", "Must reach", "Aim", "")]
    lines += [(r.what, r.measured, r.must, r.aim, VERDICTS[r.met]) for r in results]
    # A sentence in one cell is not allowed to widen every line.
    widths = [
        max((len(c) for c in column if len(c) < limit), default=0)
        for column, limit in zip(zip(*lines), (60, 20, 20, 20, 20))
    ]
    print()
    for line in lines:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths)).rstrip()
        )


def main() -> int:
    options = parse_options()
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Harness(options, Path(scratch))
        names = [name for name in options.only if name not in options.skip]
        results = [result for name in names for result in measure_row(bench, name)]
    print_table(
        bench.device_name + bench.scaled("", " (quick: the figures mean nothing)"),
        results,
    )
    return int(any(result.measured == FAILED for result in results))


if __name__ == "__main__":
    sys.exit(main())
