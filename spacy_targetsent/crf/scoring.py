"""The scores that only the tagger has: those of its spans, and of subjectivity."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span
from spacy.training import Example

from ..gold import gold_spans
from ..scores.metrics import span_scores
from ..spans import opinion_entities
from .tasks import SUBJECTIVITY_KEY, class_of


def target_span_scores(examples: Sequence[Example]) -> dict[str, float]:
    """How well the entities' edges match the gold spans', whatever their sentiment."""
    gold = _numbered(map(gold_spans, examples))
    found = _numbered(opinion_entities(example.predicted) for example in examples)
    scores = span_scores({row[:3] for row in gold}, {row[:3] for row in found})
    return {f"target_span_{name}": value for name, value in scores.items()}


def subjectivity_scores(examples: Sequence[Example]) -> dict[str, float | None]:
    rows = _numbered(map(gold_spans, examples))
    gold = {(*place, class_of(label, "subjectivity")) for *place, label in rows}
    found = _numbered(example.predicted.spans.get(SUBJECTIVITY_KEY, ()) for example in examples)
    scores = {f"sentiment_span_{name}": value for name, value in span_scores(gold, found).items()}
    return {**scores, "sentiment_macro_f": None}


def _numbered(groups: Iterable[Iterable[Span]]) -> set[tuple[int, int, int, str]]:
    return {
        (number, span.start_char, span.end_char, span.label_)
        for number, spans in enumerate(groups)
        for span in spans
    }
