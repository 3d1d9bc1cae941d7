"""The installed program and library work, far from the checkout."""

import re
import shutil
import unittest

from installed import InstalledTest, library_folder, prefix
from program import ROOT

CONSUMER = """
cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(raysmith 99 QUIET)
if(raysmith_FOUND)
  message(FATAL_ERROR "any version passes")
endif()
find_package(raysmith VERSION REQUIRED)
add_executable(embed embed.c)
target_link_libraries(embed PRIVATE raysmith::raysmith)
"""


class Program(InstalledTest):
    def test_every_example_renders(self):
        examples = sorted((prefix() / "share/raysmith/examples").glob("*.json"))
        names = sorted(scene.name for scene in (ROOT / "assets").glob("*.json"))
        self.assertEqual([scene.name for scene in examples], names)
        self.environment.pop("LD_LIBRARY_PATH", None)
        for scene in examples:
            self.shell(f"raysmith render {scene} -o a.pfm --size 16x9 --spp 2 --strict")
            self.assertGreater(len(set(self.read_pfm("a.pfm"))), 50)

    def test_the_viewer_is_found_even_through_a_link(self):
        self.need_viewer()
        self.write("script", "resize 64 64\nadd sphere\nwait\npicture a.png\nexit\n")
        self.shell("ln -s $PREFIX/bin/raysmith link; ./link view --script script")
        self.assertTrue(self.read("a.png").startswith(b"\x89PNG"))

    def test_headless_use_needs_no_display_driver_or_search_path(self):
        for binary in (prefix() / "bin/raysmith", library_folder() / "libraysmith.so"):
            needed = self.shell(f"ldd {binary} | cut -d = -f 1")
            self.assertIn("libjansson", needed)
            self.assertNotRegex(needed, "SDL|libX|libcuda|assimp")
            self.assertNotRegex(self.shell(f"readelf -d {binary}"), "RPATH|RUNPATH")


class Library(InstalledTest):
    def setUp(self):
        super().setUp()
        # Some systems leave a package's docs out.
        shutil.copy(ROOT / "docs/examples/embed.c", self.folder)
        self.version = self.shell("raysmith --version").split()[1]

    def assert_example_runs(self, program):
        loaded = re.search(r"libraysmith\S* => (\S+)", self.shell(f"ldd {program}"))[1]
        self.assertTrue((library_folder() / "libraysmith.so").samefile(loaded))
        self.assertIn("The ray meets triangle", self.shell(program))
        self.assertGreater(len(set(self.read("embed.ppm"))), 100)

    def test_pkg_config(self):
        self.shell(f"pkg-config --exact-version {self.version} raysmith")
        self.shell("cc embed.c $(pkg-config --cflags --libs raysmith) -o embed")
        self.assert_example_runs("./embed")

    def test_find_package(self):
        self.write("CMakeLists.txt", CONSUMER.replace("VERSION R", f"{self.version} R"))
        self.shell("cmake -B build -G Ninja; cmake --build build")
        self.environment.pop("LD_LIBRARY_PATH", None)
        self.assert_example_runs("build/embed")

    def test_the_exports_are_the_headers_functions(self):
        self.need("gcc")  # it can list what a header declares
        self.shell("gcc -fsyntax-only -aux-info list -x c $PREFIX/include/raysmith.h")
        declared = re.findall(
            r"raysmith\.h:.* extern .*?(\w+) \((?!\*)", self.read("list").decode()
        )
        listing = self.shell(f"nm -D --defined-only {library_folder()}/libraysmith.so")
        exported = re.findall(r"(?m)^\w+ [^A] ([^@\n]+)", listing)
        self.assertIn("raysmith_render", exported)
        self.assertEqual(sorted(exported), sorted(declared))

    def test_the_header_stands_alone_in_c99_and_cpp(self):
        self.write(
            "a.c",
            "#include <raysmith.h>\nint main(void) { return !raysmith_version(); }\n",
        )
        for compiler in ("cc -std=c99", "c++ -std=c++11 -x c++"):
            self.shell(
                f"{compiler} -pedantic -Wall -Wextra -Werror a.c"
                " $(pkg-config --cflags --libs raysmith); ./a.out"
            )


if __name__ == "__main__":
    unittest.main()
