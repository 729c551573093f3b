"""A cell's text as its readers saw it: without HTML tags, and with escapes resolved."""

import re
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from ..text import MARKUP

_MARKUP = re.compile(
    rf"{MARKUP}"
    # Python's mark for bytes, which old scripts wrote around each tweet.
    r"""|^b(?=['"].*['"]$)"""
    # As JSON and R spell a character.
    r"|(?P<units>(?:\\u[0-9a-fA-F]{4})+)|<U\+(?P<code>(?:000[0-9A-F])?[0-9A-F]{4})>"
    # The bytes of a character, as Python prints them.
    r"|(?P<bytes>(?:\\x[89a-f][0-9a-f]){2,})"
    # The same, as Facebook and Instagram write them in JSON.
    r"|(?P<letters>[ÂÃ][\x80-\xbf]|â[\x80-\xbf]{2}|ð[\x80-\xbf]{3})"
)
_MAY_HAVE_MARKUP = re.compile(r"[<\\ÂÃâð]")


class _Edit(NamedTuple):
    start: int
    end: int
    cell_start: int
    cell_end: int


class VisibleText(NamedTuple):
    """A text, and where it differs from the cell that it came from."""

    text: str
    edits: tuple[_Edit, ...] = ()

    def to_cell(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the cell that a stretch of the text came from."""
        return self._source_of(start)[0], self._source_of(end - 1)[1]

    def from_cell(self, offset: int) -> int:
        """Where an offset into the cell falls in the text."""
        index = bisect_right(self.edits, offset, key=attrgetter("cell_start"))
        if not index:
            return offset
        edit = self.edits[index - 1]
        return edit.start if offset < edit.cell_end else edit.end + offset - edit.cell_end

    def _source_of(self, offset: int) -> tuple[int, int]:
        if index := bisect_right(self.edits, offset, key=attrgetter("start")):
            edit = self.edits[index - 1]
            if offset < edit.end:
                return edit.cell_start, edit.cell_end
            offset += edit.cell_end - edit.end
        return offset, offset + 1


def visible_text(cell: str) -> VisibleText:
    if not _MAY_HAVE_MARKUP.search(cell) and not cell.startswith(("b'", 'b"')):
        return VisibleText(cell)
    edits: list[_Edit] = []

    def replace(match: re.Match[str]) -> str:
        shown = _shown(match)
        start = match.start() + (edits[-1].end - edits[-1].cell_end if edits else 0)
        edits.append(_Edit(start, start + len(shown), *match.span()))
        return shown

    return VisibleText(_MARKUP.sub(replace, cell), tuple(edits))


def _shown(match: re.Match[str]) -> str:
    if match["units"]:
        return bytes.fromhex(match[0].replace("\\u", "")).decode("utf-16-be", "replace")
    if match["code"]:
        return bytes.fromhex(match["code"].zfill(8)).decode("utf-32-be", "replace")
    if match["bytes"]:
        return bytes.fromhex(match[0].replace("\\x", "")).decode("utf-8", "replace")
    if match["letters"]:
        return match[0].encode("latin-1").decode("utf-8", "replace")
    return "\n" if match["breaks"] else ""
