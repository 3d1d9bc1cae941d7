"""What differs between array libraries: making an array, and the CUDA stream that it is used on.

None of them is imported here. Whoever has one of their arrays has done that.
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from math import prod
from typing import Any

import numpy as np

Array = Any  # of NumPy, PyTorch, CuPy, JAX, or any library that speaks DLPack
Shape = tuple[int, ...]

DLPACK_CUDA, DLPACK_MANAGED = 2, 13
SMALL_ARRAY = 4096  # numbers
DEFAULT_STREAM = 1  # as DLPack names CUDA's


class Framework:
    """A library on one device. This one is NumPy, which also stands in for those not known here."""

    gpu_index: int | None = None  # where its new arrays are; None for the host
    # It reuses an array's memory only for later work on its stream.
    orders_memory = False
    # A quicker __dlpack__, for work on its stream.
    export: Callable[[Array], Any] | None = None

    def __init__(self, device: Any) -> None:
        self.on_gpu = device[0] in (DLPACK_CUDA, DLPACK_MANAGED)

    @staticmethod
    def device_of(array: Array) -> Any:
        return tuple(array.__dlpack_device__())

    def stream(self) -> int | None:
        """None on the host."""
        return DEFAULT_STREAM if self.on_gpu else None

    def maker(self, shape: Shape, dtype: str) -> Callable[[], Array]:
        """Makes arrays that have no gaps."""
        return partial(np.empty, shape, dtype)

    def address(self, array: Array) -> Any:
        """Of an array that was made so."""
        return array.ctypes.data

    def mode(self) -> Any:
        """What else, besides the stream, an array depends on when it is made."""

    def finish(self, results: dict[str, Array]) -> None:
        """Makes such arrays the caller's, once they have been filled."""

    def note_written(self, array: Array) -> None:
        """Of one that the caller made."""

    def to_numpy(self, array: Array) -> Any:
        return np.asarray(array)


class Torch(Framework):
    orders_memory = True

    def __init__(self, device: Any) -> None:
        self.torch, self.device = sys.modules["torch"], device
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"it is on {device}")
        self.on_gpu = device.type == "cuda"
        self.gpu_index = device.index if self.on_gpu else None
        self.export = self.torch.utils.dlpack.to_dlpack

    @staticmethod
    def device_of(array: Array) -> Any:
        return array.device

    def stream(self) -> int | None:
        # torch.cuda.current_stream() takes as long as all the rest of a small call.
        if self.on_gpu:
            return (
                self.torch._C._cuda_getCurrentRawStream(self.gpu_index)
                or DEFAULT_STREAM
            )
        return None

    def maker(self, shape: Shape, dtype: str) -> Callable[[], Array]:
        like = self.torch.empty(0, dtype=getattr(self.torch, dtype), device=self.device)
        if prod(shape) <= SMALL_ARRAY:  # quicker, but it keeps an array to imitate
            return partial(self.torch.empty_like, like.new_empty(shape))
        return partial(like.new_empty, shape)

    def address(self, array: Array) -> Any:
        return array.data_ptr()

    def mode(self) -> Any:
        return self.torch.is_inference_mode_enabled()

    def note_written(self, array: Array) -> None:
        # Writing to none of it raises its version, so autograd refuses a gradient that is stale.
        if not array.is_inference():
            array.detach().unsqueeze(0)[:0].zero_()

    def to_numpy(self, array: Array) -> Any:
        return array.detach().cpu().numpy()


class CuPy(Framework):
    orders_memory = True

    def __init__(self, device: int) -> None:
        self.cupy, self.on_gpu, self.gpu_index = sys.modules["cupy"], True, device

    @staticmethod
    def device_of(array: Array) -> Any:
        return array.device.id

    def stream(self) -> int | None:
        return self.cupy.cuda.get_current_stream(self.gpu_index).ptr or DEFAULT_STREAM

    def maker(self, shape: Shape, dtype: str) -> Callable[[], Array]:
        def make() -> Array:
            with self.cupy.cuda.Device(self.gpu_index):
                return self.cupy.empty(shape, dtype)

        return make

    def address(self, array: Array) -> Any:
        return array.data.ptr

    def to_numpy(self, array: Array) -> Any:
        return array.get()


class Jax(Framework):
    """Its arrays are immutable, but a new one can be filled before anything has seen it."""

    def __init__(self, device: Any) -> None:
        self.jax, self.device, self.on_gpu = (
            sys.modules["jax"],
            device,
            device.platform == "gpu",
        )
        self.gpu_index = device.local_hardware_id if self.on_gpu else None

    @staticmethod
    def device_of(array: Array) -> Any:
        (device,) = array.devices()
        return device

    def maker(self, shape: Shape, dtype: str) -> Callable[[], Array]:
        if not self.on_gpu:
            return super().maker(shape, dtype)
        return lambda: self.jax.numpy.zeros(
            shape, dtype, device=self.device
        ).block_until_ready()

    def address(self, array: Array) -> Any:
        return array.unsafe_buffer_pointer() if self.on_gpu else super().address(array)

    def finish(self, results: dict[str, Array]) -> None:
        if not self.on_gpu:
            results.update(self.jax.device_put(dict(results), self.device))


NUMPY = Framework((1, 0))
KNOWN = [("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy), ("jax", "Array", Jax)]


@cache
def finder_for(kind: Any) -> Callable[[Array], Framework]:
    if issubclass(kind, np.ndarray) or not hasattr(kind, "__dlpack__"):
        return lambda _: NUMPY
    known = (
        each
        for module, name, each in KNOWN
        if issubclass(kind, getattr(sys.modules.get(module), name, ()))
    )
    library = next(known, Framework)
    on_device, device_of = cache(library), library.device_of
    return lambda array: on_device(device_of(array))


def framework_of(array: Array) -> Framework:
    return finder_for(type(array))(array)  # type: ignore[arg-type]


def current_gpu() -> int:
    """The one that torch.cuda.set_device() chose, as each rank of a job does."""
    torch = sys.modules.get("torch")
    return (
        int(torch.cuda.current_device()) if torch and torch.cuda.is_initialized() else 0
    )


def to_numpy(array: Array) -> Any:
    return framework_of(array).to_numpy(array)
