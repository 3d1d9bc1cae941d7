"""Renders a job from peers.py with Cycles: blender --background --python peer_cycles.py -- JOB"""

import json
import re
import sys
from array import array
from math import radians
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]
from mathutils import Matrix, Vector  # type: ignore[import-not-found]

# Takes raysmith's up to Blender's, and the middle of its environment map to the middle of Blender's.
TO_BLENDER = Matrix(((0, 0, -1), (-1, 0, 0), (0, 1, 0))).to_4x4()


def make_material(mesh: Any) -> Any:
    material = bpy.data.materials.new("lambertian")
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    shader = nodes.new("ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (*mesh["Kd"], 1)
    if any(mesh["Ke"]):
        front = nodes.new("ShaderNodeMath")
        front.operation = "SUBTRACT"
        front.inputs[0].default_value = 1
        link(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[1])
        emission = nodes.new("ShaderNodeEmission")
        emission.inputs["Color"].default_value = (*mesh["Ke"], 1)
        link(front.outputs[0], emission.inputs["Strength"])
        diffuse, shader = shader, nodes.new("ShaderNodeAddShader")
        link(diffuse.outputs[0], shader.inputs[0])
        link(emission.outputs[0], shader.inputs[1])
    link(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def add_mesh(mesh: Any) -> None:
    # Newer Blenders have only the second importer.
    old = bpy.app.version < (4, 0)
    (bpy.ops.import_mesh.ply if old else bpy.ops.wm.ply_import)(filepath=mesh["file"])
    added = bpy.context.active_object
    added.data.transform(TO_BLENDER)
    added.data.materials.append(make_material(mesh))


def add_camera(scene: Any, job: Any) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = radians(job["fov"])
    scene.camera = bpy.data.objects.new("camera", lens)
    scene.collection.objects.link(scene.camera)
    eye, target = (TO_BLENDER @ Vector(job[key]) for key in ("eye", "target"))
    scene.camera.location = eye
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()


def add_environment(scene: Any, file: str) -> None:
    scene.world = bpy.data.worlds.new("environment")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(file)
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def configure(scene: Any, job: Any) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = job["size"]
    render.threads_mode, render.threads = "FIXED", job["threads"]
    cycles.samples = job["spp"]
    render.image_settings.file_format = "OPEN_EXR"
    # Cycles does not count the bounce that gives direct light.
    cycles.max_bounces = cycles.diffuse_bounces = job["bounces"] - 1
    cycles.pixel_filter_type = "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0


def render_seconds(exr: Path) -> float:
    """Cycles leaves its time in the header, apart from that of loading the scene and its BVH."""
    found = re.search(
        rb"\.render_time\0string\0.{4}(\d+):(\d+\.\d\d)", exr.read_bytes(), re.DOTALL
    )
    if not found:
        raise ValueError(f"{exr} gives no render time")
    return 60 * int(found[1]) + float(found[2])


def save_as_pfm(exr: Path) -> None:
    image = bpy.data.images.load(str(exr))
    pixels = array("f", image.pixels[:])
    del pixels[3::4]
    header = b"PF\n%d %d\n-1\n" % tuple(image.size)
    exr.with_suffix(".pfm").write_bytes(header + pixels.tobytes())


def main() -> None:
    job = json.loads(Path(sys.argv[-1]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    for mesh in job["meshes"]:
        add_mesh(mesh)
    add_camera(scene, job)
    if job["env"] != "none":
        add_environment(scene, job["env"])
    configure(scene, job)
    exr = Path(job["folder"]) / "cycles.exr"
    scene.render.filepath = str(exr)
    bpy.ops.render.render(write_still=True)
    save_as_pfm(exr)
    exr.with_name("seconds.txt").write_text(str(render_seconds(exr)))


if __name__ == "__main__":
    main()
