"""`target_sentiment`: find names and score them with a ready-made model."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..extensions import claim_extensions, set_sentiment
from ..labels import NUMERIC_TYPES, SIGILS
from ..neural.storage import BUNDLED_LANGUAGES, ModelFiles
from ..spans import Offsets, add_entities, offsets_of, realign_groups, spans_at
from .batched import BatchedPipe

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading


class TargetSentiment(BatchedPipe):
    """Scores the entities in a Doc, after adding the names that they miss."""

    def __init__(
        self,
        name: str = "target_sentiment",
        *,
        lang: str | None = "en",
        find_entities: bool = True,
        spans_key: str | None = None,
        labels: Iterable[str] | None = None,
        model: str | None = None,
        threads: int | None = None,
        scorer: Callable | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, or None for all cores, not {threads}.")
        if model is None and lang not in BUNDLED_LANGUAGES:
            raise ValueError(
                f"The bundled model reads English and Spanish, and this pipeline's language is "
                f"{lang!r}. Give a model for it with "
                'nlp.add_pipe("target_sentiment", config={"model": "path/to/folder"}).'
            )
        claim_extensions()
        self.name = name
        self.find_entities = find_entities
        self.spans_key = spans_key
        self.scored_types = None if labels is None else frozenset(labels)
        self.model_folder = model
        self.threads = threads
        self.scorer = scorer
        self._model: SentimentModel | None = None

    def open_model(self) -> "SentimentModel":
        """The model that was loaded from a saved pipeline, or named, or else bundled.

        It is opened on first use: the folder in a saved pipeline's config may be long gone.
        """
        if self._model is None and self.model_folder is not None:
            self._use(ModelFiles.from_folder(Path(self.model_folder).expanduser()))
        if self._model is None:
            from ..neural.model import bundled_model

            self._model = bundled_model()
        return self._model

    def predict_spans(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """Probabilities, (spans, 3) for each Doc, at any character offsets. Changes no Doc."""
        readings = self.open_model().read([doc.text for doc in docs], self.threads)
        return [reading.sentiment(spans) for reading, spans in zip(readings, offsets, strict=True)]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, predict_spans=self.predict_spans) if self.scorer else {}

    def _process(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            realign_groups(doc)
        if not self.find_entities:
            docs = [doc for doc in docs if self._spans_to_score(doc)]
        readings = self.open_model().read([doc.text for doc in docs], self.threads)
        for doc, reading in zip(docs, readings, strict=True):
            if self.find_entities:
                _add_names(doc, reading)
            spans = self._spans_to_score(doc)
            for span, probabilities in zip(
                spans, reading.sentiment(offsets_of(spans)), strict=True
            ):
                set_sentiment(span, probabilities)

    def _spans_to_score(self, doc: Doc) -> list[Span]:
        if self.scored_types is None:
            entities = [entity for entity in doc.ents if entity.label_ not in NUMERIC_TYPES]
        else:
            entities = [entity for entity in doc.ents if entity.label_ in self.scored_types]
        return [*entities, *doc.spans.get(self.spans_key, ())]

    def _use(self, files: ModelFiles) -> "TargetSentiment":
        from ..neural.model import SentimentModel

        self._model = SentimentModel(files)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({} if "model" in exclude else self.open_model().files.to_dict())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TargetSentiment":
        parts = srsly.msgpack_loads(data)
        return self._use(ModelFiles(**parts)) if parts and "model" not in exclude else self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "model" not in exclude:
            self.open_model().files.to_folder(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TargetSentiment":
        return self if "model" in exclude else self._use(ModelFiles.from_folder(Path(path)))


def _add_names(doc: Doc, reading: "Reading") -> None:
    names = reading.names()
    # spaCy's own models often take a hashtag's "#" for a number; the name is still there.
    signs = {entity.start_char for entity in doc.ents if entity.text in SIGILS}
    spans = spans_at(doc, [(start + (start in signs), end) for start, end, _ in names])
    for span, name in zip(spans, names, strict=True):
        span.label_ = name.entity_type
    add_entities(doc, spans)
