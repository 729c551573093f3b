"""Counts of sentiment toward targets, across posts."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ..labels import NEGATIVE, POSITIVE
from ..names.entries import usual_spelling
from ..names.keys import name_key
from ..tone import overall_tone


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


def post_labels(results: Iterable[Mapping[str, Any]]) -> dict[str, tuple[str, str]]:
    """For each target of one post, by key: its spelling there and the post's label toward it.

    Rows of aspects count for their target and aspect together.
    """
    found: dict[str, tuple[str, list[tuple[str, float]]]] = {}
    for result in results:
        name = ": ".join(filter(None, (result["target"], result.get("aspect"))))
        _, mentions = found.setdefault(name_key(name), (name, []))
        mentions.append((result["sentiment"], result["score"]))
    return {key: (name, overall_tone(mentions)) for key, (name, mentions) in found.items()}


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
            totals[name_key(name)] += count
        top = {key: (Counter[str](), Shares()) for key, _ in totals.most_common(limit)}
        for (name, label), count in self._counts.items():
            if (key := name_key(name)) in top:
                spellings, shares = top[key]
                spellings[name] += count
                shares[label] += count
        return [(usual_spelling(names), shares) for names, shares in top.values()], len(totals)
