"""What a `Dojo` answers. The names are lean-dojo's; these are plain values, made without importing it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True)
class Premise:
    """A declaration that a proof may use."""

    full_name: str

    code: str
    """A theorem's statement, or the whole of a definition."""

    local: bool
    """Whether it is in the problem's own file, and not in the library."""


@dataclass(frozen=True)
class OpenGoal:
    """One goal of a state, as Lean prints it."""

    assumptions: tuple[tuple[str, str], ...]
    """Each name with its type."""

    conclusion: str


@dataclass(frozen=True)
class TacticState:
    """A proof under way."""

    pp: str
    """The goals, as Lean prints them."""

    goals: tuple[OpenGoal, ...] = field(repr=False)
    theorem: str

    tactics: tuple[str, ...]
    """The tactics that led here."""

    premises: tuple[Premise, ...] = field(repr=False, compare=False)
    """The imported declarations of the library, then those of the file that come before the theorem."""


@dataclass(frozen=True)
class ProofFinished:
    """No goal is left. This is lean-dojo's word, and does not mean that the theorem is proved."""

    tactics: tuple[str, ...]


@dataclass(frozen=True)
class ProofGivenUp:
    """No goal is left, but the proof has a `sorry`."""


@dataclass(frozen=True)
class LeanError:
    """The tactic failed, or passed a limit."""

    error: str


TacticResult: TypeAlias = TacticState | ProofFinished | ProofGivenUp | LeanError

TacticSource: TypeAlias = Callable[[TacticState], Iterable[str | tuple[str, float]]]
"""Offers tactics for a state, each bare or with a score such as its log-probability. Higher is better."""
