"""Everything that the report says, gathered in two passes whatever the number of mentions."""

import heapq
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from ..analysis.tally import Shares, Tally, post_labels, target_key
from ..labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from ..tables.dates import DayOrder, parse_date
from ..text import URL
from .results import Post, ResultFile

N_LISTED = 200
# These get a trend, evidence words and more examples.
N_FEATURED = 6
POLES = (POSITIVE, NEGATIVE)

_N_COMPARED = 50
_EXAMPLES_FEATURED, _EXAMPLES_LISTED = 4, 1
_SAMPLE_SIZE = 50
_PASSAGE_REACH = 280
_FAVOUR = {NEGATIVE: -1, NEUTRAL: 0, MIXED: 0, POSITIVE: 1}
# An airline and an airport are often named together, but are no rivals. The rest are brands.
_KINDS = {"PERSON": "person", "PER": "person", **dict.fromkeys(("LOC", "GPE", "FAC"), "place")}
_NOT_WORDING = re.compile(rf"^rt @\w+|{URL}|\W+")


class Quote(NamedTuple):
    """The passage around a mention. Quotes sort by strength."""

    strength: float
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
    n_distinct: int
    is_featured: bool = False
    by_hour: defaultdict[datetime, Shares] = field(default_factory=lambda: defaultdict(Shares))
    # For each pole: a heap of the strongest quotes, and a random sample to draw evidence from.
    strongest: dict[str, list[Quote]] = field(default_factory=lambda: {p: [] for p in POLES})
    sample: dict[str, list[Quote]] = field(default_factory=lambda: {p: [] for p in POLES})
    n_seen: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def kind(self) -> str:
        return self.kinds.most_common(1)[0][0]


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


def gather_findings(
    files: Sequence[ResultFile], day_first: bool | None = None, *, distinct: bool = False
) -> Findings:
    """With `distinct`, a post's reposts and copies are left out."""

    def posts() -> Iterator[tuple[int, Post, bool]]:
        seen = set()
        for number, file in enumerate(files):
            for post in file:
                wording = _wording(post.text)
                is_copy = bool(wording) and hash(wording) in seen
                seen.add(hash(wording))
                if not (is_copy and distinct):
                    yield number, post, is_copy

    tally, n_posts, orders = Tally(), 0, [DayOrder() for _ in files]
    n_distinct: Counter[str] = Counter()
    for number, post, is_copy in posts():
        n_posts += 1
        tally.add_post(post.results)
        n_distinct.update(() if is_copy else post_labels(post.results).keys())
        orders[number].see(post.date)
    day_firsts = [order.is_day_first() if day_first is None else day_first for order in orders]
    ranking, n_targets = tally.ranked(N_LISTED)
    targets = [Target(name, shares, n_distinct[target_key(name)]) for name, shares in ranking]
    # One advert that was reposted a thousand times has no story to tell.
    for target in heapq.nlargest(N_FEATURED, targets, key=lambda target: target.n_distinct):
        target.is_featured = True

    details = _Details(Findings(targets, n_targets, n_posts))
    for number, post, is_copy in posts():
        moment = None if post.date is None else parse_date(post.date, day_firsts[number])
        details.add(post, moment, is_copy)
    return details.finish()


def _wording(text: str) -> str:
    """The start of a text's letters, which reposts and cut-off copies share."""
    return _NOT_WORDING.sub("", text[:200].lower())[:50]


class _Details:
    """The second pass, which looks only at the listed targets."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.ranks = {target_key(target.name): i for i, target in enumerate(findings.targets)}
        self.outcomes: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        self.random = random.Random(0)

    def add(self, post: Post, moment: datetime | None, is_copy: bool) -> None:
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
        for result in post.results:
            if (rank := self.ranks.get(target_key(result["target"]))) is not None:
                findings.targets[rank].kinds[_KINDS.get(result["entity_type"], "brand")] += 1
        for rank, label in labels.items():
            target = findings.targets[rank]
            if moment and target.is_featured:
                target.by_hour[moment.replace(minute=0, second=0, microsecond=0)][label] += 1
            if label in POLES and post.text and not is_copy:
                self._consider_quote(target, post, label, moment)
        if is_copy:
            return
        for one, other in combinations(sorted(rank for rank in labels if rank < _N_COMPARED), 2):
            gap = _FAVOUR[labels[one]] - _FAVOUR[labels[other]]
            self.outcomes[one, other][(gap > 0) - (gap < 0)] += 1

    def finish(self) -> Findings:
        targets = self.findings.targets
        self.findings.matchups = [
            Matchup(targets[one].name, targets[other].name, counts[1], counts[0], counts[-1])
            for (one, other), counts in self.outcomes.items()
            if targets[one].kind == targets[other].kind != "place"
        ]
        # Pairs that are always treated alike, like a speaker and its maker, are no rivals.
        self.findings.matchups.sort(key=lambda m: (-m.n_first - m.n_second, -m.n_even))
        # The featured targets' own pairs come first: a code such as "PHL" can pass for a brand.
        featured = {target.name for target in targets if target.is_featured}
        self.findings.matchups.sort(key=lambda m: not {m.first, m.second} <= featured)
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
        if is_strong:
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
        *(text, start + shift, end + shift, result["sentiment"]),
        *(f"{moment.day} {moment:%b %Y}" if moment else "", post.author[:60], post.id[:60]),
    )
