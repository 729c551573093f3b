"""The work behind `targetsent train` and `targetsent evaluate`."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.util import minibatch

from ..analysis.pipelines import sentiment_component
from ..corpora.records import LabelledText
from ..labels import SENTIMENTS
from ..neural.refit import Head, refit, target_vectors, with_head
from ..scores.metrics import label_scores, most_likely, pool_mentions

SPANS_KEY = "sc"
MIN_TEXTS = 10
_N_PARTS = 5
_ENOUGH_HELD_OUT = 1000


class Tuned(NamedTuple):
    """The pipeline with the better head, and both heads' `label_scores` on the held-out rows."""

    nlp: Language
    before: dict[str, Any]
    after: dict[str, Any]
    n_held_out: int

    @property
    def is_better(self) -> bool:
        return self.after["macro_f"] > self.before["macro_f"]


def train_pipeline(
    texts: Sequence[LabelledText],
    lang: str = "en",
    threads: int | None = None,
    folder: Path | None = None,
) -> Tuned:
    """Refit a model's sentiment head, if that helps on rows that it did not see.

    The model is the one in `folder`, or else the bundled one.
    """
    labels = np.array([target.sentiment for text in texts for target in text.targets])
    if len(texts) < MIN_TEXTS or len(set(labels)) < 2:
        raise ValueError(
            f"Training needs at least {MIN_TEXTS} different texts and two different labels. The "
            f"usable rows have {len(texts)} and {len(set(labels))}. Label more rows."
        )
    nlp = spacy.blank(lang)
    config = {"spans_key": SPANS_KEY, "model": folder and str(folder)}
    component: Any = nlp.add_pipe("target_sentiment", config=config)
    model = component.open_model()
    mentions = ((text.text, [target.mentions for target in text.targets]) for text in texts)
    vectors, head = target_vectors(model, mentions, threads), Head.of(model, lang)
    gold = np.array(list(map(SENTIMENTS.index, labels)))
    # The rows of one text stay together, or a held-out row would have been seen.
    groups = (
        np.random.default_rng(0).permutation(len(texts)).repeat([len(t.targets) for t in texts])
    )

    # A fifth of a small file is too few rows to judge by, so more fifths take their turn.
    logits, judged = np.zeros((len(gold), len(SENTIMENTS))), np.zeros(len(gold), bool)
    for part in range(_N_PARTS):
        if judged.sum() < _ENOUGH_HELD_OUT:
            held = groups % _N_PARTS == part
            fitted = refit(head, vectors[~held], gold[~held], groups[~held])
            logits[held] = fitted.logits(vectors[held])
            judged |= held
    before, after = (
        label_scores(labels[judged].tolist(), most_likely(scores[judged]))
        for scores in (head.logits(vectors), logits)
    )
    trained = Tuned(nlp, before, after, int(judged.sum()))
    if trained.is_better:
        files = with_head(model.files, refit(head, vectors, gold, groups))
        component.from_bytes(srsly.msgpack_dumps(files.to_dict()))
    return trained


def score_pipeline(nlp: Language, texts: Sequence[LabelledText]) -> dict[str, Any]:
    """`label_scores` on the given targets. One with several mentions gets their mean."""
    component = sentiment_component(nlp)
    earlier = {name for name, _ in takewhile(lambda item: item[1] is not component, nlp.pipeline)}
    rest = [name for name in nlp.pipe_names if name not in earlier]
    gold, predicted = [], []
    for batch in minibatch(texts, 256):
        docs = list(nlp.pipe([text.text for text in batch], disable=rest))
        offsets = [[m for target in text.targets for m in target.mentions] for text in batch]
        rows = np.concatenate(component.predict_spans(docs, offsets))
        targets = [target for text in batch for target in text.targets]
        gold += [target.sentiment for target in targets]
        predicted += most_likely(pool_mentions(rows, [len(target.mentions) for target in targets]))
    return label_scores(gold, predicted)
