"""What differs between array libraries: making an array, and the CUDA stream that it is used on.

None of them is imported here. Whoever has one of their arrays has done that.
"""

import sys
from typing import Any

import numpy as np

Array = Any  # of NumPy, PyTorch, CuPy, JAX, or any library that speaks DLPack

DLPACK_CUDA, DLPACK_MANAGED = 2, 13
DEFAULT_STREAM = 1  # as DLPack names CUDA's


class Framework:
    """NumPy, which also takes the results of libraries that are not known here."""

    stream: int | None = None  # None on the host
    orders_memory = False  # it reuses an array's memory only for later work on `stream`

    def __init__(self, like: Array = None) -> None:
        if hasattr(like, "__dlpack_device__") and is_on_gpu(like):
            self.stream = DEFAULT_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return np.empty(shape, dtype)

    def finish(self, results: dict[str, Array]) -> None:
        """Makes arrays from `empty` the caller's, once they have been filled."""

    def to_numpy(self, array: Array) -> Any:
        return np.asarray(array)


class Torch(Framework):
    orders_memory = True

    def __init__(self, like: Array) -> None:
        self.torch = sys.modules["torch"]
        self.device = like.device
        if like.is_cuda:
            self.stream = self.torch._C._cuda_getCurrentRawStream(self.device.index) or DEFAULT_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)

    def to_numpy(self, array: Array) -> Any:
        return array.detach().cpu().numpy()


class CuPy(Framework):
    orders_memory = True

    def __init__(self, like: Array) -> None:
        self.cupy = sys.modules["cupy"]
        self.device = like.device
        self.stream = self.cupy.cuda.get_current_stream(self.device.id).ptr or DEFAULT_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        with self.device:
            return self.cupy.empty(shape, dtype)

    def to_numpy(self, array: Array) -> Any:
        return array.get()


class Jax(Framework):
    """Its arrays are immutable, but a new one can be filled before anything has seen it."""

    def __init__(self, like: Array) -> None:
        super().__init__(like)
        self.jax = sys.modules["jax"]
        (self.device,) = like.devices()

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        if self.stream is None:
            return np.empty(shape, dtype)
        return self.jax.numpy.zeros(shape, dtype, device=self.device).block_until_ready()

    def finish(self, results: dict[str, Array]) -> None:
        if self.stream is None:
            results.update(self.jax.device_put(dict(results), self.device))


def is_on_gpu(array: Array) -> bool:
    return array.__dlpack_device__()[0] in (DLPACK_CUDA, DLPACK_MANAGED)


KNOWN = [("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy), ("jax", "Array", Jax)]


def framework_of(array: Array) -> type[Framework]:
    for module, name, framework in KNOWN:
        if isinstance(array, getattr(sys.modules.get(module), name, ())):
            return framework
    return Framework


def to_numpy(array: Array) -> Any:
    return framework_of(array)(array).to_numpy(array)
