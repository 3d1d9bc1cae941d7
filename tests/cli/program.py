"""Runs the program named by RAYSMITH in a scratch folder."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("RAYSMITH", ROOT / "build/raysmith")).resolve())
CORNELL = str(ROOT / "assets/cornell.json")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nf 1/1 2/1 3/1\n"
USAGE, INPUT, DEVICE, OUTPUT = 2, 3, 4, 5


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def write_scene(self, name: str = "scene.json", **keys: object) -> str:
        return self.write(name, json.dumps({"version": 1, **keys}, ensure_ascii=False))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def read_pfm(self, name: str) -> tuple[float, ...]:
        data = self.read(name).split(b"\n", 3)[3]
        return struct.unpack(f"<{len(data) // 4}f", data)

    def call(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            [PROGRAM, *words],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def call_json(self, *words: str) -> Any:
        return json.loads(self.call(*words, "--json").stdout)

    def assert_fails(self, status: int, message: str, *words: str) -> None:
        result = self.call(*words, status=status)
        self.assertIn(message, result.stderr)
        self.assertEqual(result.stdout, "")
