"""Writes the computed files in inputs/. The others there are typed by hand."""

import base64
import json
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

INPUTS = Path(__file__).parent / "inputs"
Shader = Callable[[float, float], Sequence[float]]  # of u and v, from the top left


def sample(width: int, height: int, shader: Shader) -> list[list[float]]:
    return [
        [
            value
            for x in range(width)
            for value in shader((x + 0.5) / width, (y + 0.5) / height)
        ]
        for y in range(height)
    ]


def write_png(name: str, side: int, shader: Shader) -> None:
    def chunk(body: bytes) -> bytes:
        return (
            struct.pack(">I", len(body) - 4)
            + body
            + struct.pack(">I", zlib.crc32(body))
        )

    rows = b"".join(
        bytes([0, *(round(255 * v) for v in row)]) for row in sample(side, side, shader)
    )
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    chunks = chunk(header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")
    (INPUTS / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def write_pfm(name: str, width: int, height: int, shader: Shader) -> None:
    rows = [struct.pack(f"<{len(row)}f", *row) for row in sample(width, height, shader)]
    (INPUTS / name).write_bytes(
        f"PF\n{width} {height}\n-1\n".encode() + b"".join(rows[::-1])
    )


def chequer(u: float, v: float) -> Sequence[float]:
    grey = 0.85 if (u < 0.5) == (v < 0.5) else 0.55
    return grey, grey, grey, 1


def letter(u: float, v: float) -> Sequence[float]:
    """A white F, which no flip or turn leaves alone, on red to the right and green below."""
    rows = [
        "        ",
        "  ####  ",
        "  #     ",
        "  ###   ",
        "  #     ",
        "  #     ",
        "  #     ",
    ]
    inked = int(v * 8) < len(rows) and rows[int(v * 8)][int(u * 8)] == "#"
    return (1, 1, 1, 1) if inked else (u, v, 0.3, 1)


def dome(u: float, v: float) -> float:
    return max(0.0, 1 - 6 * ((u - 0.5) ** 2 + (v - 0.5) ** 2))


def dome_normal(u: float, v: float) -> Sequence[float]:
    x, y = (1.4 * (u - 0.5), 1.4 * (0.5 - v)) if dome(u, v) > 0 else (0, 0)
    return 0.5 + x / 2, 0.5 + y / 2, 0.5 + math.sqrt(1 - x * x - y * y) / 2, 1


def landscape(u: float, v: float) -> Sequence[float]:
    """A sun over a horizon that is red at -x, green at -z, blue at +x and yellow at +z."""
    if int(u * 32) == 25 and int(v * 16) == 4:
        return 70, 62, 50
    if 0.375 < v < 0.5:
        sides = [(0.7, 0.6, 0.1), (0.8, 0.1, 0.1), (0.1, 0.6, 0.1), (0.1, 0.2, 0.9)]
        return sides[round(u * 4) % 4]
    return (0.15 + v, 0.25 + v, 0.6) if v < 0.5 else (0.15, 0.12, 0.1)


def ramps(u: float, v: float) -> Sequence[float]:
    """Four colours, each rising through twelve stops."""
    colors = [(1, 1, 1), (1, 0.1, 0.05), (0.3, 1, 0.2), (0, 0.1, 1)]
    return [channel * 2 ** (12 * u - 8) for channel in colors[int(v * 4)]]


def torus_vertex(u: float, v: float) -> list[float]:
    """Position, then normal."""
    around, tube = math.tau * u, math.tau * v
    outward = [math.cos(around), 0, -math.sin(around)]
    normal = [outward[0] * math.cos(tube), math.sin(tube), outward[2] * math.cos(tube)]
    return [0.35 * o + 0.15 * n for o, n in zip(outward, normal)] + normal


def write_ply(
    name: str, properties: str, vertices: list[list[float]], faces: list[str]
) -> None:
    lines = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}"]
    lines += [f"property float {word}" for word in properties.split()]
    if faces:
        lines += [
            f"element face {len(faces)}",
            "property list uchar int vertex_indices",
        ]
    lines += ["end_header"] + [
        " ".join(f"{round(x, 3):g}" for x in row) for row in vertices
    ]
    (INPUTS / name).write_text("\n".join(lines + faces) + "\n")


def write_torus(around: int, tube: int) -> None:
    grid = [(i / around, j / tube) for i in range(around + 1) for j in range(tube + 1)]
    corners = [i * (tube + 1) + j for i in range(around) for j in range(tube)]
    faces = [f"4 {c} {c + tube + 1} {c + tube + 2} {c + 1}" for c in corners]
    vertices = [torus_vertex(u % 1, v % 1) + [u, v] for u, v in grid]
    write_ply("torus.ply", "x y z nx ny nz s t", vertices, faces)


def write_cloud(count: int) -> None:
    """Points spread evenly over a ball, coloured by where they lie."""
    points = []
    for i in range(count):
        y, angle = 1 - 2 * (i + 0.5) / count, i * math.pi * (3 - math.sqrt(5))
        ring = math.sqrt(1 - y * y)
        position = [ring * math.cos(angle) / 2, y / 2, ring * math.sin(angle) / 2]
        points.append(position + [0.5 + p for p in position])
    write_ply("cloud.ply", "x y z red green blue", points, [])


def write_attribute_card() -> None:
    """A card with what only glTF carries: tangents, a second UV set and vertex alpha."""
    corners = [(0, 1), (1, 1), (0, 0), (1, 0)]
    attributes: dict[str, list[Sequence[float]]] = {
        "POSITION": [(u - 0.5, 0.5 - v, 0) for u, v in corners],
        "NORMAL": [(0, 0, 1)] * 4,
        "TANGENT": [(0, 1, 0, 1)] * 4,  # a quarter turn from what the UVs imply
        "TEXCOORD_0": [(u, v) for u, v in corners],
        "TEXCOORD_1": [(2 * u, 2 * v) for u, v in corners],
        "COLOR_0": [(1, 1, 1, 1 - 0.8 * v) for _, v in corners],
    }
    data, views = b"", []
    accessors: list[dict[str, object]] = []
    for index, rows in enumerate(attributes.values()):
        width = len(rows[0])
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 16 * width})
        accessors.append(
            {
                "bufferView": index,
                "componentType": 5126,
                "count": 4,
                "type": f"VEC{width}",
            }
        )
        data += b"".join(struct.pack(f"<{width}f", *row) for row in rows)
    accessors[0].update(min=[-0.5, -0.5, 0], max=[0.5, 0.5, 0])
    strip = {
        "attributes": {name: i for i, name in enumerate(attributes)},
        "mode": 5,
        "material": 0,
    }
    surface = {"metallicFactor": 0, "baseColorTexture": {"index": 0, "texCoord": 1}}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [strip]}],
        "materials": [
            {
                "pbrMetallicRoughness": surface,
                "normalTexture": {"index": 1},
                "alphaMode": "BLEND",
            }
        ],
        "textures": [{"source": 0}, {"source": 1}],
        "images": [{"uri": "letter.png"}, {"uri": "dome-normal.png"}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    (INPUTS / "attributes.gltf").write_text(json.dumps(document) + "\n")


if __name__ == "__main__":
    write_png("chequer.png", 2, chequer)
    write_png("letter.png", 8, letter)
    write_png("dome.png", 32, lambda u, v: (dome(u, v), 1 - dome(u, v), u, dome(u, v)))
    write_png("dome-normal.png", 32, dome_normal)
    write_pfm("landscape.pfm", 32, 16, landscape)
    write_pfm("ramps.pfm", 24, 4, ramps)
    write_torus(12, 6)
    write_cloud(150)
    write_attribute_card()
