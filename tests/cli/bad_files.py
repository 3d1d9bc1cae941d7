"""Makes small files of every format, sound or not, and checks how the program answers them."""

import base64
import io
import json
import os
import resource
import struct
import subprocess
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from program import INPUT, PROGRAM, ProgramTest

# A sanitizer reserves terabytes of addresses, so it cannot start under a cap.
SANITIZED = any(
    mark in Path(PROGRAM).read_bytes() for mark in (b"__asan_init", b"__tsan_init")
)
MEMORY_CAP = 2 << 30
CORNERS = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
IDENTITY = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
RENDER = ("-o", "out.png", "--device", "cpu", "--spp", "1")


def cap_memory() -> None:
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


class BadInputTest(ProgramTest):
    def setUp(self) -> None:
        """Chooses the limits that do not depend on the machine's memory."""
        super().setUp()
        fixed_limits = mock.patch.dict(os.environ, RAYSMITH_LIMIT_FACTOR="1")
        fixed_limits.start()
        self.addCleanup(fixed_limits.stop)

    def put(self, name: str, content: str | bytes) -> str:
        data = content.encode() if isinstance(content, str) else content
        (self.folder / name).write_bytes(data)
        return name

    def assert_refused(self, name: str, cause: str, *words: str) -> None:
        """Runs `words`, or else `info`. The message must name the file and match `cause`."""
        result = subprocess.run(
            [PROGRAM, *(words or ("info", name))],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
            check=False,
            preexec_fn=cap_memory,
        )
        self.assertEqual(result.returncode, INPUT, result.stderr)
        self.assertIn(name, result.stderr)
        if "which this build lacks" in result.stderr:
            self.skipTest("built without the library")
        self.assertRegex(result.stderr, cause)
        self.assertNotIn("out of memory", result.stderr)

    def assert_all_refused(self, cases: list[tuple[str, str | bytes, str]]) -> None:
        for name, content, cause in cases:
            with self.subTest(name):
                self.assert_refused(self.put(name, content), cause)


def ply(vertices: int, faces: int, body: str | bytes) -> bytes:
    form = "ascii" if isinstance(body, str) else "binary_little_endian"
    return (
        f"ply\nformat {form} 1.0\nelement vertex {vertices}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode() + (body.encode() if isinstance(body, str) else body)


def stl(count: int, corners: bytes = CORNERS) -> bytes:
    return bytes(80) + struct.pack("<I", count) + bytes(12) + corners + bytes(2)


def data_uri(data: bytes) -> str:
    return "data:;base64," + base64.b64encode(data).decode()


def positions(count: int, **keys: object) -> dict[str, object]:
    return {"type": "VEC3", "componentType": 5126, "count": count, **keys}


def gltf(data: bytes = CORNERS, **keys: object) -> str:
    """A triangle for every 36 bytes of `data`, but for the lists that `keys` replace."""
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [positions(len(data) // 12, bufferView=0)],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": data_uri(data)}],
    }
    return json.dumps(document | keys, separators=(",", ":"))


def textured_gltf(uris: list[str]) -> str:
    numbers = range(len(uris))
    primitives = [{"attributes": {"POSITION": 0}, "material": i} for i in numbers]
    return gltf(
        meshes=[{"primitives": primitives}],
        materials=[{"normalTexture": {"index": i}} for i in numbers],
        textures=[{"source": i} for i in numbers],
        images=[{"uri": uri} for uri in uris],
    )


def glb(text: str) -> bytes:
    sizes = struct.pack("<III", 2, 20 + len(text), len(text))
    return b"glTF" + sizes + b"JSON" + text.encode()


def draco(
    connectivity: bytes = b"\1\3\1\0\1\2",
    corners: bytes = CORNERS,
    kind: bytes = b"\2\1",
) -> str:
    """Draco's plainest encoding: counts of faces and points, raw indices, raw positions."""
    stream = (
        b"DRACO\2" + kind + bytes(3) + connectivity + b"\1\1\0\x09\3\0\0\0" + corners
    )
    packed = {"bufferView": 0, "attributes": {"POSITION": 0}}
    primitive = {
        "attributes": {"POSITION": 0},
        "extensions": {"KHR_draco_mesh_compression": packed},
    }
    return gltf(stream, meshes=[{"primitives": [primitive]}], accessors=[positions(3)])


def fbx(numbers: str = "0,0,0,1,0,0,0,1,0", indices: str = "0,1,-3") -> str:
    return (
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        'Objects: {\nGeometry: 1, "Geometry::g", "Mesh" {\n'
        f"Vertices: *9 {{\na: {numbers}\n}}\nPolygonVertexIndex: *3 {{\na: {indices}\n}}\n}}\n"
        'Model: 2, "Model::m", "Mesh" {\nVersion: 232\n}\n}\n'
        'Connections: {\nC: "OO",2,0\nC: "OO",1,2\n}\n'
    )


def collada(
    nodes: str = "<node id='n'><instance_geometry url='#g'/></node>",
    numbers: str = "0 0 0 1 0 0 0 1 0",
    indices: str = "0 1 2",
    image: str = "",
) -> str:
    """Shows the node `n`. With an `image`, the material `m` has that texture."""
    material = (
        f"<library_images><image id='i'><init_from>{image}</init_from></image>"
        "</library_images><library_effects><effect id='e'><profile_COMMON><technique>"
        "<lambert><diffuse><texture texture='i' texcoord='uv'/></diffuse></lambert>"
        "</technique></profile_COMMON></effect></library_effects><library_materials>"
        "<material id='m'><instance_effect url='#e'/></material></library_materials>"
    )
    return (
        f"<?xml version='1.0'?><COLLADA version='1.4.1'>{material if image else ''}"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        f"<float_array id='a' count='9'>{numbers}</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
        "<param name='Z'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/>"
        f"<p>{indices}</p></triangles></mesh></geometry></library_geometries>"
        f"<library_nodes>{nodes}</library_nodes><library_visual_scenes>"
        "<visual_scene id='s'><node><instance_node url='#n'/></node></visual_scene>"
        "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"
    )


def three_mf(x: str = "1", index: int = 2, objects: str = "", shown: int = 1) -> bytes:
    """Object 1 is a triangle."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as entries:
        entries.writestr(
            "_rels/.rels",
            "<Relationships><Relationship Target='/3D/3dmodel.model' Id='r' Type='http://"
            "schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>",
        )
        entries.writestr(
            "3D/3dmodel.model",
            "<model><resources><object id='1'><mesh><vertices><vertex x='0' y='0' z='0'/>"
            f"<vertex x='{x}' y='0' z='0'/><vertex x='0' y='1' z='0'/></vertices><triangles>"
            f"<triangle v1='0' v2='1' v3='{index}'/></triangles></mesh></object>{objects}"
            f"</resources><build><item objectid='{shown}'/></build></model>",
        )
    return archive.getvalue()


def scene(**keys: Any) -> str:
    return json.dumps({"version": 1, **keys})


def cameras(**keys: Any) -> str:
    frames = [{"transform_matrix": IDENTITY}]
    return json.dumps({"camera_angle_x": 1, "w": 4, "h": 4, "frames": frames} | keys)


def png_of_chunks(*bodies: bytes) -> bytes:
    """Each is a chunk's type and its data."""

    def chunk(body: bytes) -> bytes:
        frame = struct.pack(">I", len(body) - 4), struct.pack(">I", zlib.crc32(body))
        return body.join(frame)

    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (*bodies, b"IEND")))


def png(width: int, height: int, zeros: int | None = None) -> bytes:
    """Black, at one bit a pixel. Its data inflates to about `zeros` bytes, if given."""
    if zeros is None:
        data = zlib.compress(bytes(height * ((width + 7) // 8 + 1)))
    else:
        packer = zlib.compressobj(wbits=-15)
        block = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
        data = b"\x78\x9c" + block * (zeros >> 20) + packer.flush() + bytes(4)
    header = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return png_of_chunks(b"IHDR" + header, b"IDAT" + data)


def exr_header(width: int, height: int, names: Sequence[str] = "Y") -> bytes:
    channels = (name.encode() + struct.pack("<x4i", 2, 0, 1, 1) for name in names)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = [
        (b"channels\0chlist", b"".join(channels) + b"\0"),
        (b"compression\0compression", b"\3"),
        (b"dataWindow\0box2i", window),
        (b"displayWindow\0box2i", window),
        (b"lineOrder\0lineOrder", b"\0"),
        (b"pixelAspectRatio\0float", struct.pack("<f", 1)),
        (b"screenWindowCenter\0v2f", bytes(8)),
        (b"screenWindowWidth\0float", struct.pack("<f", 1)),
    ]
    body = (n + struct.pack("<xi", len(value)) + value for n, value in attributes)
    return b"v/1\1\2\0\0\0" + b"".join(body) + b"\0"
