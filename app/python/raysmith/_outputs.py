"""Makes the arrays that a batch fills. Checking shapes is left to the C library."""

from collections.abc import Iterable, Mapping
from ctypes import addressof

import numpy as np

from . import _structs as structs
from ._arrays import Loan
from ._errors import UsageError
from ._frameworks import Array
from ._worlds import Worlds

Shape = tuple[int, ...]


def rows_of(array: Array | None, row_axes: int) -> Shape:
    """The axes that count its rays, points or cameras."""
    return () if array is None else tuple(array.shape)[: -row_axes or None]


def common_shape(shapes: list[Shape], worlds: Worlds | None) -> Shape:
    distinct = {shape for shape in shapes if shape}
    try:
        common = np.broadcast_shapes(*distinct) if len(distinct) > 1 else max(distinct, default=())
    except ValueError:
        return ()  # the library says which argument does not fit
    return common if worlds is None else (len(worlds), *common[1:])


def lend_outputs(
    argument: str,
    names: Iterable[str],
    known: Mapping[str, tuple[str, Shape]],
    rows: Shape,
    out: Mapping[str, Array] | None,
    loan: Loan,
    results: dict[str, Array],
) -> int:
    """Fills `results` with those of `out`, or new arrays. Gives the address of their list."""
    listed = []
    for name in [names] if isinstance(names, str) else names:
        if name not in known:
            raise UsageError(f"{argument}: there is no {name!r}; there are {', '.join(known)}")
        if out is not None and name in out:
            results[name] = out[name]
            listed.append((name.encode(), loan.write(f"out[{name!r}]", out[name])))
        else:
            dtype, axes = known[name]
            results[name] = array = loan.framework.empty(rows + axes, dtype)
            listed.append((name.encode(), loan.read(name, array)))
    loan.kept.append((structs.Output * (len(listed) + 1))(*listed))
    return addressof(loan.kept[-1])
