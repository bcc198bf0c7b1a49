"""What docstrings say of their declarations and files."""

import re

_TITLE = re.compile(r"\s*\*\*(.+?)\*\*", re.DOTALL)
_HEADING = re.compile(r"^/-!\s*# (.+?)\s*(?:-/)?$", re.MULTILINE)


def title_of(doc: str) -> str | None:
    """The bold words that open a docstring. They mark a result or a definition that has a name.

    >>> title_of("**Lemma 2**, for any positive weights."), title_of("**Theorem 1.** If a layer")
    ('Lemma 2', 'Theorem 1')
    >>> title_of("A sum of **positive** terms.") is None
    True
    """
    found = _TITLE.match(doc)
    return " ".join(found[1].replace("`", "").split()).rstrip(".,:") if found else None


def heading_of(source: str) -> str:
    """The heading of a Lean file's module docstring, or nothing.

    >>> heading_of("import Std\\n\\n/-!\\n# Ordered fields\\n\\nEvery result …\\n-/")
    'Ordered fields'
    """
    found = _HEADING.search(source)
    return found[1] if found else ""


def plain(doc: str) -> str:
    """A docstring as one line with no markup.

    >>> plain("**Lemma 1.** A head is\\n`N / D`.")
    'Lemma 1. A head is N / D.'
    """
    return " ".join(doc.replace("**", "").replace("`", "").split())
