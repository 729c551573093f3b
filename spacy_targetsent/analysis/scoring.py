"""Run a pipeline over texts, and take from it what each says of its targets."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import compress
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..components.target_sentiment import TargetSentiment
from ..components.target_svm import TargetSVM
from ..components.verdicts import names_in, read_verdicts
from ..extensions import doc_opinions, scored_spans, set_sentiment
from ..labels import TARGETS_KEY
from ..names.grouping import NameMention
from ..opinions import TargetOpinions
from ..spans import add_entities, offsets_of, spans_at
from .pipelines import PipelineSettings, known_as, sentiment_component

# None stands for a text in a language that the model does not read.
TextOpinions = list[TargetOpinions] | None

_ASPECTS_KEY = "targetsent_aspects"


class TextToScore(NamedTuple):
    """`known` are names that the text is known to hold, whatever the model finds."""

    text: str
    author: str = ""
    subject: str = ""
    known: tuple[NameMention, ...] = ()


class TextScorer:
    def __init__(self, settings: PipelineSettings) -> None:
        self.nlp = settings.build()
        self.named = {known_as(self.nlp, name) for name, _ in settings.targets}
        self.is_named_only = settings.is_named_only
        self._component = sentiment_component(self.nlp)
        self._is_warm = False
        self._any_language = settings.any_language
        self._ours = self._component if isinstance(self._component, TargetSentiment) else None
        if self._ours and self._ours.open_model().finds_aspects:
            self._ours.aspects_key = self._ours.aspects_key or _ASPECTS_KEY

        self._adapted = self._component if isinstance(self._component, TargetSVM) else None
        self.author_attribute = None
        if self._adapted:
            self._adapted.aspects_key = _ASPECTS_KEY
            # Only a classifier that `adapt` trained on authors' other posts reads the author.
            if self._adapted.authors.labels:
                self.author_attribute = self._adapted.author_attribute

    def require_aspects(self) -> None:
        if not self._adapted:
            self.require_aspects_model("find aspects")

    def require_aspects_model(self, purpose: str) -> None:
        if self._ours is None:
            raise ValueError(
                f"This pipeline ends in {self._component.name}, which cannot {purpose}. "
                "Use the bundled model, or a pipeline from `targetsent train`."
            )
        self._ours.require_aspects_model(purpose)

    def score(self, texts: Sequence[TextToScore]) -> list[TextOpinions]:
        if any(item.subject for item in texts):
            self.require_aspects_model("score a subject")
        is_read = [self._reads(item.text) for item in texts]
        is_scored = [
            flag and self._may_have_targets(item) for item, flag in zip(texts, is_read, strict=True)
        ]
        read = list(compress(texts, is_scored))
        ours = self._ours
        if (
            ours
            and len(self.nlp.pipeline) == 1
            and ours.find_entities
            and ours.scored_types is None
        ):
            found = iter(self._score_plainly(ours, read))
        else:
            found = iter(self._score_docs(read))
        return [
            next(found) if scored else [] if readable else None
            for scored, readable in zip(is_scored, is_read, strict=True)
        ]

    def _may_have_targets(self, item: TextToScore) -> bool:
        """Looking for the named targets costs a small part of what the model would."""
        if item.subject or not self.is_named_only:
            return True
        matcher: Any = self.nlp.get_pipe("target_matcher")
        return any(found.name in self.named for found in matcher.targets.find(item.text))

    def _reads(self, text: str) -> bool:
        if self._adapted:
            return self._any_language or self._adapted.open_model().reads(text)
        return self._ours is None or self._ours.reads(text)

    def _score_plainly(
        self, component: TargetSentiment, texts: Sequence[TextToScore]
    ) -> list[list[TargetOpinions]]:
        """With no other component, nothing needs the Docs, which cost a fifth of the time."""
        model, with_aspects = component.open_model(), component.aspects_key is not None
        readings = component.read([item.text for item in texts])
        found = []
        for item, reading in zip(texts, readings, strict=True):
            subject = item.subject or None
            names = names_in(reading, subject, item.known)
            verdicts = read_verdicts(model, reading, names, subject, with_aspects=with_aspects)
            found.append(verdicts.by_target(item.text, names, subject))
        return found

    def _score_docs(self, texts: Sequence[TextToScore]) -> list[list[TargetOpinions]]:
        # Otherwise spaCy keeps every word that it has seen, and posts never run out of new ones.
        # The first batch stays outside the zone, where it fills the tokenizer's cache.
        zone = self.nlp.memory_zone() if self._is_warm else nullcontext()
        self._is_warm = True
        with zone:
            docs = list(self.nlp.pipe(map(self._make_doc, texts)))
            named = self._named_spans(docs) if self.named else []
            if not self.is_named_only:
                return list(map(doc_opinions, docs))
            return [
                [target for target in doc_opinions(doc, spans) if target.is_given]
                for doc, spans in zip(docs, named, strict=True)
            ]

    def _make_doc(self, item: TextToScore) -> Doc:
        doc = self.nlp.make_doc(item.text)
        if self.author_attribute and item.author:
            doc._.set(self.author_attribute, item.author)
        if item.subject:
            doc._.sentiment_subject = item.subject
        if item.known:
            spans = spans_at(doc, [name[:2] for name in item.known])
            for span, name in zip(spans, item.known, strict=True):
                span.label_ = name.entity_type
            add_entities(doc, spans)
        return doc

    def _named_spans(self, docs: list[Doc]) -> list[list[Span]]:
        """A user's pipeline may leave a named target unscored; none may be missed."""
        found = [[s for s in doc.spans[TARGETS_KEY] if s.id_ in self.named] for doc in docs]
        missed = [spans for spans in found if any(span._.sentiment is None for span in spans)]
        predictions = self._component.predict_spans(
            [spans[0].doc for spans in missed], [offsets_of(spans) for spans in missed]
        )
        for spans, probabilities in zip(missed, predictions, strict=True):
            for span, row in zip(spans, probabilities, strict=True):
                set_sentiment(span, row)
        for doc, spans in zip(docs, found, strict=True):
            if (subject := doc._.sentiment_subject) and subject not in self.named:
                spans += [span for span in scored_spans(doc) if span.id_ == subject]
                spans.sort(key=lambda span: span.start)
        return found
