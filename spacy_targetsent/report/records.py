"""A post as the report holds it, and what it says about one target."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from ..spans import Offsets

# The order of every array of counts, and of the page's bars.
LABELS = (POSITIVE, NEUTRAL, MIXED, NEGATIVE)
# What a post with each label adds to net sentiment.
SIGNS = np.array([1, 0, 0, -1])


class JudgedStretch(NamedTuple):
    """An aspect: the words at these offsets, and the sentiment toward them."""

    start: int
    end: int
    sentiment: str


class ScoredName(NamedTuple):
    """One result row. `place` is None for a subject that the text does not name."""

    target: str
    mention: str
    entity_type: str
    place: Offsets | None
    sentiment: str
    score: float
    aspects: tuple[JudgedStretch, ...] = ()


@dataclass(slots=True)
class ResultPost:
    """An input row with its results. `moment` is in minutes since 1970, in UTC."""

    source: tuple[int, str]
    text: str
    moment: int | None
    author: str
    id: str
    groups: tuple[str, ...]
    names: list[ScoredName]
    n_copies: int = 0


class PostOpinion(NamedTuple):
    """What one post says about one target. `post` is the post's number, in no meaningful order.

    The offsets index `passage`: the whole of a short post, or a long one's sentences on the target.
    `foreign` has the aspects of other targets, and `others` their names.
    """

    post: int
    label: str
    passage: str
    places: list[Offsets]
    aspects: list[JudgedStretch]
    foreign: list[Offsets]
    others: list[Offsets]
    moment: int | None
    author: str
    id: str
    groups: tuple[str, ...]
    n_copies: int
    score: float
