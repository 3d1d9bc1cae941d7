"""The man page, the desktop entry and completion, through the tools that read them."""

import os
import pty
import re
import select
import subprocess
import unittest
from xml.etree import ElementTree

from installed import InstalledTest, prefix

# What is typed, and the words that the shell makes of it.
TYPED = [
    ("ren\t", "render"),
    ("help dev\t", "help devices"),
    ("render --tone\tac\t", "render --tonemap aces"),
    ("render --tonemap=rei\t", "render --tonemap=reinhard"),
    ("render --device cu\t", "render --device cuda"),
    ("render --env stu\t", "render --env studio"),
    ("render --env pa\t", "render --env park.hdr"),
    ("render -o pa\t", "render -o park.hdr"),
    ("render --clay my\t", "render --clay my model.glb"),
    ("render --spp pa\t", "render --spp pa"),
    ("render --aov depth,nor\t", "render --aov depth,normal"),
    ("info --tu\t", "info --tu"),
    ("compare --max-f\t", "compare --max-flip"),
    ("devices pa\t", "devices pa"),
    ("test --report fo\t", "test --report folder"),
]


class Manual(InstalledTest):
    def test_it_is_well_formed_and_has_every_flag(self):
        self.need("man")
        self.environment.update(MANWIDTH="200", LC_ALL="C")
        page = "$PREFIX/share/man/man1/raysmith.1"
        self.assertEqual(self.shell(f"man --warnings=w -l {page} >text"), "")
        text = " ".join(self.read("text").decode().split())
        overview = self.shell("raysmith --help")
        commands = re.findall(r"(?m)^  (\w+)", overview)
        self.assertIn("devices", commands)
        for command in commands:
            self.assertIn(f"raysmith {command}", text)
            for row in re.findall(r"(?m)^  -.*", self.shell(f"raysmith {command} -h")):
                self.assertIn(" ".join(row.split()), text)
        for status in re.findall(r"\d [a-z ]+", overview.split("Exit status:")[1]):
            self.assertIn(status, text)


class Desktop(InstalledTest):
    def test_the_entry_is_valid_and_has_its_icon(self):
        self.need("desktop-file-validate")
        self.need_viewer()
        entry = prefix() / "share/applications/raysmith.desktop"
        self.assertEqual(self.shell(f"desktop-file-validate {entry}"), "")
        name = re.search(r"Icon=(.*)", entry.read_text())[1]
        icon = prefix() / f"share/icons/hicolor/scalable/apps/{name}.svg"
        self.assertTrue(ElementTree.parse(icon).getroot().tag.endswith("svg"))


class Completion(InstalledTest):
    def assert_completes(self, shell, setup):
        """Types at a terminal, where `raysmith` only writes its arguments down."""
        self.need(shell[0])
        for name in ("park.hdr", "my model.glb", "folder/a", "fox.txt"):
            self.write(name, "")
        self.write("bin/raysmith", '#!/bin/sh\necho "$*" >>words\necho "<$$>"\n')
        (self.folder / "bin/raysmith").chmod(0o755)
        self.environment.update(PATH=f"{self.folder}/bin:/usr/bin:/bin", TERM="xterm")
        keyboard, terminal = pty.openpty()
        with subprocess.Popen(
            ["setsid", "--ctty", *shell],
            cwd=self.folder,
            env=self.environment,
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
        ) as process:
            try:
                os.write(keyboard, f"{setup}; raysmith ready\n".encode())
                self.await_run(keyboard)
                for typed, _ in TYPED:
                    os.write(keyboard, f"raysmith {typed}\n".encode())
                    self.await_run(keyboard)
            finally:
                process.kill()
                os.close(keyboard)
                os.close(terminal)
        lines = self.read("words").decode().splitlines()[1:]
        self.assertEqual(
            [line.rstrip("/,").replace("=", " ") for line in lines],
            [words.replace("=", " ") for _, words in TYPED],
        )

    def await_run(self, keyboard):
        shown = b""
        while not re.search(rb"<\d+>", shown):
            self.assertTrue(select.select([keyboard], [], [], 60)[0], shown)
            shown += os.read(keyboard, 4096)

    def test_bash(self):
        setup = ". $PREFIX/share/bash-completion/completions/raysmith"
        self.assert_completes(["bash", "--norc"], setup)

    def test_zsh(self):
        setup = "fpath+=$PREFIX/share/zsh/vendor-completions; autoload compinit; compinit -uD"
        self.assert_completes(["zsh", "--no-rcs"], setup)

    def test_fish(self):
        setup = "source $PREFIX/share/fish/vendor_completions.d/raysmith.fish"
        self.assert_completes(["fish", "--no-config"], setup)


if __name__ == "__main__":
    unittest.main()
