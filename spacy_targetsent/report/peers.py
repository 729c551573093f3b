"""Which targets can fairly be compared, and how they fare in the posts that name two of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from .records import SIGNS
from .store import OpinionStore

# Fewer posts leave net sentiment uncertain by more than about 30 points.
MIN_RANKED_POSTS = 30

_MAX_MAIN = 12
_N_CANDIDATES = 40
_MIN_SHARE_OF_LARGEST = 0.08
# "Whopper" and "Tom" are rarely named without the brand that they belong to.
_COMPANION_SHARE, _CLEARLY_LARGER = 0.6, 1.5
_MIN_OPPOSED_SHARE = 0.25
_MAX_MATCHUPS = 6
_MIN_MATCHUP_POSTS = 5


@dataclass
class Matchup:
    """The numbers of the posts that favour the first target, neither, and the second."""

    first: str
    second: str
    posts: tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]

    @property
    def counts(self) -> list[int]:
        return list(map(len, self.posts))

    def side_of(self, post: int) -> int | None:
        return self._sides.get(post)

    @cached_property
    def _sides(self) -> dict[int, int]:
        return {post: side for side, posts in enumerate(self.posts) for post in posts.tolist()}


class Peers:
    """The main targets are of one kind, and are talked about often and in their own right."""

    def __init__(self, store: OpinionStore, ranking: Sequence[str]) -> None:
        self._store = store
        self._labels = cache(store.labels)
        self._alike = self._of_leading_kind(ranking[:_N_CANDIDATES])
        self.main: list[str] = []
        for name in self._alike:
            if len(self.main) < _MAX_MAIN and (name in store.asked_for or self._stands_alone(name)):
                self.main.append(name)

    def matchups(self) -> list[Matchup]:
        """Pairs with a main target, by the number of posts that treat the two differently."""
        # A small file has few posts of any kind, and its reader can see as much.
        least = min(_MIN_MATCHUP_POSTS, 1 + self._store.n_posts // 50)
        found = []
        for i, first in enumerate(self._alike):
            for second in self._alike[i + 1 :] if first in self.main else ():
                posts, ours, theirs = self._shared(first, second)
                gaps = np.sign(SIGNS[ours] - SIGNS[theirs])
                n_unequal = int(np.count_nonzero(gaps))
                # A brand and its product are judged alike, and an airport's code is not judged.
                n_opposed = np.count_nonzero(SIGNS[ours] * SIGNS[theirs] < 0)
                is_rival = second in self.main or n_opposed >= _MIN_OPPOSED_SHARE * len(posts)
                sides = (posts[gaps > 0], posts[gaps == 0], posts[gaps < 0])
                n_competitors = len({first, second} & self._store.competitors)
                # A target and its competitor are what was asked about, so they always come first.
                if n_competitors == 1 and len(posts) >= least:
                    found.append((-1, -len(posts), Matchup(first, second, sides)))
                elif n_unequal >= least and is_rival:
                    rank = int(second not in self.main)
                    found.append((rank, -n_unequal, Matchup(first, second, sides)))
        return [item[2] for item in sorted(found, key=lambda item: item[:2])[:_MAX_MATCHUPS]]

    def _of_leading_kind(self, names: Sequence[str]) -> list[str]:
        store = self._store
        sizes: Counter[str] = Counter()
        for name in names[:5]:
            sizes[store.names.kind_of(name)] += store.sizes[name]
        # Places come up in posts about anything, so they lead only by a wide margin.
        kind = max(sizes, key=lambda kind: sizes[kind] / (3 if kind == "place" else 1), default="")
        return [
            name for name in names if name in store.asked_for or store.names.kind_of(name) == kind
        ]

    def _stands_alone(self, name: str) -> bool:
        sizes = self._store.sizes
        size = sizes[name]
        if size < _MIN_SHARE_OF_LARGEST * sizes[self._alike[0]]:
            return False
        larger = [other for other in self.main if sizes[other] >= _CLEARLY_LARGER * size]
        beside = {post for other in larger for post in self._shared(other, name)[0].tolist()}
        return len(beside) <= _COMPANION_SHARE * size

    def _shared(self, one: str, other: str) -> tuple[NDArray[np.int64], ...]:
        """The posts that name both, and their labels toward each."""
        (posts, labels), (other_posts, other_labels) = self._labels(one), self._labels(other)
        at = np.searchsorted(posts, other_posts).clip(max=len(posts) - 1)
        is_shared = posts[at] == other_posts
        return other_posts[is_shared], labels[at[is_shared]], other_labels[is_shared]
