# mypy: disable-error-code="import-untyped, import-not-found"
"""Holds the FLIP of `raysmith compare` against NVIDIA's, on 8-bit and float pairs.

Needs `pip install flip-evaluator numpy pillow`.
Usage: check_flip.py RAYSMITH [IMAGE...], where each .png or .exr adds pairs made from it.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import flip_evaluator
import numpy as np
from PIL import Image

TOLERANCE = 0.005
Pixels = Any  # a NumPy array: height, width, RGB


def rings(peak: float) -> Pixels:
    y, x = np.mgrid[0:150, 0:211]
    waves = [np.sin((x * x + y * y) / period) for period in (300, 450, 700)]
    return (
        (0.5 + 0.5 * np.stack(waves, axis=-1))
        * peak ** (x / 210)[..., None]
        / peak**0.5
    )


def distortions(pixels: Pixels) -> Iterator[tuple[str, Pixels]]:
    noise = np.random.default_rng(1).gamma(8, 1 / 8, pixels.shape)
    patched = pixels.copy()
    patched[20:50, 20:50] = (1, 0, 1)
    yield "darker", pixels * 0.97
    yield "noise", pixels * noise
    yield "shift", np.roll(pixels, 1, axis=1)
    yield "patch", patched
    yield "channels", pixels[..., ::-1]


def save(stem: Path, pixels: Pixels, hdr: bool) -> tuple[Path, Pixels]:
    """Gives the file, and the values that it holds."""
    if hdr:
        path, floats = stem.with_suffix(".pfm"), np.ascontiguousarray(pixels, "<f4")
        header = f"PF\n{floats.shape[1]} {floats.shape[0]}\n-1\n"
        path.write_bytes(header.encode() + floats[::-1].tobytes())
        return path, floats
    path, codes = (
        stem.with_suffix(".png"),
        np.rint(pixels.clip(0, 1) * 255).astype(np.uint8),
    )
    Image.fromarray(codes).save(path)
    return path, np.ascontiguousarray(codes / 255, np.float32)


def sources(paths: list[str]) -> Iterator[tuple[str, Pixels, bool]]:
    yield "rings", rings(1), False
    yield "rings", rings(5000), True
    yield "rings, mostly black", rings(50) * (rings(1)[..., :1] > 0.8), True
    for path in paths:
        yield Path(path).name, flip_evaluator.load(path), path.endswith(".exr")


def main(program: str, paths: list[str], folder: Path) -> int:
    gaps = []
    for name, pixels, hdr in sources(paths):
        reference_path, reference = save(folder / "reference", pixels, hdr)
        kind = "HDR" if hdr else "LDR"
        for change, changed in distortions(pixels):
            test_path, test = save(folder / "test", changed, hdr)
            command = [
                program,
                "compare",
                str(reference_path),
                str(test_path),
                "--json",
            ]
            printed = subprocess.run(
                command, stdout=subprocess.PIPE, check=False
            ).stdout
            ours = json.loads(printed)["flip"]
            theirs = flip_evaluator.evaluate(reference, test, kind)[1]
            gaps.append(abs(ours - theirs))
            print(f"{kind} {name:24} {change:9} ours {ours:.5f}  NVIDIA {theirs:.5f}")
    print(f"{len(gaps)} pairs; largest gap {max(gaps):.6f}")
    return 0 if max(gaps) <= TOLERANCE else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1], sys.argv[2:], Path(scratch)))
