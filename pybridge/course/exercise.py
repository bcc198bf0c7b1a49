"""One exercise, and how a text is judged as an answer to it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from pybridge.course.literals import first_computed
from pybridge.judge import Judgement, Reference, judge_against
from pybridge.judge.judgement import rejected
from pybridge.lean.library import imports_of, modules_of
from pybridge.lean.places import source_root
from pybridge.options import DEFAULT_OPTIONS, RunOptions

_IMPORT = re.compile(r"import[^\r\n]*")


@cache
def _modules_beyond(imports: tuple[str, ...]) -> tuple[str, ...]:
    """The library's modules that these imports do not bring in."""
    others = {module for module in modules_of() if "." in module}
    waiting = list(imports)
    while waiting:
        module = waiting.pop()
        if module in others:
            others.remove(module)
            waiting += imports_of((source_root() / f"{module.replace('.', '/')}.lean").read_text("utf-8"))
    return tuple(sorted(others))


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A Lean file with gaps. Names of declarations are full Lean names."""

    name: str
    """Such as `xor`. Saved progress goes by it."""

    lesson: int
    position: int
    title: str

    path: str
    """The file's place in a student's folder."""

    blank: str = field(repr=False)
    solution: str = field(repr=False)

    statements: str = field(repr=False)
    """The solution without its proofs, against which an answer is compared."""

    theorems: tuple[str, ...]
    """The theorems to prove."""

    definitions: tuple[str, ...]
    """The definitions to fill in."""

    given: tuple[str, ...]
    """The definitions and theorems that must stay as they are."""

    forbidden: tuple[str, ...]
    """The library's own proofs of what is asked."""

    hints: tuple[str, ...] = field(repr=False)

    teaches: tuple[str, ...]
    """The tactics that it introduces."""

    personal: bool
    """Whether a seed gives each student an instance of their own."""

    files: Mapping[str, str] = field(repr=False, hash=False)
    """The layer files that go with it, by their place in a student's folder."""

    @property
    def number(self) -> str:
        return f"{self.lesson}.{self.position}"

    @property
    def imports(self) -> tuple[str, ...]:
        return imports_of(self.statements)

    def reference(self, text: str) -> Reference:
        """What the judge demands of a text.

        Later parts of the library prove stronger results, so an answer may use only the modules that the
        exercise imports. Looking out for the others slows the judge, and is needless if the text has no
        `import` but the blank's.
        """
        same_imports = set(_IMPORT.findall(text)) <= set(_IMPORT.findall(self.blank))
        return Reference(
            text=self.statements,
            theorems=self.theorems,
            definitions=self.given,
            blanks=self.definitions,
            forbidden=self.forbidden + (() if same_imports else _modules_beyond(self.imports)),
        )

    def judge(self, text: str, options: RunOptions = DEFAULT_OPTIONS) -> Judgement:
        """Whether the text of a whole file solves the exercise. This runs the file's code.

        Lean's messages are at the text's own lines. Raises `LeanUnavailable`.
        """
        return self.concluded(text, judge_against(text, self.reference(text), options))

    def concluded(self, text: str, judgement: Judgement) -> Judgement:
        """The judge's word on a text, with the one rule that the course adds to it."""
        if judgement.accepted and self.personal and (name := first_computed(text, self.definitions)):
            refusal = rejected(f"write {name} out in numbers, with no name in its definition")
            return replace(refusal, messages=judgement.messages)
        return judgement
