"""Pinhole cameras, as computer vision describes them."""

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


@dataclass(eq=False)
class Cameras:
    """Any number of cameras with one `size`, a width and a height, as in a .camera.json.

    `K` is (3, 3) or (B, 3, 3), with the centre of the top left pixel at (0, 0). `camera_to_world` is
    (B, 4, 4), with x right, y down and z forward; or (B, 3, 4), or (B, 7) as for `Object.pose`. More
    axes or fewer are broadcast. The arrays are read at each render, so they can be changed in place.
    """

    K: Array
    camera_to_world: Array
    size: tuple[int, int]

    def __post_init__(self) -> None:
        self.K = as_array("K", self.K)
        self.camera_to_world = as_array("camera_to_world", self.camera_to_world)
        self.size = picture_size(self.size)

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
        scene._handle.call("views_load", encode(path), None, 0, byref(count))
        views = (structs.View * count.value)()
        scene._handle.call("views_load", encode(path), views, len(views), byref(count))
        sizes = {(view.width, view.height) for view in views}
        lenses = [view.camera for view in views]
        if len(sizes) != 1 or any(
            lens.orthographic_height or lens.aperture for lens in lenses
        ):
            raise UsageError(f"{path}: its cameras must be pinholes, all of one size")
        poses = [
            pose_towards(lens.eye[:], lens.target[:], lens.up[:]) for lens in lenses
        ]
        return cls(
            np.array([intrinsics_of(view) for view in views]),
            np.array(poses),
            sizes.pop(),
        )

    def save(self, path: PathLike, pictures: Sequence[PathLike], scene: Scene) -> None:
        """Writes a transforms.json, as NeRF reads. `pictures` has each view's file."""
        K, poses = to_numpy(self.K), to_numpy(self.camera_to_world)
        if poses.shape not in [(len(pictures), rows, 4) for rows in (3, 4)]:
            raise UsageError(
                f"camera_to_world must be ({len(pictures)}, 4, 4), not {poses.shape}"
            )
        K = np.broadcast_to(K, (len(poses), 3, 3))
        views = (structs.View * len(poses))(
            *(view_of(*each, *self.size) for each in zip(K, poses))
        )
        names = (c_char_p * len(views))(*map(encode, pictures))
        scene._handle.call("views_save", encode(path), views, names, len(views))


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


def intrinsics_of(view: structs.View) -> Any:
    lens, x, y = view.camera, view.width / 2, view.height / 2
    fy = y / np.tan(np.radians(lens.fov) / 2)
    cx, cy = x * (1 - lens.shift[0]) - 0.5, y * (1 + lens.shift[1]) - 0.5
    return [[fy / (lens.pixel_aspect or 1), 0, cx], [0, fy, cy], [0, 0, 1]]


def view_of(K: Any, pose: Any, width: int, height: int) -> structs.View:
    (fx, skew, cx), (_, fy, cy), _ = K.tolist()
    if skew:
        raise UsageError("K has a skew, which a camera file cannot hold")
    _, down, forward, eye = pose[:3].T.astype(np.float64)
    lens = structs.Camera(
        tuple(eye),
        tuple(eye + forward),
        tuple(-down),
        fov=np.degrees(2 * np.arctan(height / 2 / fy)),
        pixel_aspect=fy / fx,
        shift=(1 - (2 * cx + 1) / width, (2 * cy + 1) / height - 1),
    )
    return structs.View(lens, width, height)
