"""Gaussian splats blended in NumPy, by the definitions and with no tree; and their files."""

import gzip
import struct
from dataclasses import dataclass
from math import factorial
from typing import Any

import numpy as np
from numpy.polynomial import Legendre


@dataclass
class Splats:
    centers: Any
    rotations: Any  # w, x, y, z
    scales: Any
    opacities: Any
    colors: Any  # harmonics, (N, K, 3)


def random_splats(random: Any, count: int, degree: int, size: float = 0.2) -> Splats:
    colors = random.uniform(-0.25, 0.25, (count, (degree + 1) ** 2, 3))
    colors[:, 0] *= 6
    return Splats(
        random.uniform(-1, 1, (count, 3)),
        random.normal(size=(count, 4)),
        size * np.exp(random.uniform(-2.5, 0.5, (count, 3))),
        random.uniform(0, 1, count) ** 2,
        colors,
    )


def harmonics(ways: Any, count: int) -> Any:
    """The real ones, with the Condon-Shortley phase: (rays, count)."""
    z, around = ways[:, 2], np.arctan2(ways[:, 1], ways[:, 0])
    values = []
    for band in range(round(count**0.5)):
        for order in range(-band, band + 1):
            m = abs(order)
            legendre = (-np.sqrt(1 - z * z)) ** m * Legendre.basis(band).deriv(m)(z)
            norm = (
                (2 * band + 1) / (4 * np.pi) * factorial(band - m) / factorial(band + m)
            )
            wave = np.sin(m * around) if order < 0 else np.cos(m * around)
            values.append(np.sqrt(norm * (2 if m else 1)) * legendre * wave)
    return np.stack(values, -1)


def precisions(splats: Splats) -> Any:
    q = splats.rotations / np.linalg.norm(splats.rotations, axis=1, keepdims=True)
    w, v = q[:, None, :1], q[:, None, 1:]
    axes = np.eye(3) + 2 * np.cross(v, np.cross(v, np.eye(3)) + w * np.eye(3))
    return np.einsum("nki,nk,nkj->nij", axes, splats.scales**-2.0, axes)


def blend(splats: Splats, origin: Any, ways: Any) -> tuple[Any, Any, Any]:
    """For unit rays from one point: display colour times alpha; the light that passes; and the
    distance at which half has been stopped, or infinity."""
    inverse, offset = precisions(splats), splats.centers - origin
    pulled = np.einsum("nij,nj->ni", inverse, offset)
    along = (ways[:, :, None] * ways[:, None]).reshape(-1, 9) @ inverse.reshape(-1, 9).T
    t = ways @ pulled.T / along
    alpha = splats.opacities * np.exp(
        -0.5 * np.maximum((offset * pulled).sum(1) - t * t * along, 0)
    )
    alpha = np.where((alpha >= 1 / 255) & (t > 0), np.minimum(alpha, 0.99), 0)
    order = np.argsort(np.where(alpha > 0, t, np.inf), 1)[
        :, : max((alpha > 0).sum(1).max(), 1)
    ]
    alpha, t = np.take_along_axis(alpha, order, 1), np.take_along_axis(t, order, 1)
    passing = np.cumprod(1 - alpha, 1)
    basis = harmonics(ways, splats.colors.shape[1])
    colors = np.maximum(0.5 + np.einsum("rk,rnkc->rnc", basis, splats.colors[order]), 0)
    shown = np.einsum("rn,rnc->rc", alpha * passing / (1 - alpha), colors)
    return (
        shown,
        passing[:, -1],
        np.where((passing <= 0.5) & (alpha > 0), t, np.inf).min(1),
    )


def ply_columns(splats: Splats) -> dict[str, Any]:
    rest = splats.colors[:, 1:].transpose(0, 2, 1).reshape(len(splats.centers), -1)
    columns = dict(zip("xyz", splats.centers.T))
    columns["opacity"] = np.log(splats.opacities / (1 - splats.opacities))
    for stem, values in {
        "f_dc": splats.colors[:, 0],
        "f_rest": rest,
        "scale": np.log(splats.scales),
        "rot": splats.rotations,
    }.items():
        columns |= {f"{stem}_{i}": column for i, column in enumerate(values.T)}
    return columns


def ply_file(columns: dict[str, Any], form: str = "binary_little_endian") -> bytes:
    rows = np.stack(list(columns.values()), 1).astype(">f4" if "big" in form else "<f4")
    lines = ["ply", f"format {form} 1.0", f"element vertex {len(rows)}"]
    lines += [*(f"property float {name}" for name in columns), "end_header\n"]
    text = (
        "".join(" ".join(map(str, row)) + "\n" for row in rows)
        if form == "ascii"
        else ""
    )
    return "\n".join(lines).encode() + (text.encode() or rows.tobytes())


def spz_file(splats: Splats, version: int) -> tuple[bytes, Splats]:
    """Also gives the splats as its bytes round them."""
    count, terms = splats.colors.shape[:2]

    def to_bytes(values: Any, zero: float, per_unit: float) -> tuple[Any, Any]:
        packed = np.clip(np.round(values * per_unit + zero), 0, 255)
        return packed.astype(np.uint8), (packed - zero) / per_unit

    whole = np.round(splats.centers * 4096).astype("<i4", order="C")
    opacities = to_bytes(splats.opacities, 0, 255)
    first = to_bytes(splats.colors[:, :1], 127.5, 255 * 0.15)
    scales = to_bytes(np.log(splats.scales), 160, 16)
    rest = to_bytes(splats.colors[:, 1:], 128, 128)
    q = np.roll(splats.rotations, -1, 1) / np.linalg.norm(
        splats.rotations, axis=1, keepdims=True
    )
    left_out = np.full(count, 3) if version == 2 else np.abs(q).argmax(1)
    is_kept = np.arange(4) != left_out[:, None]
    kept = (q * np.sign(q[~is_kept])[:, None])[is_kept].reshape(-1, 3)
    if version == 2:
        turns, kept = to_bytes(kept, 127.5, 127.5)
    else:
        sizes = np.round(np.abs(kept) * 511 * 2**0.5).astype(np.int64)
        turns = (
            (left_out << 30) + ((sizes + 512 * (kept < 0)) << [20, 10, 0]).sum(1)
        ).astype("<u4")
        kept = np.sign(kept) * sizes / 511 / 2**0.5
    q[is_kept], q[~is_kept] = kept.ravel(), np.sqrt(np.maximum(1 - (kept**2).sum(1), 0))
    rounded = Splats(
        whole / 4096,
        np.roll(q, 1, 1),
        np.exp(scales[1]),
        opacities[1],
        np.concatenate([first[1], rest[1]], 1),
    )

    positions = whole.view(np.uint8).reshape(-1, 4)[:, :3]
    parts = [
        part.tobytes()
        for part in (positions, opacities[0], first[0], scales[0], turns, rest[0])
        if part.size
    ]
    header = b"NGSP" + struct.pack(
        "<IIBBB", version, count, round(terms**0.5) - 1, 12, 0
    )
    if version < 4:
        return gzip.compress(header + b"\0" + b"".join(parts), mtime=0), rounded
    # Zstandard frames of one block that is stored as it is.
    frames = [
        b"\x28\xb5\x2f\xfd\xa0"
        + struct.pack("<I", len(part))
        + (8 * len(part) + 1).to_bytes(3, "little")
        + part
        for part in parts
    ]
    table = b"".join(
        struct.pack("<QQ", len(frame), len(part)) for frame, part in zip(frames, parts)
    )
    return header + struct.pack("<BI12x", len(parts), 32) + table + b"".join(
        frames
    ), rounded
