#!/usr/bin/env python3
"""Writes the scenes of test_mitsuba.c beside this file, and renders each with Mitsuba 3.

    pip install mitsuba==3.9.1
    python3 tests/device/mitsuba/make.py [NAME...]

raysmith gets closed solids that overlap or touch, as a user would model them. Mitsuba gets each boundary
between two substances once, with the index and medium of both sides.
"""

import json
import math
import sys
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import mitsuba as mi  # type: ignore[import-not-found]

Vector = Sequence[float]
Faces = list[list[Vector]]  # convex polygons, counter-clockwise from outside
Keys = dict[str, Any]

FOLDER = Path(__file__).resolve().parent
SIDE, BOUNCES = 64, 256
PASSES, SAMPLES_A_PASS = 16, 512
SEGMENTS = 24  # round the tumbler
UNTURNED = (0, 0, 0)


class Substance(NamedTuple):
    ior: float
    tint: Vector | None = None  # what is left of white light after a distance of 1

    def material(self) -> Keys:
        absorption = {"attenuation_color": self.tint, "attenuation_distance": 1}
        return {"type": "glass", "ior": self.ior, **(absorption if self.tint else {})}


AIR, GLASS, ICE = Substance(1), Substance(1.5), Substance(1.31)
WATER = Substance(1.33, (0.45, 0.75, 0.9))


class Look(NamedTuple):
    material: Keys  # for raysmith
    children: Keys  # of Mitsuba's shape


def rgb(color: Vector) -> Keys:
    return {"type": "rgb", "value": list(color)}


def diffuse(color: Vector) -> Look:
    bsdf = {"type": "diffuse", "reflectance": rgb(color)}
    return Look({"color": color}, {"bsdf": {"type": "twosided", "both": bsdf}})


def metal(color: Vector, roughness: float) -> Look:
    """Mitsuba loses what scatters twice between microfacets, so keep the roughness low."""
    shared = {"metallic": 1.0, "roughness": roughness}
    return Look(
        {"type": "metal", "color": color, "roughness": roughness},
        {"bsdf": {"type": "principled", "base_color": rgb(color), **shared}},
    )


def emitter(radiance: Vector) -> Look:
    light = {"emitter": {"type": "area", "radiance": rgb(radiance)}}
    black = diffuse((0, 0, 0)).children
    return Look({"type": "emitter", "emission": radiance}, black | light)


def placed(point: Vector, position: Vector, rotation: Vector) -> Vector:
    """Turned about x, y and z in that order, and then moved."""
    p = list(point)
    for axis, degrees in enumerate(rotation):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        p[u], p[v] = c * p[u] - s * p[v], s * p[u] + c * p[v]
    return [a + b for a, b in zip(p, position, strict=True)]


def ring(radius: float, y: float, corners: int = SEGMENTS) -> list[Vector]:
    """Counter-clockwise from above, starting between +x and +z."""
    angles = (math.pi / 4 + 2 * math.pi * i / corners for i in range(corners))
    return [(radius * math.sin(a), y, radius * math.cos(a)) for a in angles]


def band(lower: list[Vector], upper: list[Vector]) -> Faces:
    count = len(lower)
    return [[lower[i - 1], lower[i], upper[i], upper[i - 1]] for i in range(count)]


def lathe(*rings: list[Vector], floor: bool = True, lid: bool = True) -> Faces:
    sides = [face for lower, upper in pairwise(rings) for face in band(lower, upper)]
    return sides + [rings[0][::-1]] * floor + [rings[-1]] * lid


def square(side: float, y: float, position: Vector, rotation: Vector) -> list[Vector]:
    return [placed(p, position, rotation) for p in ring(side / math.sqrt(2), y, 4)]


def pierced(outline: list[Vector], hole: list[Vector]) -> Faces:
    """A flat ring. Each corner of the hole must see the stretch of the outline that is its turn."""
    step, faces = len(outline) // len(hole), []
    for i, corner in enumerate(hole):
        arc = [outline[i * step - step // 2 + k] for k in range(step + 1)]
        faces += [[corner, a, b] for a, b in pairwise(arc)]
        faces.append([hole[i - 1], arc[0], corner])
    for a, b, c in faces:
        upwards = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])
        assert upwards > 0, "the hole is too far off centre"
    return faces


def write_obj(path: Path, faces: Faces) -> None:
    numbers: dict[str, int] = {}
    triangles = []
    for face in faces:
        points = (" ".join(f"{round(x, 6) + 0:g}" for x in point) for point in face)
        first, *rest = (numbers.setdefault(p, len(numbers) + 1) for p in points)
        triangles += [f"f {first} {b} {c}\n" for b, c in pairwise(rest)]
    path.write_text("".join([f"v {point}\n" for point in numbers] + triangles))


class Scene:
    """One scene, described to both renderers."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.raysmith: Keys = {
            "version": 1,
            "render": {"size": [SIDE, SIDE], "bounces": BOUNCES},
        }
        self.objects: list[Keys] = []
        self.variants: dict[str, str] = {}  # the file that each replaces
        self.mitsuba: Keys = {
            "type": "scene",
            "integrator": {"type": "volpath", "max_depth": BOUNCES + 1, "rr_depth": 24},
        }

    def view(self, eye: Vector, target: Vector, fov: float, sky: Vector) -> None:
        self.raysmith["camera"] = {"eye": eye, "target": target, "fov": fov}
        self.raysmith["environment"] = sky
        self.mitsuba["sky"] = {"type": "constant", "radiance": rgb(sky)}
        film = {"width": SIDE, "height": SIDE, "rfilter": {"type": "box"}}
        self.mitsuba["sensor"] = {
            "type": "perspective",
            "fov": fov,
            "to_world": mi.ScalarTransform4f().look_at(eye, target, (0, 1, 0)),
            "film": {"type": "hdrfilm", **film},
        }

    def mitsuba_shape(self, keys: Keys) -> None:
        self.mitsuba[f"shape{len(self.mitsuba)}"] = keys

    def mitsuba_mesh(self, faces: Faces, children: Keys) -> None:
        path = self.scratch / f"{len(self.mitsuba)}.obj"
        write_obj(path, faces)
        shape = {"type": "obj", "filename": str(path), "face_normals": True}
        self.mitsuba_shape(shape | children)

    def boundary(self, faces: Faces, inside: Substance, outside: Substance) -> None:
        """For Mitsuba alone."""
        indices = {"int_ior": float(inside.ior), "ext_ior": float(outside.ior)}
        children: Keys = {"bsdf": {"type": "dielectric", **indices}}
        for side, substance in (("interior", inside), ("exterior", outside)):
            if substance.tint:
                density = rgb([-math.log(left) for left in substance.tint])
                medium = {"type": "homogeneous", "albedo": 0.0, "sigma_t": density}
                children[side] = medium
        self.mitsuba_mesh(faces, children)

    def raysmith_object(self, kind: str, material: Keys, **keys: object) -> None:
        self.objects.append({"type": kind, **keys, "material": material})

    def solid(self, file: str, faces: Faces, substance: Substance) -> None:
        """For raysmith alone."""
        write_obj(FOLDER / file, faces)
        self.raysmith_object("mesh", substance.material(), file=file)

    def vary(self, variant: str, file: str, faces: Faces) -> None:
        """Gives raysmith a second scene, in which one solid is modelled another way."""
        write_obj(FOLDER / f"{variant}-{file}", faces)
        self.variants[variant] = file

    def quad(self, size: Vector, position: Vector, turn: Vector, look: Look) -> None:
        self.raysmith_object(
            "quad", look.material, size=size, position=position, rotation=turn
        )
        unit = square(1, 0, (0, 0, 0), UNTURNED)
        face = [
            placed((x * size[0], 0, z * size[1]), position, turn) for x, _, z in unit
        ]
        self.mitsuba_mesh([face], look.children)

    def sphere(self, radius: float, position: Vector, look: Look) -> None:
        self.raysmith_object("sphere", look.material, radius=radius, position=position)
        shape = {"type": "sphere", "radius": radius, "center": position}
        self.mitsuba_shape(shape | look.children)

    def write(self, name: str) -> None:
        lines = [f'  "{key}": {json.dumps(v)},\n' for key, v in self.raysmith.items()]
        objects = ",\n".join(f"    {json.dumps(keys)}" for keys in self.objects)
        text = f'{{\n{"".join(lines)}  "objects": [\n{objects}\n  ]\n}}\n'
        (FOLDER / f"{name}.json").write_text(text)
        for variant, file in self.variants.items():
            varied = text.replace(f'"{file}"', f'"{variant}-{file}"')
            (FOLDER / f"{name}-{variant}.json").write_text(varied)
        loaded = mi.load_dict(self.mitsuba)
        total = sum(
            mi.render(loaded, spp=SAMPLES_A_PASS, seed=seed).numpy()
            for seed in range(PASSES)
        )
        mi.Bitmap(total / PASSES).write(str(FOLDER / f"{name}.pfm"))


def ice_water(s: Scene) -> None:
    s.view((0.5, 1.7, 3.2), (0, 0.62, 0), 26, sky=(0.6, 0.6, 0.6))
    s.quad((8, 8), (0, -0.02, 0), UNTURNED, diffuse((0.6, 0.55, 0.5)))
    s.quad((2.5, 2.5), (-2.5, 2.5, 1), (0, 0, -125), emitter((3, 2.8, 2.5)))
    stripes = ((0.8, 0.1, 0.05), (0.85, 0.85, 0.8), (0.03, 0.08, 0.3))
    for i in range(9):
        position = ((3 * i - 14) / 10, 0.99, -0.8)
        s.quad((0.3, 2), position, (90, 0, 0), diffuse(stripes[i % 3]))

    # The water reaches so little into the wall that it does not matter which fills the overlap.
    outer, inner, base, level, rim, overlap = 0.56, 0.5, 0.12, 0.9, 1.2, 0.0005
    dry = ring(outer, 0), ring(outer, rim), ring(inner, rim)
    bottom, surface = ring(inner, base), ring(inner, level)
    s.solid("tumbler.obj", lathe(*dry, bottom), GLASS)
    water = ring(inner + overlap, base - overlap), ring(inner + overlap, level)
    s.solid("water.obj", lathe(*water), WATER)
    s.vary("touching", "water.obj", lathe(bottom, surface))
    s.boundary(lathe(*dry, surface, lid=False), GLASS, AIR)
    s.boundary(lathe(bottom, surface, lid=False), WATER, GLASS)

    def ice_cube(side: float, position: Vector, turn: Vector) -> list[list[Vector]]:
        """Gives its lower and upper squares."""
        s.raysmith_object(
            "box", ICE.material(), size=side, position=position, rotation=turn
        )
        return [square(side, y, position, turn) for y in (-side / 2, side / 2)]

    s.boundary(lathe(*ice_cube(0.3, (-0.13, 0.39, 0.1), (25, 40, 15))), ICE, WATER)
    under, over = ice_cube(0.36, (0.1, 0.86, -0.04), (0, 20, 0))
    waterline: list[Vector] = [(x, level, z) for x, _, z in under]
    s.boundary(lathe(under, waterline, lid=False), ICE, WATER)
    s.boundary(lathe(waterline, over, floor=False), ICE, AIR)
    s.boundary(pierced(surface, waterline), WATER, AIR)


def glossy_metal(s: Scene) -> None:
    s.view((0, 3.4, 4.6), (0, 0.2, 0.1), 32, sky=(0.1, 0.12, 0.16))
    s.quad((8, 8), (0, -0.02, 0), UNTURNED, metal((0.5, 0.5, 0.55), 0.2))
    s.sphere(0.55, (-0.85, 0.55, 0.5), metal((1, 0.77, 0.34), 0.1))
    s.sphere(0.55, (0, 0.55, -0.6), metal((0.95, 0.95, 0.95), 0.15))
    s.sphere(0.55, (0.85, 0.55, 0.5), metal((0.95, 0.64, 0.54), 0.2))
    s.quad((3, 3), (-2.5, 3.5, 1.5), (0, 0, -140), emitter((3, 3, 3)))
    s.sphere(0.9, (1.2, 3, -3), emitter((1, 1.5, 2)))
    s.sphere(0.9, (2.5, 2, 3), emitter((3, 2, 1)))


def main() -> None:
    scenes = {"ice-water": ice_water, "glossy-metal": glossy_metal}
    mi.set_variant("scalar_rgb")
    for name in sys.argv[1:] or scenes:
        with tempfile.TemporaryDirectory() as scratch:
            scene = Scene(Path(scratch))
            scenes[name](scene)
            scene.write(name)


if __name__ == "__main__":
    main()
