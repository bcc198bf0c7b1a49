"""Finds what a layer does on every input: floats first, and `refine` for the cases that they leave open."""

import time
from dataclasses import dataclass, field
from math import inf

import numpy as np
from flint import arb, ctx

from pybridge.certification.cases import Cases, find_cases, table_bits
from pybridge.certification.floats import Sweep
from pybridge.certification.margin import Bound, Margin, round_down, round_up
from pybridge.certification.refine import ACCURACY, FIRST_PRECISION, Refiner
from pybridge.errors import Undecided
from pybridge.layer.model import Layer
from pybridge.layer.target import Target

LISTED_WRONG_INPUTS = 32

# The lower bound of a positive margin is what the kernel checks. This leaves its arithmetic room to err.
_ROOM = "0.995"


@dataclass(frozen=True)
class Findings:
    """What the search found, and what the kernel will need in order to confirm it."""

    cases: Cases
    margin: Margin
    close_margin: Bound
    """A lower bound on the margin that leaves no room."""

    wrong_count: int
    wrong_inputs: tuple[int, ...]
    precision: int
    """The bits that the hardest case took."""

    exact_steps: dict[int, int] = field(repr=False)
    """The work on each case that balls did not settle."""


def search(layer: Layer, target: Target, timeout: float | None = None) -> Findings:
    """Decide the class of every input. Raises `InvalidInput` at a pole, and `Undecided` at a limit."""
    deadline = time.monotonic() + (inf if timeout is None else timeout)

    def keep_time() -> None:
        if time.monotonic() > deadline:
            raise Undecided(f"the time limit of {timeout:g} s ran out in the search; --timeout raises it")

    cases = find_cases(layer, target)
    refiner = Refiner(layer, cases)
    classes = np.array(cases.levels) if cases.levels else table_bits(target.table or "")
    lowest = highest = arb(inf)
    start = wrong_count = 0
    first_wrong: list[tuple[int, int]] = []
    precision = FIRST_PRECISION
    exact_steps: dict[int, int] = {}

    with ctx.workprec(FIRST_PRECISION):
        for block, outputs in Sweep(layer, cases).blocks():
            keep_time()
            labels = classes[block.ones if cases.levels else block.first_input]
            signed = np.where(labels, outputs.middle, -outputs.middle)
            sharp = np.isfinite(signed) & (outputs.radius < np.abs(signed) * 2.0**-ACCURACY)
            wrong = signed < 0
            candidates = []
            if sharp.any():
                least = arb(float(signed[sharp].min()))
                candidates.append(least * arb(1, 2.0**-ACCURACY))
            for row in np.flatnonzero(~sharp).tolist():
                keep_time()
                settled = refiner.settle(start + row)
                wrong[row] = (settled.output > 0) != labels[row]
                candidates.append(settled.output if labels[row] else -settled.output)
                precision = max(precision, settled.precision)
                if settled.steps:
                    exact_steps[start + row] = settled.steps
            lowest = min([lowest, *(candidate.lower() for candidate in candidates)])
            highest = min([highest, *(candidate.upper() for candidate in candidates)])

            rows = np.flatnonzero(wrong)
            wrong_count += int(block.inputs[rows].sum())
            earliest = rows[np.argsort(block.first_input[rows])[:LISTED_WRONG_INPUTS]].tolist()
            first_wrong += [(int(block.first_input[row]), start + row) for row in earliest]
            first_wrong = sorted(first_wrong)[:LISTED_WRONG_INPUTS]
            start += len(signed)

        margin = Margin(round_down(lowest * arb(_ROOM) if lowest > 0 else lowest), round_up(highest))
    return Findings(
        cases,
        margin,
        round_down(lowest),
        wrong_count,
        cases.first_inputs((case for _, case in first_wrong), LISTED_WRONG_INPUTS),
        precision,
        exact_steps,
    )
