"""The sentiment attributes, and the one function that writes them."""

from collections.abc import Collection, Iterable
from typing import Any

from spacy.tokens import Doc, Span

from .attributes import claim, register
from .labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE, RELATED_KEY, SENTIMENTS
from .names.grouping import group_mentions
from .names.marking import MATCHER_KEYS, matched_spans
from .spans import intact_spans

# Stored as plain strings, floats and dicts, which every kind of serialisation keeps.
SPAN_ATTRIBUTES = ("sentiment", "sentiment_probs", "sentiment_score")


def register_extensions() -> None:
    """Add the attributes that are not there yet. This runs on import, so it must not raise."""
    for name in SPAN_ATTRIBUTES:
        register(Span, name, default=None)
    register(Doc, "target_sentiments", getter=target_sentiments)


def claim_extensions() -> None:
    """For a component's constructor: fail if other code's attribute would hide our results."""
    register_extensions()
    for name in SPAN_ATTRIBUTES:
        claim(Span, name)


def set_sentiment(span: Span, probabilities: Iterable[float]) -> None:
    """Write a span's sentiment from P(negative), P(neutral) and P(positive)."""
    by_label = dict(zip(SENTIMENTS, map(float, probabilities), strict=True))
    attributes = span._
    attributes.sentiment = max(by_label, key=by_label.__getitem__)
    attributes.sentiment_probs = by_label
    attributes.sentiment_score = by_label[POSITIVE] - by_label[NEGATIVE]


def sentiment_score(span: Span) -> float:
    """A scored span's score, also if it was restored from JSON that left that attribute out."""
    if span._.sentiment_score is not None:
        return span._.sentiment_score
    by_label = span._.sentiment_probs or {span._.sentiment: 1.0}
    return by_label.get(POSITIVE, 0.0) - by_label.get(NEGATIVE, 0.0)


def scored_spans(doc: Doc) -> list[Span]:
    """The entities and grouped spans that have a sentiment, once each, in text order."""
    spans = list(doc.ents)
    for key in doc.spans:
        if key != RELATED_KEY:
            spans += matched_spans(doc, key) if key in MATCHER_KEYS else intact_spans(doc, key)
    found: dict[tuple[int, int], Span] = {}
    for span in spans:
        offsets = (span.start_char, span.end_char)
        adds_id = offsets in found and span.id and not found[offsets].id
        if (offsets not in found or adds_id) and span._.sentiment is not None:
            found[offsets] = span
    return [found[offsets] for offsets in sorted(found)]


def target_sentiments(doc: Doc) -> list[dict[str, Any]]:
    """One summary for each target, in the order of first mention."""
    return [summarise_target(name, spans) for name, spans in group_mentions(scored_spans(doc))]


def summarise_target(name: str, spans: list[Span]) -> dict[str, Any]:
    labels = [span._.sentiment for span in spans]
    return {
        "target": name,
        "mentions": [[span.start_char, span.end_char] for span in spans],
        "counts": {label: labels.count(label) for label in SENTIMENTS},
        "score": sum(map(sentiment_score, spans)) / len(spans),
        "label": overall_label(labels),
    }


def overall_label(labels: Collection[str]) -> str:
    """Several mentions' labels as one: "mixed" if they hold both poles, else the pole held."""
    polar = [label for label in (NEGATIVE, POSITIVE, MIXED) if label in labels]
    return MIXED if len(polar) > 1 else polar[0] if polar else NEUTRAL
