"""Mistakes that the build rules out: they do not compile, or leave no trace in what it makes."""

import graphlib
import itertools
import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["RAYSMITH_BUILD"])
ROOT = Path(__file__).resolve().parents[2]
LAYERS = ("app", "render", "scene", "device")
COMMANDS = json.loads((BUILD / "compile_commands.json").read_text())
LIBRARIES = [BUILD / layer / f"libraysmith_{layer}.a" for layer in ("device", "render")]


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def compiler_of(entry):
    """The compiler and the flags of one of the build's commands."""
    words = shlex.split(entry["command"])
    return words[: min(words.index("-c"), words.index("-o"))]


def compiles_in(target, source):
    """Whether C source is accepted with the flags of one of the build's targets."""
    entry = next(
        e for e in COMMANDS if re.search(rf"/{target}\.dir/\S*\.c\.o ", e["command"])
    )
    command = [*compiler_of(entry), "-w", "-fsyntax-only", "-x", "c", "-"]
    result = subprocess.run(
        command, input=source.encode(), cwd=BUILD, capture_output=True, check=False
    )
    return result.returncode == 0


def heap_calls(entry, source):
    """The heap's functions that the PTX of CUDA source needs, with the flags of `entry`."""
    command = [w for w in compiler_of(entry) if not w.startswith("--generate-code")]
    ptx = output_of(*command, "-arch=compute_75", "-ptx", source, "-o", "-")
    needed = re.findall(r"\.extern \.func\s+(?:\(.*?\))?\s*(\w+)", ptx)
    return {name for name in needed if re.search("alloc|free", name)}


def symbols(library):
    """Yields (object file, name, section) for everything that a library defines or needs."""
    for line in output_of(
        "nm", "--print-file-name", "--format=sysv", library
    ).splitlines():
        columns = [column.strip() for column in line.split("|")]
        if len(columns) == 7:
            *_, member, name = columns[0].split(":")
            yield member, name, columns[6]


class Compiling(unittest.TestCase):
    def test_includes_point_one_way(self):
        headers = [
            "device/data/world.h",
            "device/device.h",
            "scene/scene.h",
            "render/renderer.h",
            "app/console/flags.h",
        ]
        allowed = {
            "raysmith_device": [True, True, False, False, False],
            "raysmith_scene": [True, False, True, False, False],
            "raysmith_render": [True, True, True, True, False],
            "raysmith": [True, False, True, True, True],
        }
        for target, expected in allowed.items():
            with self.subTest(target):
                found = [
                    compiles_in(target, f'#include "{header}"') for header in headers
                ]
                self.assertEqual(found, expected)

    def host_compiles(self, statement):
        return compiles_in(
            "raysmith_render",
            '#include "device/device.h"\n'
            "void f(device *dev, device_buffer buffer, vec3 *host, mesh_source *mesh,"
            f" hittable_record *record, hittable *object) {{ {statement}; }}",
        )

    def test_a_host_address_cannot_be_given_to_the_device(self):
        self.assertTrue(self.host_compiles("mesh->positions = buffer.address"))
        self.assertFalse(self.host_compiles("mesh->positions = host"))
        self.assertTrue(self.host_compiles("device_upload(dev, buffer, host, 12)"))
        self.assertFalse(self.host_compiles("device_upload(dev, host, host, 12)"))

    def test_the_host_cannot_follow_a_device_address(self):
        self.assertFalse(self.host_compiles("*host = mesh->positions[0]"))

    def test_the_host_cannot_supply_a_function_table(self):
        self.assertTrue(self.host_compiles("record->kind = SHAPE_sphere"))
        self.assertFalse(self.host_compiles("(void)record->table"))
        self.assertFalse(self.host_compiles("object->table = (const void *)host"))


class Linking(unittest.TestCase):
    def test_kernels_use_no_heap(self):
        needed = {
            name
            for member, name, section in symbols(LIBRARIES[0])
            if member == "cpu_kernels.c.o" and section == "*UND*"
        }
        self.assertIn("atan2f", needed)
        self.assertEqual(
            [name for name in needed if re.search("alloc|memalign|free", name)], []
        )

    def test_cuda_kernels_use_no_heap(self):
        entries = [
            e for e in COMMANDS if re.search(r"_device\.dir/\S*\.cu\.o", e["command"])
        ]
        if not entries:
            self.skipTest("the build has no CUDA")
        for entry in entries:
            self.assertEqual(heap_calls(entry, entry["file"]), set(), entry["file"])
        with tempfile.NamedTemporaryFile("w", suffix=".cu") as control:
            control.write("__global__ void f(int **p) { delete *p; *p = new int; }\n")
            control.flush()
            self.assertEqual(heap_calls(entries[0], control.name), {"malloc", "free"})

    def test_there_are_no_globals_and_nothing_runs_outside_main(self):
        # nvcc gives its own files the variables and the constructor that register their kernels.
        foreign = ".cu.o"
        for library in LIBRARIES:
            ours = [
                entry for entry in symbols(library) if not entry[0].endswith(foreign)
            ]
            self.assertIn(".text", {section for _, _, section in ours})
            writable = r"\.t?(bss|data(?!\.rel\.ro))|\*COM\*"
            self.assertEqual(
                [entry for entry in ours if re.match(writable, entry[2])], []
            )
            self.assertEqual([entry for entry in ours if "atexit" in entry[1]], [])
            for part in re.split(
                r"\nFile: ", output_of("readelf", "--section-headers", library)
            ):
                if ".cu.o)" not in part:
                    self.assertNotRegex(part, r"\.(init|fini)_array")


class Circles(unittest.TestCase):
    def assert_no_circle(self, uses):
        """`uses[a][b]` says why a needs b."""
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            steps = [f"{a} needs {uses[a][b]}" for a, b in itertools.pairwise(circle)]
            raise AssertionError("\n".join(["a circle:", *steps])) from None

    def test_object_files_do_not_call_each_other_in_a_circle(self):
        defined_in, needed = {}, {}
        for entry in COMMANDS:
            words = shlex.split(entry["command"])
            made = Path(entry["directory"], words[words.index("-o") + 1])
            if made.relative_to(BUILD).parts[0] not in LAYERS:
                continue
            source = os.path.relpath(Path(entry["file"]).resolve(), ROOT)
            for line in output_of("nm", "--extern-only", made).splitlines():
                kind, name = line.split()[-2:]
                if kind == "U":
                    needed.setdefault(source, []).append(name)
                elif kind in "TDRB":
                    defined_in[name] = source
        uses = {
            source: {defined_in[name]: name for name in names if name in defined_in}
            for source, names in needed.items()
        }
        self.assertIn("device/failure.c", uses["device/backend/dispatch.c"])
        self.assert_no_circle(uses)

    def test_modules_do_not_include_each_other_in_a_circle(self):
        """A module is a header, and the source file of the same name."""
        files = [
            path
            for layer in LAYERS
            for path in sorted((ROOT / layer).rglob("*"))
            if path.suffix in (".h", ".c", ".cpp", ".cu")
        ]
        # Without the system's headers this is quick: -MG takes them for missing files.
        rules = output_of("cc", "-xc", "-MM", "-MG", "-nostdinc", f"-I{ROOT}", *files)
        uses = {}
        for rule in rules.replace("\\\n", "").splitlines():
            paths = [Path(word) for word in shlex.split(rule)[1:]]
            ours = [path.relative_to(ROOT) for path in paths if path.is_absolute()]
            module, *others = (str(path.with_suffix("")) for path in ours)
            uses.setdefault(module, {}).update(
                (other, f"{other}.h") for other in others if other != module
            )
        self.assertIn("device/data/failure", uses["device/device"])
        self.assert_no_circle(uses)


if __name__ == "__main__":
    unittest.main()
