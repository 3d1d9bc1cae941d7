"""The `raysmith` command of the Python package. It stands apart, so as not to wait for NumPy."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path


def folders_of(package: str) -> list[Path]:
    spec = find_spec(package)
    return [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]


def packaged(name: str) -> Path:
    """One of the files that were compiled. An editable install keeps them in a second folder."""
    for folder in folders_of("raysmith"):
        if (folder / name).exists():
            return folder / name
    raise ImportError(f"the raysmith package has no {name}; install it with pip")


def offer_denoiser() -> None:
    """Names the denoiser of the `denoise` extra, unless the user has named another."""
    for folder in folders_of("pyoidn"):
        for library in folder.glob("**/libOpenImageDenoise.so.2"):
            os.environ.setdefault("RAYSMITH_OIDN", str(library))


def main() -> None:
    offer_denoiser()
    # Python ignores these two, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(packaged("bin/raysmith"), ["raysmith", *sys.argv[1:]])
