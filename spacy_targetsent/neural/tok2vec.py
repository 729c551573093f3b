"""The bundled encoder as a frozen token-to-vector layer for Thinc."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.tokens import Doc
from thinc.api import Model, deserialize_attr, serialize_attr
from thinc.types import Floats2d

from .storage import BUNDLED_LANGUAGES, ModelFiles

if TYPE_CHECKING:
    from .model import SentimentModel

# Training meets each text once an epoch. This many token vectors (about 300 MB) are kept.
_MAX_KEPT_TOKENS = 200_000


class FrozenEncoder:
    """The bundled model, or the copy that a saved pipeline brings: a head fits no other."""

    def __init__(self, threads: int | None, model: "SentimentModel | None" = None) -> None:
        self.threads = threads
        self._model = model
        self._kept: dict[bytes, np.ndarray] = {}
        self._n_kept_tokens = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.threads, self._model)

    @property
    def model(self) -> "SentimentModel":
        if self._model is None:
            from .model import bundled_model

            self._model = bundled_model()
        return self._model

    def token_vectors(self, docs: Sequence[Doc], *, keep: bool) -> list[np.ndarray]:
        """For each token, the mean hidden state of its word pieces."""
        keys = [doc.to_array(["ORTH", "SPACY"]).tobytes() for doc in docs]
        new = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in self._kept}
        encoded = self.model.encode([doc.text for doc in new.values()], self.threads)
        vectors = {}
        for (key, doc), (pieces, hidden) in zip(new.items(), encoded, strict=True):
            vectors[key] = np.zeros((len(doc), self.model.width), np.float32)
            for token in doc if len(hidden) else ():
                own = pieces.covering(token.idx, token.idx + len(token))
                vectors[key][token.i] = hidden[own].mean(0)
            if keep and self._n_kept_tokens < _MAX_KEPT_TOKENS:
                self._kept[key] = vectors[key]
                self._n_kept_tokens += len(doc)
        return [vectors[key] if key in vectors else self._kept[key] for key in keys]


@serialize_attr.register(FrozenEncoder)
def _save_encoder(_: FrozenEncoder, encoder: FrozenEncoder, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps(encoder.model.files.to_dict())


@deserialize_attr.register(FrozenEncoder)
def _load_encoder(blank: FrozenEncoder, data: bytes, name: str, model: Model) -> FrozenEncoder:
    from .model import SentimentModel

    return FrozenEncoder(blank.threads, SentimentModel(ModelFiles(**srsly.msgpack_loads(data))))


def build_frozen_encoder(threads: int | None = None) -> Model[list[Doc], list[Floats2d]]:
    return Model(
        "frozen_encoder",
        _forward,
        init=_initialize,
        dims={"nO": None},
        attrs={"encoder": FrozenEncoder(threads)},
    )


def _initialize(model: Model, X: Sequence[Doc] | None = None, Y: Any = None) -> None:
    if X and X[0].lang_ not in BUNDLED_LANGUAGES:
        raise ValueError(
            f"The bundled encoder reads {' and '.join(BUNDLED_LANGUAGES)}, and this pipeline's "
            f"language is {X[0].lang_!r}. Use a CNN or a transformer as the tok2vec layer."
        )
    model.set_dim("nO", model.attrs["encoder"].model.width)


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    vectors = model.attrs["encoder"].token_vectors(docs, keep=is_train)
    return [model.ops.asarray2f(rows) for rows in vectors], lambda d_vectors: []
