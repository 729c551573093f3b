"""The outcomes of the adaptation experiments, laid out like the paper's tables."""

from collections.abc import Callable, Iterator, Sequence
from statistics import mean
from typing import Any

import numpy as np
from scipy.stats import binomtest

from spacy_targetsent.knowledge.learning import Knowledge
from spacy_targetsent.knowledge.list_files import strongest_words
from spacy_targetsent.scores.metrics import calibration_error, label_scores

from ..result_table import ResultTable
from .protocol import (
    ABLATIONS,
    ADAPTED,
    BUNDLED,
    POLARITY,
    SUBJECTIVITY,
    SVMS,
    TWO_STEP,
    VADER,
    TargetOutcome,
)

_SS, _OUR, _SEN, _USR, _ALL, _UNWEIGHTED = SVMS
_ABSENT = "–"
_EXAMPLES = 10

# A system's figure for one target, or None if the system did not run on it.
Measure = Callable[[TargetOutcome, str], float | None]


def result_tables(outcomes: Sequence[TargetOutcome], iphone: Knowledge) -> Iterator[ResultTable]:
    def by_target(title: str, note: str, systems: Sequence[str], *measures: Measure) -> ResultTable:
        rows = [
            [name, *(_cell(group, system, measures) for system in systems)]
            for name, group in _groups(outcomes)
        ]
        return ResultTable(
            title, ["Target", *(s.removesuffix(TWO_STEP) for s in systems)], rows, introduction=note
        )

    both = "Macro-F1 / accuracy."
    svms = [_SS, _OUR, _SEN, _USR, _ALL]
    yield by_target("The default recipe", both, [VADER, BUNDLED, ADAPTED], _f, _accuracy)
    yield _gains(outcomes)
    yield ResultTable(
        "Calibration",
        ["System", "Error"],
        [[system, _calibration(outcomes, system)] for system in (BUNDLED, ADAPTED)],
        introduction="Expected calibration error against the human labels, over all test posts.",
    )
    yield ResultTable(
        "Data (Table 1)",
        ["Target", "Unlabelled posts", "After cleaning", "Authors", "Test posts"],
        [
            [o.target, o.n_naming, o.n_training, o.n_authors or _ABSENT, len(o.gold)]
            for o in outcomes
        ],
        introduction="The paper's recipe cleans out retweets, copies and posts with links, "
        "and then balances.",
    )
    yield by_target("One step (Table 2)", both, [VADER, *svms], _f, _accuracy)
    two_steps = [VADER, *(system + TWO_STEP for system in svms)]
    yield by_target("Two steps (Table 3)", both, two_steps, _f, _accuracy)
    yield ResultTable(
        "McNemar's test (Table 4)",
        ["Target", f"{_SEN}, {VADER}", f"{_SEN}, {_SS}", f"{ADAPTED}, {BUNDLED}"],
        [
            [name.replace("Mean", "All")]
            + [
                f"{mcnemar(group, *pair):.4f}"
                for pair in ((_SEN, VADER), (_SEN, _SS), (ADAPTED, BUNDLED))
            ]
            for name, group in _groups(outcomes)
        ],
        introduction="Exact two-tailed p-values. A small one shows a difference, either way.",
    )
    binary = [_SS, _SEN, _USR, _ALL]
    note = "Macro-F1, on as many subjective as neutral posts."
    yield by_target("Subjectivity (Table 5)", note, binary, _binary(SUBJECTIVITY))
    yield by_target(
        "Polarity (Table 6)", "Macro-F1, without neutral posts.", binary, _binary(POLARITY)
    )
    yield by_target(
        "Ablations (Table 7)", f"Macro-F1 of {_SEN} without each list.", [_SS, _SEN, *ABLATIONS], _f
    )
    yield from _lists(outcomes, iphone)
    yield by_target(
        "On-target features (Table 11)",
        "Macro-F1 for three classes / subjectivity / polarity, with and without distance weights.",
        [_SEN, _UNWEIGHTED],
        _f,
        _binary(SUBJECTIVITY),
        _binary(POLARITY),
    )
    yield ResultTable(
        "User-aware features (Table 12)",
        ["Target", "Other posts", "Gain"],
        [
            [o.target, f"{o.n_other_posts:.1f}", _gain([o], _USR, _OUR, _f)]
            for o in outcomes
            if o.n_authors
        ],
        introduction=f"Other posts by a test post's author, "
        f"and the macro-F1 of {_USR} minus that of {_OUR}.",
    )


def mcnemar(outcomes: Sequence[TargetOutcome], one: str, other: str) -> float:
    """How likely so uneven a split is, among the posts that only one of two systems gets right."""
    wins = [
        first == gold
        for outcome in outcomes
        for gold, first, second in zip(
            outcome.gold, outcome.predictions[one], outcome.predictions[other], strict=True
        )
        if (first == gold) != (second == gold)
    ]
    return binomtest(sum(wins), len(wins)).pvalue if wins else 1.0


def _gains(outcomes: Sequence[TargetOutcome]) -> ResultTable:
    pairs = [
        (ADAPTED, VADER, _ABSENT),
        (ADAPTED, BUNDLED, _ABSENT),
        (_SEN, VADER, "+5.7"),
        (_SEN, _SS, "+2.5"),
    ]
    return ResultTable(
        "Gains",
        ["Comparison", "Macro-F1", "Accuracy", "Mean recall", "The paper's accuracy"],
        [
            [
                f"{one} over {other}",
                *(_gain(outcomes, one, other, m) for m in (_f, _accuracy, _recall)),
                paper,
            ]
            for one, other, paper in pairs
        ],
        introduction="Points, as means over the targets. The paper's test sets had equal classes, "
        "so its accuracy compares best with mean recall. Its lexicon tool was SentiStrength.",
    )


def _lists(outcomes: Sequence[TargetOutcome], iphone: Knowledge) -> Iterator[ResultTable]:
    def listed(terms: Sequence[str]) -> str:
        more = f" ({len(terms)} in all)" if len(terms) > _EXAMPLES else ""
        return (", ".join(terms[:_EXAMPLES]) or _ABSENT) + more

    note = "The first of each list."
    yield ResultTable(
        "Add-on lexicons (Table 8)",
        ["Target", "Recipe", "Positive", "Negative"],
        [
            [outcome.target, recipe, *map(listed, strongest_words(knowledge.add_on))]
            for outcome in outcomes
            for recipe, knowledge in outcome.knowledge.items()
        ],
        introduction=note,
    )
    learned = [("iPhone", "default", iphone)] + [
        (outcome.target, *item) for outcome in outcomes for item in outcome.knowledge.items()
    ]
    yield ResultTable(
        "Extended targets and competitors (Tables 9 and 10)",
        ["Target", "Recipe", "Extended targets", "Competitors"],
        [
            [target, recipe, listed(k.related), listed(k.competitors)]
            for target, recipe, k in learned
        ],
        introduction=note + " The iPhone lists come from the four unlabelled iPhone files, pooled.",
    )


def _groups(outcomes: Sequence[TargetOutcome]) -> Iterator[tuple[str, Sequence[TargetOutcome]]]:
    for corpus in dict.fromkeys(outcome.corpus for outcome in outcomes):
        group = [outcome for outcome in outcomes if outcome.corpus == corpus]
        yield from ((outcome.target, [outcome]) for outcome in group)
        if len(group) > 1:
            yield f"**Mean: {corpus.removeprefix('crowdflower-')}**", group
    yield f"**Mean of {len(outcomes)}**", outcomes


def _mean(group: Sequence[TargetOutcome], system: str, measure: Measure) -> float | None:
    figures = [figure for outcome in group if (figure := measure(outcome, system)) is not None]
    return 100 * mean(figures) if len(figures) == len(group) else None


def _cell(group: Sequence[TargetOutcome], system: str, measures: Sequence[Measure]) -> str:
    means = [_mean(group, system, measure) for measure in measures]
    return _ABSENT if None in means else " / ".join(f"{figure:.1f}" for figure in means)


def _gain(group: Sequence[TargetOutcome], one: str, other: str, measure: Measure) -> str:
    first, second = _mean(group, one, measure), _mean(group, other, measure)
    return _ABSENT if first is None or second is None else f"{first - second:+.1f}"


def _calibration(outcomes: Sequence[TargetOutcome], system: str) -> str:
    gold = [label for outcome in outcomes for label in outcome.gold]
    pooled = np.concatenate([outcome.probabilities[system] for outcome in outcomes])
    return f"{calibration_error(gold, pooled):.3f}"


def _measure(pick: Callable[[dict[str, Any]], float]) -> Measure:
    def measure(outcome: TargetOutcome, system: str) -> float | None:
        predicted = outcome.predictions.get(system)
        return None if predicted is None else pick(label_scores(outcome.gold, predicted))

    return measure


def _binary(task: str) -> Measure:
    return lambda outcome, system: outcome.binary_f.get((task, system))


_f = _measure(lambda scores: scores["macro_f"])
_accuracy = _measure(lambda scores: scores["acc"])
_recall = _measure(lambda scores: mean(label["r"] for label in scores["per_type"].values()))
