"""Materials, and colours for them."""

from collections.abc import Mapping
from ctypes import byref, c_double, c_size_t, c_void_p
from dataclasses import dataclass, field
from functools import cache
from os import fsdecode
from typing import Any

import numpy as np

from ._arrays import Loan, as_array, lend, numbers
from ._frameworks import Array, framework_of
from ._handle import SceneHandle
from ._library import call, encode


@dataclass(frozen=True)
class Material:
    """One of a scene's materials. Its values go by their keys in a scene file, such as "color",
    "roughness", "metallic", "transmission" and "emission".
    """

    _scene: SceneHandle = field(repr=False)
    id: int

    @property
    def name(self) -> str:
        return fsdecode(self._scene.call("material_name", self.id) or b"")

    def __getitem__(self, key: str) -> float | tuple[float, ...]:
        values, count = (c_double * 3)(), c_size_t()
        self._scene.call(
            "material_get_value", self.id, encode(key), values, byref(count)
        )
        return tuple(values) if count.value == 3 else float(values[0])

    def __setitem__(self, key: str, value: Any) -> None:
        count = 1 if isinstance(self[key], float) else 3
        values = (c_double * 3)(*numbers(key, value, count))
        self._scene.call("material_set_value", self.id, encode(key), values, count)

    def set(
        self, *, textures: Mapping[str, Array] | None = None, **values: Any
    ) -> None:
        """Changes what is given, for all who have this material, and keeps the rest.

        `textures` maps slots, such as "color" or "normal", to images of (H, W) or (H, W, 3 or 4), or
        to None for no image. Floats are linear, and bytes are sRGB in a slot for colours. A slot's
        first image makes the value of its name 1, unless that is given too.
        """
        before = {key: self[key] for key in values}
        try:
            for key, value in values.items():
                self[key] = value
            for slot, image in (textures or {}).items():
                pixels, loan = lend(f"textures[{slot!r}]", image)
                self._scene.call(
                    "material_set_texture", self.id, encode(slot), pixels, loan.stream
                )
                if slot in values:  # a new texture has made it 1
                    self[slot] = values[slot]
        except BaseException:
            for key, value in before.items():
                self[key] = value
            raise


@cache
def scene_for_colors() -> SceneHandle:
    """Only for the devices that it opens, which would take longer each time than the work."""
    pointer = c_void_p()
    call("scene_create", byref(pointer))
    return SceneHandle(pointer)


def color_map(
    values: Array, map: str = "viridis", range: tuple[float, float] | None = None
) -> Array:
    """Linear colours of (N, 3), for values of (N,). Those that are not finite get grey.

    `map` is "viridis", "inferno", "coolwarm", "rainbow" or "grey". `range` has the values at its two
    ends; by default, the least and the greatest.
    """
    values = as_array("values", values)
    framework = framework_of(values)
    results = {"colors": framework.maker((*np.shape(values), 3), "float32")()}
    loan = Loan(values=values, **results)
    ends = None if range is None else (c_double * 2)(*numbers("range", range, 2))
    arrays = list(loan.addresses.values())
    scene_for_colors().call(
        "color_map", arrays[0], encode(map), ends, arrays[1], loan.stream
    )
    framework.finish(results)
    return results["colors"]
