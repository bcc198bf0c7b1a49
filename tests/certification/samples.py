"""Small layers that are awkward in one way each."""

from fractions import Fraction

from pybridge.layer.reader import layer_from_json


def table(n, rule):
    """The target whose class is `rule(x1, …, xn)`."""
    return {"table": "".join(str(int(rule(*(t >> i & 1 for i in range(n))))) for t in range(2**n))}


def head(scores, values):
    """A softmax head from each position's two scores and two values. A value may be a bare number."""

    def vectors(pairs):
        return [[[str(c) for c in (v if isinstance(v, list) else [v])] for v in pair] for pair in pairs]

    return {"query": [[1], [1]], "keys": vectors(scores), "values": vectors(values)}


def document(heads, post, target):
    post = {"numerator": post} if isinstance(post, str) else post
    return {"format": 1, "n": len(heads[0]["values"]), "heads": heads, "post": post, "target": target}


def layer(heads, post, target):
    return layer_from_json(document(heads, post, target))


def faint(score, offset=0):
    """The output is ±exp(-score)/(2 + exp(-score)), with the sign of x2, after `offset` cancels."""
    values = [(offset, offset), (offset - 1, offset + 1), (offset, offset)]
    return layer(
        [head([(0, 0), (-score, -score), (0, 0)], values)], f"z1 - {offset}", table(3, lambda *x: x[1])
    )


def cancelling(post, rule=lambda *x: x[0]):
    """z1 is x1/3 exactly, but only because exp(s + 1/3) = exp(s)·exp(1/3) makes two heads cancel."""
    scores = [(0, Fraction(1, 2)), (1, Fraction(-2, 7)), (2, 3)]
    values = [(1, 2), (-3, 5), (7, 0)]
    shifted = [(a + Fraction(1, 3), b + Fraction(1, 3)) for a, b in scores]
    heads = [
        head(scores, values),
        head(shifted, [(-a, -b) for a, b in values]),
        head([(5, 5)] * 3, [(0, 1), (0, 0), (0, 0)]),
    ]
    return layer(heads, post, table(3, rule))


def voting(n, target, score=0):
    """Interchangeable positions. With no score, the output has the sign of ones minus zeros."""
    return layer([head([(0, score)] * n, [(-1, 1)] * n)], "z1", target)


ABSOLUTE = {"relu": [{"weight": [[1], [-1]], "bias": [0, 0]}, {"weight": [[1, 1]], "bias": [0]}]}
