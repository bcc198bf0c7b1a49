"""The judge's answer, and the axioms that it allows."""

from collections.abc import Iterable
from dataclasses import dataclass

from pybridge.errors import PybridgeError
from pybridge.lean.compiler import Message
from pybridge.verdict import ExitCode

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")


class Rejected(PybridgeError):
    """The file is at fault. The text says how."""

    exit_code = ExitCode.REFUTED


@dataclass(frozen=True)
class Judgement:
    """Whether Lean's kernel accepted a theorem from the standard axioms alone."""

    accepted: bool
    axioms: tuple[str, ...] | None
    """What the theorem rests on; None unless it was accepted."""

    message: str
    undecided: bool = False
    """Lean gave no answer either way: a limit ran out, or the machine failed."""

    messages: tuple[Message, ...] = ()
    """What Lean said of a user's file, at that file's own lines."""


def rejected(message: str) -> Judgement:
    return Judgement(False, None, message)


def unanswered(message: str) -> Judgement:
    return Judgement(False, None, message, undecided=True)


def describe_axiom(name: str) -> str:
    """An axiom, by the name under which its user knows it.

    >>> describe_axiom("sorryAx"), describe_axiom("t._native.native_decide.ax_1")
    ('sorry', 'native_decide (the axiom t._native.native_decide.ax_1)')
    """
    if name == "sorryAx":
        return "sorry"
    if "._native." in name or name in ("Lean.ofReduceBool", "Lean.ofReduceNat", "Lean.trustCompiler"):
        return f"native_decide (the axiom {name})"
    return f"the axiom {name}"


def judge_axioms(axioms: Iterable[str]) -> Judgement:
    """The judgement on a theorem that the kernel accepted from these axioms."""
    used = set(axioms)
    if others := sorted(used.difference(STANDARD_AXIOMS)):
        return rejected(f"the proof rests on {', '.join(map(describe_axiom, others[:5]))}")
    return Judgement(
        True, tuple(a for a in STANDARD_AXIOMS if a in used), "Lean's kernel accepted the theorem"
    )
