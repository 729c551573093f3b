"""What the systems said of a target's posts, and the measures that compare them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

import numpy as np
from scipy.stats import binomtest

from spacy_targetsent.knowledge.learning import Knowledge
from spacy_targetsent.knowledge.list_files import strongest_words
from spacy_targetsent.labels import NEGATIVE, POSITIVE
from spacy_targetsent.scores.metrics import label_scores

from ..result_table import ResultTable

ABSENT = "–"
_EXAMPLES = 10


@dataclass
class TargetOutcome:
    target: str
    gold: list[str]
    knowledge: Knowledge
    predictions: dict[str, list[str]] = field(default_factory=dict)


# From `label_scores` to one share.
Measure = Callable[[dict[str, Any]], float]


def macro_f(scores: dict[str, Any]) -> float:
    return scores["macro_f"]


def accuracy(scores: dict[str, Any]) -> float:
    return scores["acc"]


def polar_f(scores: dict[str, Any]) -> float:
    return mean(scores["per_type"][label]["f"] for label in (NEGATIVE, POSITIVE))


def points(outcomes: Sequence[TargetOutcome], system: str, measure: Measure) -> float:
    """The mean over the targets."""
    return 100 * mean(measure(label_scores(o.gold, o.predictions[system])) for o in outcomes)


def cell(outcomes: Sequence[TargetOutcome], system: str, *measures: Measure) -> str:
    if any(system not in outcome.predictions for outcome in outcomes):
        return ABSENT
    return " / ".join(f"{points(outcomes, system, measure):.1f}" for measure in measures)


def gain(outcomes: Sequence[TargetOutcome], one: str, other: str, measure: Measure) -> str:
    return f"{points(outcomes, one, measure) - points(outcomes, other, measure):+.1f}"


def accuracy_gain(outcomes: Sequence[TargetOutcome], one: str, other: str) -> str:
    """With the margin of its 95% interval."""
    variances = [
        np.var(wins, ddof=1) / len(wins) for wins in (_wins(o, one, other) for o in outcomes)
    ]
    margin = 196 * np.sqrt(sum(variances)) / len(outcomes)
    return f"{gain(outcomes, one, other, accuracy)} ± {margin:.1f}"


def mcnemar(outcomes: Sequence[TargetOutcome], one: str, other: str) -> float:
    """How likely so uneven a split is, among the posts that only one of two systems gets right."""
    wins = [win for outcome in outcomes for win in _wins(outcome, one, other) if win]
    return binomtest(wins.count(1), len(wins)).pvalue if wins else 1.0


def lists_table(
    title: str, learned: Sequence[tuple[str, Knowledge]], note: str = ""
) -> ResultTable:
    def listed(terms: Sequence[str]) -> str:
        more = f" ({len(terms)} in all)" if len(terms) > _EXAMPLES else ""
        return (", ".join(terms[:_EXAMPLES]) or ABSENT) + more

    return ResultTable(
        title,
        ["Target", "Related terms", "Competitors", "Positive words", "Negative words"],
        [
            [target, *map(listed, (k.related, k.competitors, *strongest_words(k.add_on)))]
            for target, k in learned
        ],
        introduction=f"The first of each list. {note}".strip(),
    )


def _wins(outcome: TargetOutcome, one: str, other: str) -> list[int]:
    """For each post, 1 if only the first system is right, -1 if only the second, and else 0."""
    labels = zip(outcome.gold, outcome.predictions[one], outcome.predictions[other], strict=True)
    return [(first == gold) - (second == gold) for gold, first, second in labels]
