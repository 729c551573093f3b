"""The tables of Mitchell et al. 2013, with their published figures in brackets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import ttest_rel

from spacy_targetsent.labels import NEGATIVE, NEUTRAL, POSITIVE

from ..result_table import ResultTable

ALPHA = 0.02
STRATEGIES = ("joint", "pipe", "coll")
_MODELS = [(lang, strategy) for lang in ("es", "en") for strategy in STRATEGIES]

_MAIN_SCORE = "Span + sentiment F1"

# By language and strategy, then by fold: what `measures.measure` gave.
Results = Mapping[tuple[str, str], Sequence[Mapping[str, Any]]]
# Each row's published figures, in the order of `_MODELS`.
_Figures = Mapping[str, Sequence[float | None]]


def _by_reading(published: _Figures) -> _Figures:
    """Each row twice, with a published figure only where the paper's model was read that way.

    Its JOINT and PIPE have a sentiment for any gold token. Its COLL has one only in its own tags.
    """
    return {
        f"{row}, {reading}": [
            figure if (strategy == "coll") == (reading == "own tags") else None
            for (_, strategy), figure in zip(_MODELS, figures, strict=True)
        ]
        for reading in ("gold spans", "own tags")
        for row, figures in published.items()
    }


_PUBLISHED: dict[str, tuple[str, _Figures]] = {
    "Table 6: entity tags": (
        "sentiment",
        {
            "NE prec": (65.2, 64.3, 65.1, 59.8, 62.3, 60.5),
            "NE rec": (65.8, 64.7, 61.2, 60.2, 57.2, 56.5),
            "NE spec": (95.4, 95.2, 95.6, 94.3, 95.1, 94.7),
        },
    ),
    "Table 7: subjectivity along the gold entities": (
        "subjectivity",
        _by_reading(
            {
                "Subj prec": (58.3, 58.8, 58.9, 46.6, 52.2, 45.9),
                "Subj rec": (40.1, 50.9, 19.1, 44.5, 48.5, 16.4),
                "Subj spec": (79.6, 77.5, 77.8, 77.6, 80.8, 74.0),
            }
        ),
    ),
    "Table 8: sentiment along the gold entities": (
        "sentiment",
        _by_reading(
            {
                "Sent prec": (36.6, 45.8, 42.5, 31.6, 42.9, 38.5),
                "Sent rec": (38.0, 40.6, 15.5, 36.6, 34.8, 9.7),
                "Sent spec": (67.1, 75.2, 73.3, 72.3, 82.0, 78.1),
            }
        ),
    ),
    "Table 9: targeted subjectivity": (
        "subjectivity",
        {
            "Acc-all": (89.5, 89.3, 89.5, 88.0, 88.6, 87.9),
            "Acc-all base": (89.3, 89.1, 89.3, 88.1, 88.6, 88.1),
            "Acc-Bsent": (32.1, 30.9, 30.1, 30.4, 30.7, 28.1),
            "Acc-Bsent base": (29.5, 28.3, 28.1, 30.8, 30.3, 29.2),
        },
    ),
    "Table 10: targeted sentiment": (
        "sentiment",
        {
            "Acc-all": (89.4, 89.0, 89.2, 88.0, 88.2, 87.7),
            "Acc-all base": (89.4, 89.0, 89.3, 88.1, 88.4, 88.1),
            "Acc-Bsent": (29.7, 30.0, 28.9, 30.4, 30.5, 27.9),
            "Acc-Bsent base": (29.0, 29.2, 29.0, 30.6, 30.8, 29.8),
        },
    ),
    "Exact spans": ("sentiment", {"Span F1": (), _MAIN_SCORE: (), "Without neutral": ()}),
}
# Rows are predicted and columns observed. The paper shows one model on one fold.
_CONFUSIONS = {
    "tags": (("B", "I", "O"), ((423, 21, 186), (36, 236, 135), (197, 90, 7168))),
    "sentiments": ((POSITIVE, NEGATIVE, NEUTRAL), ((68, 24, 42), (58, 65, 102), (115, 61, 468))),
}


def make_tables(by_task: Mapping[str, Results]) -> Iterator[ResultTable]:
    """Every table that the given tasks, languages and strategies allow."""
    for title, (task, published) in _PUBLISHED.items():
        if task in by_task:
            yield _score_table(title, by_task[task], published)
    if english := {
        s: r for (lang, s), r in by_task.get("subjectivity", {}).items() if lang == "en"
    }:
        yield _five_entities(english)
    if results := by_task.get("sentiment"):
        model = min(results, key=_MODELS.index)
        name = " ".join(model)
        if top := results[model][0]["top_features"]:
            yield _top_features(f"Table 11: top features of {name}, on the first fold", top)
        for kind, (labels, counts) in _CONFUSIONS.items():
            total = _summed(results[model], kind)
            rows = [
                [
                    found,
                    *(
                        f"{total[gold, found]:.0f} ({n})"
                        for gold, n in zip(labels, row, strict=True)
                    ),
                ]
                for found, row in zip(labels, counts, strict=True)
            ]
            header = ["predicted", *(f"gold {label}" for label in labels)]
            yield ResultTable(f"Table 12: {kind} of {name}, tokens of all folds", header, rows)


def summary_table(
    by_task: Mapping[str, Results], defaults: Mapping[str, Results]
) -> tuple[list[str], list[list[str]]]:
    """A header, and for each variant its main scores as means over the folds.

    With the results of `defaults` on the same folds, it also has the gain over them.
    """
    measures = ["Span F1", _MAIN_SCORE, "Without neutral", "Acc-Bsent"]
    rows = []
    for task, results in by_task.items():
        for model, folds in results.items():
            row = [f"{' '.join(model)}, {task}"]
            row += [f"{_percentages(folds, name).mean():.1f}" for name in measures]
            if defaults:
                own, usual = (_percentages(x, _MAIN_SCORE) for x in (folds, defaults[task][model]))
                row += [f"{(own - usual).mean():+.1f}", _show_p(paired_p(own, usual))]
            rows.append(row)
    return ["Variant", *measures, *(["Gain", "p"] if defaults else [])], rows


def _percentages(folds: Sequence[Mapping[str, Any]], score: str) -> np.ndarray:
    return 100 * np.array([fold["scores"][score] for fold in folds])


def _score_table(title: str, results: Results, published: _Figures) -> ResultTable:
    models = [model for model in _MODELS if model in results]

    def by_fold(model: tuple[str, str], row: str) -> np.ndarray:
        return _percentages(results[model], row.replace("Subj", "Sent"))

    rows, notes = [], []
    for row, figures in published.items():
        cells = [row]
        for model in models:
            figure = figures[_MODELS.index(model)] if figures else None
            in_paper = f" ({figure})" if figure else ""
            cells.append(f"{by_fold(model, row).mean():.1f}{in_paper}")
        rows.append(cells)
        if f"{row} base" in published:
            p_values = [paired_p(by_fold(m, row), by_fold(m, f"{row} base")) for m in models]
            rows.append([f"{row} against base, p", *map(_show_p, p_values)])
        for pair in combinations(models, 2) if not row.endswith("base") else ():
            worse, better = sorted(pair, key=lambda model: by_fold(model, row).mean())
            p_value = paired_p(by_fold(better, row), by_fold(worse, row))
            if better[0] == worse[0] and p_value < ALPHA:
                notes.append(f"{row}: {' '.join(better)} beats {worse[1]}, p {_show_p(p_value)}")
    return ResultTable(title, ["", *map(" ".join, models)], rows, notes)


def paired_p(first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided paired t-test across folds; NaN where the differences do not vary."""
    return float(ttest_rel(first, second).pvalue) if np.ptp(first - second) > 1e-9 else np.nan


def _show_p(p_value: float) -> str:
    if np.isnan(p_value):
        return "n/a"
    return ("< 0.001" if p_value < 0.001 else f"{p_value:.3f}") + "*" * (p_value < ALPHA)


def _summed(folds: Sequence[Mapping[str, Any]], kind: str) -> Counter[tuple[str, ...]]:
    total: Counter[tuple[str, ...]] = Counter()
    for fold in folds:
        total.update({tuple(pair.split(">")): count for pair, count in fold[kind].items()})
    return total


def _five_entities(by_strategy: Mapping[str, Sequence[Mapping[str, Any]]]) -> ResultTable:
    rows = []
    for strategy, folds in by_strategy.items():
        counts = _summed(folds, "five")
        total = max(1, counts.total())
        right = 100 * sum(n for (gold, found), n in counts.items() if gold == found) / total
        base = 100 * sum(n for (gold, _), n in counts.items() if gold == NEUTRAL) / total
        accuracy = f"{right:.1f}" + " (71.0)" * (strategy == "joint")
        rows.append([f"en {strategy}", f"{counts.total():.0f}", accuracy, f"{base:.1f} (66.9)"])
    title = "Subjectivity toward Obama, Google, iPad, BBC and Tebow"
    return ResultTable(title, ["", "entities", "accuracy", "base"], rows)


def _top_features(title: str, top: Mapping[str, Sequence[tuple[str, float]]]) -> ResultTable:
    def listed(features: Sequence[tuple[str, float]], sign: int) -> str:
        return ", ".join(
            f"`{name}` {weight:+.2f}" for name, weight in features if weight * sign > 0
        )

    rows = [[label, listed(features, 1), listed(features, -1)] for label, features in top.items()]
    return ResultTable(title, ["label", "for", "against"], rows)
