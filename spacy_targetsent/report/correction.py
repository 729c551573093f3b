"""Correct the model's shares with labels that a person gave to a random few of the posts.

This is prediction-powered inference (Angelopoulos et al. 2023): the mean prediction over all of a
target's posts, plus the mean error on its checked posts. The prediction is the model's label and
score, recalibrated on the checks of all targets, which narrows the interval as PPI++ does.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .records import LABELS, SIGNS

MIN_CHECKED = 10

Floats = NDArray[np.float64]

# In checked posts: how firmly the recalibration starts from the model as it is, and how far a
# target's spread of errors leans on that of all targets. Thirty posts can hide a rare error.
_PULL_TO_MODEL = 1.0
_PULL_TO_ALL_TARGETS = 30


class CheckedPosts(NamedTuple):
    """All of a target's posts, which of them were checked, and what the checker said of those.

    Labels are indices into `LABELS`.
    """

    labels: NDArray[np.integer]
    scores: Floats
    checked: NDArray[np.integer]
    truths: NDArray[np.integer]


@dataclass
class Correction:
    shares: Floats
    net: float
    low: float
    high: float
    n_checked: int
    n_agreed: int


def correct(targets: Mapping[str, CheckedPosts]) -> dict[str, Correction]:
    """A correction for each target with enough checked posts."""
    from scipy.special import stdtrit

    if all(len(target.checked) < MIN_CHECKED for target in targets.values()):
        return {}
    one_hot = np.eye(len(LABELS))
    labels = np.concatenate([t.labels[t.checked] for t in targets.values()])
    inputs = np.concatenate(
        [_inputs(t.labels[t.checked], t.scores[t.checked]) for t in targets.values()]
    )
    truths = one_hot[np.concatenate([t.truths for t in targets.values()])]

    inverse = np.linalg.inv(inputs.T @ inputs + _PULL_TO_MODEL * np.eye(inputs.shape[1]))
    weights = inverse @ inputs.T @ (truths - one_hot[labels])
    weights[: len(LABELS)] += one_hot
    errors = truths - inputs @ weights
    # Each error as it would be had its own post not been fitted.
    net_errors = errors @ SIGNS / (1 - np.sum(inputs @ inverse * inputs, axis=1))
    # One imagined error of a whole step for each label keeps a flawless check modest.
    spreads = (np.bincount(labels, net_errors**2, len(LABELS)) + 1) / (
        np.bincount(labels, minlength=len(LABELS)) + 1
    )

    corrections, done = {}, 0
    for name, target in targets.items():
        n = len(target.checked)
        own, done = slice(done, done + n), done + n
        if n < MIN_CHECKED:
            continue
        predictions = _inputs(target.labels, target.scores) @ weights
        shares = (predictions.mean(axis=0) + errors[own].mean(axis=0)).clip(min=0)
        shares /= shares.sum()
        freedom = n - 1 + _PULL_TO_ALL_TARGETS
        expected = spreads[target.labels].mean()
        spread = (n * net_errors[own].var() + _PULL_TO_ALL_TARGETS * expected) / freedom
        variance = spread / n + np.var(predictions @ SIGNS) / len(predictions)
        net, margin = float(shares @ SIGNS), float(stdtrit(freedom, 0.975) * np.sqrt(variance))
        n_agreed = int(np.sum(labels[own] == target.truths))
        corrections[name] = Correction(
            shares, net, max(-1, net - margin), min(1, net + margin), n, n_agreed
        )
    return corrections


def _inputs(labels: NDArray[np.integer], scores: Floats) -> Floats:
    return np.column_stack([np.eye(len(LABELS))[labels], scores])
