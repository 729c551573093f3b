"""A row's text columns as one text, with the way back to each cell."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from .cells import is_missing
from .markup import VisibleText, visible_text
from .text_columns import TextColumns

_REPOST = re.compile(r"RT @\w+: ")
_CUT_END = re.compile(r"(?:…|\.\.\.)? ?(?:https?://\S*)?$")
_COMPARED = 30


class _Part(NamedTuple):
    start: int
    column: str
    visible: VisibleText


class Passage(NamedTuple):
    """What a post says: its title and body joined, in their fullest form, without markup."""

    text: str
    parts: tuple[_Part, ...]

    def locate(self, start: int, end: int) -> tuple[str, int, int]:
        """The column in which a stretch of the text begins, and its offsets in that cell."""
        part = next(part for part in reversed(self.parts) if part.start <= start)
        length = len(part.visible.text)
        start, end = min(start - part.start, length), min(end - part.start, length)
        return part.column, *part.visible.to_cell(start, end)


def passage_of(values: Mapping[str, Any], columns: TextColumns) -> Passage:
    cells = {name: str(values[name]) for name in columns.parts if not is_missing(values.get(name))}
    if columns.fuller:
        cells = dict(_fullest(name, cell, values, columns) for name, cell in cells.items())
    visible = [(name, visible_text(cell)) for name, cell in cells.items()]
    # Review sites make a missing title from the body's first words.
    if len(visible) > 1 and visible[1][1].text.lstrip().startswith(_stem(visible[0][1].text)):
        del visible[0]
    text = ""
    parts: list[_Part] = []
    for name, shown in visible:
        if parts:
            # Without a full stop, a title would run on into the body's first sentence.
            text += "\n\n" if text.rstrip().endswith(tuple(".!?…")) else ".\n\n"
        parts.append(_Part(len(text), name, shown))
        text += shown.text
    return Passage(text, tuple(parts))


def _fullest(
    name: str, cell: str, values: Mapping[str, Any], columns: TextColumns
) -> tuple[str, str]:
    """The column and cell with the longest text that continues this one."""
    stem = _stem(cell)
    longer = [
        (other, text)
        for other in columns.fuller
        if isinstance(text := values.get(other), str) and stem[-_COMPARED:] in text
        if not _stem(text).endswith(stem[-_COMPARED:])
    ]
    return max(longer, key=lambda found: len(found[1]), default=(name, cell))


def _stem(text: str) -> str:
    """A text without the marks of a repost and of a cut."""
    text = text[repost.end() :] if (repost := _REPOST.match(text)) else text
    cut = _CUT_END.search(text.rstrip(), max(0, len(text) - 200))
    return text[: cut.start() if cut else None].strip()
