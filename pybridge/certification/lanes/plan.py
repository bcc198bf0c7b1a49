"""Chooses the size of a block and the fewest bits that settle every sign."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import product

from pybridge.certification.lanes.bounds import Precision, Run, head_bounds
from pybridge.certification.lanes.weights import spread_bits
from pybridge.layer.model import Layer, SoftmaxHead

MAX_LANE_BITS = 8192
MAX_BLOCKS = 2**12
MAX_STEP_BYTES = 8 * 2**30
"""The most memory that the kernel's own steps may take for one block, however few its lanes."""

_BLOCK_BYTES = 1100 * 2**20
"""The memory that a block aims to keep within. With Lean's own, that is under 2 GB."""

_BYTES_WORTH_NARROWING = 50 * 2**20
_DEEPEST = 16
_FIRST_BITS = 32

# The terms that the kernel keeps, as measured: for each operation on the lanes, and each number that it reads.
_BYTES_PER_OPERATION = 5_000
_BYTES_PER_VALUE = 16_000
_BYTES_PER_KEY = 30_000

_LANE_BYTES_PER_SECOND = 1.5e9
_STEP_BYTES_PER_SECOND = 1e8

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
    lane_bytes: int
    """The results of one block's operations on the lanes. The kernel keeps them all."""

    step_bytes: int
    """The terms that the kernel builds for one block."""

    @property
    def seconds(self) -> float:
        """A rough forecast of the kernel's time for all blocks."""
        block = self.lane_bytes / _LANE_BYTES_PER_SECOND + self.step_bytes / _STEP_BYTES_PER_SECOND
        return self.blocks * block


def _reading_bytes(layer: Layer) -> int:
    keys = sum(len(head.query[0]) if isinstance(head, SoftmaxHead) else 1 for head in layer.heads)
    return 2 * layer.n * (layer.h * layer.d * _BYTES_PER_VALUE + keys * _BYTES_PER_KEY)


def within_reach(layer: Layer) -> bool:
    """A quick test that some plan might keep within the limits."""
    return 1 << layer.n <= MAX_BLOCKS << _DEEPEST and _reading_bytes(layer) <= MAX_STEP_BYTES


class _Planner:
    """Tries precisions, for weights of given bits and blocks of a given depth."""

    def __init__(self, layer: Layer, shortfall: Shortfall, weight_bits: int, depth: int) -> None:
        self._layer, self._shortfall, self._weight_bits, self._depth = layer, shortfall, weight_bits, depth
        self._heads = [
            [head_bounds(head, query, weight_bits, depth) for head in layer.heads] for query in (0, 1)
        ]

    def attempt(self, precision: Precision) -> tuple[Plan, int]:
        """The plan, and the bits that it lacks."""
        runs = [Run(self._layer, self._heads[query], query, self._depth, precision) for query in (0, 1)]
        lacking = max(map(self._shortfall, runs))
        lane_bits, operations = max(run.lane_bits for run in runs), max(run.operations for run in runs)
        plan = Plan(
            lane_bits,
            self._depth,
            self._weight_bits,
            precision,
            blocks=1 << self._layer.n - self._depth,
            lane_bytes=operations * (lane_bits + 1 << self._depth) // 8,
            step_bytes=operations * _BYTES_PER_OPERATION + _reading_bytes(self._layer),
        )
        return plan, lacking

    def _lowered(self, plan: Plan, step: int, drops: tuple[int, int, int]) -> Plan | None:
        bits = [old - step * drop for old, drop in zip(astuple(plan.precision), drops, strict=True)]
        if min(bits) < 1:
            return None
        lowered, lacking = self.attempt(Precision(*bits))
        return None if lacking else lowered

    def narrowed(self, plan: Plan) -> Plan:
        """Take bits from the three precisions, for as long as enough are left."""
        for step, drops in product((8, 4, 2, 1), ((1, 1, 1), (1, 0, 1), (0, 1, 0), (1, 0, 0))):
            while lowered := self._lowered(plan, step, drops):
                plan = lowered
        return plan


def _plan_at(layer: Layer, shortfall: Shortfall, spread: int, depth: int) -> Plan | None:
    bits = _FIRST_BITS
    while 2 * (bits + spread) <= MAX_LANE_BITS:
        planner = _Planner(layer, shortfall, bits + 2 * spread + 8, depth)
        plan, lacking = planner.attempt(Precision(bits, bits + spread, bits + 4))
        if plan.step_bytes > MAX_STEP_BYTES:
            return None
        if not lacking:
            # A few lanes cost the kernel the same at any width.
            return planner.narrowed(plan) if plan.lane_bytes > _BYTES_WORTH_NARROWING else plan
        bits += min(lacking + 2, bits)
    return None


def find_plan(layer: Layer, shortfall: Shortfall) -> Plan | None:
    """A plan that lacks no bits and keeps within the limits, if there is one."""
    spread = max(spread_bits(head, query) for head in layer.heads for query in (0, 1))
    depth = min(layer.n - 1, _DEEPEST)
    while depth >= 0 and 1 << layer.n - depth <= MAX_BLOCKS:
        plan = _plan_at(layer, shortfall, spread, depth)
        if plan is None or plan.lane_bits > MAX_LANE_BITS:
            return None
        # Smaller blocks take as many steps each, so for a large layer they would save little.
        room = max(_BLOCK_BYTES - plan.step_bytes, _BLOCK_BYTES // 4)
        if plan.lane_bytes <= room:
            return plan
        depth -= max(1, (plan.lane_bytes // room).bit_length() - 1)
    return None
