"""Names for the things that reports and certificates speak of."""

from pybridge.layer.target import Target


def target_text(target: Target) -> str:
    return {"table": "the target table", "and": "AND", "or": "OR"}.get(target.name, target.name)


def input_text(n: int, index: int) -> str:
    """An input, for a person to read.

    >>> input_text(3, 6)
    'input 6 (x1…x3 = 011)'
    """
    bits = f"{index:0{n}b}"[::-1]
    return f"input {index} ({'x1' if n == 1 else f'x1…x{n}'} = {bits})"
