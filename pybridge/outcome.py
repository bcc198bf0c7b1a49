"""What `verify` and `certify` have in common: the outcome for one layer, and a goal still to be judged."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pybridge.goals.goal import Goal
from pybridge.verdict import ExitCode, Verdict


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The result for one layer. Each job adds its own findings, with None for those not reached."""

    verdict: Verdict
    message: str
    file: str | None = None
    axioms: tuple[str, ...] | None = None
    """What the accepted theorem rests on; None unless Lean's kernel accepted one."""

    certificate: Path | None = None
    reused: bool = False
    """The kernel accepted this very certificate in an earlier run, and was not asked again."""

    lean_unavailable: bool = False

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.NO_LEAN if self.lean_unavailable else self.verdict.exit_code


OutcomeT = TypeVar("OutcomeT", bound=Outcome)


@dataclass(frozen=True)
class Attempt(Generic[OutcomeT]):
    """What Python found for a layer, and the goal that would confirm it.

    If the kernel accepts the goal, `CHECKED` becomes `PROVED` and `REFUTED` stands. If it does not, both
    become `UNDECIDED`. With no goal, the outcome is final: it is then `INVALID` or `UNDECIDED`.
    """

    outcome: OutcomeT
    goal: Goal | None = None
