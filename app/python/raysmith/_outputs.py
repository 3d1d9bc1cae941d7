"""Makes the arrays that a batch fills. Checking shapes is left to the C library."""

from collections.abc import Mapping
from ctypes import addressof, c_int64

import numpy as np

from . import _structs as structs
from ._arrays import DLPACK_TYPES, Loan
from ._errors import UsageError
from ._frameworks import DLPACK_CUDA, Array, Framework, Shape
from ._pictures import MAPS
from ._worlds import Worlds

ANSWERS: dict[str, tuple[str, Shape]] = {
    "distance": ("float32", ()),
    "instance": ("int32", ()),
    "triangle": ("int32", ()),
    "barycentric": ("float32", (3,)),
    "point": ("float32", (3,)),
    "normal": ("float32", (3,)),
    "occluded": ("bool", ()),
}

Wanted = tuple[
    str, tuple[str, ...], Shape
]  # the argument that lists them, their names, their rows


def common_shape(shapes: list[Shape], worlds: Worlds | None) -> Shape:
    common = tuple(shapes[0]) if shapes else ()
    if shapes and shapes.count(shapes[0]) < len(shapes):
        try:
            common = np.broadcast_shapes(*shapes)
        except ValueError:
            return ()  # the library says which argument does not fit
    return common if worlds is None else (len(worlds), *common[1:])


def out_name(name: str) -> str:
    return f"out[{name!r}]"


class Outputs:
    """A list of raysmith_output, for one call at a time."""

    def __init__(self, framework: Framework, wanted: Wanted) -> None:
        argument, names, rows = wanted
        known = MAPS if argument == "maps" else ANSWERS
        self.address_of = framework.address
        self.listed = (structs.Output * (len(names) + 1))()
        self.entries = []
        for name, output in zip(names, self.listed):
            if name not in known:
                raise UsageError(
                    f"{argument}: there is no {name!r}; there are {', '.join(known)}"
                )
            dtype, shape = np.dtype(known[name][0]), rows + known[name][1]
            lengths = (c_int64 * len(shape))(*shape)
            described = structs.Array(
                memory=0 if framework.gpu_index is None else DLPACK_CUDA,
                gpu_index=framework.gpu_index or 0,
                rank=len(shape),
                type=DLPACK_TYPES[dtype.kind],
                bits=8 * dtype.itemsize,
                shape=addressof(lengths),
            )
            output.name = name.encode()
            self.entries.append(
                (name, framework.maker(shape, dtype.name), output, described, lengths)
            )

    def make(
        self, loan: Loan, out: Mapping[str, Array] | None, results: dict[str, Array]
    ) -> int:
        """Fills `results` with those of `out`, or new arrays. Gives the list's address."""
        for name, make, output, described, _ in self.entries:
            if out is not None and name in out:
                results[name] = out[name]
                output.array = loan.addresses[out_name(name)]
            else:
                results[name] = array = make()
                described.data = self.address_of(array)
                output.array = addressof(described)
        return addressof(self.listed)
