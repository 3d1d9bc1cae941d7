"""Runs the program named by RAYSMITH in a scratch copy of data/."""

import ast
import json
import os
import shlex
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Collection
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent / "data"
PROGRAM = str(Path(os.environ["RAYSMITH"]).resolve())
DIFFERENT, USAGE, INPUT, DEVICE, OUTPUT = 1, 2, 3, 4, 5
STILL_LIFE = "scenes/still-life.json"
# Of the scene flags, all but --denoise, which needs a library.
EVERY_FLAG = (
    "--size 16x12 --spp 2 --bounces 2 --seed 1 --clamp 5 --exposure 1 --tonemap aces"
    " --noise 0.1 --transparent --ground --clay --wireframe 1 --eye 1,2,3 --target 0,0,0"
    " --fov 30 --azimuth 20 --elevation 10 --normalize --up z --env sky --strict"
)

# A job's ranks, or the desktop of whoever runs the tests, must not reach the program.
HIDDEN_VARIABLES = (
    *("SLURM_", "OMPI_", "PMI_", "MPI_", "RANK", "LOCAL_RANK", "WORLD_SIZE"),
    *("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "GDK_SCALE", "SDL_"),
)


def released(name: str) -> Any:
    """JSON that the release wrote."""
    return json.loads((DATA / "written" / name).read_bytes())


def mean(values: Collection[float]) -> float:
    return sum(values) / len(values)


class ReleaseTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copytree(DATA, self.folder, dirs_exist_ok=True)
        (self.folder / "out").mkdir()
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(HIDDEN_VARIABLES)
        } | {
            "XDG_STATE_HOME": str(self.folder / "state"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }

    def call(
        self, line: str, status: int = 0, stdin: str = "", **variables: str
    ) -> str:
        """Gives the standard output."""
        result = subprocess.run(
            [PROGRAM, *shlex.split(line)],
            cwd=self.folder,
            env=self.environment | variables,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
            check=False,
        )
        report = f"raysmith {line}\n{result.stdout}{result.stderr}"
        self.assertEqual(result.returncode, status, report)
        # A sanitizer's status is also that of images that differ.
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error:", report)
        if status >= USAGE:
            self.assertTrue(result.stdout or result.stderr, report)
        return result.stdout

    def call_json(self, line: str, status: int = 0) -> Any:
        return json.loads(self.call(f"{line} --json", status))

    def render(
        self, line: str, status: int = 0, stdin: str = "", **variables: str
    ) -> str:
        """Small and quick, unless the line repeats these flags."""
        quick = "--device cpu --threads 2 --size 16x12 --spp 2"
        return self.call(f"render {quick} {line}", status, stdin, **variables)

    def stats(self, line: str, status: int = 0) -> Any:
        return json.loads(self.render(f"{line} --stats -", status))

    def write(self, name: str, contents: str | bytes) -> None:
        data = contents.encode() if isinstance(contents, str) else contents
        (self.folder / name).write_bytes(data)

    def write_json(self, name: str, **keys: object) -> None:
        self.write(name, json.dumps(keys))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def read_json(self, name: str) -> Any:
        return json.loads(self.read(name))

    def read_pfm(self, name: str) -> tuple[float, ...]:
        data = self.read(name).split(b"\n", 3)[3]
        return struct.unpack(f"<{len(data) // 4}f", data)

    def read_npy(self, name: str) -> tuple[dict[str, Any], tuple[float, ...]]:
        data = self.read(name)
        self.assertEqual(data[:8], b"\x93NUMPY\x01\x00")
        start = 10 + int.from_bytes(data[8:10], "little")
        header = ast.literal_eval(data[10:start].decode())
        code = {"<f4": "f", "<u4": "I"}[header["descr"]]
        return header, struct.unpack(f"<{(len(data) - start) // 4}{code}", data[start:])

    def png_size(self, name: str) -> tuple[int, ...]:
        self.assertEqual(self.read(name)[:4], b"\x89PNG")
        return struct.unpack(">II", self.read(name)[16:24])

    def files(self, folder: str, pattern: str = "*") -> set[str]:
        root = self.folder / folder
        return {str(p.relative_to(root)) for p in root.rglob(pattern) if p.is_file()}

    def assert_holds(
        self, actual: Any, expected: Any, varying: Collection[str] = (), place: str = ""
    ) -> None:
        """`actual` may have more keys. Under those in `varying`, only types must agree."""
        exact = not any(key in varying for key in place.split("/"))
        if isinstance(expected, dict):
            self.assertIsInstance(actual, dict, place)
            for key, value in expected.items():
                self.assertIn(key, actual, place)
                self.assert_holds(actual[key], value, varying, f"{place}/{key}")
        elif isinstance(expected, list):
            self.assertIsInstance(actual, list, place)
            self.assertEqual(len(actual), len(expected), place)
            for index, value in enumerate(expected):
                self.assert_holds(actual[index], value, varying, f"{place}/{index}")
        elif isinstance(expected, float):
            self.assertIn(type(actual), (float, int), place)
            if exact:
                margin = 1e-4 * max(1, abs(expected))
                self.assertAlmostEqual(actual, expected, delta=margin, msg=place)
        else:
            self.assertIs(type(actual), type(expected), place)
            if exact:
                self.assertEqual(actual, expected, place)

    def assert_same_map(self, name: str, expected_name: str) -> None:
        """Allows for rounding, and for a rare ray that grazes an edge."""
        header, values = self.read_npy(name)
        expected_header, expected = self.read_npy(expected_name)
        self.assertEqual(header, expected_header, name)
        pairs = zip(values, expected, strict=True)
        wrong = sum(not abs(a - b) <= 2e-3 for a, b in pairs)
        self.assertLessEqual(wrong, len(expected) // 300, name)
