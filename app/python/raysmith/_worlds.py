"""Many copies of a scene, for rendering and querying at once."""

from collections.abc import Iterable
from ctypes import addressof, c_uint32

from . import _structs as structs
from ._arrays import Loan, as_array
from ._errors import UsageError
from ._frameworks import Array
from ._handle import SceneHandle
from ._object import Object, id_in


class Worlds:
    """W copies of a scene that share its meshes. In each, N `objects` have poses and colours of
    their own.

    `poses` is (W, N, 4, 4), (W, N, 3, 4) or (W, N, 7), and takes each object into its world.
    `colors` is (W, N, 3), in place of the materials' own. Either may be None. Both are read at each
    call, so assign to them or change them in place.

    The first axis of a call's cameras, rays or points then counts the worlds, or is 1.
    """

    __slots__ = ("_ids", "_objects", "colors", "poses")

    def __init__(
        self,
        objects: Iterable[Object],
        poses: Array | None = None,
        colors: Array | None = None,
    ) -> None:
        self._objects = tuple(objects)
        scene = getattr(self._objects[0], "_scene", None) if self._objects else None
        self._ids = (c_uint32 * len(self._objects))(
            *(id_in(scene, "objects", each) for each in self._objects)
        )
        self.poses = poses
        self.colors = colors

    @property
    def objects(self) -> tuple[Object, ...]:
        return self._objects

    def _arrays(self) -> dict[str, Array]:
        return {
            "poses": as_array("poses", self.poses),
            "colors": as_array("colors", self.colors),
        }

    def __len__(self) -> int:
        counts = []
        for name, array in self._arrays().items():
            if array is None:
                continue
            rank = 3 if name == "colors" or tuple(array.shape[-1:]) == (7,) else 4
            if len(array.shape) != rank:
                raise UsageError(
                    f"{name} must have an axis for the worlds and one for the objects, so {rank} in "
                    f"all, not the shape {tuple(array.shape)}"
                )
            counts.append(int(array.shape[0]))
        if not counts:
            raise UsageError("worlds has neither poses nor colors")
        return max(counts)

    def _lend(self, scene: SceneHandle, loan: Loan) -> int:
        """The address of a raysmith_worlds. The loan has its arrays."""
        if self._objects:
            id_in(scene, "objects", self._objects[0])
        arrays = loan.addresses["poses"], loan.addresses["colors"]
        loan.kept.append(structs.Worlds(len(self), len(self._ids), self._ids, *arrays))
        return addressof(loan.kept[-1])
