"""What `target_spancat` and `target_tagger` have in common."""

from collections.abc import Iterable, Sequence, Sized
from pathlib import Path
from typing import Any

import numpy as np
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from thinc.api import Optimizer, set_dropout_rate

from ..names.junk import is_junk
from ..saving import check_format
from ..spans import opinion_entities

FORMAT_VERSION = 1


class SentimentPipe(TrainablePipe):
    """A trainable component that checks its saved `cfg["format"]` before it reads any weights."""

    cfg: dict[str, Any]

    def training_input(self, examples: Sequence[Example]) -> Any:
        return [example.predicted for example in examples]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if any(len(example.predicted) for example in examples):
            set_dropout_rate(self.model, drop)
            scores, backprop = self.model.begin_update(self.training_input(examples))
            loss, gradient = self.get_loss(examples, scores)
            backprop(gradient)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SentimentPipe":
        super().from_bytes(data, exclude=[*exclude, "vocab", "model"])
        check_format(f"The saved {self.name}", self.cfg["format"], FORMAT_VERSION)
        return super().from_bytes(data, exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SentimentPipe":
        super().from_disk(path, exclude=[*exclude, "vocab", "model"])
        check_format(f"The saved {self.name}", self.cfg["format"], FORMAT_VERSION)
        return super().from_disk(path, exclude=exclude)


def split_by_doc(rows: np.ndarray, spans: Sequence[Sized]) -> list[np.ndarray]:
    return np.split(rows, np.cumsum(list(map(len, spans)), dtype=int))[:-1]


def entities_to_score(doc: Doc, own: Iterable[Span] = ()) -> list[Span]:
    """The entities, without the links and the like that other models take for names.

    Those that the component found itself (`own`), or that have an id, are always scored.
    """
    trusted = {(span.start, span.end) for span in own}
    return [
        entity
        for entity in opinion_entities(doc)
        if entity.id or (entity.start, entity.end) in trusted or not is_junk(entity.text)
    ]
