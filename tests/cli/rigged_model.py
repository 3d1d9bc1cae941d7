"""A small glTF that uses all that a clip can move: a skin, a morph, a rigid part and a camera."""

import base64
import json
import math
import struct
from typing import Any

WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def turn_about_z(degrees: float) -> list[float]:
    half = math.radians(degrees) / 2
    return [0, 0, math.sin(half), math.cos(half)]


def moved_by(y: float) -> list[float]:
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]


def rigged_model() -> str:
    """Its clips are "Bend" and "Hop", of 1 and 0.5 seconds."""
    data = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def add(kind: str, numbers: list[float], code: str = "f") -> int:
        packed = struct.pack(f"<{len(numbers)}{code}", *numbers)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        accessors.append(
            {
                "bufferView": len(accessors),
                "componentType": 5126 if code == "f" else 5123,
                "count": len(numbers) // WIDTHS[kind],
                "type": kind,
            }
        )
        return len(accessors) - 1

    def clip(name: str, *tracks: Any) -> dict[str, Any]:
        return {
            "name": name,
            "samplers": [
                {"interpolation": way, "input": add("SCALAR", times), "output": values}
                for _, _, way, times, values in tracks
            ],
            "channels": [
                {"sampler": i, "target": {"node": track[0], "path": track[1]}}
                for i, track in enumerate(tracks)
            ],
        }

    strip = add("VEC3", [n for y in (0, 1, 2) for n in (-0.3, y, 0, 0.3, y, 0)])
    indices = add("SCALAR", [0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4], "H")
    skinned = {
        "POSITION": strip,
        "JOINTS_0": add("VEC4", [0, 1, 0, 0] * 6, "H"),
        # The first vertex has no weights, and so stays behind.
        "WEIGHTS_0": add(
            "VEC4",
            [0, 0, 0, 0, 1, 0, 0, 0] + [0.5, 0.5, 0, 0] * 2 + [0, 1, 0, 0] * 2,
        ),
    }
    widened = {"POSITION": add("VEC3", [0, 0, 0] * 4 + [-0.5, 0, 0, 0.5, 0.5, 0])}
    bends = [n for degrees in (0, 100, -40) for n in turn_about_z(degrees)]
    swoop = [0, 0, 0, 1.5, 0, 0, 0, 4, 0, -3, 0, 0, 2, 0, -1, 0, 0, 0]
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2, 3, 5]}],
        "nodes": [
            {"children": [1]},
            {"translation": [0, 1, 0]},
            {"mesh": 0, "skin": 0},
            {"translation": [1.5, 0, 0], "children": [4]},
            {"mesh": 1, "scale": [0.5, 0.4, 0.5]},
            {"name": "Rider", "camera": 0, "translation": [0.5, 1, 7]},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 1}}],
        "skins": [
            {
                "joints": [0, 1],
                "inverseBindMatrices": add("MAT4", moved_by(0) + moved_by(-1)),
            }
        ],
        "meshes": [
            {
                "primitives": [
                    {"attributes": skinned, "indices": indices, "targets": [widened]}
                ],
                "weights": [0.25],
            },
            {"primitives": [{"attributes": {"POSITION": strip}, "indices": indices}]},
        ],
        "animations": [
            clip(
                "Bend",
                (1, "rotation", "LINEAR", [0, 0.5, 1], add("VEC4", bends)),
                (2, "weights", "LINEAR", [0, 1], add("SCALAR", [0, 1])),
                (3, "translation", "CUBICSPLINE", [0, 1], add("VEC3", swoop)),
                (5, "translation", "LINEAR", [0, 1], add("VEC3", [0, 1, 7, 1, 2, 6])),
            ),
            clip(
                "Hop",
                (0, "translation", "STEP", [0, 0.25, 0.5], add("VEC3", swoop[:9])),
            ),
        ],
        "bufferViews": views,
        "accessors": accessors,
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({**model, "buffers": [{"uri": uri, "byteLength": len(data)}]})
