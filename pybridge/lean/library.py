"""The Lean library, built on demand: only the modules that are asked for, and only when they changed."""

import hashlib
import os
import re
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pybridge.errors import LeanUnavailable, PybridgeError
from pybridge.files import write_atomically
from pybridge.lean.places import INSTALLED, cache_root, locked, source_root
from pybridge.lean.process import Cancelled, never, run_process
from pybridge.lean.toolchain import Toolchain, find_toolchain
from pybridge.options import Progress, silent

_PROJECT_FILES = ("lakefile.lean", "lake-manifest.json", "lean-toolchain")
_LIBRARIES = ("Proofs", "Judge")
_IMPORT = re.compile(r"^[ \t]*(?:public\s+)?(?:meta\s+)?import\s+(?:all\s+)?([\w.]+)", re.MULTILINE)
_BUILT = re.compile(r"\[(\d+/\d+)\] Built (\S+)")

_PREPARING = threading.Lock()


@dataclass(frozen=True)
class Library:
    """The library's Lake project, in a place where it can be built."""

    toolchain: Toolchain
    root: Path

    @property
    def compiled(self) -> Path:
        """The folder of the compiled modules."""
        return self.root / ".lake" / "build" / "lib" / "lean"

    def environment(self, *folders: Path) -> dict[str, str]:
        """Variables with which `lean` imports from the library, and after it from these folders."""
        return self.toolchain.environment([self.compiled, *folders])


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()


def _file(root: Path, module: str, suffix: str = ".lean") -> Path:
    return root / (module.replace(".", "/") + suffix)


def imports_of(text: str) -> tuple[str, ...]:
    """The modules that a Lean text imports, with any that a comment seems to.

    >>> imports_of("import Proofs.Paper\\nimport Std\\ndef imports := 1")
    ('Proofs.Paper', 'Std')
    """
    return tuple(_IMPORT.findall(text))


def modules_of(name: str = "Proofs") -> tuple[str, ...]:
    """Every module of a library."""
    root = source_root()
    files = [*root.glob(f"{name}.lean"), *sorted((root / name).rglob("*.lean"))]
    return tuple(".".join(file.relative_to(root).with_suffix("").parts) for file in files)


def _sources(modules: Iterable[str]) -> dict[str, bytes]:
    """The text of those modules that are the library's, and of all that they import from it."""
    found: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        file = _file(source_root(), module)
        if module not in found and module.partition(".")[0] in _LIBRARIES and os.path.isfile(file):  # noqa: PTH113
            found[module] = file.read_bytes()
            waiting += imports_of(found[module].decode(errors="replace"))
    return dict(sorted(found.items()))


def _sources_digest(sources: Mapping[str, bytes]) -> str:
    project = [(source_root() / name).read_bytes() for name in _PROJECT_FILES]
    return _digest([*sources, *(hashlib.sha256(text).digest() for text in (*project, *sources.values()))])


def fingerprint(modules: Iterable[str]) -> str:
    """A digest of these modules' sources, of all that they import, and of the pinned version of Lean."""
    return _sources_digest(_sources(modules))


def _buildable_root() -> Path:
    """The checkout itself if it can be written; otherwise a copy of the sources in the user's cache."""
    source = source_root()
    if not INSTALLED and all(os.access(p, os.W_OK) for p in (source, source / ".lake") if p.exists()):
        return source
    modules = [module for name in _LIBRARIES for module in modules_of(name)]
    root = cache_root() / f"library-{fingerprint(modules)[:16]}"
    for file in [*(source / name for name in _PROJECT_FILES), *(_file(source, m) for m in modules)]:
        copy, content = root / file.relative_to(source), file.read_bytes()
        if not copy.is_file() or copy.read_bytes() != content:
            write_atomically(copy, content)
    return root


def _build(library: Library, modules: Iterable[str], progress: Progress, cancelled: Cancelled) -> None:
    """Run Lake, unless a stamp shows that neither sources nor compiled files changed since it last ran."""
    sources = _sources(modules)
    stamp = library.root / ".lake" / "build" / "stamps" / _digest(sources)[:32]
    inputs = _sources_digest(sources)

    def state() -> str:
        outputs = [_file(library.compiled, module, ".olean").stat() for module in sources]
        return _digest([inputs, library.toolchain.build, *((s.st_size, s.st_mtime_ns) for s in outputs)])

    def fresh() -> bool:
        with suppress(OSError):
            return stamp.read_bytes() == state().encode()
        return False

    def announce(line: str) -> None:
        if built := _BUILT.search(line):
            progress(f"building the Lean library, once: [{built[1]}] {built[2]}")

    if not sources or fresh():
        return
    with locked(library.root / ".lake" / "pybridge.lock", progress, "building the Lean library"):
        if fresh():
            return
        progress("building the Lean library, once")
        command = [str(library.toolchain.lake), "build", "--no-ansi", *(f"+{module}" for module in sources)]
        environment = library.toolchain.environment()
        finished = run_process(
            command, cwd=library.root, env=environment, on_line=announce, cancelled=cancelled
        )
        if finished.code != 0:
            errors = [line for line in finished.lines if line.startswith("error")]
            cause = finished.stopped or "\n".join(errors[:5]) or finished.tail()
            raise LeanUnavailable(f"the Lean library in {library.root} did not build: {cause}")
        write_atomically(stamp, state())


def build_library(
    modules: Iterable[str], progress: Progress = silent, cancelled: Cancelled = never
) -> Library:
    """The library, with these modules built. Names that are not the library's are passed over.

    Lean is installed first if need be. Raises `LeanUnavailable`.
    """
    with _PREPARING:
        toolchain = find_toolchain(progress)
        try:
            library = Library(toolchain, _buildable_root())
            _build(library, modules, progress, cancelled)
        except LeanUnavailable:
            raise
        except (OSError, PybridgeError) as error:
            raise LeanUnavailable(f"the Lean library cannot be built: {error}") from None
    return library
