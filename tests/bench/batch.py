"""Measures a batch: pictures a second over the glTF samples, and memory over many models.

python3 tests/bench/batch.py build/raysmith DATA
"""

import argparse
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SMALL = ("--size", "64x64", "--spp", "2", "--aov", "depth")


class Batch:
    """A run of `count` models, which repeats the samples as often as that takes."""

    def __init__(
        self, options: argparse.Namespace, folder: Path, count: int, *flags: str
    ) -> None:
        samples = options.samples
        lines = (f"{samples[i % len(samples)]}\t{i}\n" for i in range(count))
        (folder / "list.txt").write_text("".join(lines), encoding="utf-8")
        shutil.rmtree(folder / "out", ignore_errors=True)
        words = [options.program.resolve(), "render", "--list", "list.txt", *flags]
        words += ["-o", "out/{name}/{frame:2}.png", "--device", options.device]
        words += ["--integrator", "plain", "--bounces", "12"]
        self.process = subprocess.Popen(
            [*words, "--stats", "-"],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.last_line = ""

    def next_model(self) -> bool:
        assert self.process.stderr
        for line in self.process.stderr:
            self.last_line = line
            if line.startswith("Rendered "):
                return True
        return False

    def finish(self) -> Any:
        while self.next_model():
            pass
        stats = self.process.communicate()[0]
        if self.process.returncode:
            sys.exit(f"status {self.process.returncode}: {self.last_line}")
        return json.loads(stats)

    def host_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        found = re.search(r"VmRSS:\s*(\d+)", status)
        return int(found[1]) * 1024 / 1e6 if found else 0

    def gpu_memory(self) -> str:
        """As the driver sees it. The batch is held still meanwhile."""
        self.process.send_signal(signal.SIGSTOP)
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader"]
        try:
            said = subprocess.run(query, capture_output=True, text=True, check=False)
        finally:
            self.process.send_signal(signal.SIGCONT)
        return " ".join(said.stdout.split())


def measure_speed(options: argparse.Namespace, folder: Path) -> None:
    flags = ["--turntable", "24", "--aov", "depth", "--size", options.size]
    start = time.perf_counter()
    batch = Batch(options, folder, len(options.samples), *flags, "--spp", options.spp)
    stats = batch.finish()
    seconds = time.perf_counter() - start
    print(f"{stats['pictures']} pictures on {stats['device_name']}: {seconds:.2f} s")
    print(f"Pictures a second, from start to exit: {stats['pictures'] / seconds:.1f}")
    parts = ("load", "build", "render", "write")
    times = ", ".join(f"{part} {stats[part + '_ms'] / 1e3:.2f}" for part in parts)
    print(f"Seconds, summed over threads: {times}")


def measure_memory(options: argparse.Namespace, folder: Path) -> None:
    once = Batch(options, folder, len(options.samples), *SMALL).finish()
    ask_driver = once["device"] != "cpu" and shutil.which("nvidia-smi")
    batch = Batch(options, folder, options.models, *SMALL)
    fifth = options.models // 5
    host: list[float] = []
    driver = []
    while batch.next_model():
        host.append(batch.host_megabytes())
        if ask_driver and len(host) % fifth == fifth // 2:
            driver.append(batch.gpu_memory())
    stats = batch.finish()
    peaks = (f"{max(host[i * fifth : (i + 1) * fifth]):.0f}" for i in range(5))
    print(
        f"{options.models} small pictures of as many models: {stats['total_ms']:.0f} ms"
    )
    print(f"Host MB, the most in each fifth: {', '.join(peaks)}")
    print(
        f"Device MB at most, over {len(options.samples)} and {options.models} models: "
        f"{once['device_bytes'] / 1e6:.1f}, {stats['device_bytes'] / 1e6:.1f}"
    )
    if driver:
        print(f"By nvidia-smi, in each fifth: {', '.join(driver)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("data", type=Path, help="the folder that holds gltf/")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", default="512x512")
    parser.add_argument("--spp", default="64")
    parser.add_argument("--models", type=int, default=1000)
    options = parser.parse_args()
    found = (options.data.resolve() / "gltf").rglob("*")
    options.samples = sorted(p for p in found if p.suffix in (".gltf", ".glb"))
    if not options.samples or options.models < 5:
        parser.error("needs glTF files under DATA/gltf, and at least 5 models")
    with tempfile.TemporaryDirectory() as scratch:
        measure_speed(options, Path(scratch))
        measure_memory(options, Path(scratch))


if __name__ == "__main__":
    main()
