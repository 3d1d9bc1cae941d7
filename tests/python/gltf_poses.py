"""A glTF file's triangles at a time, by the specification and NumPy alone; and a file to try."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def turn_of(quaternion: Any) -> Any:
    *axis, w = quaternion / np.linalg.norm(quaternion)
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def sample(times: Any, values: Any, way: str, seconds: float, is_turn: bool) -> Any:
    rows = values.reshape(len(times), 3 if way == "CUBICSPLINE" else 1, -1)
    points = rows[:, rows.shape[1] // 2]
    key = int(np.searchsorted(times, np.float32(seconds), "right")) - 1
    if key < 0 or key == len(times) - 1 or way == "STEP":
        return points[max(key, 0)]
    span = times[key + 1] - times[key]
    t, a, b = (seconds - times[key]) / span, points[key], points[key + 1]
    if way == "CUBICSPLINE":
        return (
            (2 * t**3 - 3 * t**2 + 1) * a
            + (t**3 - 2 * t**2 + t) * span * rows[key, 2]
            + (3 * t**2 - 2 * t**3) * b
            + (t**3 - t**2) * span * rows[key + 1, 0]
        )
    if not is_turn:
        return a + t * (b - a)
    angle = max(np.arccos(min(abs(a @ b), 1)), 1e-9)
    return np.sin((1 - t) * angle) * a + np.sin(t * angle) * np.copysign(1, a @ b) * b


class Model:
    def __init__(self, path: Path) -> None:
        data, binary = path.read_bytes(), b""
        if data.startswith(b"glTF"):
            size = int.from_bytes(data[12:16], "little")
            data, binary = data[20 : 20 + size], data[28 + size :]
        self.json, self.folder, self.binary = json.loads(data), path.parent, binary
        self.clips = self.json.get("animations", [])

    def read(self, index: int) -> Any:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        uri = self.json["buffers"][view["buffer"]].get("uri", "")
        data = (
            base64.b64decode(uri.split(",")[1])
            if uri.startswith("data:")
            else (self.folder / uri).read_bytes()
            if uri
            else self.binary
        )
        kind, width = (
            np.dtype(TYPES[accessor["componentType"]]),
            WIDTHS[accessor["type"]],
        )
        values = np.ndarray(
            (accessor["count"], width),
            kind,
            data,
            view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
            (view.get("byteStride", width * kind.itemsize), kind.itemsize),
        ).astype(float)
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def nodes_at(self, clip: int, seconds: float) -> list[dict[str, Any]]:
        nodes = [dict(node) for node in self.json["nodes"]]
        for channel in self.clips[clip]["channels"]:
            sampler = self.clips[clip]["samplers"][channel["sampler"]]
            path = channel["target"]["path"]
            nodes[channel["target"]["node"]][path] = sample(
                self.read(sampler["input"])[:, 0],
                self.read(sampler["output"]),
                sampler.get("interpolation", "LINEAR"),
                seconds,
                path == "rotation",
            )
        return nodes

    def placed_nodes(self, clip: int, seconds: float) -> dict[int, dict[str, Any]]:
        """Parents first, each with its "world"."""
        nodes, placed = self.nodes_at(clip, seconds), {}

        def place(index: int, above: Any) -> None:
            node = placed[index] = nodes[index]
            local = np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T.copy()
            if "matrix" not in node:
                turn = turn_of(np.array(node.get("rotation", [0, 0, 0, 1])))
                local[:3, :3] = turn * node.get("scale", 1)
                local[:3, 3] = node.get("translation", 0)
            node["world"] = above @ local
            for child in node.get("children", []):
                place(child, node["world"])

        for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]:
            place(root, np.eye(4))
        return placed

    def vertex_matrices(self, nodes: Any, node: Any, attributes: Any) -> Any:
        if "skin" not in node:
            return node["world"][None]
        skin = self.json["skins"][node["skin"]]
        unbind = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        joints = np.array([nodes[joint]["world"] for joint in skin["joints"]]) @ unbind
        chosen = joints[self.read(attributes["JOINTS_0"]).astype(int)]
        return np.einsum("vi,viab->vab", self.read(attributes["WEIGHTS_0"]), chosen)

    def corners(self, clip: int, seconds: float, name: str = "POSITION") -> Any:
        """(F, 3, 3), with the triangles in the order of the file's nodes. Also takes "NORMAL"."""
        nodes, found = self.placed_nodes(clip, seconds), []
        for node in (node for node in nodes.values() if "mesh" in node):
            mesh = self.json["meshes"][node["mesh"]]
            for primitive in mesh["primitives"]:
                values = self.read(primitive["attributes"][name])
                weights = node.get("weights", mesh.get("weights", []))
                for weight, target in zip(weights, primitive.get("targets", [])):
                    values = values + weight * self.read(target[name])
                matrices = self.vertex_matrices(nodes, node, primitive["attributes"])
                axes = matrices[:, :3, :3]
                if name == "POSITION":
                    values = (axes @ values[..., None])[..., 0] + matrices[:, :3, 3]
                else:
                    values = (values[:, None] @ np.linalg.inv(axes))[:, 0]
                    values /= np.linalg.norm(values, axis=-1, keepdims=True)
                if "indices" in primitive:
                    values = values[self.read(primitive["indices"]).astype(int)]
                found.append(values.reshape(-1, 3, 3))
        return np.concatenate(found)


def write_puppet(path: Path, vertices: Any, faces: Any) -> Path:
    """A mesh under three joints and two morph targets, with a copy and a camera that ride along. Its
    clips are "step", "linear" and "cubic", and each moves every part of several nodes."""
    random, data = np.random.default_rng(3), bytearray()
    file: dict[str, Any] = {
        "asset": {"version": "2.0"},
        "accessors": [],
        "bufferViews": [],
    }

    def add(values: Any, kind: int = 5126) -> int:
        values = np.asarray(values, TYPES[kind]).reshape(len(values), -1)
        view = {"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes}
        data.extend(values.tobytes())
        shape = next(name for name, width in WIDTHS.items() if width == values.shape[1])
        index = len(file["accessors"])
        file["bufferViews"].append(view)
        file["accessors"].append(
            {
                "bufferView": index,
                "componentType": kind,
                "count": len(values),
                "type": shape,
            }
        )
        return index

    def track(part: str, way: str) -> dict[str, Any]:
        width = {"rotation": 4, "weights": 2}.get(part, 3)
        middle: Any = {"rotation": [0, 0, 0, 1], "scale": 1}.get(part, 0)
        values = random.normal(middle, 0.1 if part == "scale" else 0.2, (4, width))
        if part == "rotation":
            values /= np.linalg.norm(values, axis=1, keepdims=True)
            values[2] *= -1 if way == "LINEAR" else 1
        if way == "CUBICSPLINE":
            slopes = random.normal(0, 0.3, (2, 4, width))
            values = np.stack([slopes[0], values, slopes[1]], 1)
        output = add(values.reshape(-1, 1 if part == "weights" else width))
        return {
            "input": add([0.1, 0.5, 1.25, 2]),
            "output": output,
            "interpolation": way,
        }

    normals = vertices * [0.3, 1, 0.3]
    weights = np.exp(2 * np.outer(vertices[:, 0], [-1, 0, 1, 0])) * [1, 2, 1, 0]
    plain = {
        "POSITION": add(vertices),
        "NORMAL": add(normals / np.linalg.norm(normals, axis=1, keepdims=True)),
    }
    skinned = plain | {
        "JOINTS_0": add(np.tile([2, 0, 1, 0], (len(vertices), 1)), 5123),
        "WEIGHTS_0": add(weights / weights.sum(1, keepdims=True)),
    }
    targets = [
        {name: add(0.3 * np.sin(2 * np.roll(vertices, n, 1))) for name in plain}
        for n in (1, 2)
    ]
    indices = add(faces.ravel(), 5125)
    unbind = np.tile(np.eye(4), (3, 1, 1))
    unbind[:, 3, :3] = random.normal(0, 0.1, (3, 3))
    moved = [
        (node, part)
        for node in (1, 2, 3)
        for part in ("translation", "rotation", "scale")
    ]
    moved += [(5, "weights"), (6, "translation"), (6, "rotation")]
    file |= {
        "scenes": [{"nodes": [0, 5, 6]}],
        "nodes": [
            {
                "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0.2, 0, 1],
                "children": [1],
            },
            {"children": [2]},
            {"translation": [0.1, 0, 0], "children": [3]},
            {"children": [4]},
            {"mesh": 1, "translation": [0, 0.9, 0], "scale": [0.3, 0.3, 0.3]},
            {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
            {"children": [7]},
            {"name": "crane", "camera": 0, "translation": [0, 0, 6]},
        ],
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}
        ],
        "skins": [{"joints": [3, 1, 2], "inverseBindMatrices": add(unbind)}],
        "meshes": [
            {
                "weights": [0.2, 0],
                "primitives": [
                    {"attributes": skinned, "indices": indices, "targets": targets}
                ],
            },
            {"primitives": [{"attributes": plain, "indices": indices}]},
        ],
        "animations": [
            {
                "name": name,
                "samplers": [track(part, way) for _, part in moved],
                "channels": [
                    {"sampler": index, "target": {"node": node, "path": part}}
                    for index, (node, part) in enumerate(moved)
                ],
            }
            for name, way in [
                ("step", "STEP"),
                ("linear", "LINEAR"),
                ("cubic", "CUBICSPLINE"),
            ]
        ],
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    path.write_text(
        json.dumps(file | {"buffers": [{"uri": uri, "byteLength": len(data)}]})
    )
    return path
