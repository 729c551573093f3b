"""The posts that the page carries: all that fit, and otherwise some of every part."""

import heapq
import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .opinions import narrowed
from .records import PostOpinion
from .themes.assignment import Membership

MAX_BYTES = 6_000_000
NAME, THEME_WORD = "name", "term"

_MAX_SHOWN_LENGTH = 1200
_BYTES_BESIDE_TEXT = 100


class ShownPost(NamedTuple):
    target: str
    opinion: PostOpinion
    period: int
    groups: list[int]
    memberships: list[Membership]


class Showcase:
    """Keeps the posts with the lowest `urgency` numbers, within a budget of bytes."""

    def __init__(self, max_bytes: float = MAX_BYTES) -> None:
        self.max_bytes = max_bytes
        self._heap: list[tuple[float, int, int, ShownPost]] = []
        self._insisted: defaultdict[str, set[int]] = defaultdict(set)
        self._size = 0
        self._refused = float("inf")
        self.n_offered = 0

    def insist_on(self, target: str, posts: Iterable[int]) -> None:
        self._insisted[target].update(posts)

    def offer(
        self,
        urgency: float,
        target: str,
        opinion: PostOpinion,
        period: int,
        groups: list[int],
        memberships: list[Membership],
    ) -> None:
        self.n_offered += 1
        if opinion.post in self._insisted[target]:
            urgency = 0
        if urgency and urgency >= self._refused:
            return
        size = (
            len(opinion.passage[:_MAX_SHOWN_LENGTH].encode("utf-8", "replace")) + _BYTES_BESIDE_TEXT
        )
        post = ShownPost(target, opinion, period, groups, memberships)
        heapq.heappush(self._heap, (-urgency, -self.n_offered, size, post))
        self._size += size
        while self._size > self.max_bytes:
            least_urgent, _, size, _ = heapq.heappop(self._heap)
            self._size -= size
            self._refused = -least_urgent

    def posts(self) -> list[ShownPost]:
        """The most needed first."""
        return [item[-1] for item in sorted(self._heap, key=lambda item: item[:2], reverse=True)]


def marked_text(
    opinion: PostOpinion, memberships: Sequence[Membership] = ()
) -> list[tuple[str, str]]:
    """The post as runs of text, each plain, a name, a theme's word or an aspect's sentiment."""
    # The themes' words take the place of the other names, so that narrowing moves them too.
    opinion = opinion._replace(others=[(m.term.start, m.term.end) for m in memberships])
    if len(opinion.passage) > _MAX_SHOWN_LENGTH:
        opinion = narrowed(opinion, opinion.others, _MAX_SHOWN_LENGTH)
    text = opinion.passage
    marks = [(*place, NAME) for place in opinion.places]
    marks += [*opinion.aspects, *((*place, THEME_WORD) for place in opinion.others)]
    runs, done = [], 0
    for start, end, kind in sorted(marks, key=lambda mark: mark[0]):
        if start >= done:
            runs += [(text[done:start], ""), (text[start:end], kind)]
            done = end
    runs.append((text[done:], ""))
    # Exports spell "&" as "&amp;". What this yields is only ever shown as text.
    return [(html.unescape(run), kind) for run, kind in runs if run]
