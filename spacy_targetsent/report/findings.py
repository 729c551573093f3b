"""Everything that the report says."""

import math
import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..analysis.tally import Shares
from ..labels import NEGATIVE, POSITIVE
from .changes import Change, Counts
from .checks import Checks
from .correction import Correction, correct
from .peers import MIN_RANKED_POSTS, Matchup, Peers
from .records import LABELS, SIGNS
from .showcase import Showcase
from .store import OpinionStore
from .tallying import Axes, Cell, TargetTally, Theme, ThemeSide
from .timeline import Period, Timeline, choose_timeline

N_LISTED = 200

_MIN_DISSENT, _MIN_DISSENT_RATE = 4, 0.6
_MAX_GROUPS = 20
_MAX_OWN_NAMES = 5
_NO_VALUE, _OTHER_GROUPS = "(empty)", "(all others)"
_MATCHUP_POSTS_SHOWN = 20


@dataclass
class Standing:
    """Net sentiment with its 95% interval, from -1 to 1, and the shares of `LABELS`."""

    posts: int
    shares: NDArray[np.float64]
    net: float
    low: float
    high: float

    @classmethod
    def of(cls, counts: Counts) -> "Standing":
        shares = Shares(dict(zip(LABELS, counts.tolist(), strict=True)))
        return cls(shares.total(), counts / shares.total(), shares.net, *shares.net_interval())

    def differs_from(self, other: "Standing") -> bool:
        """Whether the gap between the two is beyond chance."""
        margins = [(standing.high - standing.low) / 2 for standing in (self, other)]
        return abs(self.net - other.net) > math.hypot(*margins)


@dataclass
class TargetFindings:
    name: str
    kind: str
    tally: TargetTally
    correction: Correction | None = None

    @cached_property
    def themes(self) -> list[Theme]:
        """The most posts first."""
        shared = [theme for theme in self.tally.themes if theme.is_shared]
        return sorted(shared, key=lambda theme: (-theme.posts, theme.name))

    @property
    def changes(self) -> list[Change]:
        return self.tally.changes

    @cached_property
    def by_model(self) -> Standing:
        return Standing.of(self.tally.counts())

    @cached_property
    def standing(self) -> Standing:
        if (fixed := self.correction) is None:
            return self.by_model
        return Standing(self.by_model.posts, fixed.shares, fixed.net, fixed.low, fixed.high)

    @property
    def is_ranked(self) -> bool:
        return self.tally.is_main and self.standing.posts >= MIN_RANKED_POSTS

    @cached_property
    def complaints(self) -> list[ThemeSide]:
        return self._sides(NEGATIVE)

    @cached_property
    def praise(self) -> list[ThemeSide]:
        return self._sides(POSITIVE)

    @cached_property
    def groups(self) -> dict[int, Standing]:
        numbers = sorted(set(self.tally.axes.groups.values()))
        counts = {number: self.tally.counts(Cell(group=number)) for number in numbers}
        return {number: Standing.of(row) for number, row in counts.items() if row.any()}

    @cached_property
    def spellings(self) -> list[tuple[str, int]]:
        """Those that differ only in case are one, under the commonest."""
        usual: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for spelling, count in sorted(self.tally.spellings.items(), key=lambda x: (-x[1], x[0])):
            counts[usual.setdefault(spelling.casefold(), spelling)] += count
        return counts.most_common()

    def _sides(self, pole: str) -> list[ThemeSide]:
        """The themes that lean this way, and those that really divide people; most posts first.

        The few happy posts about a delay are mostly the model's errors.
        """
        label, counts = LABELS.index(pole), self.tally.counts()
        usual = counts[label] / max(1, counts @ SIGNS**2)
        sides = [
            side
            for theme in self.themes
            if (side := theme.sides[pole]) is theme.main_side
            or side.posts >= max(_MIN_DISSENT, _MIN_DISSENT_RATE * usual * theme.counts @ SIGNS**2)
        ]
        return sorted(sides, key=lambda side: -side.posts)


@dataclass
class CheckSummary:
    n_matched: int
    n_agreed: int
    n_unmatched: int
    n_blank: int


@dataclass
class Findings:
    """`targets` has the most posts first."""

    n_posts: int
    n_copies: int
    n_overlapping: int
    n_targets: int
    n_undated: int
    is_distinct: bool
    timeline: Timeline | None
    group_names: list[str]
    showcase: Showcase
    matchups: list[Matchup]
    targets: list[TargetFindings] = field(default_factory=list)
    checked: CheckSummary | None = None

    @property
    def main(self) -> list[TargetFindings]:
        return [target for target in self.targets if target.tally.is_main]

    @property
    def has_trend(self) -> bool:
        return len(self.timeline or ()) > 1


def gather_findings(
    store: OpinionStore,
    *,
    period: Period | None = None,
    lang: str | None = None,
    checks: Checks | None = None,
    showcase: Showcase | None = None,
) -> Findings:
    ranking = store.ranking()
    peers = Peers(store, ranking)
    timeline = choose_timeline(store.moments, period)
    n_dated = int(np.sum(timeline.positions(store.moments) >= 0)) if timeline else 0
    group_names, group_numbers = _groups(store.group_sizes)
    if store.is_grouped_by_file:
        group_names = _without_folder(group_names)
    findings = Findings(
        *(store.n_posts, store.n_copies, store.n_overlapping, len(ranking)),
        *(store.n_posts - n_dated, store.counting.distinct, timeline, group_names),
        *(showcase or Showcase(), peers.matchups()),
    )
    for matchup in findings.matchups:
        for posts in matchup.posts:
            findings.showcase.insist_on(matchup.first, posts[:_MATCHUP_POSTS_SHOWN].tolist())
    for name in ranking[:N_LISTED]:
        axes = Axes(timeline, group_numbers)
        tally = TargetTally(name, axes, findings.showcase, is_main=name in peers.main)
        tally.read(
            store.opinions(name), lang, [name, *dict(store.names.spellings(name)[:_MAX_OWN_NAMES])]
        )
        findings.targets.append(TargetFindings(name, store.names.kind_of(name), tally))
    if checks is not None:
        findings.checked = _apply_checks(checks, findings.targets, store)
    return findings


def _groups(sizes: Mapping[str, int]) -> tuple[list[str], dict[str, int]]:
    """The groups' names, in their natural order, and the group that each value belongs to."""
    if not any(sizes):
        return [], {}
    # "Spain" and "spain" are one group, under the commoner spelling.
    spellings: dict[str, list[str]] = {}
    for value in sorted(sizes, key=lambda value: (-sizes[value], value)):
        spellings.setdefault(value.casefold(), []).append(value)
    alike = sorted(spellings.values(), key=lambda values: -sum(sizes[value] for value in values))
    shown = sorted(alike[:_MAX_GROUPS], key=lambda values: _natural_order(values[0]))
    names = [values[0] or _NO_VALUE for values in shown]
    numbers = dict.fromkeys(sizes, len(shown))
    numbers.update({value: i for i, values in enumerate(shown) for value in values})
    return names + [_OTHER_GROUPS] * (len(alike) > len(shown)), numbers


def _without_folder(paths: list[str]) -> list[str]:
    """The folder that all the files share says nothing, and may say too much about their owner."""
    files = [path for path in paths if path not in (_NO_VALUE, _OTHER_GROUPS)]
    folder = re.sub(r"[^/\\]*$", "", os.path.commonprefix(files))
    return [path.removeprefix(folder) for path in paths]


def _natural_order(value: str) -> tuple:
    """ "wave 2" comes before "wave 10", and the empty value last."""
    parts = re.split(r"([0-9]{1,18})", value.casefold())
    return not value, [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _apply_checks(
    checks: Checks, targets: list[TargetFindings], store: OpinionStore
) -> CheckSummary:
    posts = checks.match(store)
    n_matched = sum(len(own.checked) for own in posts.values())
    if not n_matched:
        raise ValueError(
            "None of the checked posts is in these results. Give `report` the result files, "
            "--aliases and --exclude that you gave to `sample`."
        )
    corrections = correct(posts)
    for target in targets:
        target.correction = corrections.get(target.name)
    n_agreed = sum(int(np.sum(own.labels[own.checked] == own.truths)) for own in posts.values())
    return CheckSummary(n_matched, n_agreed, len(checks.rows) - n_matched, checks.n_blank)
