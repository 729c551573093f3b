"""`target_tagger`: a trainable CRF that finds entities and the sentiment toward them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..crf.extraction import Extractor, graph_of
from ..crf.model import TaggerSetup, feature_weights, wants_features
from ..crf.resources import Resources, read_word_lists
from ..crf.scoring import subjectivity_scores, target_span_scores
from ..crf.strategies import Crf, Objective, Scores, Strategy, TaggedSpan
from ..crf.tasks import (
    CLASSES,
    SUBJECTIVITY_KEY,
    VOLITIONAL,
    GoldEntity,
    Task,
    gold_entities,
    is_annotated,
)
from ..extensions import claim_extensions, set_sentiment
from ..gold import require_gold
from ..labels import GOLD_KEY
from ..spans import Offsets, add_entities, token_ranges
from .trainable import FORMAT_VERSION, SentimentPipe, entities_to_score, split_by_doc

_crf = cache(Crf)
# Enough for a layer to learn the usual size of its inputs.
_SAMPLE_TEXTS = 200


class TargetTagger(SentimentPipe):
    """A trainable tagger that finds names and the sentiment toward them, in any language.

    It adds the entities that overlap none in `doc.ents`. It then sets the sentiment attributes of
    `target_sentiment` on all entities except numbers, dates, times and amounts.

    Args:
        model: The network. With `features` (true) it reads word features, and with a `tok2vec`
            layer (none), such as `targetsent.PretrainedEncoder.v1`, it reads token vectors.
            `step_scale` (10) is how much faster its own weights learn than that layer's.
        strategy: With `"pipe"`, one random field finds the entities and a second gives them
            sentiment. With `"joint"`, every token has a tag and a sentiment, which is hidden
            outside entities. With `"coll"`, a token has one label, such as `B+positive`.
        task: With `"subjectivity"` it learns only whether there is sentiment, and leaves
            `span._.sentiment` unset.
        typed: Whether to learn the types in the gold `doc.ents`. Otherwise every entity has the
            type `VOLITIONAL`, which stands for a person or an organisation.
        skip_chains: Whether to tie the tags of identical words, one of which has a capital.
        objective: What training minimises. `"risk"` is the squared error of the probabilities.
        entity_bias: A bonus for tags inside entities. Raise it to find more names.
        scorer: The function behind `nlp.evaluate`.

    Attributes:
        doc.spans["subjectivity"]: Only in the subjectivity task: the entities, labelled
            `subjective` or `neutral`. The group's `attrs["scores"]` has P(subjective).
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "target_tagger",
        *,
        strategy: Strategy = "pipe",
        task: Task = "sentiment",
        typed: bool = False,
        skip_chains: bool = True,
        objective: Objective = "likelihood",
        entity_bias: float = 0.5,
        scorer: Callable | None = None,
    ) -> None:
        claim_extensions()
        # The weights fit only these settings, so they are saved together.
        layout = {"strategy": strategy, "task": task, "typed": typed, "skip_chains": skip_chains}
        super().__init__(vocab, model, name, format=FORMAT_VERSION, types=[VOLITIONAL], **layout)
        self.objective = objective
        self.entity_bias = entity_bias
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        """The types of entity."""
        return tuple(self.cfg["types"])

    @property
    def classes(self) -> tuple[str, ...]:
        return CLASSES[self.cfg["task"]]

    @property
    def crf(self) -> Crf:
        return _crf(self.cfg["strategy"], self.labels, self.classes)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        resources: str | Path | None = None,
        word_lists: str | Path | None = None,
    ) -> None:
        """Prepare for training. A config gives the files in its `[initialize.components]` block.

        Args:
            resources: A file that `targetsent induce` wrote.
            word_lists: A JSON file of word lists, in place of the bundled ones.
        """
        validate_get_examples(get_examples, "TargetTagger.initialize")
        require_gold(self.name, get_examples())
        types = {kind for example in get_examples() for _, kind, _ in self._gold(example)}
        self.cfg["types"] = sorted(types or [VOLITIONAL])
        sample = [example.predicted for example in islice(get_examples(), _SAMPLE_TEXTS)]
        extractor = None
        if wants_features(self.model):
            docs = [example.predicted for example in get_examples()]
            lists = read_word_lists(self.vocab.lang, Path(word_lists) if word_lists else None)
            if nlp is not None:
                lists.setdefault("function", sorted(nlp.Defaults.stop_words))
            known = Resources.from_disk(Path(resources)) if resources else Resources.minimal(docs)
            extractor = Extractor.learn(docs, lists, known)
        self.model.initialize(X=sample, Y=TaggerSetup(self.crf, extractor))

    def predict(self, docs: Iterable[Doc]) -> Scores | None:
        docs = list(docs)
        return self.model.predict(docs) if any(map(len, docs)) else None

    def set_annotations(self, docs: Iterable[Doc], scores: Scores | None) -> None:
        if scores is None:
            return
        docs, labels = list(docs), self.labels
        graph = graph_of(docs, skip_chains=self.cfg["skip_chains"])
        found: list[list[Span]] = [[] for _ in docs]
        for start, end, kind, _ in self.crf.find(graph, scores, self.entity_bias):
            number = graph.sequence_of[start]
            shift = graph.starts[number]
            found[number].append(Span(docs[number], start - shift, end - shift, labels[kind]))
        for doc, spans in zip(docs, found, strict=True):
            add_entities(doc, spans)

        entities = list(map(entities_to_score, docs, found))
        ranges = [[(span.start, span.end) for span in spans] for spans in entities]
        for doc, spans, rows in zip(
            docs, entities, self._marginals(docs, scores, ranges), strict=True
        ):
            if self.cfg["task"] == "subjectivity":
                # The common attributes need a polarity, which this model never learned.
                doc.spans[SUBJECTIVITY_KEY] = [
                    Span(doc, span.start, span.end, self.classes[best])
                    for span, best in zip(spans, rows.argmax(1), strict=True)
                ]
                doc.spans[SUBJECTIVITY_KEY].attrs["scores"] = rows[:, 1].tolist()
            else:
                for span, probabilities in zip(spans, rows.tolist(), strict=True):
                    set_sentiment(span, probabilities)

    def predict_spans(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """Probabilities, (spans, 3) for each Doc, at any character offsets. Changes no Doc."""
        if self.cfg["task"] == "subjectivity":
            raise ValueError(f'{self.name} knows no polarity: train it with task = "sentiment".')
        return self.span_marginals(docs, offsets)

    def span_marginals(
        self, docs: Sequence[Doc], offsets: Sequence[Sequence[Offsets]]
    ) -> list[np.ndarray]:
        """As `predict_spans`, for either task: the columns are those of `classes`."""
        ranges = [token_ranges(doc, spans) for doc, spans in zip(docs, offsets, strict=True)]
        scores = self.predict(docs)
        if scores is None:
            return [np.empty((0, len(self.classes))) for _ in docs]
        return self._marginals(docs, scores, ranges)

    def get_loss(self, examples: Iterable[Example], scores: Scores) -> tuple[float, Scores]:
        """The mean loss of a text and its gradient. Texts without annotation add nothing."""
        examples = list(examples)
        kept = [is_annotated(example.reference) for example in examples]
        rows = np.repeat(kept, [len(example.predicted) for example in examples])
        examples = [example for example, keep in zip(examples, kept, strict=True) if keep]
        graph = graph_of([eg.predicted for eg in examples], skip_chains=self.cfg["skip_chains"])
        gold = [
            TaggedSpan(shift + span.start, shift + span.end, self._type_number(kind), sentiment)
            for example, shift in zip(examples, graph.starts.tolist(), strict=True)
            for span, kind, sentiment in self._gold(example)
        ]
        annotated = scores._replace(tokens=scores.tokens[rows])
        loss, gradient = self.crf.loss(graph, annotated, gold, self.objective)
        d_tokens, n_texts = np.zeros_like(scores.tokens), max(1, len(examples))
        d_tokens[rows] = gradient.tokens
        return loss / n_texts, Scores(d_tokens / n_texts, gradient.weights / n_texts)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        examples = [example for example in examples if GOLD_KEY in example.reference.spans]
        if self.cfg["task"] == "subjectivity":
            return {**target_span_scores(examples), **subjectivity_scores(examples)}
        return {
            **target_span_scores(examples),
            **self.scorer(examples, predict_spans=self.predict_spans),
        }

    def top_features(self, n: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each label, the n features that speak for it most, then the n most against it."""
        return self.crf.top_features(*feature_weights(self.model), n)

    def _marginals(
        self, docs: Sequence[Doc], scores: Scores, ranges: Sequence[Sequence[tuple[int, int]]]
    ) -> list[np.ndarray]:
        mentions = [
            TaggedSpan(shift + start, shift + end)
            for shift, pairs in zip(accumulate(map(len, docs), initial=0), ranges, strict=False)
            for start, end in pairs
        ]
        return split_by_doc(self.crf.sentiment(scores, mentions), ranges)

    def _gold(self, example: Example) -> list[GoldEntity]:
        return gold_entities(example, self.cfg["task"], typed=self.cfg["typed"])

    def _type_number(self, kind: str) -> int:
        if kind not in self.labels:
            raise ValueError(f"{self.name} has no type {kind!r}: initialize it with all examples.")
        return self.labels.index(kind)
