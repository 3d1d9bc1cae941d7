"""blender_report.py GLB SECONDS...: prints, as JSON, what Blender makes of the file.

It runs in a Python that has the bpy package.
"""

import importlib
import json
import sys
from typing import Any

bpy: Any = importlib.import_module("bpy")


def y_up(point: Any) -> list[float]:
    return [point.x, point.z, -point.y]


def bounds_at(seconds: float) -> dict[str, list[float]]:
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [o for o in graph.objects if o.type == "MESH" and o.original.visible_get()]
    points = [y_up(o.matrix_world @ v.co) for o in shown for v in o.data.vertices]
    return {
        "min": [min(axis) for axis in zip(*points)],
        "max": [max(axis) for axis in zip(*points)],
    }


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=sys.argv[1])
    report = {
        kind: sorted(item.name for item in getattr(bpy.data, kind))
        for kind in ("cameras", "lights", "materials", "images", "actions")
    }
    bounds = [bounds_at(float(seconds)) for seconds in sys.argv[2:]]
    print("\nREPORT", json.dumps({**report, "bounds": bounds}))


if __name__ == "__main__":
    main()
