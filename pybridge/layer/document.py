"""Bytes to a JSON document, in which a number is still its text and a repeated key is still there."""

import json
import re
from functools import lru_cache

from pybridge.errors import InvalidInput
from pybridge.layer.spelling import plain, quoted
from pybridge.limits import MAX_FILE_BYTES, MAX_LISTS

_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a PyTorch checkpoint; `pybridge import` turns a model into a layer file",
    b"\x80": "a pickle; `pybridge import` turns a model into a layer file",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"{\\rtf": "rich text; save it as plain text",
}

# What the text at a syntax error looks like, and what its writer probably did.
_MISTAKES = (
    (r"['‘’“”„]", 'JSON needs straight double quotes (")'),
    (r"```", "remove the Markdown fence (```) round it"),
    (r"//|/\*|#", "JSON has no comments"),
    (r"/", 'a fraction needs quotes, as in "3/7"'),
    (r"(?i)[+-]?(nan|inf)", "every number must be finite"),
    (r"True|False|None", "JSON spells these true, false and null"),
    (r"[+-]?\.|\+", "a number like +1, .5 or 5. needs quotes in JSON; or write 1, 0.5 or 5.0"),
)


class Members(tuple[tuple[str, object], ...]):
    """A JSON object, as its keys and values in the order written."""


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInput(f"the file is past the limit of {MAX_FILE_BYTES // 2**20} MB")


def _decode(data: bytes) -> str:
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InvalidInput(f"this is not a layer file: it looks like it is {kind}")
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if error.end == len(data):
            raise InvalidInput("the file is cut off in the middle of a character") from None
        # Windows' older encoding. Outside ASCII a layer has only signs, so a wrong guess cannot pass.
        text = data.decode("cp1252", errors="replace") if encoding == "utf-8" else "\0"
    if "\0" in text:
        raise InvalidInput("this is not a layer file: it is not text in UTF-8 or UTF-16")
    return text


def _syntax_cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    before = error.doc[max(0, error.pos - 200) : error.pos].rstrip()
    if error.msg == "Extra data":
        return f"more text follows the end of the JSON: {quoted(rest)}"
    unfinished = before and re.fullmatch(r"[-+.\w\\]{0,6}", rest)
    if unfinished or error.msg.startswith("Unterminated"):
        return "the file ends before the JSON does: it is cut off, or a closing bracket or quote is missing"
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("]", "}"))):
        return "JSON allows no comma after the last item"
    if re.search(r"[0-9],\Z", before) and rest[:1].isdigit():
        return "a comma in a number is ambiguous; write a decimal point, and nothing between thousands"
    if before.endswith("0") and error.doc[error.pos - 1 : error.pos + 1].isdigit():
        return "a JSON number cannot start with 0; a table needs quotes"
    for pattern, cause in _MISTAKES:
        if re.match(pattern, rest):
            return cause
    return f"{error.msg[0].lower()}{error.msg[1:]}, found {quoted(rest)}"


def load_document(source: str | bytes) -> object:
    """The JSON in a file's text or bytes. Objects are `Members`, and numbers are strings."""
    _check_size(len(source))
    text = plain(source if isinstance(source, str) else _decode(source))
    if not text or text.isspace():
        raise InvalidInput("the file is empty")
    if text.count("[") + text.count("{") > MAX_LISTS:
        raise InvalidInput(f"the file is past the limit of {MAX_LISTS:,} lists and objects")
    # A file of millions of short numbers has few different ones, and need not hold a string for each.
    shared = lru_cache(maxsize=2**14)(str)
    try:
        return json.loads(
            text,
            object_pairs_hook=Members,
            parse_float=shared,
            parse_int=shared,
            parse_constant=str,
            strict=False,
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InvalidInput(f"not valid JSON: {_syntax_cause(error)}", place) from None
    except RecursionError:
        raise InvalidInput("the JSON's nesting is past the limit: a layer needs only six levels") from None
