"""Fit class biases and a temperature, which undo the teachers' lean toward positive."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..corpora.records import LabelledText
from ..labels import NEUTRAL, POSITIVE, SENTIMENTS
from ..neural.decoding import softmax
from ..neural.model import SentimentModel
from ..scores.metrics import label_scores, most_likely

_BIAS_STEPS = np.arange(-20, 21) / 10
_TEMPERATURES = np.arange(10, 81) / 20
# Most corpora reward a lean toward positive, which would inflate every brand's score.
_MOST_NEUTRAL_CALLED_POSITIVE = 0.18


class Calibration(NamedTuple):
    """Probabilities are `softmax((logits + class_biases) / temperature)`."""

    class_biases: tuple[float, float, float] = (0.0, 0.0, 0.0)
    temperature: float = 1.0


class Predictions(NamedTuple):
    """A corpus's gold labels and logits, one for each target."""

    gold: list[str]
    logits: np.ndarray


def predict_targets(model: SentimentModel, corpus: Sequence[LabelledText]) -> Predictions:
    readings = model.read([labelled.text for labelled in corpus])
    logits = [
        reading.span_logits(target.mentions).mean(0)
        for labelled, reading in zip(corpus, readings, strict=True)
        for target in labelled.targets
    ]
    gold = [target.sentiment for labelled in corpus for target in labelled.targets]
    return Predictions(gold, np.array(logits))


def fit_calibration(
    corpora: Iterable[Predictions], brands: Predictions | None = None
) -> Calibration:
    """Biases for the best mean macro-F1, then the most likely temperature; corpora count alike.

    Biases that call too many of the neutral targets in `brands` positive are ruled out.
    """
    corpora = list(corpora)

    def mean_f(biases: np.ndarray) -> float:
        scores = [label_scores(gold, most_likely(logits + biases)) for gold, logits in corpora]
        return float(np.mean([score["macro_f"] for score in scores]))

    grid = np.array([(negative, 0, positive) for negative, positive in product(*[_BIAS_STEPS] * 2)])
    if brands and NEUTRAL in brands.gold:
        neutral = brands.logits[np.array(brands.gold) == NEUTRAL]
        shares = np.array([most_likely(neutral + x).count(POSITIVE) for x in grid]) / len(neutral)
        grid = grid[shares <= max(_MOST_NEUTRAL_CALLED_POSITIVE, shares.min())]
    f_scores = np.array([mean_f(biases) for biases in grid])
    # F1 is jagged, so take the middle of its plateau and not its highest spike.
    biases = grid[f_scores >= f_scores.max() - 0.002].mean(0).round(2)

    def mean_surprise(temperature: float) -> float:
        total = 0.0
        for gold, logits in corpora:
            probabilities = softmax((logits + biases) / temperature)
            of_gold = probabilities[np.arange(len(gold)), list(map(SENTIMENTS.index, gold))]
            total -= np.log(of_gold + 1e-12).mean()
        return total

    return Calibration(tuple(biases.tolist()), float(min(_TEMPERATURES, key=mean_surprise)))
