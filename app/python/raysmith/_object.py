"""What a scene holds: meshes, shapes, lights and groups."""

from collections.abc import Iterable, Mapping
from ctypes import byref, c_size_t, c_uint32
from itertools import count, takewhile
from os import fsdecode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as structs
from ._arrays import Loan, lend, numbers
from ._errors import UsageError
from ._frameworks import Array
from ._handle import SceneHandle
from ._library import encode
from ._material import Material

Vector = tuple[float, float, float]


class Object:
    """One of a scene's objects. Assign to its properties to change it; what they give are copies.

    `id` is its number in the "instance" map and in hits. It is never used again.
    """

    __slots__ = ("_scene", "id")

    def __init__(self, scene: SceneHandle, id: int) -> None:
        self._scene = scene
        self.id = id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and (self._scene, self.id) == (
            other._scene,
            other.id,
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"Object(id={self.id}, name={self.name!r})"

    def _call(self, name: str, *arguments: Any) -> Any:
        return self._scene.call(name, self.id, *arguments)

    def _describe(self) -> structs.ObjectDesc:
        desc = structs.ObjectDesc()
        self._call("object_get", byref(desc))
        return desc

    def _change(self, name: str, value: Any) -> None:
        desc = self._describe()
        setattr(desc, name, value)
        self._call("object_set", byref(desc))

    @property
    def name(self) -> str:
        return fsdecode(self._call("object_name"))

    @name.setter
    def name(self, name: str) -> None:
        self._call("object_set_name", encode(name))

    @property
    def category(self) -> str:
        """What kind of thing it is, for labels. With "" it takes its group's."""
        return fsdecode(self._call("object_category"))

    @category.setter
    def category(self, category: str) -> None:
        self._call("object_set_category", encode(category))

    @property
    def category_id(self) -> int:
        """Its number in the "category" map, or 0. See `Scene.number_categories`."""
        return int(self._call("object_category_id"))

    @property
    def pose(self) -> Array:
        """A 4×4 matrix into its group's space, or the world's.

        It also takes 3×4; or 7 numbers, a position and a quaternion as x, y, z, w, which keep the
        scale.
        """
        matrix = np.empty((4, 4))
        loan = Loan(id=self.id, pose=matrix)
        self._scene.call("poses_get", *loan.addresses.values(), None)
        return matrix

    @pose.setter
    def pose(self, pose: Array) -> None:
        set_poses(self._scene, self.id, pose)

    @property
    def position(self) -> Vector:
        return vector(self._describe().position)

    @position.setter
    def position(self, position: Any) -> None:
        self._change("position", tuple(numbers("position", position, 3)))

    @property
    def rotation(self) -> Vector:
        """Degrees about x, y and z, in that order."""
        return vector(self._describe().rotation)

    @rotation.setter
    def rotation(self, rotation: Any) -> None:
        self._change("rotation", tuple(numbers("rotation", rotation, 3)))

    @property
    def scale(self) -> Vector:
        """Along its own axes. One number sets all three."""
        return vector(self._describe().scale)

    @scale.setter
    def scale(self, scale: Any) -> None:
        factors = tuple(numbers("scale", scale, 3))
        if 0 in factors:
            raise UsageError("scale must not be 0; set `hidden` to make it go away")
        self._change("scale", factors)

    @property
    def hidden(self) -> bool:
        """Whether it is left out of pictures and queries, with all that it holds."""
        return bool(self._describe().hidden)

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        self._change("hidden", bool(hidden))

    @property
    def hidden_from_camera(self) -> bool:
        """Whether cameras see through it. It still lights the scene and casts shadows."""
        return bool(self._call("object_is_hidden_from_camera"))

    @hidden_from_camera.setter
    def hidden_from_camera(self, hidden: bool) -> None:
        self._call("object_hide_from_camera", bool(hidden))

    @property
    def catcher(self) -> bool:
        """Whether cameras see the background in its place, with its shadows and reflections."""
        return bool(self._call("object_is_catcher"))

    @catcher.setter
    def catcher(self, catcher: bool) -> None:
        self._call("object_set_catcher", bool(catcher))

    @property
    def parent(self) -> "Object | None":
        """The group that holds it. Setting that leaves it where it is in the world."""
        group = self._call("object_parent")
        return Object(self._scene, group) if group else None

    @parent.setter
    def parent(self, group: "Object | None") -> None:
        self._call(
            "object_set_parent",
            0 if group is None else id_in(self._scene, "parent", group),
        )

    @property
    def material(self) -> Material | None:
        """The one that it has in place of its mesh's own, if any."""
        own = self._describe().material
        return Material(self._scene, own) if own else None

    @material.setter
    def material(self, material: Material | None) -> None:
        self._change(
            "material",
            0
            if material is None
            else id_in(self._scene, "material", material, Material),
        )

    @property
    def materials(self) -> list[Material]:
        """All that it shows. Other objects may share them."""
        count = c_size_t()
        self._call("object_materials", None, 0, byref(count))
        ids = (c_uint32 * count.value)()
        self._call("object_materials", ids, len(ids), byref(count))
        return [Material(self._scene, each) for each in ids]

    def set_material(
        self, *, textures: Mapping[str, Array] | None = None, **values: Any
    ) -> None:
        """As `Material.set`, for all that it shows and for this object alone. A file's other values
        and textures stay.
        """
        for material in self.materials[:1]:  # all have the same keys
            for key in values:
                material[key]  # raises for an unknown key, before it stops sharing
        self._call("object_own_materials")
        for material in self.materials:
            material.set(textures=textures, **values)

    def _describe_light(self) -> structs.LightDesc:
        light = structs.LightDesc()
        self._call("light_get", byref(light))
        return light

    @property
    def intensity(self) -> Vector:
        """Of a point, a spot or a sun."""
        return vector(self._describe_light().intensity)

    @intensity.setter
    def intensity(self, intensity: Any) -> None:
        light = self._describe_light()
        light.intensity = tuple(numbers("intensity", intensity, 3))
        self._call("light_set", byref(light))

    @property
    def radius(self) -> float:
        """Of a point or a spot. Above 0, its shadows are soft."""
        self._describe_light()  # which says so if it is no light
        return float(self._call("light_radius"))

    @radius.setter
    def radius(self, radius: float) -> None:
        self._call("light_set_radius", *numbers("radius", radius, 1))

    def _mesh(self) -> int:
        mesh = int(self._call("object_mesh"))
        if not mesh:
            self._describe()  # which says so if it has been removed
            raise UsageError(f"object {self.id} is not a mesh")
        return mesh

    @property
    def vertices(self) -> Array:
        """(V, 3), before its pose: NumPy's float32, or float64 where that would lose detail.

        Setting them, from any kind of array, moves those of every instance of the mesh.
        """
        exact = np.empty((self._scene.call("mesh_measure", self._mesh()).vertices, 3))
        pointer, _loan = lend("vertices", exact)
        self._scene.call("mesh_read", self._mesh(), pointer, None)
        rounded = exact.astype(np.float32)
        if not exact.size:
            return rounded
        # Medians, so that a stray vertex does not excuse rounding the rest.
        error = np.median(abs(rounded - exact).max(1))
        spread = np.median(abs(exact - np.median(exact, 0)).max(1))
        return rounded if error <= 1e-5 * spread else exact

    @vertices.setter
    def vertices(self, vertices: Array) -> None:
        pointer, loan = lend("vertices", vertices)
        self._scene.call("mesh_set_vertices", self._mesh(), pointer, loan.stream)

    @property
    def faces(self) -> NDArray[np.int32]:
        """(F, 3), which the `triangle` of a hit indexes. A file's parts follow each other."""
        faces = np.empty(
            (self._scene.call("mesh_measure", self._mesh()).triangles, 3), np.int32
        )
        pointer, _loan = lend("faces", faces)
        self._scene.call("mesh_read", self._mesh(), None, pointer)
        return faces

    def set_colors(self, colors: Array | None) -> None:
        """Gives its mesh's vertices colours of (V, 3): linear, or sRGB if uint8. See `color_map`.

        A material of the default grey becomes white, and stays so once None has taken them away.
        """
        pointer, loan = lend("colors", colors)
        self._scene.call("mesh_set_colors", self._mesh(), pointer, loan.stream)

    @property
    def variants(self) -> list[str]:
        """The names of the sets of materials that its file offers."""
        listed = (
            self._scene.call("mesh_variant", self._mesh(), index) for index in count()
        )
        return [
            fsdecode(name) for name in takewhile(lambda name: name is not None, listed)
        ]

    @property
    def variant(self) -> str | None:
        """Which of its `variants` it shows, or None. A number can be assigned too."""
        name = self._call("object_variant")
        return None if name is None else fsdecode(name)

    @variant.setter
    def variant(self, variant: str | int | None) -> None:
        self._call(
            "object_set_variant", None if variant is None else encode(str(variant))
        )

    @property
    def clips(self) -> list[tuple[str, float]]:
        """The name and the seconds of each of its file's animations."""
        listed = (
            self._scene.call("mesh_clip", self._mesh(), index) for index in count()
        )
        return [
            (fsdecode(clip.name), clip.seconds)
            for clip in takewhile(lambda clip: clip.name is not None, listed)
        ]

    def play(
        self,
        clip: str | int | None = 0,
        *,
        start: float = 0.0,
        speed: float = 1.0,
        loop: bool = False,
    ) -> None:
        """Chooses one of its `clips`, or with None to stay at rest. Once the scene has a time, `at`,
        the clip's own is (at - start) * speed.
        """
        if speed == 0:
            raise UsageError("speed must not be 0")
        playback = structs.Playback(
            encode(str(clip)),
            *numbers("start", start, 1),
            *numbers("speed", speed, 1),
            bool(loop),
        )
        self._call("object_play", None if clip is None else byref(playback))

    def set_keys(
        self, times: Array, *, interpolation: str = "smooth", **members: Array | None
    ) -> None:
        """Gives keyframes at N times to any of `position`, `rotation`, `quaternion` and `scale`, or a
        light's `color`, `intensity`, `angle` and `radius`: (N, 3), (N, 4) or (N,). None takes a
        member's away. `interpolation` is "smooth", "linear" or "step". A light's `intensity` is
        that of its brightest channel, and multiplies its `color`.
        """
        set_keys(self._scene, self.id, times, interpolation, members)


def set_keys(
    scene: SceneHandle,
    id: int,
    times: Array,
    interpolation: str,
    members: Mapping[str, Array | None],
) -> None:
    for name, values in members.items():
        loan = Loan(**{"times": None if values is None else times, name: values})
        arrays = loan.addresses.get("times"), loan.addresses.get(name)
        scene.call(
            "keys_set", id, encode(name), *arrays, encode(interpolation), loan.stream
        )


def vector(values: Any) -> Vector:
    return values[0], values[1], values[2]


def id_in(
    scene: SceneHandle | None,
    name: str,
    thing: Object | Material,
    kind: type[Object | Material] = Object,
) -> int:
    if not isinstance(thing, kind):
        raise UsageError(f"{name}: {thing!r} is no {kind.__name__}")
    if thing._scene is not scene:
        raise UsageError(f"{name}: {thing!r} is not of this scene")
    return thing.id


def set_poses(
    scene: SceneHandle, objects: Iterable[Object] | Array, poses: Array
) -> None:
    if not isinstance(objects, int) and not hasattr(objects, "__dlpack__"):
        objects = np.array(
            [id_in(scene, "objects", each) for each in objects], np.int64
        )
    loan = Loan(objects=objects, poses=poses)
    scene.call("poses_set", *loan.addresses.values(), loan.stream)
