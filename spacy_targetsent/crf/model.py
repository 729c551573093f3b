"""The network of `target_tagger`: scores from features, from token vectors, or their sum."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.tokens import Doc
from thinc.api import Linear, Model, NumpyOps, deserialize_attr, serialize_attr, zero_init
from thinc.types import Floats2d

from ..neural.span_model import vector_width
from .extraction import REACH, Extractor
from .strategies import Crf, Scores

# Hundreds of near features add up along an entity, and would make its sentiment overconfident.
_NEAR_SENTIMENT_SCALE = 0.4


class TaggerSetup(NamedTuple):
    """What `initialize` takes as Y. The extractor is None for a model without features."""

    crf: Crf
    extractor: Extractor | None


def build_tagger_model(
    tok2vec: Model[list[Doc], list[Floats2d]] | None, features: bool, step_scale: float
) -> Model[list[Doc], Scores]:
    """The tagger's own weights are multiplied by `step_scale`.

    They need far larger steps than a tok2vec layer does, and a pipeline has one learning rate.
    """
    if tok2vec is None and not features:
        raise ValueError("The tagger has nothing to read: give it a tok2vec layer or features.")
    return Model(
        "tagger_scores",
        _forward,
        init=_initialize,
        params=dict.fromkeys(["factors", *(REACH if features else ())]),
        layers=[] if tok2vec is None else [tok2vec, Linear(init_W=zero_init)],
        refs={} if tok2vec is None else {"tok2vec": tok2vec},
        attrs={"features": _Features(features), "step_scale": step_scale, "dropout_rate": 0.0},
        ops=NumpyOps(),
    )


class _Features(NamedTuple):
    wanted: bool
    extractor: Extractor | None = None


@serialize_attr.register(_Features)
def _save_features(_: Any, features: _Features, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps(features.extractor and features.extractor.arguments)


@deserialize_attr.register(_Features)
def _load_features(blank: _Features, data: bytes, name: str, model: Model) -> _Features:
    plain = srsly.msgpack_loads(data)
    return blank._replace(extractor=plain and Extractor(*plain))


def wants_features(model: Model) -> bool:
    return model.attrs["features"].wanted


def _initialize(model: Model, X: Sequence[Doc], Y: TaggerSetup) -> None:
    crf, extractor = Y
    model.attrs["features"] = model.attrs["features"]._replace(extractor=extractor)
    model.set_param("factors", model.ops.alloc1f(crf.n_weights))
    # Far words bear on an entity's sentiment, and would only blur its edges.
    far = np.array(crf.sentiment_columns, np.float32)
    near = np.diag(np.where(crf.is_sentiment_only, _NEAR_SENTIMENT_SCALE, 1).astype(np.float32))
    # For each table, how much each of its outputs adds to each column of the scores.
    model.attrs["columns"] = {table: far if table == "message" else near for table in REACH}
    for table, size in extractor.sizes.items() if extractor else ():
        width = len(_columns(model, table))
        model.set_param(table, model.ops.alloc2f(size, len(REACH[table]) * width))
    if model.layers:
        tok2vec, head = model.layers
        tok2vec.initialize(X=X)
        head.set_dim("nI", vector_width(tok2vec, X))
        head.set_dim("nO", len(crf.columns))
        head.initialize()


def _columns(model: Model, table: str) -> np.ndarray:
    return model.attrs["columns"][table]


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[Scores, Callable]:
    scale = model.attrs["step_scale"]
    factors = model.get_param("factors")
    parts = [_score_features(model, docs, is_train)] if wants_features(model) else []
    if model.layers:
        parts.append(_score_vectors(model, docs, is_train))

    def backprop(gradient: Scores) -> list[Doc]:
        model.inc_grad("factors", (scale * gradient.weights).astype(np.float32))
        for _, backprop_part in parts:
            backprop_part((scale * gradient.tokens).astype(np.float32))
        return []

    return Scores(scale * sum(scores for scores, _ in parts), scale * factors), backprop


def _score_features(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[Any, Callable]:
    drop = model.attrs["dropout_rate"] if is_train else 0.0
    designs = model.attrs["features"].extractor.designs(docs)
    scores = 0
    for table, (reads, features) in designs.items():
        if drop:
            features.data *= model.ops.get_dropout_mask(features.data.shape, drop)
        columns = _columns(model, table)
        by_word = (features @ model.get_param(table)).reshape(-1, len(columns))
        scores += reads @ by_word @ columns

    def backprop(d_scores: np.ndarray) -> None:
        for table, (reads, features) in designs.items():
            d_by_word = reads.T @ (d_scores @ _columns(model, table).T)
            model.inc_grad(table, features.T @ d_by_word.reshape(features.shape[0], -1))

    return scores, backprop


def _score_vectors(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[Any, Callable]:
    tok2vec, head = model.layers
    vectors, backprop_vectors = tok2vec(docs, is_train)
    scores, backprop_head = head(head.ops.flatten(vectors), is_train)

    def backprop(d_scores: Any) -> None:
        d_vectors = backprop_head(head.ops.asarray(d_scores))
        backprop_vectors(head.ops.xp.split(d_vectors, np.cumsum([len(doc) for doc in docs])[:-1]))

    return head.ops.to_numpy(scores), backprop


def feature_weights(model: Model) -> tuple[list[str], np.ndarray]:
    """Each feature's name, with the place that it is read from, and its weights by column."""
    if not wants_features(model):
        raise ValueError("This tagger reads only token vectors, so it has no features to list.")
    names, weights = [], []
    for table in REACH:
        own_names = model.attrs["features"].extractor.names(table)
        columns = _columns(model, table)
        names += [f"{name} @ {at}" if at else name for name in own_names for at in REACH[table]]
        weights.append(model.get_param(table).reshape((-1, len(columns))) @ columns)
    return names, model.attrs["step_scale"] * np.vstack(weights)
