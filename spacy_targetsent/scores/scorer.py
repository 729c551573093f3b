"""Scores for Docs with gold sentiment; this is what `nlp.evaluate` reports."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..extensions import scored_spans
from ..gold import gold_spans
from ..labels import GOLD_KEY, SENTIMENTS
from ..spans import Offsets, offsets_of
from .metrics import label_scores, most_likely, pool_mentions, span_scores

# For each Doc, the probabilities (spans, 3) at the given character offsets.
PredictSpans = Callable[[Sequence[Doc], Sequence[Sequence[Offsets]]], Sequence[np.ndarray]]


def score_sentiment(
    examples: Iterable[Example], *, predict_spans: PredictSpans, **_: Any
) -> dict[str, Any]:
    """Scores on the gold spans, and span + sentiment scores of what the pipeline found.

    References without the gold span group are left out; with none at all, scores are None.
    """
    labelled = [example for example in examples if GOLD_KEY in example.reference.spans]
    gold: list[str] = []
    predicted: list[str] = []
    for batch in minibatch(labelled, 256):
        groups = [gold_spans(example) for example in batch]
        docs = [example.predicted for example in batch]
        predictions = predict_spans(docs, [offsets_of(group) for group in groups])
        for group, probabilities in zip(groups, predictions, strict=True):
            labels, pooled = pool_targets(group, probabilities)
            gold += labels
            predicted += most_likely(pooled)
    spans = span_sentiment_scores(
        [example.reference for example in labelled],
        [scored_spans(example.predicted) for example in labelled],
    )
    scores = {**label_scores(gold, predicted), **{f"span_{k}": v for k, v in spans.items()}}
    return {f"sentiment_{name}": value if labelled else None for name, value in scores.items()}


def pool_targets(gold: Sequence[Span], probabilities: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Each target's gold label and mean probabilities, (targets, 3).

    Gold spans with the same id and label are mentions of one target.
    """
    rows: dict[tuple[str | int, str], list[int]] = {}
    for row, span in enumerate(gold):
        rows.setdefault((span.id_ or row, span.label_), []).append(row)
    by_target = probabilities.reshape(-1, len(SENTIMENTS))[list(chain(*rows.values()))]
    return [label for _, label in rows], pool_mentions(by_target, list(map(len, rows.values())))


def span_sentiment_scores(
    references: Sequence[Doc], found: Sequence[Iterable[Span]]
) -> dict[str, float]:
    """A found span is right if its offsets and its sentiment are exactly a gold span's."""
    return span_scores(
        {
            (i, span.start_char, span.end_char, span.label_)
            for i, reference in enumerate(references)
            for span in reference.spans[GOLD_KEY]
        },
        {
            (i, span.start_char, span.end_char, span._.sentiment)
            for i, spans in enumerate(found)
            for span in spans
        },
    )
