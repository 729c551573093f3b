"""Word pieces and their place in the original text, for training and inference alike."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from ..text import Indices, as_pairs, normalise, word_bounds
from .tidying import close_lines, tidy

# Every vocabulary begins with these. The spaces keep any text from spelling them.
SPECIAL_PIECES = ("< start >", "< end >", "< unknown >")
START_ID, END_ID, UNKNOWN_ID = range(3)


@dataclass(frozen=True)
class Pieces:
    """A text cut into pieces, which are grouped into words. Offsets index the original text."""

    ids: Indices
    starts: Indices
    ends: Indices
    # One item a word. Punctuation marks that share a piece count as one word.
    first_pieces: Indices
    word_starts: Indices
    word_ends: Indices

    def covering(self, start: int, end: int) -> slice:
        """The pieces that overlap a stretch of characters, or the nearest if none does."""
        # Not `searchsorted`, which hands Python's lock to the encoder's threads each time.
        first, stop = bisect_right(self.ends, start), bisect_left(self.starts, end)
        if first < stop:
            return slice(first, stop)
        nearest = max(0, min(first, len(self.ids) - 1))
        return slice(nearest, nearest + 1)


def cut_into_pieces(tokenizer: Tokenizer, text: str, *, tidily: bool = True) -> Pieces:
    """Normalise and tokenise a text of any length. Formats 1 and 2 do not tidy it first."""
    text = tidy(text) if tidily else text
    normalised = close_lines(normalise(text)) if tidily else normalise(text)
    # Not encode_batch: once that has run, it hangs in forked processes.
    encoding = tokenizer.encode(normalised.text, add_special_tokens=False)
    ids = np.array(encoding.ids, np.int64)
    if not len(ids):
        return Pieces(ids, ids, ids, ids, ids, ids)
    offsets = as_pairs(encoding.offsets)
    starts = normalised.starts[offsets[:, 0]]
    ends = normalised.ends[offsets[:, 1] - 1]

    words = word_bounds(text)
    word_of_piece = words[:, 0].searchsorted(starts, side="right") - 1
    is_first = np.ones(len(ids) + 1, bool)
    is_first[1:-1] = word_of_piece[1:] != word_of_piece[:-1]
    edges = is_first.nonzero()[0]
    first_pieces = edges[:-1]
    own_words = words[word_of_piece[first_pieces]]
    word_ends = np.maximum(own_words[:, 1], ends[edges[1:] - 1])
    # A run of unknown characters is one piece, and may reach into the next word.
    word_ends[:-1] = np.minimum(word_ends[:-1], own_words[1:, 0])
    return Pieces(ids, starts, ends, first_pieces, own_words[:, 0], word_ends)


def framed(ids: Indices) -> Indices:
    """The encoder's input for a run of pieces."""
    return np.concatenate(([START_ID], ids, [END_ID]))
