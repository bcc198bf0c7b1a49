"""Chooses the size of a block and the fewest bits that settle every sign."""

from collections.abc import Callable
from dataclasses import dataclass

from pybridge.certification.lanes.bounds import HeadBounds, Precision, Run, head_bounds
from pybridge.certification.lanes.weights import spread_bits
from pybridge.layer.model import Layer

MAX_LANE_BITS = 8192
MAX_BLOCKS = 2**12
MAX_BLOCK_OPERATIONS = 150_000
MAX_BLOCK_BYTES = 800 * 2**20

_DEEPEST = 16
_FIRST_BITS = 32
_BYTES_WORTH_NARROWING = 50 * 2**20

Shortfall = Callable[[Run], int]
"""Finishes a run, and says how many bits it lacks."""


@dataclass(frozen=True)
class Plan:
    """The fields of Lean's `Lanes.Plan`, and what checking it will cost."""

    lane_bits: int
    depth: int
    weight_bits: int
    precision: Precision
    blocks: int
    operations: int
    """The operations on all lanes that one block takes. The kernel keeps the result of each."""

    @property
    def block_bytes(self) -> int:
        return self.operations * ((self.lane_bits + 1) << self.depth) // 8


class _Planner:
    """Tries precisions, for weights of given bits and blocks of a given depth."""

    def __init__(self, layer: Layer, shortfall: Shortfall, weight_bits: int, depth: int) -> None:
        self._layer, self._shortfall, self._weight_bits, self._depth = layer, shortfall, weight_bits, depth
        self._heads: list[list[HeadBounds]] = [
            [head_bounds(head, query, weight_bits, depth) for head in layer.heads] for query in (0, 1)
        ]

    def attempt(self, precision: Precision) -> tuple[Plan, int]:
        """The plan, and the bits that it lacks."""
        runs = [Run(self._layer, self._heads[query], query, self._depth, precision) for query in (0, 1)]
        lacking = max(map(self._shortfall, runs))
        lane_bits, operations = max(run.lane_bits for run in runs), max(run.operations for run in runs)
        blocks = 2 ** (self._layer.n - self._depth)
        return Plan(lane_bits, self._depth, self._weight_bits, precision, blocks, operations), lacking

    def narrowed(self, plan: Plan) -> Plan:
        """Take bits from the three precisions, for as long as enough are left."""
        for step in (8, 4, 2, 1):
            for drops in ((1, 1, 1), (1, 0, 1), (0, 1, 0), (1, 0, 0)):
                while True:
                    old = plan.precision
                    new = Precision(
                        old.fraction - step * drops[0],
                        old.quotient - step * drops[1],
                        old.product - step * drops[2],
                    )
                    if min(new.fraction, new.quotient) < 1:
                        break
                    narrower, lacking = self.attempt(new)
                    if lacking:
                        break
                    plan = narrower
        return plan


def _plan_at(layer: Layer, shortfall: Shortfall, spread: int, depth: int) -> Plan | None:
    bits = _FIRST_BITS
    while 2 * (bits + spread) <= MAX_LANE_BITS:
        planner = _Planner(layer, shortfall, bits + 2 * spread + 8, depth)
        plan, lacking = planner.attempt(Precision(bits, bits + spread, bits + 4))
        if plan.operations > MAX_BLOCK_OPERATIONS:
            return None
        if not lacking:
            # Few lanes cost the kernel the same at any width.
            return planner.narrowed(plan) if plan.block_bytes > _BYTES_WORTH_NARROWING else plan
        bits += min(lacking + 2, bits)
    return None


def find_plan(layer: Layer, shortfall: Shortfall) -> Plan | None:
    """A plan that lacks no bits and keeps within the limits, if there is one."""
    spread = max(spread_bits(head, query) for head in layer.heads for query in (0, 1))
    depth = min(layer.n - 1, _DEEPEST)
    while depth >= 0 and 2 ** (layer.n - depth) <= MAX_BLOCKS:
        plan = _plan_at(layer, shortfall, spread, depth)
        if plan is None or plan.lane_bits > MAX_LANE_BITS:
            return None
        if plan.block_bytes <= MAX_BLOCK_BYTES:
            return plan
        depth -= (plan.block_bytes // MAX_BLOCK_BYTES).bit_length()
    return None


def within_reach(layer: Layer) -> bool:
    """Whether the largest blocks would be few enough."""
    return 1 << layer.n <= MAX_BLOCKS << _DEEPEST
