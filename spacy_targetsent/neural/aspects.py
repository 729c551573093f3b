"""From the logits of a text's pieces to aspects, and the names that they belong to."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..spans import Offsets
from ..text import HTML_ENTITY, URL
from .decoding import runs_of, softmax
from .heads import OWNER_WIDTH, distance_buckets
from .pieces import Pieces

# Chosen on the dev posts.
_LEAST_PROBABILITY = 0.42
_NAMES_A_SIDE = 8
_NEVER = re.compile(rf"{URL}|{HTML_ENTITY}|@\w+|[,;:!?()\n]|\.(?!\w)")
_ASPECT_PROPER = re.compile(r"#?\w(?:.*[\w\u0300-\u036f])?")
_LETTER = re.compile(r"[^\W\d_]")


class Aspect(NamedTuple):
    """`owner` is the number of the name that it belongs to. P(neutral) is 0."""

    start: int
    end: int
    probabilities: np.ndarray
    owner: int | None


def find_aspects(
    text: str, pieces: Pieces, logits: np.ndarray, names: Sequence[Offsets]
) -> list[Offsets]:
    """The aspects in order, none of which overlaps a name."""
    outside, begin, carry_on = softmax(logits[pieces.first_pieces]).T
    inside = outside < 1 - _LEAST_PROBABILITY
    if not inside.any():
        return []
    for start, end in [*names, *(match.span() for match in _NEVER.finditer(text))]:
        first = pieces.word_ends.searchsorted(start, side="right")
        inside[first : pieces.word_starts.searchsorted(end)] = False
    # Words that touch, as in "check-in", can share a row of the encoder and so a tag.
    is_apart = np.append(True, pieces.word_starts[1:] > pieces.word_ends[:-1])
    matches = (
        _ASPECT_PROPER.search(text, pieces.word_starts[first], pieces.word_ends[stop - 1])
        for first, stop in runs_of(inside, ((begin > carry_on) & is_apart).tolist())
    )
    return [match.span() for match in matches if match and _LETTER.search(match[0])]


def choose_owners(
    text: str,
    pieces: Pieces,
    vectors: np.ndarray,
    distance_scores: np.ndarray,
    aspects: Sequence[Offsets],
    names: Sequence[Offsets],
) -> list[int | None]:
    """Each aspect's query meets the keys of the nearest names, and its own key for "no owner"."""
    if not (aspects and names):
        return [None] * len(aspects)
    covered = [pieces.covering(*span) for span in [*names, *aspects]]
    places = np.array([own.start for own in covered])
    queries, keys = np.hsplit(np.array([vectors[own].mean(0) for own in covered]), [OWNER_WIDTH])
    in_order = sorted(range(len(names)), key=names.__getitem__)
    starts = [names[number][0] for number in in_order]

    owners: list[int | None] = []
    for own, (start, _) in enumerate(aspects, len(names)):
        middle = bisect_left(starts, start)
        near = in_order[max(0, middle - _NAMES_A_SIDE) : middle + _NAMES_A_SIDE]
        buckets = distance_buckets(places[[own, *near]] - places[own])
        unowned, *chances = softmax(keys[[own, *near]] @ queries[own] + distance_scores[buckets])
        # The mentions of one name share its probability.
        spellings = [text[slice(*names[number])].lower() for number in near]
        totals: defaultdict[str, float] = defaultdict(float)
        for spelling, chance in zip(spellings, chances, strict=True):
            totals[spelling] += chance
        total, _, best = max(zip(map(totals.__getitem__, spellings), chances, near, strict=True))
        owners.append(best if total > unowned else None)
    return owners
