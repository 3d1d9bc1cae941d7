"""Measures the real viewer, through scripts, under SDL's dummy video driver.

python3 tests/bench/viewer.py build/raysmith MESH [--eye=X,Y,Z --target=X,Y,Z]
"""

import argparse
import json
import lzma
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SUN = {"type": "sun_light", "intensity": 3, "rotation": [15, 30, 0]}
SMALL_VIEW = ("--size", "320x240", "--spp", "1", "--bounces", "1")
OCTAHEDRON = (
    "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
    "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n"
)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.mesh = Path(options.mesh).resolve()
        if self.mesh.suffix == ".xz":
            packed, self.mesh = self.mesh, folder / self.mesh.stem
            self.mesh.write_bytes(lzma.decompress(packed.read_bytes()))
        self.mesh_scene = [
            {"type": "mesh", "name": "mesh", "file": str(self.mesh)},
            SUN,
        ]

    def view(self, objects: list[Any], script: list[str], *flags: str) -> list[Any]:
        """Gives what each `status` of the script printed."""
        scene = {"version": 1, "environment": {"type": "sky"}, "objects": objects}
        (self.folder / "scene.json").write_text(json.dumps(scene))
        (self.folder / "script.txt").write_text("\n".join(script))
        program = str(Path(self.options.program).resolve())
        result = subprocess.run(
            [
                program,
                "view",
                "scene.json",
                "--script",
                "script.txt",
                "--device",
                self.options.device,
                *flags,
            ],
            cwd=self.folder,
            env=os.environ
            | {"SDL_VIDEODRIVER": "dummy", "XDG_STATE_HOME": str(self.folder)},
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode:
            raise SystemExit(result.stderr[-2000:])
        return [json.loads(line) for line in result.stdout.splitlines()]

    def orbit(self) -> None:
        options = self.options
        camera = (
            ["--eye", options.eye, "--target", options.target] if options.eye else []
        )
        lap = ["orbit 30 0.5", "status", f"orbit 360 {options.seconds}", "status"]
        script = ["wait finished", *lap, "select mesh", *lap]
        seen = self.view(
            self.mesh_scene,
            script,
            "--size",
            options.size,
            "--spp",
            "1",
            "--bounces",
            "4",
            *camera,
        )
        for what, start, end in (
            ("orbit", seen[0], seen[1]),
            ("orbit with an outline", seen[2], seen[3]),
        ):
            seconds = end["seconds"] - start["seconds"]
            full, reduced = (
                (end[key] - start[key]) / seconds
                for key in ("full_frames", "reduced_frames")
            )
            width, height = end["size"]
            print(
                f"{what}, {width}x{height} on {end['device']}: "
                f"{full:.1f} full-resolution frames/s, and {reduced:.1f} reduced"
            )

    def move_one(self) -> None:
        count = self.options.instances
        side = round(count**0.5)
        (self.folder / "piece.obj").write_text(OCTAHEDRON)
        objects: list[Any] = [
            {
                "type": "mesh",
                "file": "piece.obj",
                "position": [3 * (i % side), 0, 3 * (i // side)],
            }
            for i in range(count)
        ]
        objects[count // 2]["name"] = "mover"
        script = ["select mover", "wait finished"]
        for i in range(100):
            script += [f"set object position {i * side / 40} 4 {i}", "wait", "status"]
        times = [
            status["build_ms"]
            for status in self.view([*objects, SUN], script, *SMALL_VIEW)
        ]
        print(
            f"moving one of {count} instances: world updated in {statistics.median(times):.3f} ms "
            f"(median of {len(times)}; slowest {max(times):.3f})"
        )

    def rounds(self) -> None:
        script = ["wait finished", "status"]
        for _ in range(self.options.rounds):
            edits = random_edits(random.Random(1), self.options.edits)
            for edit in edits + ["do Undo"] * len(edits):
                script += [edit, "wait"]
            script += ["wait finished", "status"]
        seen = self.view(self.mesh_scene, script, *SMALL_VIEW, "--size", "16x16")
        if any(status["undo_steps"] for status in seen):
            raise SystemExit("not every edit was undone")
        sizes = ", ".join(str(status["device_bytes"]) for status in seen)
        print(
            f"device bytes at the start, and after each round of {self.options.edits} edits undone: {sizes}"
        )


def random_edits(dice: random.Random, count: int) -> list[str]:
    """Each is one undoable step, and leaves something with a material selected."""
    edits = ["add sphere"]
    while len(edits) < count:
        numbers = " ".join(f"{dice.uniform(0.1, 1):.3f}" for _ in range(3))
        choices = [
            'add "{}"'.format(
                dice.choice(["sphere", "box", "cylinder", "disk", "area light"])
            ),
            "do Duplicate",
            'do "Hide or show"',
            f"set object {dice.choice(['position', 'rotation', 'scale'])} {numbers}",
            f"set material color {numbers}",
            f"set environment zenith {numbers}",
            f"select mesh\nset object position {numbers}",
        ]
        if edits[-1].startswith("add"):
            choices.append("do Delete\nselect mesh")
        edits.append(dice.choice(choices))
    return edits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument(
        "mesh", help="a mesh file of one part, such as a PLY; may be packed with xz"
    )
    parser.add_argument(
        "--eye", help="with --target, the orbit; otherwise it is round the whole mesh"
    )
    parser.add_argument("--target")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--instances", type=int, default=100_000)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if bool(options.eye) != bool(options.target):
        parser.error("--eye and --target go together")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        bench.orbit()
        bench.move_one()
        bench.rounds()


if __name__ == "__main__":
    main()
