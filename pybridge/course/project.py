"""The files that make a student's folder a Lake project, which shares the library that pybridge builds."""

import json
from pathlib import Path

from pybridge.course.catalogue import LESSONS
from pybridge.files import write_atomically
from pybridge.lean.library import Library
from pybridge.lean.places import source_root


def _lakefile(library: str) -> str:
    lessons = [f"Lesson{lesson}" for lesson in LESSONS]
    parts = [
        "# `pybridge learn` writes this file again when the library moves.\n"
        f'name = "course"\ndefaultTargets = {json.dumps(lessons)}',
        f'[[require]]\nname = "proofs"\npath = {library}',
        *(f'[[lean_lib]]\nname = "{lesson}"\nglobs = ["{lesson}.+"]' for lesson in lessons),
    ]
    return "\n\n".join(parts) + "\n"


def _manifest(library: Path) -> str:
    package = {
        "type": "path",
        "scope": "",
        "name": "proofs",
        "manifestFile": "lake-manifest.json",
        "inherited": False,
        "dir": str(library),
        "configFile": "lakefile.lean",
    }
    own = json.loads((source_root() / "lake-manifest.json").read_bytes())
    return json.dumps(own | {"name": "course", "packages": [package]}, indent=1, ensure_ascii=False) + "\n"


def link_project(root: Path, library: Library) -> None:
    """Point the folder at this library, which moves with an upgrade or on another machine."""
    place = json.dumps(str(library.root), ensure_ascii=False)
    toolchain = (source_root() / "lean-toolchain").read_text(encoding="utf-8")
    for name, mark, content in (
        ("lakefile.toml", place, _lakefile(place)),
        ("lake-manifest.json", place, _manifest(library.root)),
        ("lean-toolchain", toolchain.strip(), toolchain),
    ):
        file = root / name
        if not file.is_file() or mark not in file.read_text(encoding="utf-8", errors="replace"):
            write_atomically(file, content)
