"""Path tracing, ray casting and distance queries, on an NVIDIA GPU or the CPU.

Arrays may be NumPy's, PyTorch's, CuPy's or JAX's. Results are of the same kind, on the same device.
Space is right-handed with y up, angles are degrees, and colours are linear RGB.
"""

from ._cameras import Cameras
from ._errors import DeviceError, Error, InputError, OutputError, UsageError
from ._library import call as _call
from ._material import Material, color_map
from ._object import Object
from ._pictures import Pictures
from ._renderer import Hits, Renderer
from ._scene import Scene, load
from ._view import View
from ._worlds import Worlds

__version__: str = _call("version").decode()

__all__ = [
    "Cameras",
    "DeviceError",
    "Error",
    "Hits",
    "InputError",
    "Material",
    "Object",
    "OutputError",
    "Pictures",
    "Renderer",
    "Scene",
    "UsageError",
    "View",
    "Worlds",
    "color_map",
    "load",
]
