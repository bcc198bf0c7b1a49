"""A layer in plain float64, on any inputs. No rounding error is bounded here."""

import sys
from collections.abc import Iterable
from fractions import Fraction
from math import inf, log

import numpy as np

from pybridge.layer.formula import evaluate, fold
from pybridge.layer.model import Head, Layer, RationalPost, SoftmaxHead
from pybridge.report.survey import Bits, Floats

_BLOCK_FLOATS = 2**20
_LOWEST_SCORE = -1e300


def _float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf


def _floats(rows: Iterable[Iterable[Fraction]]) -> Floats:
    return np.array([list(map(_float, row)) for row in rows])


def scores(head: Head) -> Floats:
    """The logarithms of the weights, as `[a][b][i]`, each less a constant that depends on a."""

    def given(a: int) -> Floats:
        if isinstance(head, SoftmaxHead):
            top = max(max(entry[a]) for entry in head.scores)
            return np.maximum(_floats((s - top for s in entry[a]) for entry in head.scores), _LOWEST_SCORE).T
        return np.array([[log(w.numerator) - log(w.denominator) for w in e[a]] for e in head.weights]).T

    return np.array([given(0), given(1)])


def attention(table: Floats, inputs: Bits) -> Floats:
    """For each row of bits, the softmax over the positions of a head with these `scores`."""
    last = inputs[:, -1].astype(np.intp)
    chosen = np.where(inputs, table[last, 1], table[last, 0])
    weights = np.exp(chosen - chosen.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def mean_attention(head: Head, inputs: Bits) -> Floats:
    """`[a][b][i]` is the mean weight on position i where x_n = a and x_i = b; NaN if that never occurs."""
    weights = attention(scores(head), inputs)
    masks = np.array([[(inputs[:, -1:] == a) & (inputs == b) for b in (0, 1)] for a in (0, 1)])
    with np.errstate(invalid="ignore"):
        return np.asarray((masks * weights).sum(axis=2) / masks.sum(axis=2))


def post_size(layer: Layer) -> int:
    """About how many operations the post-processing takes."""
    if isinstance(layer.post, RationalPost):
        formulas = (layer.post.numerator, layer.post.denominator)
        return sum(fold(formula, lambda node, sizes: 1 + sum(sizes)) for formula in formulas)
    return sum(len(m.weight) * (1 + len(m.weight[0]) // 16) for m in layer.post.maps)


def forward(layer: Layer, inputs: Bits) -> Floats:
    """The output for each row of bits; NaN where floats overflow or divide by zero."""
    heads = [
        (scores(head), *(_floats(pair[b] for pair in head.values) for b in (0, 1))) for head in layer.heads
    ]
    residual = _floats(layer.residual) if layer.residual else np.zeros((2, layer.d))
    post = layer.post
    maps = (
        [] if isinstance(post, RationalPost) else [(_floats(m.weight), _floats([m.bias])) for m in post.maps]
    )

    def block(bits: Bits) -> Floats:
        z = residual[bits[:, -1].astype(np.intp)]
        for table, at_zero, at_one in heads:
            weights = attention(table, bits)
            z = z + (weights * ~bits) @ at_zero + (weights * bits) @ at_one
        if isinstance(post, RationalPost):
            above, below = (
                evaluate(formula, lambda k: z[:, k], lambda c: np.array([_float(c)]))
                for formula in (post.numerator, post.denominator)
            )
            return np.broadcast_to(above / below, len(bits))
        for depth, (weight, bias) in enumerate(maps):
            z = (np.maximum(z, 0) if depth else z) @ weight.T + bias
        return z[:, 0]

    rows = max(1, _BLOCK_FLOATS // max(layer.n, layer.d, *(len(weight) for weight, _ in maps)))
    with np.errstate(all="ignore"):
        outputs = np.concatenate([block(inputs[k : k + rows]) for k in range(0, len(inputs), rows)])
    return np.where(np.abs(outputs) <= sys.float_info.max, outputs, np.nan)
