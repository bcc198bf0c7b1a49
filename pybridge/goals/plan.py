"""How Lean should check a layer's identities: the `Plan` of Proofs/Certificate/Identities/Check.lean.

The kernel keeps every intermediate result until a theorem ends. So the tasks are weighed by the memory that
they will take, and dealt into theorems of bounded size. A poor estimate costs time, never soundness.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pybridge.identities.cost import Size, packed_bytes
from pybridge.identities.identities import Expansion, Identities
from pybridge.layer.model import Head, SoftmaxHead

_THEOREM_BYTES = 400 * 2**20
# Measured: the kernel's memory for one multiplication of fractions, one step on a tree, and one claimed term.
_PRODUCT_BYTES = 8_000
_STEP_BYTES = 2_000
_TERM_BYTES = 10_000


@dataclass(frozen=True)
class Plan:
    width: int
    split: int
    group: int
    stops: tuple[int, ...]
    """The task at which each theorem stops."""


def _head_bytes(head: Head) -> int:
    dimensions = len(head.values[0][0]) + (len(head.query[0]) if isinstance(head, SoftmaxHead) else 0)
    return 4 * len(head.values) * dimensions * _PRODUCT_BYTES


def _lane_width(expansions: Sequence[Expansion]) -> int:
    """Enough bits for each product and its claimed expansion, side by side; 0 to check by coefficients."""
    if all(expansion.steps is not None for expansion in expansions):
        return 0
    return max((expansion.size + Size.of(expansion.polynomial)).bits for expansion in expansions)


def _expansion_bytes(expansion: Expansion, n: int, width: int, split: int) -> int:
    """The memory for one polynomial on one part of the cube."""
    work = packed_bytes(n, expansion.size.passes, width) if width else (expansion.steps or 0) * _STEP_BYTES
    return (work >> (split + 1)) + (len(expansion.polynomial.coefficients) * _TERM_BYTES >> (split + 1) // 2)


def _stops(costs: Iterable[int]) -> tuple[int, ...]:
    stops, used = [0], 0
    for cost in costs:
        if used and used + cost > _THEOREM_BYTES:
            stops.append(stops[-1])
            used = 0
        stops[-1] += 1
        used += cost
    return tuple(stops)


def plan_for(identities: Identities) -> Plan:
    n, expansions = identities.layer.n, identities.expansions
    width, split = _lane_width(expansions), 0

    def costs() -> list[int]:
        return [_expansion_bytes(expansion, n, width, split) for expansion in expansions]

    while width and split < n - 1 and max(costs()) > _THEOREM_BYTES:
        split += 1
    # Polynomials that are checked together share their common factors.
    together = sum(costs()) <= _THEOREM_BYTES
    groups = [sum(costs())] if expansions and together else costs()
    tasks = [
        *map(_head_bytes, identities.layer.heads),
        0,
        *(cost for cost in groups for _ in range(2 << split)),
    ]
    return Plan(width, split, len(expansions) if together else 0, _stops(tasks))
