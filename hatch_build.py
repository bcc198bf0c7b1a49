"""Puts the Lean sources, the examples and the exercises into the wheel, as pybridge/_sources.

An editable install gets no copy: it uses the checkout's own.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FILES = ("lakefile.lean", "lake-manifest.json", "lean-toolchain", "Proofs.lean")
FOLDERS = ("Proofs", "Judge", "examples", "exercises")


class Sources(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for path in [*(root / name for name in FILES), *(p for f in FOLDERS for p in (root / f).rglob("*"))]:
            place = path.relative_to(root)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in place.parts):
                build_data["force_include"][str(path)] = f"pybridge/_sources/{place.as_posix()}"
