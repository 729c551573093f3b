"""`target_spancat`: a trainable categorizer of the sentiment toward given spans."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..extensions import claim_extensions, set_sentiment
from ..gold import gold_spans, require_gold
from ..labels import SENTIMENTS
from ..neural.span_model import SpansInDocs
from ..spans import Offsets, offsets_of, realign_groups, token_ranges
from .trainable import FORMAT_VERSION, SentimentPipe, entities_to_score, split_by_doc


class TargetSpancat(SentimentPipe):
    """A trainable classifier of the sentiment toward spans that another component has found.

    It sets the sentiment attributes of `target_sentiment`, and never adds or drops a span.

    Args:
        model: The network. Its `tok2vec` is any tok2vec layer or listener, by default
            `targetsent.FrozenEncoder.v1`, the bundled encoder, which takes `threads`. With a
            `context` above 0, it also reads that many tokens to each side of the span.
        spans_key: The span group to score. With `None` it scores `doc.ents`, except numbers,
            dates, times and amounts.
        scorer: The function behind `nlp.evaluate`.
    """

    labels = SENTIMENTS

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "target_spancat",
        *,
        spans_key: str | None = None,
        scorer: Callable | None = None,
    ) -> None:
        claim_extensions()
        super().__init__(vocab, model, name, format=FORMAT_VERSION)
        self.spans_key = spans_key
        self.scorer = scorer

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "TargetSpancat.initialize")
        require_gold(self.name, get_examples())
        docs = [example.predicted for example in islice(get_examples(), 10)]
        self.model.initialize(X=(docs, [[] for _ in docs]))

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        docs = list(docs)
        return self.predict_spans(docs, [offsets_of(self._candidates(doc)) for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[np.ndarray]) -> None:
        for doc, rows in zip(docs, scores, strict=True):
            for span, probabilities in zip(self._candidates(doc), rows, strict=True):
                set_sentiment(span, probabilities)

    def predict_spans(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """Probabilities, (spans, 3) for each Doc, at any character offsets. Changes no Doc."""
        asked = [(doc, spans) for doc, spans in zip(docs, offsets, strict=True) if spans]
        probabilities = np.empty((0, len(SENTIMENTS)))
        if asked:
            ranges = [token_ranges(doc, spans) for doc, spans in asked]
            logits = self.model.predict(([doc for doc, _ in asked], ranges))
            probabilities = self.model.ops.to_numpy(self.model.ops.softmax(logits))
        return split_by_doc(probabilities, offsets)

    def training_input(self, examples: Sequence[Example]) -> SpansInDocs:
        ranges = [token_ranges(eg.predicted, offsets_of(gold_spans(eg))) for eg in examples]
        return [example.predicted for example in examples], ranges

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """The mean cross-entropy of the gold spans, and its gradient for their logits."""
        ops = self.model.ops
        gold = [SENTIMENTS.index(span.label_) for eg in examples for span in gold_spans(eg)]
        if not gold:
            return 0.0, scores
        truth = ops.asarray2f(np.eye(len(SENTIMENTS), dtype=np.float32)[gold])
        probabilities = ops.softmax(scores)
        loss = -ops.xp.log((probabilities * truth).sum(1) + 1e-12).mean()
        return float(loss), (probabilities - truth) / len(gold)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, predict_spans=self.predict_spans) if self.scorer else {}

    def _candidates(self, doc: Doc) -> list[Span]:
        if self.spans_key is None:
            return entities_to_score(doc)
        realign_groups(doc)
        return [span for span in doc.spans.get(self.spans_key, ()) if len(span)]
