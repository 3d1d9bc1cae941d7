"""What every row needs: the programs, the data, and a form for its results."""

import argparse
import json
import lzma
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
VIEWS: dict[str, dict[str, Any]] = {
    "sponza": {"eye": "-99.07,18.47,-3.87", "target": "105.57,26.25,-3.87"},
    "conference": {"eye": "-614.2,389.1,-538.4", "target": "874.0,127.8,-21.2"},
    "dragon": {
        "eye": "-0.00588,0.13939,0.15107",
        "target": "-0.00588,0.12495,-0.00462",
    },
}
VIEW_FOV = 53.13


class RowError(Exception):
    """A row could not be measured."""


@dataclass
class Result:
    """A line of the table. `met` is None for a figure that is only reported."""

    what: str
    measured: str
    must: str = ""
    aim: str = ""
    met: bool | None = None


def at_least(what: str, value: float, unit: str, must: float, aim: str = "") -> Result:
    return Result(what, f"{value:.3g}{unit}", f"{must:g}{unit}", aim, value >= must)


def at_most(what: str, value: float, unit: str, must: float, aim: str = "") -> Result:
    return Result(what, f"{value:.3g}{unit}", f"{must:g}{unit}", aim, value <= must)


def note(text: str) -> None:
    """A detail that is left out of the final table."""
    print(f"    {text}", flush=True)


def read_pfm(path: Path) -> Any:
    _, size, scale, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    floats = np.frombuffer(pixels, "<f4" if float(scale) < 0 else ">f4")
    return floats.reshape(height, width, 3).astype(float)


def as_flags(values: dict[str, Any]) -> list[str]:
    return [word for key, value in values.items() for word in (f"--{key}", str(value))]


class Harness:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.device_name = "This machine"

    def scaled(self, full: Any, quick: Any) -> Any:
        return quick if self.options.quick else full

    def program(self, name: str) -> Path:
        for folder in (self.options.build, self.options.build / "tests" / "bench"):
            if (folder / name).is_file():
                return folder.resolve() / name
        raise RowError(
            f"no {name} in {self.options.build}: build the target `benchmarks`"
        )

    def data(self, name: str) -> Path:
        """The file of that name anywhere in the data folder, unpacked if need be."""
        unpacked = self.scratch / name
        if unpacked.exists():
            return unpacked
        if plain := next(self.options.data.rglob(name), None):
            return plain.resolve()
        if packed := next(self.options.data.rglob(f"{name}.xz"), None):
            unpacked.write_bytes(lzma.decompress(packed.read_bytes()))
            return unpacked
        raise RowError(f"no {name} in {self.options.data}")

    def run(self, *command: Any) -> str:
        """Gives the command's standard output."""
        done = subprocess.run(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=self.options.timeout,
            check=False,
        )
        if done.returncode:
            said = (done.stdout[-500:] + done.stderr[-1500:]).strip()
            raise RowError(
                f"{Path(command[0]).name} ended with status {done.returncode}\n{said}"
            )
        return done.stdout

    def measure(
        self, task: str, scene: Path | str, program: str = "bench_scenes", **flags: Any
    ) -> Any:
        """Runs a task of scenes/main.c or a command of raysmith, and gives its JSON. Samples
        are timed with the plain integrator, whose work stays the same from version to version."""
        if task == "render":
            flags = {"integrator": "plain"} | flags
        words = as_flags({"device": self.options.device} | flags)
        figures = json.loads(self.run(self.program(program), task, scene, *words))
        if "device" not in flags:
            self.device_name = figures["device_name"]
        return figures

    def render_command(self, scene: Path, **flags: Any) -> Any:
        """Runs the real `raysmith render`, and gives its statistics."""
        flags = {"output": self.scratch / "picture.png", "stats": "-"} | flags
        return self.measure("render", scene, "raysmith", **flags)
