"""The part of a long text that is about one target."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from ..spans import Offsets

# A review of this length is read whole. With several targets, only a post of tweet length is.
MAX_LENGTH = 4000
_MAX_SHARED_LENGTH = 400
_REACH = 300
_GAP = " … "
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?])[\"”’)]*\s+|\n+")


class Extract:
    """Stretches of a text joined by an ellipsis, with a way from the text's offsets to its own."""

    def __init__(self, text: str, stretches: Sequence[Offsets]) -> None:
        self._stretches = stretches
        self._shifts = []
        self.text = ""
        for start, end in stretches:
            self.text += (_GAP if self.text else "… ") if start else ""
            self._shifts.append(len(self.text) - start)
            self.text += text[start:end]
        if stretches[-1][1] < len(text):
            self.text += " …"

    def place(self, start: int, end: int) -> Offsets | None:
        i = bisect_right(self._stretches, start, key=lambda stretch: stretch[0]) - 1
        if i < 0 or end > self._stretches[i][1]:
            return None
        return start + self._shifts[i], end + self._shifts[i]


def is_read_whole(text: str, *, is_shared: bool) -> bool:
    return len(text) <= (_MAX_SHARED_LENGTH if is_shared else MAX_LENGTH)


def extract_around(text: str, places: Sequence[Offsets], most: int) -> Extract:
    """The sentences that hold the places, as many as fit; without places, the text's start."""
    stretches: list[Offsets] = []
    length = 0
    for start, end in sorted(places):
        first = max(0, start - _REACH)
        first = max([first, *(m.end() for m in _SENTENCE_END.finditer(text, first, start))])
        sentence_end = _SENTENCE_END.search(text, end, end + _REACH)
        last = sentence_end.start() if sentence_end else min(len(text), end + _REACH)
        if stretches and first <= stretches[-1][1] + len(_GAP):
            first, before = stretches.pop()
            length, last = length - (before - first), max(last, before)
        stretches.append((first, last))
        length += last - first
        if length >= most:
            break
    return Extract(text, stretches or [(0, min(len(text), most))])
