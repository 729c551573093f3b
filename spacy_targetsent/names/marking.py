"""The span groups that the matchers write. Each span's id is the name that it is a mention of."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..labels import COMPETITORS_KEY, RELATED_KEY, TARGETS_KEY
from ..spans import N_TOKENS, intact_spans, spans_at
from .finding import Mention

MATCHER_KEYS = (TARGETS_KEY, RELATED_KEY, COMPETITORS_KEY)


def mention_spans(doc: Doc, mentions: Sequence[Mention], label: str) -> list[Span]:
    """A span for each mention, with its name as the id. Tokens may be split; see `spans_at`."""
    spans = spans_at(doc, [(mention.start, mention.end) for mention in mentions])
    # Widened to whole tokens, two mentions can become the same span.
    places = dict.fromkeys(
        (span.start, span.end, mention.name) for span, mention in zip(spans, mentions, strict=True)
    )
    return [Span(doc, start, end, label, span_id=name) for start, end, name in places]


def set_group(doc: Doc, key: str, spans: Iterable[Span]) -> None:
    """Each name is also the span's `kb_id`, because `Doc.to_json` keeps that and drops the id."""
    doc.spans[key] = [
        Span(doc, span.start, span.end, span.label, kb_id=span.id, span_id=span.id)
        for span in spans
    ]
    doc.spans[key].attrs[N_TOKENS] = len(doc)


def matched_spans(doc: Doc, key: str) -> list[Span]:
    """A matcher's spans with their names, also after a merge of tokens or `Doc.from_json`."""
    spans = intact_spans(doc, key)
    for span in spans:
        span.id = span.id or span.kb_id
    return spans


def target_mentions(doc: Doc) -> dict[str, list[Span]]:
    """The mentions that `target_matcher` found, by the name of their target."""
    mentions: dict[str, list[Span]] = {}
    for span in matched_spans(doc, TARGETS_KEY):
        mentions.setdefault(span.id_, []).append(span)
    return mentions


def outside(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The spans that have a token beyond the others."""
    taken = {i for other in others for i in range(other.start, other.end)}
    return [span for span in spans if not taken.issuperset(range(span.start, span.end))]
