"""How well each term explains why a target's posts are positive or negative."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...labels import NEGATIVE, POSITIVE
from .reading import TermsOfPost
from .terms import is_matter, vocabulary

# A term of at least this strength is a likely reason wherever it stands.
STRONG = 0.55

_MAX_CANDIDATES = 400
_MIN_SHARE = 0.004
# A word in more of a target's posts than this is what they are all about: "flight", "app".
_BROAD_SHARE = 0.2
_MIN_ASPECT_RATE = 0.4
_MIN_CONTRAST, _MIN_WORD_CONTRAST = 0.5, 0.7
_MATTER_STRENGTH = 0.5


class Candidate(NamedTuple):
    """`strength` says, from 0 to 1, how surely a post with the term has it for its reason.

    A story is another name that much of the praise or blame turns on, such as a partner in a
    failed promotion.
    """

    key: str
    pole: str
    strength: float
    is_broad: bool = False
    is_story: bool = False


def rank_candidates(
    posts: Sequence[TermsOfPost], holders: Mapping[str, Sequence[int]]
) -> list[Candidate]:
    """The terms that can be a theme, by the number of posts that they explain."""
    labels = Counter(post.opinion.label for post in posts)
    least = {
        pole: max(2 if labels[pole] < 100 else 3, _MIN_SHARE * labels[pole])
        for pole in (NEGATIVE, POSITIVE)
    }
    fewest = min(least.values())
    scored = []
    for key, indices in holders.items():
        if len(indices) < fewest:
            continue
        holding = [posts[i] for i in indices]
        for pole, n_posts in Counter(post.sentiment_of(key) for post in holding).items():
            if n_posts >= least.get(pole, math.inf):
                candidate = _weigh(key, pole, holding, labels)
                if candidate.strength:
                    scored.append((-n_posts * candidate.strength, candidate))
    return [candidate for _, candidate in sorted(scored)[:_MAX_CANDIDATES]]


def _weigh(key: str, pole: str, holding: Sequence[TermsOfPost], labels: Counter[str]) -> Candidate:
    n_posts = len(holding)
    n_inside = sum(post.opinion.label == pole for post in holding)
    contrast = _contrast(n_inside, n_posts - n_inside, labels[pole], labels.total())
    aspect_rate = sum(key in post.judged for post in holding) / n_posts
    is_broad = n_posts > max(20, _BROAD_SHARE * labels.total()) and contrast < _MIN_CONTRAST
    if is_matter(key):
        return Candidate(key, pole, max(_MATTER_STRENGTH, contrast, aspect_rate), is_broad)
    if aspect_rate >= _MIN_ASPECT_RATE:
        return Candidate(key, pole, max(_MIN_CONTRAST, contrast, aspect_rate), is_broad)

    # Without an aspect to vouch for it, a term must set its side apart. A phrase is better than a
    # word, and a rare word than an everyday one.
    words = holding[0].wording(key).split()
    is_everyday = all(map(vocabulary(holding[0].lang).is_everyday, (words[0], words[-1])))
    is_large = n_inside >= max(10, 0.1 * labels[pole])
    # Many posts report a scandal in neutral words, but few praise it.
    other = POSITIVE if pole == NEGATIVE else NEGATIVE
    n_against = sum(post.opinion.label == other for post in holding)
    is_name = sum(key in post.naming for post in holding) > 0.3 * n_posts
    if (is_name or " " in key) and 3 * n_inside >= n_posts:
        n_judging = labels[pole] + labels[other]
        contrast = max(contrast, _contrast(n_inside, n_against, labels[pole], n_judging))
    if is_name:
        is_story = is_large and contrast >= _MIN_CONTRAST
        return Candidate(key, pole, contrast * is_story, is_story=is_story)
    if " " not in key:
        weight = 1 if is_large else 0 if is_everyday else 0.5
        return Candidate(key, pole, contrast * weight * (contrast >= _MIN_WORD_CONTRAST))
    weight = 1 if is_large else 0.5 if is_everyday else 0.8
    return Candidate(key, pole, contrast * weight * (contrast >= _MIN_CONTRAST))


def _contrast(n_inside: int, n_outside: int, n_side: int, n_all: int) -> float:
    """The share of a term's posts on one side that its rate in the other posts cannot explain.

    It is a lower bound, so that a rare word does not stand out by chance.
    """
    if not n_inside or n_all == n_side:
        return 0
    outside, rest = n_outside + 0.5, n_all - n_side + 0.5
    ratio = (n_inside / n_side) / (outside / rest)
    error = math.sqrt(1 / n_inside - 1 / n_side + max(0, 1 / outside - 1 / rest))
    return max(0, 1 - math.exp(error) / ratio)
