"""Reads the Markdown pages. `pages.py source` or `package` prints the commands that install so."""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# .ci/full runs the blocks of docs/install.md that hold these commands.
INSTALLING = {"source": "cmake --install ", "package": "cpack "}
PART = re.compile(
    r"^ *```(?P<language>\w*)\n(?P<fenced>(?:.*\n)*?) *```$"
    r"|(?<=\n\n)(?P<indented>(?: {4}.*\n)+)"
    r"|^#+ (?P<heading>.*)",
    re.MULTILINE,
)


class Block(NamedTuple):
    heading: str
    language: str
    text: str


def blocks(page: Path) -> Iterator[Block]:
    """An indented block is taken for shell commands."""
    heading = ""
    for part in PART.finditer(page.read_text(encoding="utf-8")):
        heading = part["heading"] or heading
        if not part["heading"]:
            language = "sh" if part["indented"] else part["language"]
            text = textwrap.dedent(part["indented"] or part["fenced"])
            yield Block(heading, "sh" if language == "bash" else language, text)


def installing(way: str) -> list[Block]:
    found = blocks(ROOT / "docs/install.md")
    return [b for b in found if b.language == "sh" and INSTALLING[way] in b.text]


def anchors(page: Path) -> list[str]:
    parts = PART.finditer(page.read_text(encoding="utf-8"))
    headings = [part["heading"].lower() for part in parts if part["heading"]]
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def links(page: Path) -> list[str]:
    """Those that stay within the project."""
    prose = re.sub(r"`[^`\n]*`", "", PART.sub("", page.read_text(encoding="utf-8")))
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in link]


if __name__ == "__main__":
    found = installing(sys.argv[1])
    if len(found) != 1:
        sys.exit(f"docs/install.md has {len(found)} blocks for that, not one")
    print(found[0].text)
