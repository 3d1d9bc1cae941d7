"""Cameras, as computer vision describes them."""

from collections.abc import Sequence
from ctypes import byref, c_char_p, c_size_t
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _structs as structs
from ._arrays import as_array, numbers, picture_size
from ._errors import UsageError
from ._frameworks import Array, to_numpy
from ._library import PathLike, encode
from ._scene import Scene

MODELS = ("perspective", "fisheye", "equirectangular")  # as in raysmith_lens


def lens_number(model: str) -> int:
    if model not in MODELS:
        raise UsageError(f"model must be one of {', '.join(MODELS)}, not {model!r}")
    return MODELS.index(model)


@dataclass(eq=False)
class Cameras:
    """Any number of cameras with one `size`, a width and a height, as in a .camera.json.

    `K` is (3, 3) or (B, 3, 3), with the centre of the top left pixel at (0, 0). `camera_to_world` is
    (B, 4, 4), with x right, y down and z forward; or (B, 3, 4), or (B, 7) as for `Object.pose`. More
    axes or fewer are broadcast. The arrays are read at each render, so they can be changed in place.

    `model` is "perspective", "fisheye" or "equirectangular". `distortion` is (N,) or (B, N), in
    OpenCV's order: 4, 5, 8 or 12 of k1, k2, p1, p2, k3 to k6 and s1 to s4, or a fisheye's k1 to k4.
    A panorama shows the whole sphere, so its `K` may be None.

    `next_camera_to_world` is where they are a frame later, for flow and motion blur.
    """

    K: Array
    camera_to_world: Array
    size: tuple[int, int]
    distortion: Array | None = None
    model: str = "perspective"
    next_camera_to_world: Array | None = None

    def __post_init__(self) -> None:
        self.K = as_array("K", self.K)
        self.camera_to_world = as_array("camera_to_world", self.camera_to_world)
        self.size = picture_size(self.size)
        self.distortion = as_array("distortion", self.distortion)
        self.next_camera_to_world = as_array(
            "next_camera_to_world", self.next_camera_to_world
        )
        lens_number(self.model)

    @classmethod
    def look_at(
        cls,
        eye: Array,
        target: Array,
        size: tuple[int, int],
        *,
        fov: float = 40.0,
        up: Array = (0, 1, 0),
    ) -> "Cameras":
        """From points of (B, 3) or (3,), in NumPy. `fov` is vertical."""
        width, height = picture_size(size)
        focal = height / 2 / np.tan(np.radians(numbers("fov", fov, 1)[0]) / 2)
        K = [[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]
        return cls(np.array(K), pose_towards(*map(to_numpy, (eye, target, up))), size)

    @classmethod
    def load(cls, path: PathLike, scene: Scene) -> "Cameras":
        """Reads a camera file, as `--cameras` does. The scene supplies a size that is left open."""
        count = c_size_t()
        scene._handle.call("calibrations_load", encode(path), None, 0, byref(count))
        views = (structs.Calibration * count.value)()
        scene._handle.call(
            "calibrations_load", encode(path), views, len(views), byref(count)
        )
        kinds = {(view.width, view.height, view.lens) for view in views}
        if len(kinds) != 1:
            raise UsageError(f"{path}: its cameras must be all of one size and model")
        width, height, lens = kinds.pop()
        distortion = np.array([view.distortion for view in views])
        length = next(n for n in (0, 4, 5, 8, 12) if not distortion[:, n:].any())
        return cls(
            np.array([view.K for view in views]),
            np.array([view.camera_to_world for view in views]),
            (width, height),
            distortion[:, :length] if length else None,
            MODELS[lens],
        )

    def save(self, path: PathLike, pictures: Sequence[PathLike], scene: Scene) -> None:
        """Writes a transforms.json, as NeRF reads. `pictures` has each view's file."""
        poses = to_numpy(self.camera_to_world)
        if poses.shape not in [(len(pictures), rows, 4) for rows in (3, 4)]:
            raise UsageError(
                f"camera_to_world must be ({len(pictures)}, 4, 4), not {poses.shape}"
            )
        K = np.zeros((3, 3)) if self.K is None else to_numpy(self.K)
        listed = np.zeros(4) if self.distortion is None else to_numpy(self.distortion)
        if listed.shape[-1:] not in [(4,), (5,), (8,), (12,)]:
            raise UsageError(
                f"distortion must end in 4, 5, 8 or 12, not {listed.shape}"
            )
        views = (structs.Calibration * len(poses))()
        table = np.frombuffer(memoryview(views), np.dtype(structs.Calibration))
        table["K"] = K
        table["camera_to_world"][:, : poses.shape[1]] = poses
        table["distortion"][:, : listed.shape[-1]] = listed
        table["lens"] = lens_number(self.model)
        table["width"], table["height"] = self.size
        names = (c_char_p * len(views))(*map(encode, pictures))
        scene._handle.call("calibrations_save", encode(path), views, names, len(views))


def unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def pose_towards(eye: Any, target: Any, up: Any) -> Any:
    eye, target, up = np.broadcast_arrays(
        *(np.asarray(v, np.float64) for v in (eye, target, up))
    )
    if eye.shape[-1:] != (3,) or (eye == target).all(axis=-1).any():
        raise UsageError("eye and target must be (..., 3), and differ")
    forward = unit(target - eye)
    right = np.cross(forward, up)
    # Straight along `up`, x stays to the right if it can.
    aside = np.where(abs(forward[..., :1]) < 0.9, [1.0, 0, 0], [0, 0, 1.0])
    aside = np.cross(forward, np.cross(aside, forward))
    right = unit(
        np.where(np.linalg.norm(right, axis=-1, keepdims=True) > 1e-9, right, aside)
    )
    pose = np.zeros((*eye.shape[:-1], 4, 4))
    pose[..., :3, :] = np.stack(
        [right, np.cross(forward, right), forward, eye], axis=-1
    )
    pose[..., 3, 3] = 1
    return pose
