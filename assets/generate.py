#!/usr/bin/env python3
"""Writes the assets that are computed rather than typed: one-weekend.json, knot.ply and gem.obj."""

import json
import math
import random
import struct
from pathlib import Path

Vector = tuple[float, ...]
FOLDER = Path(__file__).parent


def random_material(rng: random.Random) -> object:
    choice = rng.random()
    if choice < 0.8:
        return {"color": [round(rng.random() * rng.random(), 3) for _ in range(3)]}
    if choice < 0.95:
        color = [round(rng.uniform(0.5, 1), 3) for _ in range(3)]
        return {
            "type": "metal",
            "color": color,
            "roughness": round(rng.uniform(0, 0.5), 3),
        }
    return "glass"


def one_weekend() -> str:
    """The cover scene of Peter Shirley's Ray Tracing in One Weekend."""
    rng = random.Random(2)
    spheres: list[tuple[float, Vector, object]] = [
        (1000, (0, -1000, 0), {"color": 0.5}),
        (1, (0, 1, 0), "glass"),
        (1, (-4, 1, 0), {"color": [0.4, 0.2, 0.1]}),
        (1, (4, 1, 0), {"type": "metal", "color": [0.7, 0.6, 0.5], "roughness": 0}),
    ]
    for cell_x in range(-11, 11):
        for cell_z in range(-11, 11):
            x, z = (round(cell + rng.uniform(0.2, 0.8), 3) for cell in (cell_x, cell_z))
            spheres.append((0.2, (x, 0.2, z), random_material(rng)))
    head = {
        "version": 1,
        "render": {"size": [1200, 800], "spp": 10, "bounces": 50},
        "camera": {
            "eye": [13, 2, 3],
            "target": [0, 0, 0],
            "fov": 30,
            "aperture": 0.1,
            "focus_distance": 10,
        },
        "environment": {"type": "sky", "zenith": [0.5, 0.7, 1], "nadir": 1},
        "materials": {"glass": {"type": "glass"}},
    }
    settings = "".join(
        f'  "{key}": {json.dumps(value)},\n' for key, value in head.items()
    )
    objects = ",\n    ".join(
        json.dumps(
            {
                "type": "sphere",
                "radius": radius,
                "position": place,
                "material": material,
            }
        )
        for radius, place, material in spheres
    )
    return f'{{\n{settings}  "objects": [\n    {objects}\n  ]\n}}\n'


def blend(a: Vector, a_weight: float, b: Vector, b_weight: float) -> Vector:
    return tuple(p * a_weight + q * b_weight for p, q in zip(a, b))


def unit_cross(a: Vector, b: Vector) -> Vector:
    cross = [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
    return tuple(part / math.hypot(*cross) for part in cross)


def trefoil(t: float) -> Vector:
    x = math.sin(t) + 2 * math.sin(2 * t)
    y = math.cos(t) - 2 * math.cos(2 * t)
    return (x / 4, -y / 4, -1.2 * math.sin(3 * t) / 4)


def knot(rings: int = 240, sides: int = 24, radius: float = 0.185) -> bytes:
    """A smooth tube around a trefoil that stands on two lobes at y = 0, as binary PLY."""
    path = [trefoil(math.tau * ring / rings) for ring in range(rings)]
    lift = (0, radius - min(point[1] for point in path), 0)
    vertices, quads = b"", b""
    for ring, point in enumerate(path):
        following = (ring + 1) % rings
        tangent = blend(path[following], 1, path[ring - 1], -1)
        across = unit_cross(tangent, (0, 0, 1))
        over = unit_cross(tangent, across)
        for side in range(sides):
            angle = math.tau * side / sides
            normal = blend(across, math.cos(angle), over, math.sin(angle))
            position = blend(blend(point, 1, lift, 1), 1, normal, radius)
            vertices += struct.pack("<6f", *position, *normal)
            beside = (side + 1) % sides
            corners = [
                (ring, side),
                (ring, beside),
                (following, beside),
                (following, side),
            ]
            quads += struct.pack("<B4H", 4, *(r * sides + s for r, s in corners))
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {rings * sides}",
    ]
    header += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    header += [
        f"element face {rings * sides}",
        "property list uchar ushort vertex_indices",
    ]
    return "\n".join([*header, "end_header\n"]).encode() + vertices + quads


def gem(sides: int = 8) -> str:
    """A cut stone of radius 1, point down, with its girdle at y = 0."""
    lines = []
    # Rings of (radius, height), each turned half a step from the one before.
    for ring, (radius, height) in enumerate(
        [(0.55, 0.36), (0.86, 0.2), (1, 0), (0.56, -0.46)]
    ):
        for side in range(sides):
            angle = math.tau * (side + ring / 2) / sides
            lines.append(
                f"v {radius * math.sin(angle):.4f} {height} {radius * math.cos(angle):.4f}"
            )
    lines.append("v 0 -0.85 0")
    faces = [list(range(sides))]
    for side in range(sides):
        beside = (side + 1) % sides
        for top in range(0, 3 * sides, sides):
            faces.append([top + side, top + sides + side, top + beside])
            faces.append([top + beside, top + sides + side, top + sides + beside])
        faces.append([3 * sides + side, 4 * sides, 3 * sides + beside])
    lines += [
        "s off",
        *("f " + " ".join(str(index + 1) for index in face) for face in faces),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (FOLDER / "one-weekend.json").write_text(one_weekend())
    (FOLDER / "knot.ply").write_bytes(knot())
    (FOLDER / "gem.obj").write_text(gem())
