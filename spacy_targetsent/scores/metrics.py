"""The measures themselves, on plain labels and sets. All are shares from 0 to 1."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from typing import Any

import numpy as np
from spacy.scorer import PRFScore

from ..labels import SENTIMENTS


def precision_recall_f(n_right: int, n_predicted: int, n_gold: int) -> dict[str, float]:
    return PRFScore(tp=n_right, fp=n_predicted - n_right, fn=n_gold - n_right).to_dict()


def label_scores(
    gold: Sequence[str], predicted: Sequence[str], labels: Sequence[str] = SENTIMENTS
) -> dict[str, Any]:
    """`acc`, `macro_f`, `per_type` and `confusion[gold][predicted]`.

    Macro-F1 is the mean over the labels that occur in the gold or the predictions.
    """
    pairs = Counter(zip(gold, predicted, strict=True))
    n_gold, n_predicted = Counter(gold), Counter(predicted)
    per_type = {
        label: precision_recall_f(pairs[label, label], n_predicted[label], n_gold[label])
        for label in labels
    }
    present = [per_type[label]["f"] for label in labels if n_gold[label] or n_predicted[label]]
    return {
        "acc": sum(pairs[label, label] for label in labels) / max(1, len(gold)),
        "macro_f": sum(present) / max(1, len(present)),
        "per_type": per_type,
        "confusion": {row: {column: pairs[row, column] for column in labels} for row in labels},
    }


def span_scores(gold: Set[Hashable], predicted: Set[Hashable]) -> dict[str, float]:
    """Exact-match `p`, `r` and `f` of items such as (text number, start, end, sentiment)."""
    return precision_recall_f(len(gold & predicted), len(predicted), len(gold))


def calibration_error(gold: Sequence[str], probabilities: np.ndarray, n_bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, by bin."""
    confidence = probabilities.max(1)
    is_right = np.array(most_likely(probabilities)) == np.array(gold)
    bins = np.minimum((confidence * n_bins).astype(int), n_bins - 1)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(gold))


def most_likely(probabilities: np.ndarray) -> list[str]:
    return [SENTIMENTS[i] for i in probabilities.argmax(1).tolist()]


def pool_mentions(probabilities: np.ndarray, counts: Sequence[int]) -> np.ndarray:
    """Each target's probabilities: the mean over its mentions, which are consecutive rows.

    `counts` has each target's number of mentions, at least 1.
    """
    if not len(counts):
        return np.empty((0, probabilities.shape[-1]))
    firsts = np.cumsum(counts) - counts
    return np.add.reduceat(probabilities, firsts) / np.array(counts, probabilities.dtype)[:, None]
