"""One exception for each status of the C library."""


class Error(Exception):
    """Any failure that raysmith reports. The renderer still works, and the scene is as it was,
    unless the call had several textures or members to set: it may have set the first ones.
    """


class UsageError(Error, ValueError, TypeError):
    """An argument is wrong: its value, shape, type or device."""


class InputError(Error, OSError, ValueError):
    """A file or a mesh is missing, bad, or too large for the host."""


class DeviceError(Error, RuntimeError):
    """The GPU is missing, has failed or is out of memory; or the denoiser is missing."""


class OutputError(Error, OSError):
    """A file could not be written. Any earlier one is unharmed."""


BY_STATUS = {2: UsageError, 3: InputError, 4: DeviceError, 5: OutputError}
