"""From mentions to the spans of a Doc."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..spans import spans_at
from .names import Mention


def mention_spans(doc: Doc, mentions: Sequence[Mention], label: str) -> list[Span]:
    """A span for each mention, with its name as the id. Tokens may be split; see `spans_at`."""
    spans = spans_at(doc, [(mention.start, mention.end) for mention in mentions])
    # Widened to whole tokens, two mentions can become the same span.
    places = dict.fromkeys(
        (span.start, span.end, mention.name) for span, mention in zip(spans, mentions, strict=True)
    )
    return [Span(doc, start, end, label, span_id=name) for start, end, name in places]


def outside(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The spans that have a token beyond the others."""
    taken = {i for other in others for i in range(other.start, other.end)}
    return [span for span in spans if not taken.issuperset(range(span.start, span.end))]
