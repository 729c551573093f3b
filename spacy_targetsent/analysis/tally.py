"""Counts of sentiment toward targets, across posts."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..extensions import overall_label
from ..labels import NEGATIVE, POSITIVE, SIGILS
from ..names.grouping import name_key


class Shares(Counter[str]):
    """Numbers of posts by their label toward a target, which may be "mixed"."""

    def share(self, label: str) -> float:
        return self[label] / self.total()

    @property
    def net(self) -> float:
        """The positive share less the negative share, from -1 to 1."""
        return self.share(POSITIVE) - self.share(NEGATIVE)

    def net_interval(self) -> tuple[float, float]:
        """A 95% interval for `net`. Half a post is added to each side and one between them
        (Agresti & Min 2005), which keeps it honest for a handful of posts."""
        n_posts = self.total() + 2
        positive, negative = (self[POSITIVE] + 0.5) / n_posts, (self[NEGATIVE] + 0.5) / n_posts
        centre = positive - negative
        margin = 1.96 * math.sqrt((positive + negative - centre**2) / n_posts)
        return max(-1, min(centre - margin, self.net)), min(1, max(centre + margin, self.net))


@lru_cache(maxsize=20_000)
def target_key(name: str) -> str:
    """Across posts, "Google Home", "google home" and "#GoogleHome" are one target."""
    return name_key(name).replace(" ", "")


def post_labels(results: Iterable[Mapping[str, Any]]) -> dict[str, tuple[str, str]]:
    """For each target of one post, by key: its spelling there and the post's label toward it."""
    found: dict[str, tuple[str, set[str]]] = {}
    for result in results:
        _, labels = found.setdefault(target_key(result["target"]), (result["target"], set()))
        labels.add(result["sentiment"])
    return {key: (name, overall_label(labels)) for key, (name, labels) in found.items()}


class Tally:
    """Every target's posts. A post counts once for a target, however often it names it."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def add_post(self, results: Iterable[Mapping[str, Any]]) -> None:
        self._counts.update(post_labels(results).values())

    def ranked(self, limit: int) -> tuple[list[tuple[str, Shares]], int]:
        """The targets with the most posts, each in its usual spelling; and how many there are."""
        totals: Counter[str] = Counter()
        for (name, _), count in self._counts.items():
            totals[target_key(name)] += count
        top = {key: (Counter[str](), Shares()) for key, _ in totals.most_common(limit)}
        for (name, label), count in self._counts.items():
            if (key := target_key(name)) in top:
                spellings, shares = top[key]
                # A bare name reads better than a tag, so it needs fewer votes.
                spellings[name] += count * (1 if name[0] in SIGILS else 4)
                shares[label] += count
        ranking = [(spellings.most_common(1)[0][0], shares) for spellings, shares in top.values()]
        return ranking, len(totals)
