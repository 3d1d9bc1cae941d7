"""An installation to test: the one at RAYSMITH_PREFIX, or else a fresh one of the build."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from program import PROGRAM, ProgramTest


@functools.cache
def prefix() -> Path:
    if "RAYSMITH_PREFIX" in os.environ:
        return Path(os.environ["RAYSMITH_PREFIX"])
    scratch = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch)
    subprocess.run(
        ["cmake", "--install", Path(PROGRAM).parent, "--prefix", "/opt/first"],
        env={**os.environ, "DESTDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return (scratch / "opt/first").rename(scratch / "moved")


def library_folder() -> Path:
    places = ("lib*/libraysmith.so", "lib/*/libraysmith.so")
    return next(found for place in places for found in prefix().glob(place)).parent


class InstalledTest(ProgramTest):
    """Its shell commands find the installation as its user's would."""

    def setUp(self) -> None:
        super().setUp()
        self.environment = {
            **os.environ,
            "PREFIX": str(prefix()),
            "PATH": f"{prefix()}/bin:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "XDG_STATE_HOME": str(self.folder),
            "SDL_VIDEODRIVER": "dummy",
        }
        if prefix() != Path("/usr"):
            self.environment["CMAKE_PREFIX_PATH"] = str(prefix())
            self.environment["PKG_CONFIG_PATH"] = str(library_folder() / "pkgconfig")
            self.environment["LD_LIBRARY_PATH"] = str(library_folder())

    def shell(self, script: str) -> str:
        """What it prints, on either stream. Each of its commands must succeed."""
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        self.assertEqual(result.returncode, 0, f"\n{script}\n{result.stdout}")
        return result.stdout

    def need(self, tool: str) -> None:
        if not shutil.which(tool):
            self.skipTest(f"{tool} is not installed")

    def need_viewer(self) -> None:
        if "viewer  no" in self.shell("raysmith --version"):
            self.skipTest("the build has no viewer")
