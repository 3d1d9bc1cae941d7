"""Renders a job from peers.py with Mitsuba 3: python3 peer_mitsuba.py JOB"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import drjit as dr  # type: ignore[import-not-found]
import mitsuba as mi  # type: ignore[import-not-found]
import numpy as np

# Mitsuba traces a pass in one launch. This is long enough to hide the launch, and bounds the memory.
MOST_SAMPLES_IN_A_PASS = 2**28
# Mitsuba starts rays about 1e-4 units off a surface, which is a third of a dragon's triangle and
# skips their shadows on each other. Enlarging the scene changes nothing else.
SCALE = 100


def load_scene(job: Any) -> Any:
    scene: dict[str, Any] = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": job["bounces"] + 1},
    }
    for index, mesh in enumerate(job["meshes"]):
        diffuse = {
            "type": "diffuse",
            "reflectance": {"type": "rgb", "value": mesh["Kd"]},
        }
        shape = scene[f"mesh{index}"] = {
            "type": "ply",
            "filename": mesh["file"],
            "face_normals": True,
            "to_world": mi.ScalarTransform4f().scale(SCALE),
            "bsdf": {"type": "twosided", "bsdf": diffuse},
        }
        if any(mesh["Ke"]):
            shape["emitter"] = {
                "type": "area",
                "radiance": {"type": "rgb", "value": mesh["Ke"]},
            }
    if job["env"] != "none":
        # Mitsuba has +z in the middle of the map, and raysmith -z.
        half_turn = mi.ScalarTransform4f().rotate([0, 1, 0], 180)
        scene["environment"] = {
            "type": "envmap",
            "filename": job["env"],
            "to_world": half_turn,
        }
    return mi.load_dict(scene)


def load_sensor(job: Any, size: list[int]) -> Any:
    eye, target = ([SCALE * x for x in job[key]] for key in ("eye", "target"))
    return mi.load_dict(
        {
            "type": "perspective",
            "fov": job["fov"],
            "fov_axis": "y",
            "far_clip": 1e9,
            "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
            "film": {
                "type": "hdrfilm",
                "width": size[0],
                "height": size[1],
                "rfilter": {"type": "box"},
            },
        }
    )


def render(scene: Any, sensor: Any, spp: int, seed: int) -> Any:
    """Leaves the image on the device."""
    image = scene.integrator().render(scene, sensor, seed=seed, spp=spp)
    dr.eval(image)
    dr.sync_thread()
    return image


def time_render(scene: Any, job: Any) -> float:
    sensor = load_sensor(job, job["size"])
    spp, passes = job["spp"], 1
    while (
        spp % 2 == 0 and spp * job["size"][0] * job["size"][1] > MOST_SAMPLES_IN_A_PASS
    ):
        spp, passes = spp // 2, passes * 2
    render(scene, sensor, spp, seed=0)  # compiles
    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        start = time.perf_counter()
        for seed in range(passes):
            render(scene, sensor, spp, seed + 1)
        seconds = time.perf_counter() - start
    kernels = dr.kernel_history()
    compiling = sum(kernel.get("backend_time", 0) for kernel in kernels) / 1e3
    running = sum(kernel["execution_time"] for kernel in kernels) / 1e3
    print(
        f"Mitsuba {mi.__version__} {mi.variant()}: {passes} x {spp} samples in {seconds:.3f} s, "
        f"of which kernels {running:.3f} and compilation {compiling:.3f}"
    )
    return seconds - compiling


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    folder = Path(job["folder"])
    mi.set_variant(job["variant"])
    scene = load_scene(job)
    sensor = load_sensor(job, job["small"])
    for seed, (name, spp) in enumerate(job["images"].items()):
        pixels = np.array(render(scene, sensor, spp, seed))
        mi.Bitmap(pixels).write(str(folder / f"{name}.pfm"))
    (folder / "seconds.txt").write_text(str(time_render(scene, job)))


if __name__ == "__main__":
    main()
