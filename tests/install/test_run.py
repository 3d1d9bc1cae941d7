"""What `./run` builds, on machines that stand-ins for nvidia-smi, uname and others make up.

CMake really configures a scratch checkout, but its stand-in compiles nothing.
"""

import json
import os
import re
import shutil
import subprocess
import unittest

from program import ROOT, ProgramTest

ALL = {"sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "compute_90"}
BLACKWELL = {"sm_100", "sm_120"}
PTX = {"compute_75"}
CMAKE, NVCC = shutil.which("cmake"), shutil.which("nvcc")
STAND_INS = {
    "cmake": f"""
        [ "$1" = --build ] || exec {CMAKE} "$@"
        echo built >>log
        printf '#!/bin/sh\\necho "$@"\\n' >build/raysmith
        chmod +x build/raysmith""",
    "nvidia-smi": """
        echo asked >>log
        [ "$*" = "--query-gpu=compute_cap --format=csv,noheader" ] || exit 2
        echo "$SMI_SAYS"
        exit $SMI_STATUS""",
    "uname": f"""[ "$1" = -n ] && echo "$NODE" || exec {shutil.which("uname")} "$@" """,
    # Every package seems installed, so that nothing is installed for this test.
    "dpkg-query": """shift 3; printf 'installed:%s ' "$@" """,
    "pkg-config": f"""[ "$*" != "--exists cmocka" ] && exec {shutil.which("pkg-config")} "$@" """,
}


class RunTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in ("run", "CMakeLists.txt", "README.md"):
            shutil.copy(ROOT / name, self.folder)
        for name in ("app", "assets", "device", "docs", "render", "scene"):
            (self.folder / name).symlink_to(ROOT / name)
        for name, script in STAND_INS.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
            (self.folder / "bin" / name).chmod(0o755)

    def start(self, *command, node="login", gpus="", status=0, **variables):
        environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("RAYSMITH")},
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "NODE": node,
            "SMI_SAYS": gpus,
            "SMI_STATUS": str(status),
            **variables,
        }
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def finish(self, process):
        output, messages = process.communicate()
        self.assertEqual(process.returncode, 0, messages)
        return output, messages

    def run_on(self, node, gpus="", **more):
        """Returns the messages of `./run`, and the steps that it took."""
        self.write("log", "")
        process = self.start("./run", "devices", node=node, gpus=gpus, **more)
        output, messages = self.finish(process)
        self.assertEqual(output, "devices\n")
        return messages, self.read("log").decode().split()

    def facts(self):
        return self.read("build/generated/raysmith/build_facts.h").decode()


class LeftOut(RunTest):
    def test_it_says_what_it_left_out_and_why(self):
        self.write("pc/imgui.pc", "Name: imgui\nDescription: later\nVersion: 1.99.0\n")
        options = "-DRAYSMITH_CUDA=OFF -DRAYSMITH_ASSIMP=OFF -DRAYSMITH_DRACO=OFF"
        messages, _ = self.run_on(
            "desk", PKG_CONFIG_PATH=f"{self.folder}/pc", RAYSMITH_CMAKE_OPTIONS=options
        )
        for part in ("the viewer is", "COLLADA are", "Draco-compressed glTF is"):
            self.assertIn(f"{part} left out", messages)
        for text in (messages, self.facts()):
            self.assertIn("Dear ImGui 1.86 or 1.90, not 1.99.0", text)


class Gpus(RunTest):
    def setUp(self):
        if not NVCC:
            self.skipTest("there is no nvcc")
        super().setUp()
        known = subprocess.check_output([NVCC, "--list-gpu-code"], text=True).split()
        self.all = ALL | (BLACKWELL & set(known))

    def assert_built_for(self, expected):
        """Both nvcc's command and the text of `raysmith --version` name just these."""
        entries = json.loads(self.read("build/compile_commands.json"))
        command = next(e["command"] for e in entries if e["file"].endswith(".cu"))
        code = ",".join(re.findall(r"code=\[(.*?)\]", command))
        self.assertEqual(set(code.split(",")), expected)
        self.assertEqual(
            set(re.search(r', for (.*)"', self.facts())[1].split()), expected
        )

    def test_without_a_usable_gpu_it_builds_ptx_and_says_so(self):
        messages, _ = self.run_on("login", "NVIDIA-SMI has failed: 5.0", status=9)
        self.assertRegex(messages, "driver as new as the toolkit.*first start.*slow")
        self.assert_built_for(PTX)
        for node, gpus, status in (("bare", "", 127), ("pascal", "6.1\n[N/A]", 0)):
            self.assertEqual(self.run_on(node, gpus, status=status), ("", ["asked"]))

        with self.subTest("a GPU that is newer than the toolkit"):
            messages, _ = self.run_on("future", "8.9\n99.0")
            self.assertIn("PTX", messages)
            self.assert_built_for({"sm_89", *PTX})

    def test_the_nodes_of_a_cluster_add_their_gpus(self):
        self.run_on("login", status=9)
        messages, steps = self.run_on("node1", "9.0\n9.0")
        self.assertEqual(steps, ["asked", "built"])
        self.assertNotIn("PTX", messages)
        self.assert_built_for({"sm_90"})
        self.assertEqual(self.run_on("node1", "9.0\n9.0"), ("", []))
        self.assertEqual(self.run_on("node2", "9.0"), ("", ["asked"]))
        self.assertEqual(self.run_on("login", status=9), ("", ["asked"]))

        self.write("log", "")
        jobs = [self.start("./run", node="node3", gpus="8.6\n7.0\n8.0") for _ in "abc"]
        for job in jobs:
            self.finish(job)
        self.assertEqual(self.read("log"), b"asked\nbuilt\n")
        self.assert_built_for({"sm_80", "sm_86", "sm_90"})

    def test_the_users_choice_wins(self):
        for choice, expected in (("80,ptx", {"sm_80", *PTX}), ("all", self.all)):
            _, steps = self.run_on("desk", "9.0", RAYSMITH_CUDA_ARCH=choice)
            self.assertEqual(steps, ["built"])
            self.assert_built_for(expected)
        self.run_on("desk", "9.0")
        self.assert_built_for({"sm_90"})
        self.run_on("desk", "9.0", RAYSMITH_CMAKE_OPTIONS="-DRAYSMITH_CUDA_ARCH=86")
        self.assert_built_for({"sm_86"})

    def test_a_toolkit_that_cannot_compile_gives_a_cpu_build(self):
        script = "#!/bin/sh\necho 'error: unsupported GNU version' >&2\nexit 1\n"
        host = self.folder / self.write("bin/new-g++", script)
        host.chmod(0o755)
        messages, steps = self.run_on("desk", "9.0", CUDAHOSTCXX=str(host))
        self.assertRegex(messages, "cannot compile.* CPU alone.\n.*unsupported GNU")
        self.assertIn("built", steps)
        self.assertIn("BUILT_WITH_CUDA 0", self.facts())
        self.run_on("desk", "9.0")
        self.assert_built_for({"sm_90"})

    def test_cmake_by_hand_builds_for_every_gpu_again(self):
        for variables in ({}, {"RAYSMITH_CUDA_ARCH": "80"}):
            self.run_on("desk", "9.0", **variables)
            self.assertNotIn("sm_86", self.read("build/compile_commands.json").decode())
            self.finish(self.start("cmake", "-B", "build", **variables))
            self.assert_built_for(self.all)


if __name__ == "__main__":
    unittest.main()
