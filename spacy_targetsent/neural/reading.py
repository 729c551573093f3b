"""What the model made of a text: names, aspects and sentiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..labels import SENTIMENTS
from ..spans import Offsets
from .aspects import Aspect, choose_owners, find_aspects
from .decoding import Name, find_names, softmax
from .pieces import Pieces

_ONLY_NEUTRAL = np.array([-np.inf, 0.0, -np.inf])
_NEVER_NEUTRAL = np.array([0.0, -np.inf, 0.0])


@dataclass(frozen=True)
class Reading:
    """`logits` has each head's outputs, with a row for each piece."""

    text: str
    pieces: Pieces
    logits: Mapping[str, np.ndarray]
    # None in formats 1 and 2, which find no aspects.
    owner_distances: np.ndarray | None

    def span_logits(self, offsets: Sequence[Offsets]) -> np.ndarray:
        """The mean sentiment logits of each stretch of characters; shape (spans, 3)."""
        if not len(self.pieces.ids):
            # A text of nothing but spaces expresses nothing.
            return np.tile(_ONLY_NEUTRAL, (len(offsets), 1))
        logits = self.logits["sentiment"]
        covered = (logits[self.pieces.covering(*span)] for span in offsets)
        # NumPy's own mean takes several times as long on so few rows.
        rows = [np.add.reduce(own) / len(own) for own in covered]
        return np.array(rows, np.float64).reshape(-1, len(SENTIMENTS))

    def sentiment(self, offsets: Sequence[Offsets]) -> np.ndarray:
        """Probabilities of the sentiments toward each stretch of characters."""
        return softmax(self.span_logits(offsets))

    def subject_sentiment(self) -> np.ndarray:
        """Probabilities of the sentiments toward what the whole text is about, named or not.

        Formats 1 and 2 have no head for it, and give the mean sentiment of all words.
        """
        logits = self.logits.get("subject", self.logits["sentiment"])
        return softmax(logits.mean(0, np.float64) if len(logits) else _ONLY_NEUTRAL)

    def names(self) -> list[Name]:
        """People, organisations, products and places, in order and without overlap."""
        is_format_3 = self.owner_distances is not None
        return find_names(self.text, self.pieces, self.logits["entity"], is_format_3)

    def aspects(self, names: Sequence[Offsets]) -> list[Aspect]:
        """The parts, features and services outside `names` on which an opinion is given."""
        if self.owner_distances is None:
            return []
        found = find_aspects(self.text, self.pieces, self.logits["aspect"], names)
        owners = choose_owners(
            self.text, self.pieces, self.logits["owner"], self.owner_distances, found, names
        )
        probabilities = softmax(self.span_logits(found) + _NEVER_NEUTRAL)
        return [
            Aspect(*span, row, owner)
            for span, row, owner in zip(found, probabilities, owners, strict=True)
        ]
