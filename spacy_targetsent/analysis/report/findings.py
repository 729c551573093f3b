"""Everything that the report says, gathered in two passes whatever the number of mentions."""

import heapq
import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from ...labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from ...text import URL
from ..dates import DayOrder, parse_date
from ..tally import Shares, Tally, post_labels, target_key
from .results import Post, ResultFile

N_LISTED = 200
# These get a trend, evidence words and more examples.
N_FEATURED = 6
POLES = (POSITIVE, NEGATIVE)

_N_COMPARED = 30
_EXAMPLES_FEATURED, _EXAMPLES_LISTED = 4, 1
_SAMPLE_SIZE = 50
_PASSAGE_REACH = 280
_FAVOUR = {NEGATIVE: -1, NEUTRAL: 0, MIXED: 0, POSITIVE: 1}
_NOT_WORDING = re.compile(rf"^rt @\w+|{URL}|\W")


class Quote(NamedTuple):
    """The passage around a mention. Quotes sort by strength."""

    strength: float
    # The start of its wording, which retweets and cut-off copies share.
    wording: str
    text: str
    start: int
    end: int
    label: str
    date: str
    author: str
    id: str


@dataclass
class Target:
    name: str
    shares: Shares
    is_featured: bool
    by_hour: defaultdict[datetime, Shares] = field(default_factory=lambda: defaultdict(Shares))
    # For each pole: a heap of the strongest quotes, and a random sample to draw evidence from.
    strongest: dict[str, list[Quote]] = field(default_factory=lambda: {p: [] for p in POLES})
    sample: dict[str, list[Quote]] = field(default_factory=lambda: {p: [] for p in POLES})
    n_seen: Counter[str] = field(default_factory=Counter)


class Matchup(NamedTuple):
    """Posts that name both targets, by which of them is seen more favourably."""

    first: str
    second: str
    n_first: int
    n_even: int
    n_second: int


@dataclass
class Findings:
    targets: list[Target]
    n_targets: int
    n_posts: int
    n_undated: int = 0
    period: tuple[datetime, datetime] | None = None
    matchups: list[Matchup] = field(default_factory=list)


def gather_findings(files: Sequence[ResultFile], day_first: bool | None = None) -> Findings:
    tally, n_posts, day_orders = Tally(), 0, []
    for file in files:
        order = DayOrder()
        for post in file:
            n_posts += 1
            tally.add_post(post.results)
            order.see(post.date)
        day_orders.append(order.is_day_first() if day_first is None else day_first)
    ranking, n_targets = tally.ranked(N_LISTED)
    targets = [Target(*item, rank < N_FEATURED) for rank, item in enumerate(ranking)]
    details = _Details(Findings(targets, n_targets, n_posts))
    for file, is_day_first in zip(files, day_orders, strict=True):
        for post in file:
            details.add(post, None if post.date is None else parse_date(post.date, is_day_first))
    return details.finish()


class _Details:
    """The second pass, which looks only at the listed targets."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.ranks = {target_key(target.name): i for i, target in enumerate(findings.targets)}
        self.outcomes: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        self.random = random.Random(0)

    def add(self, post: Post, moment: datetime | None) -> None:
        findings = self.findings
        if moment is None:
            findings.n_undated += 1
        else:
            first, last = findings.period or (moment, moment)
            findings.period = min(first, moment), max(last, moment)
        labels = {
            self.ranks[key]: label
            for key, (_, label) in post_labels(post.results).items()
            if key in self.ranks
        }
        for rank, label in labels.items():
            target = findings.targets[rank]
            if moment and target.is_featured:
                target.by_hour[moment.replace(minute=0, second=0, microsecond=0)][label] += 1
            if label in POLES and post.text:
                self._consider_quote(target, post, label, moment)
        for one, other in combinations(sorted(rank for rank in labels if rank < _N_COMPARED), 2):
            gap = _FAVOUR[labels[one]] - _FAVOUR[labels[other]]
            self.outcomes[one, other][(gap > 0) - (gap < 0)] += 1

    def finish(self) -> Findings:
        names = [target.name for target in self.findings.targets]
        self.findings.matchups = [
            Matchup(names[one], names[other], counts[1], counts[0], counts[-1])
            for (one, other), counts in self.outcomes.items()
        ]
        # Pairs that are always treated alike, like a speaker and its maker, are no rivals.
        self.findings.matchups.sort(key=lambda m: (-m.n_first - m.n_second, -m.n_even))
        return self.findings

    def _consider_quote(
        self, target: Target, post: Post, label: str, moment: datetime | None
    ) -> None:
        key = target_key(target.name)
        result = max(
            (r for r in post.results if r["sentiment"] == label and target_key(r["target"]) == key),
            key=lambda r: abs(r["score"]),
        )
        strongest, sample = target.strongest[label], target.sample[label]
        is_full = len(strongest) == (_EXAMPLES_FEATURED if target.is_featured else _EXAMPLES_LISTED)
        is_strong = not is_full or abs(result["score"]) > strongest[0].strength
        # Reservoir sampling: every post so far has the same chance of being in the sample.
        target.n_seen[label] += 1
        slot = int(self.random.random() * target.n_seen[label])
        is_sampled = target.is_featured and slot < _SAMPLE_SIZE
        if not (is_strong or is_sampled):
            return
        quote = _quote(post, result, moment)
        if is_strong and all(other.wording != quote.wording for other in strongest):
            (heapq.heapreplace if is_full else heapq.heappush)(strongest, quote)
        if is_sampled and len(sample) < _SAMPLE_SIZE:
            sample.append(quote)
        elif is_sampled:
            sample[slot] = quote


def _quote(post: Post, result: dict, moment: datetime | None) -> Quote:
    start, end = result["start"], result["end"]
    first, stop = max(0, start - _PASSAGE_REACH), end + _PASSAGE_REACH
    lead = "…" if first else ""
    text = lead + post.text[first:stop] + ("…" if stop < len(post.text) else "")
    shift = len(lead) - first
    return Quote(
        abs(result["score"]),
        _NOT_WORDING.sub("", text.lower())[:50],
        *(text, start + shift, end + shift, result["sentiment"]),
        *(f"{moment.day} {moment:%b %Y}" if moment else "", post.author[:60], post.id[:60]),
    )
