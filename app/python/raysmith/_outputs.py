"""Makes the arrays that a batch fills. Checking shapes is left to the C library."""

from collections.abc import Mapping
from ctypes import addressof, c_int64
from math import prod
from typing import Any

import numpy as np

from . import _structs as structs
from ._arrays import DLPACK_TYPES, Loan
from ._errors import UsageError
from ._frameworks import DLPACK_CUDA, Array, Framework, Shape, framework_of
from ._pictures import MAPS, OBJECT_FACTS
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

MOST_ROWS_AHEAD = 4096

# The argument that lists them, their names, and their rows.
Wanted = tuple[str, tuple[str, ...], Shape]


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


def check_name(argument: str, name: str, known: Mapping[str, Any]) -> None:
    if name not in known:
        raise UsageError(
            f"{argument}: there is no {name!r}; there are {', '.join(known)}"
        )


class Outputs:
    """A list of raysmith_output, for one call at a time."""

    def __init__(self, framework: Framework, wanted: Wanted, id_count: int) -> None:
        argument, names, rows = wanted
        self.known = known = MAPS | OBJECT_FACTS if argument == "maps" else ANSWERS
        self.framework = framework
        self.works_ahead = (
            framework.on_gpu
            and framework.orders_memory
            and prod(rows) <= MOST_ROWS_AHEAD
        )
        self.ahead: dict[str, Array] = {}
        self.ahead_for: tuple[int | None, Any] | None = None
        self.listed = (structs.Output * (len(names) + 1))()
        self.entries = []
        for name, output in zip(names, self.listed):
            check_name(argument, name, known)
            own_rows = (*rows[:-2], id_count) if name in OBJECT_FACTS else rows
            dtype, shape = np.dtype(known[name][0]), own_rows + known[name][1]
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
        made_for, self.ahead_for = self.ahead_for, None
        if out is None and made_for == (loan.stream, self.framework.mode()):
            results.update(self.ahead)
        else:
            self.make_arrays(loan, out or {}, results)
        self.ahead = {}
        return addressof(self.listed)

    def make_ahead(self, loan: Loan) -> None:
        """Making a small call's arrays takes as long as its kernel, so it is done during the last."""
        if self.works_ahead:
            self.make_arrays(loan, {}, self.ahead)
            self.ahead_for = loan.stream, self.framework.mode()

    def make_arrays(
        self, loan: Loan, out: Mapping[str, Array], results: dict[str, Array]
    ) -> None:
        for name in out:
            check_name("out", name, self.known)
        for name, make, output, described, _ in self.entries:
            if name in out:
                results[name] = out[name]
                output.array = loan.addresses[out_name(name)]
                framework_of(out[name]).note_written(out[name])
            else:
                results[name] = array = make()
                described.data = self.framework.address(array)
                output.array = addressof(described)
