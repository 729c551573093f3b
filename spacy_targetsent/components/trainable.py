"""What `target_spancat` and `target_tagger` have in common."""

from collections.abc import Iterable, Sequence, Sized
from pathlib import Path
from typing import Any

import numpy as np
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from thinc.api import Optimizer, set_dropout_rate

from ..labels import GOLD_KEY, NUMERIC_TYPES, SENTIMENTS
from ..saving import check_format
from ..spans import Offsets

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


def opinion_entities(doc: Doc) -> list[Span]:
    return [entity for entity in doc.ents if entity.label_ not in NUMERIC_TYPES]


def token_ranges(doc: Doc, offsets: Sequence[Offsets]) -> list[tuple[int, int]]:
    """The first and the end token of each stretch of characters, without splitting any."""
    ranges = []
    for start, end in offsets:
        span = doc.char_span(start, end, alignment_mode="expand") if start < end else None
        if span is None:
            raise ValueError(f"({start}, {end}) is no stretch of a text of {len(doc.text)} chars.")
        # The space after a token belongs to none.
        first = min(span.start, len(doc) - 1)
        ranges.append((first, max(span.end, first + 1)))
    return ranges


def split_by_doc(rows: np.ndarray, spans: Sequence[Sized]) -> list[np.ndarray]:
    return np.split(rows, np.cumsum(list(map(len, spans)), dtype=int))[:-1]


def gold_spans(example: Example) -> list[Span]:
    """The reference's spans whose labels are sentiments."""
    spans = list(example.reference.spans.get(GOLD_KEY, ()))
    for span in spans:
        if span.label_ not in SENTIMENTS:
            raise ValueError(
                f"Training found {span.text!r} labelled {span.label_!r} in "
                f"doc.spans[{GOLD_KEY!r}]. Relabel it as one of {', '.join(SENTIMENTS)}."
            )
    return spans


def require_gold(name: str, examples: Iterable[Example]) -> None:
    """Refuse a corpus that would teach nothing. `nlp.initialize()` alone passes one dummy Doc."""
    n_examples = 0
    for example in examples:
        if gold_spans(example):
            return
        n_examples += 1
    if n_examples > 1:
        raise ValueError(
            f"{name} found no gold sentiment to learn from. Put each target in "
            f"doc.spans[{GOLD_KEY!r}], with one of {', '.join(SENTIMENTS)} as its label."
        )
