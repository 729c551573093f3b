"""One pass over a target's opinions: its themes, its counts and the posts to show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ..labels import NEGATIVE, POSITIVE
from .changes import Change, Counts, find_changes, net_of
from .records import LABELS, PostOpinion
from .showcase import Showcase
from .themes.assignment import Membership, ThemeIndex, typical_posts
from .themes.discovery import discover_themes
from .themes.reading import TermsOfPost, ThemeReader
from .themes.standouts import standout_words
from .timeline import UNDATED, Timeline

ANY = -1

# Themes are chosen on a random sample of this size, and then counted in all posts.
_DISCOVERY_POSTS, _DISCOVERY_CHARACTERS = 10_000, 3_000_000
_THEMES_A_SIDE = {True: 12, False: 5}
_N_EXAMPLES = {True: 3, False: 1}
_CHUNK = 2000
_LABEL_NUMBERS = {label: i for i, label in enumerate(LABELS)}
_SIGN = {POSITIVE: 1, NEGATIVE: -1}


class Cell(NamedTuple):
    """A part of a target's posts that the page can show. `ANY` leaves a side open."""

    theme: int = ANY
    period: int = ANY
    group: int = ANY


class TypicalPost(NamedTuple):
    opinion: PostOpinion
    membership: Membership


@dataclass
class ThemeSide:
    """The posts that praise a theme, or those that complain about it.

    `label` indexes `LABELS`, and `points` is their part of the target's net sentiment.
    """

    theme: "Theme"
    label: int
    points: float = 0
    examples: list[TypicalPost] = field(default_factory=list)

    @property
    def posts(self) -> int:
        return int(self.theme.counts[self.label])


class Theme:
    def __init__(self, number: int, name: str, wordings: list[str]) -> None:
        self.number, self.name, self.wordings = number, name, wordings
        self.counts: Counts = np.zeros(len(LABELS), np.int64)
        self.sides = {pole: ThemeSide(self, _LABEL_NUMBERS[pole]) for pole in _SIGN}

    @property
    def posts(self) -> int:
        return int(self.counts.sum())

    @property
    def net(self) -> float:
        return net_of(self.counts)

    @property
    def points(self) -> float:
        return sum(side.points for side in self.sides.values())

    @property
    def is_shared(self) -> bool:
        """One post is no theme."""
        return self.main_side.posts > 1

    @property
    def main_side(self) -> ThemeSide:
        return self.sides[POSITIVE if self.net > 0 else NEGATIVE]


class Axes(NamedTuple):
    """What the posts of every target are split by. `groups` numbers the values of `--by`."""

    timeline: Timeline | None
    groups: Mapping[str, int]


class TargetTally:
    """`cells` has the numbers of posts by label, for each theme, period and group."""

    def __init__(self, name: str, axes: Axes, showcase: Showcase, *, is_main: bool) -> None:
        self.name, self.axes, self.is_main = name, axes, is_main
        self.cells: defaultdict[tuple[int, int, int], list[int]] = defaultdict(
            lambda: [0] * len(LABELS)
        )
        self.themes: list[Theme] = []
        self.changes: list[Change] = []
        self.spellings: Counter[str] = Counter()
        self.n_copies = 0
        self._showcase = showcase

    def read(self, opinions: Iterator[PostOpinion], lang: str | None, names: Sequence[str]) -> None:
        """`names` are the target's own, which are no theme."""
        opening = list(_opening(opinions))
        reader = ThemeReader(opening, lang, names)
        sample = list(map(reader.read, opening))
        found = discover_themes(sample, _THEMES_A_SIDE[self.is_main])
        self.themes = [Theme(i, words.name, words.wordings) for i, words in enumerate(found)]
        index = ThemeIndex(found)
        self._choose_examples(sample, index)
        posts = chain(sample, map(reader.read, opinions))
        while chunk := list(islice(posts, _CHUNK)):
            for post, period in zip(chunk, self._periods(chunk), strict=True):
                self._add(post.opinion, period, index.memberships(post))
        for theme in self.themes:
            theme.counts = self.counts(Cell(theme.number))
            for side in theme.sides.values():
                side.points /= self.counts().sum()
        trends = {
            theme.number: self.trend(theme.number) for theme in self.themes if theme.is_shared
        }
        self.changes = [self._explained(c, sample) for c in find_changes(self.trend(), trends)]

    def counts(self, cell: Cell = Cell()) -> Counts:  # noqa: B008
        return np.array(self.cells.get(cell) or [0] * len(LABELS))

    def trend(self, theme: int = ANY) -> Counts:
        n_periods, none = len(self.axes.timeline or ()), [0] * len(LABELS)
        rows = [self.cells.get((theme, period, ANY), none) for period in range(n_periods)]
        return np.array(rows, np.int64).reshape(-1, len(LABELS))

    def _choose_examples(self, sample: Sequence[TermsOfPost], index: ThemeIndex) -> None:
        sides: defaultdict[tuple[int, str], dict[TermsOfPost, Membership]] = defaultdict(dict)
        # A post about one thing shows its theme best.
        read = [(post, index.memberships(post)) for post in sample]
        focused = {post for post, memberships in read if len(memberships) == 1}
        for post, memberships in read:
            for membership in memberships:
                sides[membership.theme, membership.sentiment][post] = membership
        for theme in self.themes:
            for pole, side in theme.sides.items():
                posts = sides[theme.number, pole]
                typical = typical_posts(
                    [p for p in posts if p in focused] or list(posts), _N_EXAMPLES[self.is_main]
                )
                side.examples = [TypicalPost(post.opinion, posts[post]) for post in typical]
                self._showcase.insist_on(self.name, [post.opinion.post for post in typical])

    def _explained(self, change: Change, sample: Sequence[TermsOfPost]) -> Change:
        if change.theme is not None:
            return change
        pole = POSITIVE if change.net > change.usual else NEGATIVE
        during, rest = [], []
        for post, period in zip(sample, self._periods(sample), strict=True):
            if not change.first <= period <= change.last:
                rest.append(post)
            elif post.opinion.label == pole:
                during.append(post)
        return change._replace(words=tuple(standout_words(during, rest)))

    def _periods(self, posts: Sequence[TermsOfPost]) -> list[int]:
        if self.axes.timeline is None:
            return [ANY] * len(posts)
        moments = [UNDATED if p.opinion.moment is None else p.opinion.moment for p in posts]
        return self.axes.timeline.positions(np.array(moments, np.int64)).tolist()

    def _add(self, opinion: PostOpinion, period: int, memberships: list[Membership]) -> None:
        self.n_copies += opinion.n_copies
        self.spellings.update({opinion.passage[start:end] for start, end in opinion.places})
        # A post's weight is split among the themes on its side, so that the points add up.
        if opinion.label in _SIGN:
            agreeing = [m.theme for m in memberships if m.sentiment == opinion.label]
            for theme in agreeing:
                self.themes[theme].sides[opinion.label].points += _SIGN[opinion.label] / len(
                    agreeing
                )

        groups = sorted({self.axes.groups[g] for g in opinion.groups}) if self.axes.groups else []
        parts = [(ANY, ANY), *((ANY, group) for group in groups)]
        if period != ANY:
            parts.append((period, ANY))
        urgency = self._count(ANY, opinion.label, parts)
        for theme, sentiment, _ in memberships:
            urgency = min(urgency, self._count(theme, sentiment, parts))
        urgency *= 1 if self.is_main else 5
        self._showcase.offer(urgency, self.name, opinion, period, groups, memberships)

    def _count(self, theme: int, label: str, parts: Sequence[tuple[int, int]]) -> float:
        """Count a post in its cells. The result is 0 if one of them has no other post to show,
        and grows with the number that they all have."""
        number, urgency = _LABEL_NUMBERS[label], float("inf")
        for period, group in parts:
            counts = self.cells[theme, period, group]
            is_split, has_theme = period != ANY or group != ANY, theme != ANY
            if any(counts) or (is_split and has_theme):
                # People read further into a whole target or theme than into one day of it.
                weight = (2 if has_theme else 1) if is_split else (0.25 if has_theme else 0.1)
                urgency = min(urgency, (counts[number] + 0.5) * weight)
            else:
                urgency = 0
            counts[number] += 1
        return urgency


def _opening(opinions: Iterator[PostOpinion]) -> Iterator[PostOpinion]:
    length = 0
    for opinion in islice(opinions, _DISCOVERY_POSTS):
        yield opinion
        length += len(opinion.passage)
        if length >= _DISCOVERY_CHARACTERS:
            return
