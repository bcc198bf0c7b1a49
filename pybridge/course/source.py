"""The format of the files under exercises/, from which both a blank and a solution are made.

A source is a solution, with these marks in it:

- The lines between `-- solution` and `-- end` are the student's to write. The blank has `sorry` in their
  place or, if there is a line `-- starter`, the commented lines that follow that.
- `{{key}}` stands for a value of the exercise's instance.
- A last comment `/- exercise … -/` holds TOML: `hints`, the tactics that the file `teaches`, and the
  library's `forbidden` declarations.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

NAMESPACE = "Course"

_SETTINGS = re.compile(r"\n/- exercise\n(.*)-/\n\Z", re.DOTALL)
_GAP = re.compile(
    r"^(?P<indent> *)-- solution\n(?P<solution>.*?)(?:^ *-- starter\n(?P<starter>.*?))?^ *-- end\n",
    re.DOTALL | re.MULTILINE,
)
_DECLARATION = re.compile(r"^(?:noncomputable )?(theorem|def|inductive|structure) (\S+)", re.MULTILINE)
_KEY = re.compile(r"\{\{(\w+)\}\}")


@dataclass(frozen=True)
class Declaration:
    name: str
    is_theorem: bool
    has_gap: bool


@dataclass(frozen=True)
class Source:
    """A source with its instance's values filled in."""

    body: str
    hints: tuple[str, ...]
    teaches: tuple[str, ...]
    forbidden: tuple[str, ...]

    def _declaration_before(self, gap: re.Match[str]) -> re.Match[str] | None:
        """The declaration that a gap is in. A gap at the margin is in none."""
        return [*_DECLARATION.finditer(self.body, 0, gap.start())][-1] if gap["indent"] else None

    def declarations(self) -> tuple[Declaration, ...]:
        owners = filter(None, map(self._declaration_before, _GAP.finditer(self.body)))
        with_gap = {owner[2] for owner in owners}
        return tuple(
            Declaration(f"{NAMESPACE}.{name}", kind == "theorem", name in with_gap)
            for kind, name in _DECLARATION.findall(self.body)
        )

    def _filled(self, fill: Callable[[re.Match[str]], str]) -> str:
        return re.sub(r"\n{3,}", "\n\n", _GAP.sub(fill, self.body))

    def solution(self) -> str:
        return self._filled(lambda gap: gap["solution"])

    def blank(self) -> str:
        def fill(gap: re.Match[str]) -> str:
            if gap["starter"] is None:
                return f"{gap['indent']}sorry\n"
            return re.sub(r"^( *)-- ", r"\1", gap["starter"], flags=re.MULTILINE)

        return self._filled(fill)

    def statements(self) -> str:
        """The solution with no proofs, examples or comments: all that the judge needs, and quick to check."""
        code = re.sub(r"/-.*?-/", "", self.solution(), flags=re.DOTALL)
        code = re.sub(r"^example .*\n(?: .*\n)*", "", code, flags=re.MULTILINE)
        return re.sub(r"^(theorem (?s:.*?) := by)\n(?: .*\n)*", r"\1 sorry\n", code, flags=re.MULTILINE)


def parse_source(text: str, values: Mapping[str, object]) -> Source:
    """Read a source, with these values for its keys."""
    body, settings_text, _ = _SETTINGS.split(_KEY.sub(lambda key: str(values[key[1]]), text))
    settings = tomllib.loads(settings_text)
    return Source(body, *(tuple(settings.get(key, ())) for key in ("hints", "teaches", "forbidden")))
