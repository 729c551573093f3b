"""Cut a long text into windows that the encoder can read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .pieces import Pieces

# The longest input, not counting its start and end marks. Any tweet fits.
MAX_PIECES = 126
# Longer texts are read a few sentences at a time, like the texts that the model learned from.
_PACKED_PIECES = 64
_CONTEXT_PIECES = 24

# A full stop after an initial or a short capitalised word ("Mr.", "U.S.") ends no sentence.
_SENTENCE_END = re.compile(
    r"(?:[!?…]|(?<!\b[A-Za-z])(?<!\b[A-Z][a-z])(?<!\b(?:Mrs|Sra|Sen|Rep|Gov|Gen|Inc))\.)"
    r"""["'”’»)\]]{0,3}\s|\n"""
)


class Window(NamedTuple):
    """The encoder reads the pieces in `read`; its output counts for those in `owned`."""

    read: range
    owned: range

    @property
    def owned_rows(self) -> slice:
        """Where the owned pieces are in the encoder's output, which begins with the start mark."""
        first = 1 + self.owned.start - self.read.start
        return slice(first, first + len(self.owned))


def cut_into_windows(text: str, pieces: Pieces) -> list[Window]:
    """Windows whose owned parts hold every piece exactly once, in order."""
    n_pieces = len(pieces.ids)
    if n_pieces <= MAX_PIECES:
        return [Window(range(n_pieces), range(n_pieces))] if n_pieces else []
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    boundaries = [*pieces.starts.searchsorted(ends).tolist(), n_pieces]
    return [window for passage in _pack(boundaries) for window in _slide_over(passage)]


def _pack(boundaries: list[int]) -> Iterator[range]:
    start = end = 0
    for boundary in boundaries:
        if start < end < boundary and boundary - start > _PACKED_PIECES:
            yield range(start, end)
            start = end
        end = boundary
    yield range(start, end)


def _slide_over(passage: range) -> Iterator[Window]:
    """A sentence too long for one window gets several, with context on both sides."""
    stride = MAX_PIECES if len(passage) <= MAX_PIECES else MAX_PIECES - 2 * _CONTEXT_PIECES
    for start in range(0, len(passage), stride):
        read = passage[max(0, start - _CONTEXT_PIECES) : start + stride + _CONTEXT_PIECES]
        yield Window(read, passage[start : start + stride])
