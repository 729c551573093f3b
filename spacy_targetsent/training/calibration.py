"""Fit each language's class biases, and a temperature, on dev corpora."""

import random
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..corpora.catalogue import CORPORA, read_split
from ..corpora.crowdflower import POST_CORPORA
from ..corpora.posts import read_post_names
from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from ..neural.decoding import softmax
from ..neural.model import SentimentModel
from ..scores.metrics import pool_mentions

UNCALIBRATED = {"class_biases": [0.0] * len(SENTIMENTS), "temperature": 1.0}

_BIAS_STEPS = np.arange(-20, 21) / 10
_TEMPERATURES = np.arange(10, 81) / 20
# Times the squared error in net sentiment, so 5 points cost 1 of macro-F1 and 10 points cost 4.
_NET_ERROR_COST = 4.0
# Users' exports are most like the posts and CrowdFlower's tweets about brands.
_POSTS_WEIGHT = 3.0
# More would take long with the large model, and change next to nothing.
_MOST_TEXTS = 2500


class DevCorpus(NamedTuple):
    texts: Sequence[LabelledText]
    lang: str
    weight: float = 1.0


class Predictions(NamedTuple):
    """A corpus's gold sentiment and number of mentions for each target, and each one's logits."""

    gold: np.ndarray
    counts: Sequence[int]
    logits: np.ndarray
    lang: str
    weight: float = 1.0

    def probabilities(self, biases: np.ndarray, temperature: float = 1.0) -> np.ndarray:
        return pool_mentions(softmax((self.logits + biases) / temperature), self.counts)

    def merit(self, biases: np.ndarray) -> float:
        """Macro-F1, less a cost for the error in net sentiment."""
        n = len(SENTIMENTS)
        pairs = n * self.gold + self.probabilities(biases).argmax(1)
        confusion = np.bincount(pairs, minlength=n * n).reshape(n, n)
        n_gold, n_predicted = confusion.sum(1), confusion.sum(0)
        macro_f = (2 * confusion.diagonal() / (n_gold + n_predicted).clip(min=1)).mean()
        net_error = (n_predicted - n_gold) @ [-1, 0, 1] / len(self.gold)
        return macro_f - _NET_ERROR_COST * net_error**2

    def surprise(self, biases: np.ndarray, temperature: float) -> float:
        of_gold = self.probabilities(biases, temperature)[np.arange(len(self.gold)), self.gold]
        return -np.log(of_gold + 1e-12).mean()


def dev_corpora(data: Path, languages: Sequence[str]) -> list[DevCorpus]:
    corpora = [
        DevCorpus(texts, CORPORA[name].lang, _POSTS_WEIGHT if name in POST_CORPORA else 1.0)
        for name, texts in read_split(data, "dev").items()
    ]
    corpora += [DevCorpus(read_post_names(data, "dev", x), x, _POSTS_WEIGHT) for x in languages]
    chance = random.Random(0)
    return [
        corpus._replace(texts=chance.sample(corpus.texts, min(len(corpus.texts), _MOST_TEXTS)))
        for corpus in corpora
        if corpus.texts and corpus.lang in languages
    ]


def predict_targets(model: SentimentModel, corpus: DevCorpus) -> Predictions:
    readings = model.read([labelled.text for labelled in corpus.texts])
    logits = [
        reading.span_logits(target.mentions)
        for labelled, reading in zip(corpus.texts, readings, strict=True)
        for target in labelled.targets
    ]
    gold = [SENTIMENTS.index(x.sentiment) for labelled in corpus.texts for x in labelled.targets]
    counts = list(map(len, logits))
    return Predictions(np.array(gold), counts, np.vstack(logits), corpus.lang, corpus.weight)


def fit_calibration(corpora: Sequence[Predictions]) -> dict[str, Any]:
    """For meta.json: probabilities are `softmax((logits + biases) / temperature)`.

    The biases are `class_biases`, which are the first language's, plus `language_biases`.
    """
    languages = list(dict.fromkeys(corpus.lang for corpus in corpora))
    biases = {x: _fit_biases([one for one in corpora if one.lang == x]) for x in languages}
    temperature = min(
        _TEMPERATURES,
        key=lambda tried: sum(x.weight * x.surprise(biases[x.lang], tried) for x in corpora),
    )
    first = biases[languages[0]]
    return {
        "class_biases": first.tolist(),
        "language_biases": {x: (biases[x] - first).round(2).tolist() for x in languages[1:]},
        "temperature": float(temperature),
    }


def _fit_biases(corpora: Sequence[Predictions]) -> np.ndarray:
    grid = np.array([(negative, 0, positive) for negative, positive in product(*[_BIAS_STEPS] * 2)])
    merits = [[corpus.merit(biases) for biases in grid] for corpus in corpora]
    means = np.average(merits, 0, [corpus.weight for corpus in corpora])
    # F1 is jagged, so take the middle of its plateau and not its highest spike.
    return grid[means >= means.max() - 0.003].mean(0).round(2)
