"""The library's declarations, read from its text, so that a search need not wait for a trace of it."""

import re
from collections.abc import Iterable, Iterator

from pybridge.dojo.states import Premise
from pybridge.dojo.tracing import path_of, with_imports
from pybridge.lean.places import source_root

_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_COMMAND = re.compile(
    r"^(?:@\[[^\]]*\] )?(?:noncomputable |protected )*"
    r"(?P<code>(?P<kind>namespace|section|end|theorem|def|abbrev|structure|inductive) "
    r"(?P<name>[^\s:({]+).*(?:\n +.*)*)",
    re.MULTILINE,
)
_PROOF = re.compile(r"\s*(?::=(?![^(]*\))|where$|^ +\| ).*", re.DOTALL | re.MULTILINE)


def declarations(text: str) -> Iterator[tuple[str, str]]:
    """The full name and the code of each public declaration that starts at the margin.

    >>> list(declarations("namespace A\\ntheorem b : 1 = 1 := by\\n  rfl\\nend A\\ndef c := 2"))
    [('A.b', 'theorem b : 1 = 1'), ('c', 'def c := 2')]
    """
    scopes: list[list[str]] = []
    for command in _COMMAND.finditer(_COMMENT.sub("", text)):
        kind, name, code = command.group("kind", "name", "code")
        if kind in ("namespace", "section"):
            scopes.append([name] if kind == "namespace" else [])
        elif kind == "end":
            del scopes[-1:]
        else:
            full_name = ".".join([*(part for scope in scopes for part in scope), name])
            yield full_name.rpartition("_root_.")[2], _PROOF.sub("", code) if kind == "theorem" else code


def library_premises(imports: Iterable[str], forbidden: Iterable[str] = ()) -> list[Premise]:
    """What these imports bring in from the library, but for forbidden names, namespaces and modules."""
    barred = tuple(f"{name}." for name in forbidden)
    return [
        Premise(name, code, local=False)
        for module in with_imports(imports)
        if not f"{module}.".startswith(barred)
        for name, code in declarations((source_root() / path_of(module)).read_text(encoding="utf-8"))
        if not f"{name}.".startswith(barred)
    ]
