"""The paper's first baseline: a classifier of whole tweets, built as Sentiment140 was."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from spacy_targetsent.labels import NEGATIVE, NEUTRAL, POSITIVE

from .cases import SENTIMENT140

# The corpus has no neutral tweets, so an unsure verdict stands for that. Chosen on the dev targets.
_LEAST_PROBABILITY = 0.65


class WholeTweetClassifier:
    """Maximum entropy over words and pairs of words, from tweets labelled by their emoticons."""

    def __init__(self, data: Path) -> None:
        negative, positive = (
            (data / SENTIMENT140 / f"{label}.txt").read_text("utf-8", "ignore").splitlines()
            for label in (NEGATIVE, POSITIVE)
        )
        self._pipeline = make_pipeline(
            CountVectorizer(binary=True, ngram_range=(1, 2), min_df=3),
            LogisticRegression(C=0.3, max_iter=300),
        ).fit(negative + positive, [False] * len(negative) + [True] * len(positive))

    def predict(self, texts: Sequence[str]) -> list[str]:
        sure = self._pipeline.predict_proba(texts).T >= _LEAST_PROBABILITY
        return np.select(list(sure), [NEGATIVE, POSITIVE], NEUTRAL).tolist()
