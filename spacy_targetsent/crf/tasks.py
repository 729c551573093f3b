"""The tagger's two tasks, and what each learns from a training example."""

from typing import Literal, NamedTuple

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from ..gold import gold_spans
from ..labels import GOLD_KEY, NEUTRAL, SENTIMENTS
from ..spans import offsets_of, opinion_entities, token_ranges
from .fields import NO_SENTIMENT

Task = Literal["sentiment", "subjectivity"]

VOLITIONAL = "VOLITIONAL"
SUBJECTIVE = "subjective"
SUBJECTIVITY_KEY = "subjectivity"
CLASSES = {"sentiment": SENTIMENTS, "subjectivity": (NEUTRAL, SUBJECTIVE)}
_VOLITIONAL_TYPES = frozenset({VOLITIONAL, "PERSON", "PER", "ORG", "ORGANIZATION"})


class GoldEntity(NamedTuple):
    """`span` is on the predicted tokens. `sentiment` is a place in the task's classes."""

    span: Span
    kind: str
    sentiment: int


def class_of(sentiment: str, task: Task) -> str:
    """A gold sentiment as one of the task's classes."""
    return sentiment if sentiment in CLASSES[task] else SUBJECTIVE


def is_annotated(reference: Doc) -> bool:
    return GOLD_KEY in reference.spans or reference.has_annotation("ENT_IOB")


def gold_entities(example: Example, task: Task, *, typed: bool) -> list[GoldEntity]:
    """The example's entities, in order. Of those that overlap, the longest is kept."""
    doc = example.predicted
    entities = [
        entity
        for entity in opinion_entities(example.reference)
        if typed or entity.label_ in _VOLITIONAL_TYPES
    ]
    types = {(span.start, span.end): span.label_ for span in entities if typed}
    judged = gold_spans(example)
    sentiments = [CLASSES[task].index(class_of(span.label_, task)) for span in judged]
    sentiments += [NO_SENTIMENT] * len(entities)
    spans = [*judged, *entities]
    labels: dict[tuple[int, int], tuple[str, int]] = {}
    for span, tokens, sentiment in zip(
        spans, token_ranges(doc, offsets_of(spans)), sentiments, strict=True
    ):
        labels.setdefault(tokens, (types.get((span.start, span.end), VOLITIONAL), sentiment))
    longest = filter_spans(doc[start:end] for start, end in labels)
    return [GoldEntity(span, *labels[span.start, span.end]) for span in longest]
