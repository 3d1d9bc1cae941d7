"""No input can make the program open a pipe, a device, a file of the kernel's or a URL."""

import ctypes
import os
import select
import socket
import unittest

from bad_files import RENDER, BadInputTest, collada, gltf, ply, scene, textured_gltf
from program import TRIANGLE

IN_OPEN = 0x20
TEXTURED_PLY = ply(3, 1, "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n").replace(
    b"element face", b"property float u\nproperty float v\nelement face"
)


class Access(BadInputTest):
    def watch(self, path):
        """Gives a descriptor that becomes readable when anything opens `path`."""
        libc = ctypes.CDLL(None)
        events = libc.inotify_init()
        self.addCleanup(os.close, events)
        self.assertGreaterEqual(
            libc.inotify_add_watch(events, os.fsencode(path), IN_OPEN), 0
        )
        return events

    def assert_quiet(self, descriptor):
        self.assertEqual(select.select([descriptor], [], [], 0)[0], [])

    def assert_never_read(self, target, cause):
        self.put("textured.mtl", f"newmtl m\nmap_Kd {target}\n")
        comment = f"comment TextureFile {target}\nend_header".encode()
        for name, content in {
            "library.obj": f"mtllib {target}\n{TRIANGLE}",
            "textured.obj": f"mtllib textured.mtl\nusemtl m\n{TRIANGLE}",
            "texture.ply": TEXTURED_PLY.replace(b"end_header", comment),
            "buffer.gltf": gltf(buffers=[{"uri": target, "byteLength": 36}]),
            "texture.gltf": textured_gltf([target]),
            "texture.dae": collada(image=target),
            "environment.json": scene(environment={"file": target}),
            "texture.json": scene(materials={"m": {"textures": {"color": target}}}),
            "mesh.json": scene(objects=[{"type": "mesh", "file": target}]),
        }.items():
            with self.subTest(target=target, name=name):
                self.put(name, content)
                self.assert_refused(
                    target.split("/")[-1], cause, "info", name, "--strict"
                )
        # Left to itself, Assimp reads these as what they are, and opens what they name.
        for name, content in {
            "obj.dae": f"mtllib {target}\n{TRIANGLE}",
            "gltf.fbx": gltf(buffers=[{"uri": target}]),
        }.items():
            with self.subTest(target=target, name=name):
                self.assert_refused(self.put(name, content), "damaged|no geometry")

    def assert_not_regular(self, target):
        cause = "not a regular file"
        (self.folder / "link.obj").symlink_to(target)
        self.assert_never_read("link.obj", cause)
        self.assert_never_read(target, cause + "|unknown kind of model")
        self.assert_refused("link.obj", cause)
        self.assert_refused("link.obj", cause, "compare", "link.obj", "link.obj")
        for flag in ("--env", "--cameras"):
            model = self.put("a.obj", TRIANGLE)
            self.assert_refused(
                "link.obj",
                cause,
                "render",
                model,
                flag,
                "link.obj",
                "-o",
                "{frame}.png",
                *RENDER[2:],
            )

    def test_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        opened = self.watch(self.folder / "pipe")
        self.assert_not_regular("pipe")
        self.assert_quiet(opened)
        os.close(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK))
        self.assertTrue(os.read(opened, 64))  # so the watch does see an opening

    def test_a_device(self):
        ends = os.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        opened = self.watch(os.ttyname(ends[1]))
        self.assert_not_regular(os.ttyname(ends[1]))
        self.assert_quiet(opened)

    def test_a_file_of_the_kernels(self):
        self.assert_not_regular("/proc/self/comm")

    def test_a_url(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            host = f"127.0.0.1:{listener.getsockname()[1]}"
            for url in (f"http://{host}/a.obj", f"//{host}/a.obj"):
                self.assert_never_read(url, "is a URL|not found|No such file")
            self.assert_quiet(listener)


if __name__ == "__main__":
    unittest.main()
