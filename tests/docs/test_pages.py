"""Runs the examples of each page, in order, in a scratch folder, and follows its links.

Pictures are shrunk (see `shrink`) and inputs are stand-ins (see stand_ins.py). An indented or `sh`
block is run; fence other text with its language, or as `text`.
"""

import json
import re
import sys
import unittest
from pathlib import Path

import stand_ins
from pages import INSTALLING, PAGES, ROOT, anchors, blocks, installing, links

sys.path.append(str(ROOT / "tests/install"))
from installed import InstalledTest
from program import PROGRAM

RUN_BY_FULL_CI = [block for way in INSTALLING for block in installing(way)]

# The commands that this test cannot run, by how they start.
NOT_RUN = {
    r"\./run test$|\.ci/(run|full|wheel)\b": "runs this test",
    r"srun ": "needs a Slurm cluster",
    r"python3 tests/bench/|cmake .*--target benchmarks": "minutes of measuring on a GPU",
    r"tests/fuzz/run ": "a whole further build, with Clang",
}

# Indented blocks that are not for a shell, by how they start.
LANGUAGES = {"scene.json: line": "text", "add sphere": "viewer"}

CLUSTER = {
    **{f"SLURM_ARRAY_TASK_{key}": "0" for key in ("ID", "MIN", "MAX")},
    "SLURM_ARRAY_TASK_COUNT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_plm": "isolated",  # starts nothing on any other machine
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "PMIX_MCA_ptl_tcp_if_include": "lo",
}


def commands(text):
    return text.replace("\\\n", "").splitlines()


class Pages(InstalledTest):
    def run_sh(self, text):
        kept = []
        for command in commands(text):
            for script in re.findall(r"tests/\S+\.py", command):
                self.assertTrue((ROOT / script).exists(), script)
            if not any(re.match(start, command) for start in NOT_RUN):
                kept.append(command)
        if re.search(r"(raysmith|run) view", text):
            self.need_viewer()
        if "mpirun" in text:
            self.need("mpirun")
        if ".mp4" in text:
            self.need("ffmpeg")
        self.shell("\n".join(kept))

    def run_viewer(self, text):
        self.write("script.txt", text)
        self.run_sh("raysmith view --script script.txt")

    def run_yaml(self, text):
        self.run_sh(re.search(r"script: (.*)", text)[1])

    def run_python(self, text):
        """Each block goes on from the page's earlier ones."""
        script = self.folder / "example.py"
        earlier = (
            script.read_text()
            if script.exists()
            else "import json\nimport numpy as np\n"
        )
        script.write_text(earlier + text)
        self.shell(
            f"PYTHONPATH={Path(PROGRAM).parent}/python {sys.executable} -B example.py"
        )

    def run_cmake(self, text):
        self.write("CMakeLists.txt", "project(example C)\n" + text)
        self.shell("cmake -B example -G Ninja; cmake --build example")

    def run_json(self, text):
        example = json.loads(text)
        if "cases" in example:
            example["settings"].update(size=[16, 16], spp=2)
            self.write("tests/suite.json", json.dumps(example))
            return
        if "textures" in example:
            example = {"version": 1, "materials": {"example": example}}
        if "version" in example:
            stand_ins.add_named_files(self.folder, text)
            self.write("example.json", json.dumps(example))
            self.shell("raysmith render example.json -o example.png --strict")

    def test_examples_run(self):
        self.environment.update(CLUSTER)
        scratch, path = self.folder, self.environment["PATH"]
        for page in PAGES:
            self.folder = scratch / page.stem
            self.environment.update(
                HOME=str(self.folder), PATH=f"{self.folder}/bin:{path}"
            )
            stand_ins.lay_out(self.folder)
            (self.folder / "build/tests").symlink_to(Path(PROGRAM).parent / "tests")
            for block in blocks(page):
                heading, language, text = block
                for start, other in LANGUAGES.items():
                    language = other if text.startswith(start) else language
                run = getattr(self, f"run_{language}", None)
                if run and block not in RUN_BY_FULL_CI:
                    with self.subTest(f"{page.name}: {heading}"):
                        run(text)

    def test_no_excuse_is_stale(self):
        shown = [c for page in PAGES for b in blocks(page) for c in commands(b.text)]
        for start in (*NOT_RUN, *LANGUAGES):
            self.assertTrue(any(re.match(start, command) for command in shown), start)
        self.assertEqual([len(installing(way)) for way in INSTALLING], [1, 1])

    def test_links_resolve(self):
        for page in PAGES:
            for link in links(page):
                with self.subTest(f"{page.name}: {link}"):
                    name, _, anchor = link.partition("#")
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main()
