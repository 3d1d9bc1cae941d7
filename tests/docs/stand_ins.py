"""Small files under the names that the docs' commands use."""

import base64
import json
import re
import shutil
import struct
from pathlib import Path

from pages import ROOT

CORNERS = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)


def glb() -> bytes:
    """A triangle with three images, and a clip that moves it."""
    corners = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    picture = base64.b64encode(contents("a.png")).decode()
    maps = [{"index": index} for index in range(3)]
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [
            {
                "primitives": [
                    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}
                ]
            }
        ],
        "materials": [
            {
                "pbrMetallicRoughness": {
                    "baseColorTexture": maps[0],
                    "metallicRoughnessTexture": maps[1],
                },
                "normalTexture": maps[2],
            }
        ],
        "textures": [{"source": index} for index in range(3)],
        "images": [{"uri": f"data:image/png;base64,{picture}"}] * 3,
        "accessors": [
            {**corners, "min": [0, 0, 0], "max": [1, 1, 0]},
            {**corners, "type": "VEC2"},
            {**corners, "type": "SCALAR", "byteOffset": 4},
        ],
        "animations": [
            {
                "name": "Run",
                "samplers": [{"input": 2, "output": 0}],
                "channels": [
                    {"sampler": 0, "target": {"node": 0, "path": "translation"}}
                ],
            }
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(CORNERS)}],
        "buffers": [{"byteLength": len(CORNERS)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(CORNERS), b"BIN") + CORNERS
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def contents(name: str) -> bytes:
    if name.endswith(".glb"):
        return glb()
    if name.startswith("transforms"):
        pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]
        cameras = {"camera_angle_x": 0.7, "frames": [{"transform_matrix": pose}]}
        return json.dumps(cameras).encode()
    if name.endswith(".hdr"):
        return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80" * 8
    model = {
        ".obj": "assets/gem.obj",
        ".ply": "assets/knot.ply",
        ".json": "assets/cornell.json",
        ".png": "tests/images/references/shape-sphere.png",
        ".jpg": "docs/images/workbench.jpg",
    }
    return (ROOT / model[Path(name).suffix]).read_bytes()


NAMES = """
    bunny.obj chair.glb dragon.ply fox.glb mesh.ply model.glb models/chair.glb new.png park.hdr reference.png room.json
    scan.ply scene.json shapes/a/model.obj skies/park.hdr sponza.ply tests/room.json transforms_test.json
"""


def add(folder: Path, names: list[str]) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents(name))


def add_named_files(folder: Path, scene_text: str) -> None:
    add(folder, re.findall(r'"([\w/-]+\.[a-z]{3})"', scene_text))


def lay_out(folder: Path) -> None:
    """Makes `folder` look like a user's work, and like a checkout with a build."""
    for part in ("assets", "docs/examples", "tests/images"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "docs/examples/embed.c", folder)
    add(folder, NAMES.split())
    (folder / "exit.txt").write_text("exit\n")
    for name in ("run", "build/raysmith", "bin/raysmith"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).symlink_to(ROOT / "tests/docs/shrink")
