"""The report's themes and corrected intervals, against the labels of the airline tweets."""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from spacy_targetsent.report.correction import CheckedPosts, correct
from spacy_targetsent.report.findings import Standing, gather_findings
from spacy_targetsent.report.records import LABELS, SIGNS
from spacy_targetsent.report.showcase import Showcase
from spacy_targetsent.report.store import OpinionStore

N_THEMES = 10


class TweetLabels(NamedTuple):
    """What CrowdFlower's workers said. Only a negative tweet has a reason."""

    airline: str
    sentiment: str
    reason: str


class ThemeScores(NamedTuple):
    """`held` is the share of the negative posts that are in a theme, and `purity` the mean share
    of a theme's negative posts that have its commonest reason."""

    target: str
    n_negative: int
    held: float
    purity: float
    themes: list[tuple[str, int, str, float]]


class IntervalScores(NamedTuple):
    """How often each interval held the true net sentiment, and its mean width."""

    held: float
    width: float
    held_by_checks: float
    width_of_checks: float
    held_by_model: float


def split_off_labels(source: Path, posts: Path) -> dict[str, TweetLabels]:
    """Write the tweets without their labels, and return those by tweet id."""
    with source.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with posts.open("w", encoding="utf-8", newline="") as file:
        columns = ["tweet_id", "tweet_created", "name", "text"]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return {
        row["tweet_id"]: TweetLabels(
            row["airline"], row["airline_sentiment"], row["negativereason"]
        )
        for row in rows
    }


def labelled_posts(
    store: OpinionStore, gold: Mapping[str, TweetLabels]
) -> dict[str, dict[int, TweetLabels]]:
    """Each airline's target, largest first, with the posts that were labelled toward it."""
    found: dict[str, dict[int, TweetLabels]] = {}
    for target in store.ranking()[: len({labels.airline for labels in gold.values()})]:
        posts = {opinion.post: gold[opinion.id] for opinion in store.opinions(target)}
        airline = Counter(labels.airline for labels in posts.values()).most_common(1)[0][0]
        found[target] = {
            post: labels for post, labels in posts.items() if labels.airline == airline
        }
    return found


def score_themes(
    store: OpinionStore, airlines: Mapping[str, Mapping[int, TweetLabels]]
) -> Iterator[ThemeScores]:
    findings = gather_findings(store, showcase=Showcase(max_bytes=math.inf))
    members = defaultdict(set)
    for shown in findings.showcase.posts():
        for membership in shown.memberships:
            members[shown.target, membership.theme].add(shown.opinion.post)
    for target in findings.targets[: len(airlines)]:
        reasons = {post: x.reason for post, x in airlines[target.name].items() if x.reason}
        held, themes = set(), []
        for theme in [theme for theme in target.themes if theme.net < 0][:N_THEMES]:
            posts = members[target.name, theme.number] & reasons.keys()
            held |= posts
            reason, count = (Counter(reasons[post] for post in posts) or Counter([""])).most_common(
                1
            )[0]
            themes.append((theme.name, theme.posts, reason, count / len(posts) if posts else 0))
        purity = mean(share for *_, share in themes) if themes else 0
        yield ThemeScores(target.name, len(reasons), len(held) / len(reasons), purity, themes)


def whole_check(store: OpinionStore, target: str, gold: Mapping[int, TweetLabels]) -> CheckedPosts:
    """The target's labelled posts, as if a person had checked them all."""
    opinions = [opinion for opinion in store.opinions(target) if opinion.post in gold]
    return CheckedPosts(
        np.array([LABELS.index(opinion.label) for opinion in opinions]),
        np.array([opinion.score for opinion in opinions]),
        np.arange(len(opinions)),
        np.array([LABELS.index(gold[opinion.post].sentiment) for opinion in opinions]),
    )


def simulate_checks(targets: Sequence[CheckedPosts], size: int, n_runs: int) -> IntervalScores:
    """Check `size` posts, shared equally among the targets as `sample` does, `n_runs` times."""
    random = np.random.default_rng(0)
    outcomes = []
    for _ in range(n_runs):
        drawn = {}
        for i, target in enumerate(targets):
            chosen = random.choice(target.checked, (size + i) // len(targets), replace=False)
            drawn[str(i)] = target._replace(checked=chosen, truths=target.truths[chosen])
        for (name, fixed), target in zip(correct(drawn).items(), targets, strict=True):
            truth = SIGNS[target.truths].mean()
            alone, by_model = (
                Standing.of(np.bincount(labels, minlength=len(LABELS)))
                for labels in (drawn[name].truths, target.labels)
            )
            outcomes.append(
                [
                    *(fixed.low <= truth <= fixed.high, fixed.high - fixed.low),
                    *(alone.low <= truth <= alone.high, alone.high - alone.low),
                    by_model.low <= truth <= by_model.high,
                ]
            )
    return IntervalScores(*np.mean(outcomes, axis=0).tolist())
