"""The rows that are measured from PyTorch, with inputs and outputs on the device."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import numpy as np
from harness import VIEWS, Harness, Result, RowError, at_least, at_most, note


class Setting:
    """PyTorch, and the package: the build folder's, or else the one that is installed."""

    def __init__(self, bench: Harness) -> None:
        sys.path.insert(0, str(bench.options.build / "python"))
        try:
            self.torch, self.rs = import_module("torch"), import_module("raysmith")
        except ImportError as cause:
            raise RowError(cause) from None
        self.bench = bench
        self.renderer = self.rs.Renderer(bench.options.device)
        self.device = self.renderer.device
        self.random = np.random.default_rng(0)

    def tensor(self, values: Any) -> Any:
        return self.torch.tensor(
            np.asarray(values), dtype=self.torch.float32, device=self.device
        )

    def cameras(self, eyes: Any, targets: Any, side: int, fov: float) -> Any:
        aimed = self.rs.Cameras.look_at(eyes, targets, (side, side), fov=fov)
        return self.rs.Cameras(
            self.tensor(aimed.K), self.tensor(aimed.camera_to_world), aimed.size
        )

    def seconds(self, work: Callable[[], Any], runs: int = 9) -> float:
        """The median by the wall clock, with a synchronisation before and after."""
        wait = self.torch.cuda.synchronize if self.device != "cpu" else lambda: None
        times = []
        for _ in range(self.bench.scaled(runs + 2, 3)):
            wait()
            start = time.perf_counter()
            work()
            wait()
            times.append(time.perf_counter() - start)
        return statistics.median(times[2:])


def tensor_rays(bench: Harness) -> Iterator[Result]:
    """8,388,608 rays from sponza's eye, in random directions and order; and a call with one ray.
    Each call makes its four default outputs."""
    at = Setting(bench)
    scene, count = at.rs.load(bench.data("sponza.ply")), bench.scaled(1 << 23, 1000)
    eye = [float(x) for x in VIEWS["sponza"]["eye"].split(",")]
    origins, directions = (
        at.tensor([eye]).repeat(count, 1),
        at.tensor(at.random.normal(size=(count, 3))),
    )
    seconds = at.seconds(lambda: at.renderer.cast(scene, origins, directions))
    yield at_least("Rays from PyTorch", count / seconds / 1e6, " M/s", 1900, "3000")
    origin, direction = origins[:1], directions[:1]
    seconds = at.seconds(lambda: at.renderer.cast(scene, origin, direction), 2000)
    yield at_most("One call with one ray", seconds * 1e6, " µs", 50, "20")


def tensor_views(bench: Harness) -> Iterator[Result]:
    """1,024 level views of 128x128 along sponza, 90 degrees wide: depth, objects and triangles; and
    in colour, with one sample of direct light from a sun."""
    at = Setting(bench)
    scene, count = (
        at.rs.load(bench.data("sponza.ply"), env="none"),
        bench.scaled(1024, 4),
    )
    scene.add_light("sun", 3, rotation=(15, 0, 10))
    turn = 2.39996 * np.arange(count)
    eyes = np.linspace((-99, 18.47, -3.87), (99, 18.47, -3.87), count)
    cameras = at.cameras(
        eyes, eyes + np.stack([np.cos(turn), 0 * turn, np.sin(turn)], -1), 128, 90
    )
    maps = ["depth", "instance", "triangle"]
    note(
        f"mean depth {at.renderer.render(scene, cameras, maps=maps)['depth'].mean():.2f}"
    )
    seconds = at.seconds(lambda: at.renderer.render(scene, cameras, maps=maps))
    yield at_least(
        "Views with depth and ids", count / seconds / 1e3, " k/s", 200, "300"
    )
    seconds = at.seconds(lambda: at.renderer.render(scene, cameras, spp=1, bounces=1))
    yield at_least("Views in colour", count / seconds / 1e3, " k/s", 50, "100")


def tensor_worlds(bench: Harness) -> Iterator[Result]:
    """4,096 worlds of 16 bunnies on a floor, all moved each step, and their depth at 64x64."""
    at = Setting(bench)
    scene, count = at.rs.Scene(), bench.scaled(4096, 4)
    first = scene.add_file(bench.data("stanford-bunny.obj"))
    low, high = scene.bounds
    first.scale = scale = 1 / (high - low).max()
    bunnies = [first, *(scene.add_instance(first, scale=scale) for _ in range(15))]
    scene.add_shape("quad", position=(0, low[1] * scale, 0), scale=40)
    start = np.zeros((count, 16, 7))
    start[..., [0, 2]] = np.mgrid[:4, :4].reshape(2, 16).T * 1.2 - 1.8
    start[..., [4, 6]] = at.random.normal(size=(count, 16, 2))
    poses = at.tensor(start)
    drift = at.tensor(
        at.random.normal(size=start.shape) * np.array([0.02, 0, 0.02, 0, 0.1, 0, 0.1])
    )
    worlds = at.rs.Worlds(bunnies, poses)
    cameras = at.cameras(
        at.random.normal((0, 3, 4.5), 0.4, (count, 3)), (0, 0, 0), 64, 50
    )

    def step(name: str = "depth") -> Any:
        poses.add_(drift)
        return at.renderer.render(scene, cameras, worlds=worlds, maps=[name])[name]

    note(f"{(step('triangle') >= 0).float().mean():.0%} of pixels see a bunny")
    yield at_least(
        "Views of worlds that move", count / at.seconds(step) / 1e3, " k/s", 200, "500"
    )


def tensor_points(bench: Harness) -> Iterator[Result]:
    """1,048,576 points, uniform in the dragon's box; and as many of its vertices, moved by a
    Gaussian of 1% of the box's diagonal."""
    at = Setting(bench)
    scene, count = at.rs.load(bench.data("dragon.ply")), bench.scaled(1 << 20, 1000)
    low, high = scene.bounds
    in_box = at.tensor(at.random.uniform(low, high, (count, 3)))
    vertices = at.random.choice(scene.objects[0].vertices, count)
    near = at.tensor(at.random.normal(vertices, 0.01 * np.linalg.norm(high - low)))

    def rate(query: Any, points: Any) -> float:
        return float(count / at.seconds(lambda: query(scene, points)) / 1e6)

    for name, points, must, aim in (
        ("in the box", in_box, 100, "200"),
        ("near", near, 220, "450"),
    ):
        note(
            f"mean distance {at.renderer.closest_point(scene, points).distance.mean():.3g}"
        )
        yield at_least(
            f"Closest points, {name}",
            rate(at.renderer.closest_point, points),
            " M/s",
            must,
            aim,
        )
    note(
        f"{(at.renderer.signed_distance(scene, in_box) < 0).float().mean():.1%} inside"
    )
    yield at_least(
        "Signed distances", rate(at.renderer.signed_distance, in_box), " M/s", 40, "75"
    )


def tensor_vertices(bench: Harness) -> Iterator[Result]:
    """Gives the dragon new vertices, and casts one ray so that the renderer follows; alone, and
    beside sponza, which stays still."""
    at = Setting(bench)
    scene = at.rs.Scene()
    dragon = scene.add_file(bench.data("dragon.ply"))
    rest, ray = (
        at.tensor(dragon.vertices),
        at.tensor([[0, 0.12, 1], [0, 0, -1]]).unbind(),
    )
    shapes = [rest + 0.002 * (60 * rest.roll(1, 1) + phase).sin() for phase in range(2)]

    def step() -> None:
        shapes.reverse()
        dragon.vertices = shapes[0]
        at.renderer.cast(scene, *ray)

    yield at_most(
        "New vertices for the dragon", at.seconds(step, 200) * 1e3, " ms", 0.5, "0.14"
    )
    scene.add_file(bench.data("sponza.ply"))
    yield at_most("The same beside sponza", at.seconds(step, 200) * 1e3, " ms", 0.5)
