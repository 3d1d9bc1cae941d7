"""Renders and queries scenes."""

import os
import re
import threading
import weakref
from collections.abc import Iterable, Mapping
from ctypes import addressof, byref, c_void_p
from functools import lru_cache
from typing import Any

from . import _structs as structs
from ._arrays import Loan, check_writable, picture_size
from ._cameras import Cameras, lens_number
from ._errors import UsageError
from ._frameworks import Array, current_gpu
from ._handle import LOCK_HOLDERS, refuse_pickling
from ._interrupt import InterruptWatch
from ._library import call, library, option_list
from ._outputs import Outputs, Wanted, common_shape, out_name
from ._pictures import OBJECT_FACTS, Pictures
from ._scene import Scene
from ._worlds import Worlds

# As raysmith_query_kind numbers them.
CLOSEST_HIT, ANY_HIT, CLOSEST_POINT, SIGNED_DISTANCE = range(4)
LIMITS = ("min_distance", "max_distance")
OF_HITS = ("distance", "instance", "triangle", "barycentric")


class Hits(dict[str, Array]):
    """What a query found, by name or as attributes. Each has the shape of the rays or points."""

    distance: Array
    """In world units; infinite where nothing was found."""
    instance: Array
    """The object's `id`, or 0."""
    triangle: Array
    """A row of the object's `faces`, or for a point of its `vertices`; otherwise -1."""
    barycentric: Array
    """(..., 3): the weights of that triangle's corners."""
    point: Array
    """(..., 3), in the world; NaN where nothing was found."""
    normal: Array
    """(..., 3): geometric, unit, and on the side that the ray came from."""

    def __getattr__(self, name: str) -> Array:
        if name not in self:
            raise AttributeError(
                f"{name!r} is not among the outputs that were asked for"
            )
        return self[name]


class Renderer:
    """Keeps the last scene that it was given on a device, and follows its edits.

    `device` is "cuda", "cuda:N" or "cpu"; by default a GPU if one works. With no N, that is
    PyTorch's current one, or else the first. Starting one takes about 0.2 s, so keep the renderer.
    `threads` limits its work on the CPU.

    Results are arrays of the inputs' kind, on their device. Work on a GPU is ordered with that
    library's current stream. `out` takes an earlier result, or a dict of arrays, to fill again.
    """

    def __init__(self, device: Any = None, *, threads: int = 0) -> None:
        named = re.fullmatch(
            r"(auto)|(cpu)|(cuda)(?::(\d{1,4}))?", str(device or "auto")
        )
        if not named:
            raise UsageError(
                f'device must be "cuda", "cuda:N" or "cpu", not {device!r}'
            )
        kind = named.group(1, 2, 3).index(named[0].split(":")[0])
        self._pointer = c_void_p()
        desc = structs.RendererDesc(
            kind, int(named[4] or current_gpu()), min(threads, 1 << 31)
        )
        call("renderer_create", byref(desc), byref(self._pointer))
        self._destroy = weakref.finalize(
            self, library.raysmith_renderer_destroy, self._pointer
        )
        self._destroy.atexit = False  # a daemon thread may still be using it
        self._make_locks()
        LOCK_HOLDERS.add(self)
        self._watch = InterruptWatch()
        # A small call would spend most of its time on these.
        self._outputs = lru_cache(16)(Outputs)

    def _make_locks(self) -> None:
        self._lock = threading.Lock()

    __reduce__ = refuse_pickling

    def close(self) -> None:
        """Frees its memory now. Dropping the last reference does that too."""
        with self._lock:
            self._destroy()
            self._outputs.cache_clear()

    def __enter__(self) -> "Renderer":  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_pointer(self) -> c_void_p:
        if not self._destroy.alive:
            raise UsageError("the renderer has been closed")
        return self._pointer

    def _describe(self) -> Any:
        with self._lock:
            return call("renderer_describe", self._open_pointer())

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N", as PyTorch names it too."""
        return os.fsdecode(self._describe().device)

    @property
    def why_not_gpu(self) -> str | None:
        """Why it took the CPU, if it was left to choose."""
        reason = self._describe().why_not_gpu
        return os.fsdecode(reason) if reason else None

    @property
    def device_bytes(self) -> int:
        """The memory that it is using."""
        return int(self._describe().device_bytes)

    def _run(
        self,
        function: str,
        desc: Any,
        scene: Scene,
        worlds: Worlds | None,
        loan: Loan,
        wanted: Wanted,
        out: Mapping[str, Array] | None,
        results: dict[str, Array],
        *more: Any,
    ) -> None:
        """Fills in the batch of `desc`, and then `results`. The function takes `more` after `desc`."""
        if not isinstance(scene, Scene):
            raise UsageError(f"scene must be a Scene, not {type(scene).__name__}")
        lent = None if worlds is None else worlds._lend(scene._handle, loan)
        id_count = 0 if OBJECT_FACTS.keys().isdisjoint(wanted[1]) else scene._id_count()
        with self._lock, scene._handle as pointer:
            outputs = self._outputs(loan.framework, wanted, id_count)
            listed = outputs.make(loan, out, results)
            desc.batch.__init__(
                listed, lent, loan.stream, loan.must_wait, self._watch.address
            )
            try:
                call(function, self._open_pointer(), pointer, addressof(desc), *more)
            finally:
                self._watch.check()
            if out is None:
                outputs.make_ahead(loan)
        loan.framework.finish(results)

    def render(
        self,
        scene: Scene,
        cameras: Cameras | None = None,
        *,
        maps: Iterable[str] | None = None,
        worlds: Worlds | None = None,
        size: tuple[int, int] | None = None,
        out: Mapping[str, Array] | None = None,
        **options: Any,
    ) -> Pictures:
        """Renders each camera, or else the scene's own at `size`. Each map is (B, height, width), for
        cameras of (B, 4, 4), and then any axis that is given here:

        - "rgba", the default: 4 linear floats, multiplied by alpha
        - "display": 4 tone-mapped sRGB bytes
        - "depth", along the camera's z, and "distance", along the ray; 0 for a miss
        - "normal", "position" and "albedo": 3 floats
        - "instance", "triangle" and "barycentric", as in `Hits`; and "id", which numbers surfaces
        - "category": the object's `category_id`
        - "camera_normal": 3 floats, in the camera's axes; and "uv": 2 floats
        - "flow": the pixels right and down to where the point is a frame later

        These are (B, N) instead, with a row for each object's `id`. "Whole" is what the object
        would cover if it were alone.

        - "visible_pixels" and "whole_pixels"; and "visible_share", the first over the second
        - "visible_box" and "whole_box": the left, top, width and height of those pixels
        - "object_to_world" and "object_to_camera": 4×4

        Only "rgba" and "display" are path traced. Options such as `spp=16`, `bounces=1`, `seed=7`,
        `at=0.5` or `denoise=True` hold for this call alone.
        """
        K = poses = next_poses = distortion = None
        lens = 0
        if cameras is not None:
            if not isinstance(cameras, Cameras) or size is not None:
                raise UsageError("cameras must be a Cameras, which has the size")
            K, poses, size = cameras.K, cameras.camera_to_world, cameras.size
            distortion, lens = cameras.distortion, lens_number(cameras.model)
            next_poses = cameras.next_camera_to_world
        width, height = picture_size(scene.size if size is None else size)
        given = {"camera_to_world": poses, "K": K, "distortion": distortion}
        loan = loan_for(given | {"next_camera_to_world": next_poses}, worlds, out)
        shape = tuple(loan.shapes.get("camera_to_world", ()))
        shapes = [
            shape[: -1 if shape[-1:] == (7,) else -2],
            loan.shapes.get("K", ())[:-2],
            loan.shapes.get("distortion", ())[:-1],
        ]
        wanted = (
            "maps",
            names_of(maps, out, ("rgba",)),
            (*common_shape(shapes, worlds), height, width),
        )
        desc = structs.ViewsDesc(
            width=width, height=height, options=option_list(options)
        )
        desc.K, desc.camera_to_world = (
            loan.addresses["K"],
            loan.addresses["camera_to_world"],
        )
        desc.next_camera_to_world = loan.addresses["next_camera_to_world"]
        pictures = Pictures()
        more = lens, loan.addresses["distortion"]
        self._run(
            "render_lens_views", desc, scene, worlds, loan, wanted, out, pictures, *more
        )
        return pictures

    def _query(
        self,
        kind: int,
        scene: Scene,
        asked: dict[str, Any],
        names: tuple[str, ...],
        worlds: Worlds | None,
        out: Mapping[str, Array] | None,
    ) -> Hits:
        loan = loan_for(asked, worlds, out)
        shapes = [
            shape if name in LIMITS else shape[:-1]
            for name, shape in loan.shapes.items()
            if name in asked
        ]
        desc = structs.QueryDesc((), kind, *map(loan.addresses.get, asked))
        hits = Hits()
        self._run(
            "query",
            desc,
            scene,
            worlds,
            loan,
            ("outputs", names, common_shape(shapes, worlds)),
            out,
            hits,
        )
        return hits

    def cast(
        self,
        scene: Scene,
        origins: Array,
        directions: Array,
        *,
        min_distance: Array | None = None,
        max_distance: Array | None = None,
        outputs: Iterable[str] | None = None,
        worlds: Worlds | None = None,
        out: Mapping[str, Array] | None = None,
    ) -> Hits:
        """Finds the closest hit of each ray. The arrays are (..., 3), and are broadcast, so one origin
        may serve all. Directions may have any length.

        The limits are numbers or arrays, in world units. Without `min_distance`, a ray passes over
        the surface that it starts on. `outputs` picks among the names of `Hits`; by default, all but
        "point" and "normal".
        """
        asked = rays(origins, directions, min_distance, max_distance)
        names = names_of(outputs, out, OF_HITS)
        return self._query(CLOSEST_HIT, scene, asked, names, worlds, out)

    def occluded(
        self,
        scene: Scene,
        origins: Array,
        directions: Array,
        *,
        min_distance: Array | None = None,
        max_distance: Array | None = None,
        worlds: Worlds | None = None,
        out: Array | None = None,
    ) -> Array:
        """Whether each ray hits anything, as booleans. The arguments are those of `cast`."""
        asked = rays(origins, directions, min_distance, max_distance)
        given = None if out is None else {"occluded": out}
        return self._query(ANY_HIT, scene, asked, ("occluded",), worlds, given)[
            "occluded"
        ]

    def closest_point(
        self,
        scene: Scene,
        points: Array,
        *,
        outputs: Iterable[str] | None = None,
        worlds: Worlds | None = None,
        out: Mapping[str, Array] | None = None,
    ) -> Hits:
        """Finds the nearest point of any surface to each of (..., 3). `outputs` picks among the
        names of `Hits`; by default all but "normal", which it does not have.
        """
        names = names_of(outputs, out, (*OF_HITS, "point"))
        return self._query(CLOSEST_POINT, scene, {"points": points}, names, worlds, out)

    def signed_distance(
        self,
        scene: Scene,
        points: Array,
        *,
        worlds: Worlds | None = None,
        out: Array | None = None,
    ) -> Array:
        """The distance from each of (..., 3) to the nearest surface, negative inside.

        Inside is where the winding number is above a half, so meshes may have holes. Quads, disks
        and points do not affect the sign.
        """
        given = None if out is None else {"distance": out}
        asked = {"points": points}
        return self._query(SIGNED_DISTANCE, scene, asked, ("distance",), worlds, given)[
            "distance"
        ]


def rays(origins: Any, directions: Any, least: Any, greatest: Any) -> dict[str, Any]:
    return {
        "origins": origins,
        "directions": directions,
        "min_distance": least,
        "max_distance": greatest,
    }


def names_of(
    asked: Iterable[str] | None, out: Mapping[str, Array] | None, usual: tuple[str, ...]
) -> tuple[str, ...]:
    if asked is None:
        return tuple(out) if isinstance(out, Mapping) and out else usual
    return (asked,) if isinstance(asked, str) else tuple(dict.fromkeys(asked))


def loan_for(
    given: dict[str, Any], worlds: Worlds | None, out: Mapping[str, Array] | None
) -> Loan:
    if worlds is not None:
        if not isinstance(worlds, Worlds):
            raise UsageError(f"worlds must be a Worlds, not {type(worlds).__name__}")
        given = given | worlds._arrays()
    if out is not None:
        if not isinstance(out, Mapping):
            raise UsageError("out must be an earlier result, or a dict of arrays")
        for name, array in out.items():
            check_writable(out_name(name), array)
        given = given | {out_name(name): array for name, array in out.items()}
    return Loan(**given)
