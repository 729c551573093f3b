"""Fit the sentiment head to a user's labels, with the encoder frozen. It needs no torch."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from spacy.util import minibatch

from ..labels import SENTIMENTS
from ..spans import Offsets
from .model import SentimentModel
from .storage import ModelFiles

# How hard the weights are pulled back to the old head's, from the hardest down.
_PULLS = (1000.0, 300.0, 100.0, 30.0, 10.0)
_N_PARTS = 4


class Head(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray

    @classmethod
    def of(cls, model: SentimentModel, lang: str = "") -> "Head":
        return cls(
            model.sentiment_weight, model.sentiment_bias + model.language_biases.get(lang, 0)
        )

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.weight.T + self.bias


def target_vectors(
    model: SentimentModel,
    texts: Iterable[tuple[str, Sequence[Sequence[Offsets]]]],
    threads: int | None = None,
) -> np.ndarray:
    """What the head reads of each target, given each text with its targets' mentions."""
    vectors = []
    for batch in minibatch(texts, 256):
        encoded = model.encode([text for text, _ in batch], threads)
        for (_, targets), (pieces, hidden) in zip(batch, encoded, strict=True):
            rows = hidden if len(hidden) else np.zeros((1, model.width), np.float32)
            for mentions in targets:
                vectors.append(np.mean([rows[pieces.covering(*m)].mean(0) for m in mentions], 0))
    return np.array(vectors)


def class_weights(gold: np.ndarray) -> np.ndarray:
    """Halfway to balanced classes, so that a rare one is neither lost nor overcalled."""
    counts = np.bincount(gold, minlength=len(SENTIMENTS))
    weights = counts.clip(min=1) ** -0.5
    return weights * len(gold) / max(1, weights @ counts)


def refit(head: Head, vectors: np.ndarray, gold: np.ndarray, groups: np.ndarray) -> Head:
    """`gold` numbers the sentiments. Cross-validation, by `groups`, sets how far the head moves."""
    parts = np.unique(groups, return_inverse=True)[1] % _N_PARTS
    weights = class_weights(gold)[gold]

    def surprise(pull: float) -> float:
        total = 0.0
        for held in (parts == part for part in np.unique(parts)):
            fitted = _fit(head, vectors[~held], gold[~held], weights[~held], pull)
            log_p = log_softmax(fitted.logits(vectors[held]), axis=1)
            total -= weights[held] @ log_p[np.arange(held.sum()), gold[held]]
        return total

    return _fit(head, vectors, gold, weights, min(_PULLS, key=surprise))


def _fit(
    head: Head, vectors: np.ndarray, gold: np.ndarray, weights: np.ndarray, pull: float
) -> Head:
    """Logistic regression on top of the old logits, whose scale and biases are nearly free."""
    centre = vectors.mean(0)
    spread = (vectors - centre).std() + 1e-6
    inputs = np.column_stack([(vectors - centre) / (spread * pull**0.5), np.ones(len(vectors))])
    old, truth = head.logits(vectors), np.eye(len(SENTIMENTS))[gold]

    def objective(changes: np.ndarray) -> tuple[float, np.ndarray]:
        scale, shifts = np.exp(changes[0]), changes[1:].reshape(-1, len(SENTIMENTS))
        log_p = log_softmax(scale * old + inputs @ shifts, axis=1)
        errors = weights[:, None] * (np.exp(log_p) - truth)
        gradient = np.append(scale * (errors * old).sum(), inputs.T @ errors)
        return changes @ changes / 2 - weights @ (log_p * truth).sum(1), gradient + changes

    start = np.zeros(1 + inputs.shape[1] * len(SENTIMENTS))
    changes = minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-6).x
    scale, shifts = np.exp(changes[0]), changes[1:].reshape(-1, len(SENTIMENTS))
    added = shifts[:-1].T / (spread * pull**0.5)
    return Head(scale * head.weight + added, scale * head.bias + shifts[-1] - added @ centre)


def with_head(files: ModelFiles, head: Head) -> ModelFiles:
    """The same model with another sentiment head, which needs no further calibration."""
    arrays = {"sentiment.weight": head.weight, "sentiment.bias": head.bias}
    heads = {**files.read_heads(), **{name: a.astype(np.float32) for name, a in arrays.items()}}
    meta = {**files.read_meta(), "class_biases": [0.0] * len(SENTIMENTS), "temperature": 1.0}
    meta.pop("language_biases", None)
    return ModelFiles.pack(files.encoder, files.tokenizer.decode(), heads, meta)


def with_temperature(files: ModelFiles, temperature: float) -> ModelFiles:
    return files.with_meta({**files.read_meta(), "temperature": round(temperature, 2)})
