"""Scenes: making, filling and saving them."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from ctypes import byref, c_char_p, c_uint32, c_void_p
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as structs
from ._arrays import Loan, lend, numbers, picture_size
from ._errors import UsageError
from ._frameworks import Array
from ._handle import SceneHandle
from ._library import PathLike, call, encode, option_list
from ._material import Material
from ._object import Object, id_in, set_keys, set_poses
from ._view import View

LIGHTS = ["point", "spot", "sun"]  # as raysmith_light_type numbers them


class Scene:
    """Objects, lights, an environment, a camera and settings.

    Options are the command line's scene flags, such as `env="sky.hdr"` or `bounces=4`. A new scene
    is seen from (0, 0, 5), under studio lights until `env` changes that.

    Each `add_` method takes any of `Object`'s properties as keywords: `name`, `pose`, `position`,
    `rotation`, `scale`, `parent` and so on. There, `material` may also be a dict of values.
    """

    def __init__(self, **options: Any) -> None:
        pointer = c_void_p()
        call("scene_create", byref(pointer))
        self._handle = SceneHandle(pointer)
        self.set(**options)

    def set(self, **options: Any) -> None:
        """Changes settings, the camera (`eye`, `target`, `fov`) or the environment (`env`)."""
        self._handle.call("scene_set_options", option_list(options))

    def set_environment(
        self,
        image: Array | None = None,
        *,
        intensity: float = 1.0,
        rotation: float = 0.0,
    ) -> None:
        """Lights it with a panorama of (H, W, 3): linear floats, or sRGB bytes. With no image, the
        panorama stays. The intensity and rotation are both set each time.
        """
        pixels, loan = lend("image", image)
        self._handle.call(
            "scene_set_environment", pixels, intensity, rotation, loan.stream
        )

    def frame(self, size: tuple[int, int] | None = None) -> None:
        """Aims its camera so that all of it shows, in a picture of this width and height. It
        only moves the camera, so one that is orthographic or rolled may not show all.
        """
        width, height = picture_size(self.size if size is None else size)
        camera = self._handle.call("scene_frame", width, height)
        self.set(eye=camera.eye[:], target=camera.target[:], size=(width, height))

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of its own camera's picture."""
        info = self._handle.call("scene_describe")
        return info.width, info.height

    @property
    def bounds(self) -> NDArray[np.float64]:
        """(2, 3): the least and greatest corners of what is visible."""
        info = self._handle.call("scene_describe")
        return np.array([info.min[:], info.max[:]])

    @property
    def objects(self) -> list[Object]:
        """In the order in which they were added."""
        found = []
        for id in count(1):
            if self._handle.call("object_name", id) is None:
                break
            try:
                self._handle.call("object_get", id, byref(structs.ObjectDesc()))
            except UsageError:
                continue  # it was removed
            found.append(Object(self._handle, id))
        return found

    def _id_count(self) -> int:
        """One more than the highest id that any object has had."""

        def is_unused(id: int) -> bool:
            return self._handle.call("object_name", id) is None

        end = 2
        while not is_unused(end):
            end *= 2
        return bisect_left(range(end), True, end // 2, key=is_unused)

    def number_categories(self, categories: Iterable[str] | Mapping[str, int]) -> None:
        """Fixes their numbers in the "category" map: by a dict, or by a list that counts from 1.
        Any other category gets the next number when an object is first given it.
        """
        if isinstance(categories, str):
            raise UsageError("categories must be a list or a dict, not one string")
        names = [encode(name) for name in categories]
        ids = None
        if isinstance(categories, Mapping):
            clipped = (min(max(id, 0), 1 << 31) for id in categories.values())
            ids = (c_uint32 * len(names))(*clipped)
        self._handle.call(
            "scene_number_categories", (c_char_p * len(names))(*names), ids, len(names)
        )

    def __getitem__(self, name: str) -> Object:
        """The first object of that name. A mesh file opens as one object, with the file's name."""
        id = self._handle.call("object_find", encode(name))
        if not id:
            raise KeyError(name)
        return Object(self._handle, id)

    def _add(
        self, function: str, what: Iterable[Any], properties: dict[str, Any]
    ) -> Object:
        id = c_uint32()
        self._handle.call(function, *what, None, byref(id))
        added = Object(self._handle, id.value)
        try:
            # A pose that is given is relative to the group, and a position or scale amends it.
            if properties.get("parent") is not None:
                added.parent = properties.pop("parent")
                added.pose = np.eye(4)
            # Likewise, changes of material amend the variant.
            for name, value in sorted(
                properties.items(), key=lambda item: item[0] not in ("pose", "variant")
            ):
                if name == "material" and isinstance(value, Mapping):
                    added.set_material(**value)
                elif not getattr(getattr(Object, name, None), "fset", None):
                    raise UsageError(f"an object has no property {name!r}")
                elif value is not None:
                    setattr(added, name, value)
        except BaseException:
            self.remove(added)
            raise
        return added

    def _add_arrays(
        self, given: dict[str, Array], radius: float, properties: dict[str, Any]
    ) -> Object:
        loan = Loan(**given)
        desc = structs.MeshArrays(
            point_radius=radius, stream=loan.stream, **loan.addresses
        )
        return self._add_new("mesh_add_arrays", desc, properties)

    def _add_new(self, function: str, desc: Any, properties: dict[str, Any]) -> Object:
        mesh = c_uint32()
        with self._handle.adding:
            self._handle.call(function, byref(desc), byref(mesh))
            return self._add("object_add_instance", [mesh], properties)

    def add_mesh(
        self,
        vertices: Array,
        faces: Array,
        *,
        normals: Array | None = None,
        colors: Array | None = None,
        uvs: Array | None = None,
        **properties: Any,
    ) -> Object:
        """Triangles of (V, 3) and (F, 3), counter-clockwise from the front. The arrays are copied.

        Without `normals` it is flat-shaded. `colors` are linear, or sRGB if uint8. `uvs` are (V, 2),
        from an image's top left.
        """
        if faces is None:
            raise UsageError("faces is None; add_points takes vertices alone")
        given = {
            "vertices": vertices,
            "faces": faces,
            "normals": normals,
            "colors": colors,
            "uvs": uvs,
        }
        return self._add_arrays(given, 0.0, properties)

    def add_points(
        self,
        vertices: Array,
        *,
        radius: float | None = None,
        colors: Array | None = None,
        **properties: Any,
    ) -> Object:
        """A ball at each of (V, 3). By default the radius suits their spacing."""
        (size,) = numbers("radius", 0.0 if radius is None else radius, 1)
        return self._add_arrays(
            {"vertices": vertices, "colors": colors}, size, properties
        )

    def add_splats(
        self,
        centers: Array,
        *,
        rotations: Array = (1.0, 0.0, 0.0, 0.0),
        scales: Array,
        opacities: Array = 1.0,
        colors: Array,
        **properties: Any,
    ) -> Object:
        """Gaussian splats at (N, 3), as gsplat takes them: quaternions of (N, 4) as w, x, y, z;
        standard deviations of (N, 3); opacities of (N,), from 0 to 1; and `colors` that are display
        values of (N, 3), or spherical harmonics of (N, K, 3). One row stands for all N,
        as in `scales=(0.1, 0.1, 0.1)`. The arrays are copied.
        """
        loan = Loan(
            centers=centers,
            rotations=rotations,
            scales=scales,
            opacities=opacities,
            colors=colors,
        )
        desc = structs.SplatArrays(stream=loan.stream, **loan.addresses)
        return self._add_new("mesh_add_splats", desc, properties)

    def add_file(self, path: PathLike, **properties: Any) -> Object:
        """A mesh file, with its materials and lights. Objects of one path share its mesh, until the
        file changes.
        """
        mesh = c_uint32()
        with self._handle.adding:
            self._handle.forget_if_changed(encode(path))
            self._handle.call("mesh_load", encode(path), byref(mesh))
            added = self._add("object_add_instance", [mesh], properties)
        self._handle.give_warnings()
        return added

    def add_instance(self, original: Object, **properties: Any) -> Object:
        """Another object that shows the same mesh, and takes next to no memory."""
        id_in(self._handle, "original", original)
        return self._add("object_add_instance", [original._mesh()], properties)

    def add_shape(self, shape: str, **properties: Any) -> Object:
        """A "sphere", "box", "cylinder", "quad", "disk" or "backdrop": 1 across, and centred. Flat
        ones face up.
        """
        return self._add("object_add_shape", [encode(shape)], properties)

    def add_group(self, **properties: Any) -> Object:
        """An empty group. Its pose applies to each object whose `parent` it is."""
        return self._add("object_add_group", [], properties)

    def add_light(
        self,
        kind: str,
        intensity: Any = 1.0,
        *,
        angle: float | None = None,
        **properties: Any,
    ) -> Object:
        """A "point", "spot", "sun" or "area" light. Unturned, the last three shine straight down.

        `intensity` is one number or three: radiant intensity, or a sun's irradiance, or an area's
        radiance. `angle` is a spot's from axis to edge, or a sun's diameter. A `radius` softens
        the shadows of a point or a spot. An area light is a group that holds a square, 1 across.
        Cameras do not see it, but queries do. `set_material(emission=...)` changes it.
        """
        color = tuple(numbers("intensity", intensity, 3))
        if kind == "area":
            group = self.add_group(**{"hidden_from_camera": True} | properties)
            glow = {"color": 0, "emission": color}
            try:
                self.add_shape(
                    "quad", parent=group, rotation=(180, 0, 0), material=glow
                )
            except UsageError:
                self.remove(group)
                raise
            return group
        if kind not in LIGHTS:
            raise UsageError(
                f'kind must be "point", "spot", "sun" or "area", not {kind!r}'
            )
        if angle == 0:
            raise UsageError("angle must be above 0")
        light = structs.LightDesc(LIGHTS.index(kind), color, angle or 0.0)
        return self._add("object_add_light", [byref(light)], properties)

    def add_material(
        self, *, textures: Mapping[str, Array] | None = None, **values: Any
    ) -> Material:
        """One that objects can share: matte grey, but for what is given, as in `Material.set`."""
        id = c_uint32()
        self._handle.call(
            "material_add", byref(structs.MaterialDesc((0.7,) * 3, 0, 0.5)), byref(id)
        )
        added = Material(self._handle, id.value)
        try:
            added.set(textures=textures, **values)
        except BaseException:
            self.remove(added)
            raise
        return added

    def remove(self, thing: Object | Material) -> None:
        """An object, with all that it holds and any mesh that is then unused; or an unused material.

        A renderer frees its own copy when it is next given the scene.
        """
        kind = Material if isinstance(thing, Material) else Object
        id = id_in(self._handle, "thing", thing, kind)
        self._handle.call(
            "material_remove" if kind is Material else "object_remove", id
        )
        with self._handle.adding:
            self._handle.call("mesh_remove_unused")

    def set_poses(self, objects: Iterable[Object] | Array, poses: Array) -> None:
        """Sets the `pose` of N objects, or of an array of their ids, from (N, 4, 4), (N, 3, 4) or
        (N, 7). A scene keeps its poses on the host; `Worlds` reads them where they are.
        """
        set_poses(self._handle, objects, poses)

    def set_camera_keys(
        self, times: Array, *, interpolation: str = "smooth", **members: Array | None
    ) -> None:
        """As `Object.set_keys`, for its camera's `eye`, `target`, `up`, `fov` and so on."""
        set_keys(self._handle, 0, times, interpolation, members)

    def save(self, path: PathLike) -> None:
        """Writes a scene file. For "room.json", what was made of arrays goes into "room.files"."""
        self._handle.call("scene_save", encode(path))

    def view(self, port: int = 0, **options: Any) -> View:
        """Serves the viewer to a browser, prints its address, and returns. The view follows the
        scene as it changes; what is edited there stays there. A notebook shows it in the cell.

        A `port` of 0 takes a free one. Options are the flags of `raysmith view`, such as
        `device="cuda:1"` or `denoise=True`.
        """
        view = View(self._handle, port, options)
        print(view.url, view.tunnel, sep="\n", flush=True)
        return view


def load(path: PathLike, **options: Any) -> Scene:
    """Opens a scene file or a mesh file, as `raysmith render` does with those flags."""
    pointer = c_void_p()
    call("scene_load", encode(path), option_list(options), byref(pointer))
    scene = Scene.__new__(Scene)
    scene._handle = SceneHandle(pointer)
    scene._handle.give_warnings()
    return scene
