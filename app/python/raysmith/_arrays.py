"""Hands arrays to the C library, which takes DLPack's own struct. No numbers are copied."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _structs as structs
from ._errors import UsageError
from ._frameworks import Array, Framework, Jax, Torch, framework_of, is_on_gpu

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


def leading_framework(arrays: Iterable[Array]) -> Framework:
    """That of the first array on a GPU, or else of the first that is not NumPy's."""
    leader = None
    for array in arrays:
        if array is not None and not isinstance(array, np.ndarray):
            framework = framework_of(array)(array)
            if framework.stream is not None:
                return framework
            leader = leader or framework
    return leader or Framework()


class Loan:
    """The arrays of one call. Keep it until that call returns."""

    def __init__(self, *arrays: Array) -> None:
        try:
            self.framework = leading_framework(arrays)
        except (ValueError, AttributeError, RuntimeError, BufferError) as cause:
            raise UsageError(f"an array is not on one device that can be reached: {cause}") from None
        self.stream = self.framework.stream
        self.kept: list[Any] = []
        # Another library might reuse an array's memory while our work on it is still queued.
        self.must_wait = not self.framework.orders_memory

    def read(self, name: str, array: Array) -> int | None:
        """The address of a raysmith_array."""
        if array is None:
            return None
        if isinstance(array, np.ndarray):
            return self.describe(name, array)
        try:
            capsule = self.export(array)
        except (BufferError, RuntimeError, TypeError, ValueError) as cause:
            raise UsageError(f"{name} cannot be shared by DLPack: {cause}") from None
        self.kept.append(capsule)
        return int(capsule_pointer(capsule, b"dltensor"))

    def write(self, name: str, array: Array) -> int | None:
        """The same for an array that the caller wants filled."""
        if not hasattr(array, "__dlpack__") or framework_of(array) is Jax:
            raise UsageError(f"{name} must be an array that can be written, which JAX's cannot")
        if isinstance(array, np.ndarray) and not (array.flags.writeable and is_plain(array)):
            raise UsageError(f"{name} is read-only, unaligned or of another byte order")
        return self.read(name, array)

    def export(self, array: Array) -> Any:
        framework = self.framework
        if isinstance(framework, Torch) and isinstance(array, framework.torch.Tensor):
            if array.dtype is framework.torch.bool:  # which PyTorch 1 cannot export
                array = array.view(framework.torch.uint8)
            # It is on our stream already, which __dlpack__ would take far longer to find out.
            return framework.torch.utils.dlpack.to_dlpack(array)
        kind = framework_of(array)
        array = array.detach() if kind is Torch else array
        if not is_on_gpu(array):
            return array.__dlpack__()
        self.must_wait |= kind is not type(framework)
        return array.__dlpack__(stream=self.stream)

    def describe(self, name: str, array: Any) -> int:
        """NumPy's own __dlpack__ refuses read-only arrays."""
        if array.dtype.kind not in DLPACK_TYPES:
            raise UsageError(f"{name} must hold numbers, not {array.dtype}")
        if not is_plain(array):
            array = array.astype(array.dtype.newbyteorder("="))
        size, rank = array.itemsize, array.ndim
        axes = (ctypes.c_int64 * (2 * rank))(*array.shape, *(step // size for step in array.strides))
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
    """For a call that reads just one array."""
    array = as_array(name, value)
    loan = Loan(array)
    return loan.read(name, array), loan


def numbers(name: str, value: Any, count: int) -> list[float]:
    """So many numbers, or one that stands for them all."""
    try:
        listed = value.tolist() if hasattr(value, "tolist") else value
        return [float(x) for x in np.broadcast_to(np.asarray(listed, np.float64), count)]
    except (ValueError, TypeError):
        raise UsageError(f"{name} must be one number or {count}, not {value!r}") from None


def picture_size(size: Any) -> tuple[int, int]:
    width, height = numbers("size", size, 2)
    if not all(1 <= side <= 1 << 15 and side.is_integer() for side in (width, height)):
        raise UsageError(f"size must be a width and a height from 1 to 32768, not {size!r}")
    return int(width), int(height)
