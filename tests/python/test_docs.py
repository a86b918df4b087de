"""The manual's links lead somewhere, and its commands do what it says."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_picture_exists():
    used = set()
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\(([^): ]+)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), (page.name, link)
            assert not anchor or anchor in anchors_of(target), (page.name, link)
            used.add(target)
    assert {picture.resolve() for picture in (ROOT / "docs/images").iterdir()} <= used


def test_the_gate_can_be_followed(tmp_path):
    page = (ROOT / "docs/gate-in-ci.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    programs = Path(os.environ["TILESCOPE_BINARY_DIR"])
    statuses = {}
    for command in commands:
        program, *arguments = command.split()
        run = subprocess.run([programs / program, *arguments], cwd=tmp_path, capture_output=True)
        statuses[arguments[0]] = run.returncode
    assert statuses == {"before": 0, "after": 0, "baseline": 0, "check": 1, "diff": 0}
