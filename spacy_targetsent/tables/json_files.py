"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from .documents import TOO_DEEP, are_rows_of_cells, is_too_deep, table_of_document
from .grid import table_from_grid
from .limits import MAX_NESTING
from .nested_posts import posts_in
from .nesting import find_nesting, members
from .records import table_of_records
from .sample import SAMPLE_ROWS
from .table import Record, Table
from .text_files import TextFile

# An X archive has "window.YTD.tweets.part0 = " before its JSON.
_ASSIGNMENT = r"\s*(?:(?:var|let|const)\s+)?[\w.$]+\s*=\s*(?=[\[{])"
_START = re.compile(
    rf"""(?:{_ASSIGNMENT})?\s*(?:\[\s*)*(?:\{{\s*["']|\[\s*"|\[\s*\[|\[\s*\]\s*$)"""
)
_BETWEEN_VALUES = re.compile(r"[\s,;]*")
# Text that was cut inside an emoji holds half of it, which no file or model accepts.
_HALF_EMOJI = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<half>ud[89a-f]..))", re.IGNORECASE)
_SAMPLE_CHARACTERS = 5_000_000
_DECODER = json.JSONDecoder(strict=False)


class _TooDeep(ValueError):
    pass


def is_json(start: str) -> bool:
    return bool(_START.match(start))


def read_json(file: TextFile, has_header: bool | None = None) -> Table:
    """One document, or one on each line; people give both either file extension."""
    if not _is_json_lines(file):
        return table_of_document(_document(file.whole()), "JSON", has_header)
    first = list(_first_values(file))
    if are_rows_of_cells(first):
        return table_from_grid(
            lambda: ((x if isinstance(x, list) else ["?"], bad) for x, bad in _line_values(file)),
            "JSON Lines",
            has_header,
        )
    nesting = find_nesting([item for _, item in members(first)])

    def records() -> Iterator[Record]:
        for value, problem in _line_values(file):
            yield from [({}, problem)] if problem else posts_in([value], nesting)

    return table_of_records(records, "JSON Lines")


def _is_json_lines(file: TextFile) -> bool:
    lines: list[str] = []
    # A line that is too long to read is a whole document.
    with suppress(ValueError):
        lines = list(islice(filter(None, map(str.rstrip, file.lines())), 5))
    if len(lines) < 2:
        return False
    with suppress(ValueError):
        _decode(lines[0])
        return True
    # The first line may be the damaged one.
    are_objects = [line.startswith("{") and line.endswith("}") for line in lines[1:]]
    return not lines[0].lstrip().startswith("[") and len(lines[0]) > 1 and are_objects[0]


def _first_values(file: TextFile) -> Iterator[Any]:
    n_characters = 0
    for line in islice(file.lines(), SAMPLE_ROWS):
        with suppress(ValueError):
            yield _decode(line)
        n_characters += len(line)
        if n_characters > _SAMPLE_CHARACTERS:
            return


def _line_values(file: TextFile) -> Iterator[tuple[Any, str | None]]:
    for line in filter(str.strip, file.lines()):
        try:
            yield _decode(line), None
        except _TooDeep:
            yield None, TOO_DEEP
        except ValueError:
            yield None, "is not valid JSON" if line.endswith(("\n", "\r")) else "is cut short"


def _document(text: str) -> Any:
    assignment = re.match(_ASSIGNMENT, text)
    try:
        return _decode(text[assignment.end() :] if assignment else text)
    except _TooDeep:
        raise ValueError(f"it {TOO_DEEP}.") from None
    except ValueError as error:
        raise ValueError(f"it is not valid JSON, or is cut short ({error}).") from None


def _decode(text: str) -> Any:
    """A value; or a list, where a script has appended one value after another."""
    if "\\ud" in text or "\\uD" in text:
        text = _HALF_EMOJI.sub(lambda match: "\ufffd" if match["half"] else match[0], text)
    values: list[Any] = []
    position = len(text) - len(text.lstrip())
    try:
        while position < len(text) or not values:
            value, position = _DECODER.raw_decode(text, position)
            values.append(value)
            position += len(between[0]) if (between := _BETWEEN_VALUES.match(text, position)) else 0
    except RecursionError:
        raise _TooDeep from None
    if text.count("{") + text.count("[") > MAX_NESTING and is_too_deep(values):
        raise _TooDeep
    return values[0] if len(values) == 1 else values
