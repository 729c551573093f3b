"""From the logits of a text's pieces to names and sentiment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..labels import ENTITY_TYPES, SENTIMENTS, SIGILS
from ..spans import Offsets
from ..text import HTML_ENTITY, URL
from .pieces import Pieces

_EMAIL = r"(?<![\w.+-])[\w.+-]*\w@\w[\w-]*\.[A-Za-z]{2,}(?:\.[a-z]+)*"
# As in "Apple/Samsung", but not "AC/DC".
_SLASH_IN_LIST = r"(?<=\w{3})/|/(?=\w{3})"
# Stretches whose form settles what they are, whatever the model thinks of their parts.
_FIXED_FORM = re.compile(
    rf"(?P<never>{URL}|{_EMAIL}|{_SLASH_IN_LIST})|{HTML_ENTITY}"
    r"|(?P<always>@\d*[^\W\d]\w*|(?<![\w$])\$[A-Z]{1,6}\b)"
    r"|(?P<whole>[#$][^\W\d][\w\u0300-\u036f]*)"
    r"|(?P<line>\n\s*)"
)
_NAME_PROPER = re.compile(r"[@#$]?\w(?:.*[\w\u0300-\u036f])?[.+!)]*", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
# The most P(no name) that a name's surest word may have. Chosen on the Mitchell dev folds.
_MAX_DOUBT = 0.35


class Name(NamedTuple):
    start: int
    end: int
    entity_type: str


@dataclass(frozen=True)
class Reading:
    """What the model made of a text. Each array has a row for each piece."""

    text: str
    pieces: Pieces
    sentiment_logits: np.ndarray
    entity_logits: np.ndarray

    def span_logits(self, offsets: Sequence[Offsets]) -> np.ndarray:
        """The mean sentiment logits of each stretch of characters; shape (spans, 3)."""
        if not len(self.sentiment_logits):
            # A text of nothing but spaces expresses nothing.
            return np.tile([-np.inf, 0.0, -np.inf], (len(offsets), 1))
        rows = [self.sentiment_logits[self.pieces.covering(*span)].mean(0) for span in offsets]
        return np.array(rows, np.float64).reshape(-1, len(SENTIMENTS))

    def sentiment(self, offsets: Sequence[Offsets]) -> np.ndarray:
        """Probabilities of the sentiments toward each stretch of characters."""
        return softmax(self.span_logits(offsets))

    def names(self) -> list[Name]:
        """People, organisations, products and places, in order and without overlap."""
        tags = softmax(self.entity_logits[self.pieces.first_pieces])
        begin, carry_on = tags[:, 1::2], tags[:, 2::2]
        # Edges first and types after, so that doubt about the type loses no name.
        in_name = tags[:, 0] < 0.5
        begins = np.append(begin.sum(1) > carry_on.sum(1), True)
        self._apply_fixed_forms(tags[:, 0], in_name, begins)

        runs: list[list[int]] = []
        for word in in_name.nonzero()[0].tolist():
            if runs and runs[-1][1] == word and not begins[word]:
                runs[-1][1] += 1
            else:
                runs.append([word, word + 1])
        names = []
        for first, stop in runs:
            bounds = self.pieces.word_starts[first], self.pieces.word_ends[stop - 1]
            name = _NAME_PROPER.search(self.text, *bounds)
            if not (name and _LETTER.search(name[0])):
                continue
            if name[0][0] in SIGILS or tags[first:stop, 0].min() < _MAX_DOUBT:
                kind = (begin[first:stop] + carry_on[first:stop]).sum(0).argmax()
                names.append(Name(*name.span(), ENTITY_TYPES[kind]))
        return names

    def _apply_fixed_forms(
        self, p_outside: np.ndarray, in_name: np.ndarray, begins: np.ndarray
    ) -> None:
        """Handles and cashtags are names, addresses are not, and no name crosses a line end."""
        for match in _FIXED_FORM.finditer(self.text):
            first, stop = self.pieces.word_starts.searchsorted(match.span())
            if match.lastgroup == "line":
                begins[stop] = True
            elif match.lastgroup == "never":
                in_name[first:stop] = False
            elif match.lastgroup and first < stop:
                in_name[first:stop] = match.lastgroup == "always" or p_outside[stop - 1] < 0.5
                begins[first:stop] = False
                begins[first] = True
                # "#iPhone 15" may go on, but a handle is the whole name.
                begins[stop] |= match.lastgroup == "always"


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
