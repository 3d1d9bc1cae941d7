"""The renderer under test, the array libraries that are installed, and things to render.

RAYSMITH_DEVICE names the device; by default it is the best there is.
"""

import os
import sys
import tempfile
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import raysmith as rs

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "true")

try:
    DEVICE = rs.Renderer(os.environ.get("RAYSMITH_DEVICE")).device
except rs.DeviceError as absent:
    print(absent)
    sys.exit(SKIPPED)
ON_GPU = DEVICE != "cpu"


@dataclass
class Library:
    name: str
    array: Callable[[Any], Any]  # from NumPy's
    numpy: Callable[[Any], Any]
    is_mutable: bool = True

    def holds(self, result: Any) -> bool:
        """Whether it is of this kind, and on this device."""
        sample = self.array(np.zeros(1))
        return type(result) is type(sample) and (
            result.__dlpack_device__() == sample.__dlpack_device__()
        )


@cache
def libraries() -> list[Library]:
    found = [Library("numpy", np.array, np.asarray)]
    if find_spec("torch") and "LD_PRELOAD" not in os.environ:
        torch = import_module("torch")
        for place in sorted({"cpu", DEVICE}):
            make: Any = lambda a, place=place: torch.tensor(np.array(a), device=place)
            found.append(
                Library(f"torch on {place}", make, lambda a: a.detach().cpu().numpy())
            )
    if find_spec("cupy") and ON_GPU:
        found.append(Library("cupy", import_module("cupy").array, lambda a: a.get()))
    if find_spec("jax"):
        jax = import_module("jax")
        for place in sorted({"cpu", "gpu" if ON_GPU else "cpu"}):
            make = lambda a, place=place: jax.device_put(
                np.array(a), jax.devices(place)[0]
            )
            found.append(Library(f"jax on {place}", make, np.asarray, is_mutable=False))
    return found


def native() -> Library:
    """The first whose arrays are on the renderer's device."""
    return next((each for each in libraries() if DEVICE in each.name), libraries()[0])


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.renderer = rs.Renderer(DEVICE)
        self.addCleanup(self.renderer.close)
        self.random = np.random.default_rng(1)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_same(self, found: Any, expected: Any) -> None:
        self.assertEqual(found.keys(), expected.keys())
        for name in expected:
            np.testing.assert_array_equal(found[name], expected[name], err_msg=name)


def torus(rings: int = 24, sides: int = 12) -> tuple[Any, Any]:
    """A closed, bumpy one about y, 2.8 across."""
    ring, side = np.mgrid[:rings, :sides]
    a, b = 2 * np.pi * ring / rings, 2 * np.pi * side / sides
    tube = 0.35 + 0.05 * np.sin(5 * a)
    out = 1 + tube * np.cos(b)
    vertices = np.stack(
        [out * np.cos(a), tube * np.sin(b), out * np.sin(a)], -1
    ).reshape(-1, 3)
    p, q, r, s = (
        (ring + i) % rings * sides + (side + j) % sides
        for i, j in [(0, 0), (0, 1), (1, 1), (1, 0)]
    )
    faces = np.stack([p, q, r, p, r, s], -1).reshape(-1, 3)
    return vertices.astype(np.float32), faces.astype(np.int32)


def random_poses(random: Any, *shape: int, spread: float = 1.5) -> Any:
    """Rigid ones."""
    turn = np.linalg.qr(random.normal(size=(*shape, 3, 3)))[0]
    poses = np.zeros((*shape, 4, 4))
    poses[..., :3, :3] = turn * np.sign(np.linalg.det(turn))[..., None, None]
    poses[..., :3, 3] = random.uniform(-spread, spread, (*shape, 3))
    poses[..., 3, 3] = 1
    return poses


def moved(pose: Any, points: Any) -> Any:
    return points @ pose[:3, :3].T + pose[:3, 3]


def cameras_around(
    count: int, size: tuple[int, int] = (20, 14), distance: float = 5
) -> rs.Cameras:
    turn = 2.4 * np.arange(count)
    eyes = distance * np.stack(
        [np.cos(turn), 0.3 + 0.2 * np.sin(3 * turn), np.sin(turn)], -1
    )
    return rs.Cameras.look_at(eyes, (0, 0, 0), size)


def one_view(cameras: rs.Cameras, index: Any) -> rs.Cameras:
    return rs.Cameras(cameras.K, cameras.camera_to_world[index], cameras.size)


def busy_scene() -> rs.Scene:
    """A mesh, glass, a floor, and each kind of light."""
    scene = rs.Scene(env="sky")
    scene.add_mesh(
        *torus(), name="ring", material={"color": (0.8, 0.3, 0.2), "specular": 1}
    )
    glass = {"color": 1, "transmission": 1, "roughness": 0, "specular": 1}
    scene.add_shape("sphere", name="ball", position=(0, 0.6, 0), material=glass)
    scene.add_shape("quad", name="floor", position=(0, -0.5, 0), scale=8)
    scene.add_light("area", 9, name="lamp", position=(1, 2.5, 0))
    scene.add_light("spot", 20, name="spot", position=(-1, 3, 0))
    return scene
