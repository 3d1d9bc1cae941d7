"""Hands arrays to the C library, which takes DLPack's own struct. No numbers are copied."""

import ctypes
from typing import Any

import numpy as np

from . import _structs as structs
from ._errors import UsageError
from ._frameworks import NUMPY, Array, Framework, Jax, Shape, Torch, framework_of

capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
DLPACK_TYPES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


def as_array(name: str, value: Any) -> Array:
    """Numbers and lists become NumPy's. None stays None."""
    if value is None or hasattr(value, "__dlpack__"):
        return value
    try:
        return np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as cause:
        raise UsageError(f"{name} is not an array: {cause}") from None


class Loan:
    """The arrays of one call, by the names of their arguments. Keep it until that call returns.

    `framework` is that of the first on a GPU, or else of the first that is not NumPy's. The call
    runs on its `stream`, and new results are its arrays.
    """

    __slots__ = ("addresses", "framework", "kept", "must_wait", "shapes", "stream")

    def __init__(self, **given: Any) -> None:
        # Of each raysmith_array.
        self.addresses: dict[str, int | None] = dict.fromkeys(given)
        self.shapes: dict[str, Shape] = {}
        self.kept: list[Any] = []
        leader, arrays, name = NUMPY, [], ""
        try:
            for name, value in given.items():
                if value is not None:
                    framework = framework_of(value)
                    arrays.append((name, value, framework))
                    if leader is NUMPY or framework.on_gpu > leader.on_gpu:
                        leader = framework
            self.framework, self.stream = leader, leader.stream()
            # Another library might reuse an array's memory while our work on it is still queued.
            self.must_wait = not leader.orders_memory
            for name, value, framework in arrays:
                if framework is NUMPY:
                    value = np.asarray(value)
                    self.addresses[name] = self.describe(value)
                else:
                    quick = leader.export if framework is leader else None
                    self.kept.append(
                        capsule := quick(value)
                        if quick
                        else self.export(value, framework)
                    )
                    self.addresses[name] = capsule_pointer(capsule, b"dltensor")
                self.shapes[name] = value.shape
        except (
            AttributeError,
            BufferError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as cause:
            raise UsageError(
                f"{name} is not an array that can be used: {cause}"
            ) from None

    def export(self, array: Array, framework: Framework) -> Any:
        array = array.detach() if isinstance(framework, Torch) else array
        if not framework.on_gpu:
            return array.__dlpack__()
        self.must_wait |= framework is not self.framework
        return array.__dlpack__(stream=self.stream)

    def describe(self, array: Any) -> int:
        """NumPy's own __dlpack__ refuses read-only arrays."""
        if array.dtype.kind not in DLPACK_TYPES:
            raise TypeError(f"it must hold numbers, not {array.dtype}")
        if not is_plain(array):
            array = array.astype(array.dtype.newbyteorder("="))
        size, rank = array.itemsize, array.ndim
        axes = (ctypes.c_int64 * (2 * rank))(
            *array.shape, *(step // size for step in array.strides)
        )
        shape = ctypes.addressof(axes)
        described = structs.Array(
            data=array.ctypes.data,
            rank=rank,
            type=DLPACK_TYPES[array.dtype.kind],
            bits=min(8 * size, 128),
            shape=shape,
            strides=shape + 8 * rank,
        )
        self.kept.append((array, axes, described))
        return ctypes.addressof(described)


def is_plain(array: Any) -> bool:
    return bool(array.dtype.isnative and array.flags.aligned)


def lend(name: str, value: Any) -> tuple[int | None, Loan]:
    """For a call with just one array."""
    loan = Loan(**{name: value})
    return loan.addresses[name], loan


def check_writable(name: str, array: Array) -> None:
    if not hasattr(array, "__dlpack__") or isinstance(framework_of(array), Jax):
        raise UsageError(
            f"{name} must be an array that can be written, which JAX's cannot"
        )
    if isinstance(array, np.ndarray) and not (
        array.flags.writeable and is_plain(array)
    ):
        raise UsageError(f"{name} is read-only, unaligned or of another byte order")


def numbers(name: str, value: Any, count: int) -> list[float]:
    """So many numbers, or one that stands for them all."""
    try:
        listed = value.tolist() if hasattr(value, "tolist") else value
        return [
            float(x) for x in np.broadcast_to(np.asarray(listed, np.float64), count)
        ]
    except (ValueError, TypeError):
        raise UsageError(
            f"{name} must be one number{f' or {count}' * (count > 1)}, not {value!r}"
        ) from None


def picture_size(size: Any) -> tuple[int, int]:
    width, height = numbers("size", size, 2)
    if not all(1 <= side <= 1 << 15 and side.is_integer() for side in (width, height)):
        raise UsageError(
            f"size must be a width and a height from 1 to 32768, not {size!r}"
        )
    return int(width), int(height)
