"""What a render gives, and how it is shown."""

import os
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import OutputError, UsageError
from ._frameworks import Array, to_numpy
from ._library import PathLike

# The type of each map's numbers, and the axes of one pixel.
MAPS: dict[str, tuple[str, tuple[int, ...]]] = {
    "rgba": ("float32", (4,)),
    "display": ("uint8", (4,)),
    "depth": ("float32", ()),
    "distance": ("float32", ()),
    "normal": ("float32", (3,)),
    "albedo": ("float32", (3,)),
    "position": ("float32", (3,)),
    "id": ("int32", ()),
    "instance": ("int32", ()),
    "category": ("int32", ()),
    "camera_normal": ("float32", (3,)),
    "uv": ("float32", (2,)),
    "flow": ("float32", (2,)),
    "triangle": ("int32", ()),
    "barycentric": ("float32", (3,)),
}
# Likewise for what has a row for each object's id, in place of the pixels.
OBJECT_FACTS: dict[str, tuple[str, tuple[int, ...]]] = {
    "visible_pixels": ("int32", ()),
    "whole_pixels": ("int32", ()),
    "visible_box": ("int32", (4,)),
    "whole_box": ("int32", (4,)),
    "visible_share": ("float32", ()),
    "object_to_world": ("float32", (4, 4)),
    "object_to_camera": ("float32", (4, 4)),
}
SHEET_VIEWS = 8


class Pictures(dict[str, Array]):
    """Each map that was asked for, by name. A notebook shows the first few views of each."""

    def _views(self, name: str, most: int | None = None) -> Any:
        pixel = MAPS[name][1]
        shape = tuple(self[name].shape)
        return to_numpy(self[name].reshape(-1, *shape[-2 - len(pixel) :])[:most])

    def _repr_png_(self) -> bytes | None:
        rows = [
            np.hstack(preview(name, self._views(name, SHEET_VIEWS)))
            for name in self
            if name in MAPS and 0 not in self[name].shape
        ]
        return encode_png(np.vstack(rows)) if rows else None

    def save(self, pattern: PathLike) -> list[Path]:
        """Writes the "display" map of each view as a PNG, and returns the paths. For several,
        `pattern` takes the view's number, as in "views/{:03}.png".
        """
        if "display" not in self:
            raise UsageError('saving needs the "display" map; add it to `maps`')
        views = self._views("display")
        try:
            paths = [Path(os.fspath(pattern).format(i)) for i in range(len(views))]
        except (LookupError, ValueError):
            paths = []
        if len(set(paths)) < len(views) or any(
            path.suffix.lower() != ".png" for path in paths
        ):
            raise UsageError(
                f"pattern must give each view a .png of its own, unlike {pattern!r}"
            )
        for path, view in zip(paths, views):
            write_whole(path, encode_png(view))
        return paths


def write_whole(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, "new").write_bytes(content)
            Path(folder, "new").replace(path)
    except OSError as cause:
        raise OutputError(f"{path}: {cause.strerror}") from None


def preview(name: str, values: Any) -> Any:
    """RGBA bytes that give an idea of any map."""
    if name == "display":
        return values
    alpha = values[..., 3:] if name == "rgba" else np.ones((*values.shape[:3], 1))
    if name in ("rgba", "albedo"):
        color = (values[..., :3] / np.maximum(alpha, 1e-6)).clip(0, 1) ** (1 / 2.2)
    elif name in ("id", "instance", "category", "triangle"):
        color = (
            (values[..., None] + (name == "triangle"))
            * np.array([0.618, 0.414, 0.732])
            % 1
        )
    elif name == "uv":
        color = np.concatenate([values % 1, 0 * alpha], axis=-1)
    elif name == "flow":  # white at rest, with a hue for each direction
        x, y = np.moveaxis(np.nan_to_num(values), -1, 0)[..., None]
        hue = np.cos(np.arctan2(y, x) - np.radians([0, 120, 240]))
        color = 1 - np.hypot(x, y) / (np.hypot(x, y).max() or 1) * (1 - hue) / 2
    elif name in ("depth", "distance"):
        seen = values[values > 0] if (values > 0).any() else np.zeros(1)
        nearness = 1 - 0.8 * (values - seen.min()) / (np.ptp(seen) or 1)
        color = np.where(values > 0, nearness, 0)[..., None].repeat(3, axis=-1)
    else:
        color = (values - values.min()) / (np.ptp(values) or 1)
    return (np.concatenate([color, alpha], axis=-1) * 255).round().astype(np.uint8)


def encode_png(pixels: Any) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4)
            + content
            + struct.pack(">I", zlib.crc32(content))
        )

    height, width, _ = pixels.shape
    # Each starts with its filter: none.
    rows = np.pad(pixels.reshape(height, -1), [(0, 0), (1, 0)])
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    body = b"IDAT" + zlib.compress(rows.tobytes())
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(body) + chunk(b"IEND")
