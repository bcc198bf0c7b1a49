"""Installing conda-forge's Lean into the user's cache."""

from pathlib import Path

from pybridge.errors import LeanUnavailable
from pybridge.lean.toolchain import Toolchain, pinned_version
from pybridge.options import Progress


def install_toolchain(root: Path, progress: Progress) -> Toolchain:
    raise LeanUnavailable(f"Lean {pinned_version()} was not found; set PYBRIDGE_LEAN to its folder")
