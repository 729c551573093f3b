"""The network of `target_spancat`: token vectors, pooled over each span, and a linear head."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Linear, Model
from thinc.types import Floats2d

from ..labels import SENTIMENTS

# The Docs, and the first and the end token of each span in each. The output has a row a span.
SpansInDocs = tuple[Sequence[Doc], Sequence[Sequence[tuple[int, int]]]]


def build_span_model(
    tok2vec: Model[list[Doc], list[Floats2d]], context: int = 0
) -> Model[SpansInDocs, Floats2d]:
    """With `context`, the head also reads the mean over that many tokens to each side."""
    if context < 0:
        raise ValueError(f"context is a number of tokens, 0 or more, not {context}.")
    head = Linear(nO=len(SENTIMENTS))
    return Model(
        "span_sentiment",
        _forward,
        init=_initialize,
        layers=[tok2vec, head],
        refs={"tok2vec": tok2vec},
        attrs={"margins": [0, context] if context else [0]},
    )


def _initialize(model: Model, X: SpansInDocs, Y: Any = None) -> None:
    tok2vec, head = model.layers
    tok2vec.initialize(X=X[0])
    width = vector_width(tok2vec, X[0])
    head.set_dim("nI", width * len(model.attrs["margins"]))
    head.initialize()
    if "encoder" in tok2vec.attrs:
        bundled = tok2vec.attrs["encoder"].model
        weight = np.pad(bundled.sentiment_weight, [(0, 0), (0, head.get_dim("nI") - width)])
        head.set_param("W", head.ops.asarray2f(weight.tolist()))
        head.set_param("b", head.ops.asarray1f(bundled.sentiment_bias.tolist()))


def vector_width(tok2vec: Model, docs: Sequence[Doc]) -> int:
    """A transformer's listener learns its width from the transformer, and keeps it inside."""
    if tok2vec.has_dim("nO"):
        return tok2vec.get_dim("nO")
    if tok2vec.has_ref("listener"):
        return tok2vec.get_ref("listener").get_dim("nO")
    return tok2vec.predict(docs)[0].shape[1]


def _forward(model: Model, X: SpansInDocs, is_train: bool) -> tuple[Floats2d, Callable]:
    docs, spans = X
    tok2vec, head = model.layers
    vectors, backprop_vectors = tok2vec(docs, is_train)
    margins = model.attrs["margins"]
    windows = [
        (number, slice(max(0, start - margin), end + margin))
        for number, doc_spans in enumerate(spans)
        for start, end in doc_spans
        for margin in margins
    ]
    means = model.ops.alloc2f(len(windows), head.get_dim("nI") // len(margins))
    for row, (number, tokens) in enumerate(windows):
        means[row] = vectors[number][tokens].mean(0)
    logits, backprop_head = head(means.reshape((-1, head.get_dim("nI"))), is_train)

    def backprop(d_logits: Floats2d) -> Any:
        d_means = backprop_head(d_logits).reshape(means.shape)
        d_vectors = [np.zeros_like(rows) for rows in vectors]
        for d_mean, (number, tokens) in zip(d_means, windows, strict=True):
            d_window = d_vectors[number][tokens]
            d_window += d_mean / len(d_window)
        return backprop_vectors(d_vectors)

    return logits, backprop
