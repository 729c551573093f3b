"""The two ways to learn from a user's labels: the whole model with torch, its head without."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from ..neural.model import SentimentModel, default_threads
from ..neural.refit import Head, refit, target_vectors, with_head
from ..neural.storage import ModelFiles


class Learner(Protocol):
    """Texts are chosen by their numbers."""

    def logits(self, taught: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """A row for each target of the `asked` texts, after learning from the `taught`, if any."""

    def fit(self, taught: np.ndarray) -> ModelFiles: ...


class HeadLearner:
    def __init__(
        self, model: SentimentModel, texts: Sequence[LabelledText], lang: str, threads: int | None
    ) -> None:
        self._files, self._head = model.files, Head.of(model, lang)
        self._vectors = _vectors(model, texts, threads)
        self._gold, self._owners = gold_and_owners(texts)

    def logits(self, taught: np.ndarray, asked: np.ndarray) -> np.ndarray:
        head = self._refit(taught) if len(taught) else self._head
        return head.logits(self._vectors[np.isin(self._owners, asked)])

    def fit(self, taught: np.ndarray) -> ModelFiles:
        return with_head(self._files, self._refit(taught))

    def _refit(self, taught: np.ndarray) -> Head:
        rows = np.isin(self._owners, taught)
        return refit(self._head, self._vectors[rows], self._gold[rows], self._owners[rows])


class ModelLearner:
    """Its logits are those of the int8 model, the one that would be saved."""

    def __init__(
        self, model: SentimentModel, texts: Sequence[LabelledText], lang: str, threads: int | None
    ) -> None:
        from ..training.fine_tuning import FineTuner

        self._model, self._texts, self._lang, self._threads = model, texts, lang, threads
        self.fit = FineTuner(model, texts, lang, threads or default_threads()).fit

    def logits(self, taught: np.ndarray, asked: np.ndarray) -> np.ndarray:
        model = SentimentModel(self.fit(taught)) if len(taught) else self._model
        vectors = _vectors(model, [self._texts[number] for number in asked], self._threads)
        return Head.of(model, self._lang).logits(vectors)


def gold_and_owners(texts: Sequence[LabelledText]) -> tuple[np.ndarray, np.ndarray]:
    """For each target, the number of its sentiment and that of its text."""
    gold = [SENTIMENTS.index(target.sentiment) for text in texts for target in text.targets]
    return np.array(gold, int), np.arange(len(texts)).repeat([len(text.targets) for text in texts])


def _vectors(
    model: SentimentModel, texts: Sequence[LabelledText], threads: int | None
) -> np.ndarray:
    mentions = ((text.text, [target.mentions for target in text.targets]) for text in texts)
    return target_vectors(model, mentions, threads)
