"""An answer to a personal exercise must be written out in numbers.

`def D := head.denominator x` would be right for every student's head, so one copy would serve a whole class.
This reads the text, and so stops that shortcut but not a disguised one. It has no bearing on what is proved.
"""

import re
from collections.abc import Iterable

_NOT_CODE = re.compile(r'--[^\n]*|/-.*?-/|"[^"]*"', re.DOTALL)
_WORD = re.compile(r"(?<!\w)[^\W\d]\w*")
_COMMANDS = "def|noncomputable|theorem|example|end"
_HARMLESS = frozenset({"Nat", "Int", "Rat", "multilinear"})


def first_computed(text: str, definitions: Iterable[str]) -> str | None:
    """The first of these definitions that the text does not give in plain numbers.

    >>> first_computed("def N :=\\n  (2 * 0b11 : Rat) -- twice\\ndef D := f 5", ["Course.N", "Course.D"])
    'D'
    """
    code = _NOT_CODE.sub(" ", text) + "\nend"
    for name in (definition.rpartition(".")[2] for definition in definitions):
        values = re.findall(
            rf"\bdef\s+{name}\b[^=]*:=(.*?)(?=^\s*(?:{_COMMANDS})\b|^\s*#)", code, re.M | re.S
        )
        if len(values) != 1 or not _HARMLESS.issuperset(_WORD.findall(values[0])):
            return name
    return None
