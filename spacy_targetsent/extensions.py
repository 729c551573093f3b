"""The sentiment attributes: writing them, and reading a Doc's results back."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from .attributes import claim, register
from .labels import ASPECT, NEGATIVE, POSITIVE, RELATED_KEY, SENTIMENTS
from .names.grouping import NameMention
from .names.marking import MATCHER_KEYS, matched_spans
from .opinions import Opinion, TargetOpinions, gather_targets
from .spans import intact_spans, spans_at

# Stored as plain strings, floats and dicts, which every kind of serialisation keeps.
SPAN_ATTRIBUTES = ("sentiment", "sentiment_probs", "sentiment_score")
SUBJECT_ATTRIBUTES = ("sentiment_subject", "sentiment_subject_probs")
ASPECT_MARK = "targetsent:aspect"
_STORED: list[tuple[type[Span] | type[Doc], str]] = [
    *((Span, name) for name in (*SPAN_ATTRIBUTES, "sentiment_target")),
    *((Doc, name) for name in SUBJECT_ATTRIBUTES),
]


def register_extensions() -> None:
    """Add the attributes that are not there yet. This runs on import, so it must not raise."""
    for owner, name in _STORED:
        register(owner, name, default=None)
    register(Doc, "target_sentiments", getter=target_sentiments)


def claim_extensions() -> None:
    """For a component's constructor: fail if other code's attribute would hide our results."""
    register_extensions()
    for owner, name in _STORED:
        claim(owner, name)


def by_label(probabilities: Iterable[float]) -> dict[str, float]:
    return dict(zip(SENTIMENTS, map(float, probabilities), strict=True))


def set_sentiment(span: Span, probabilities: Iterable[float]) -> None:
    """Write a span's sentiment from P(negative), P(neutral) and P(positive)."""
    probs = by_label(probabilities)
    attributes = span._
    attributes.sentiment = max(probs, key=probs.__getitem__)
    attributes.sentiment_probs = probs
    attributes.sentiment_score = probs[POSITIVE] - probs[NEGATIVE]


def set_aspect(span: Span, probabilities: Iterable[float], target: str | None) -> None:
    """Make a span an aspect of the target with this name, or of none."""
    span.label_, span.kb_id_ = ASPECT, ASPECT_MARK
    span._.sentiment_target = target
    set_sentiment(span, probabilities)


def add_aspects(
    doc: Doc,
    key: str,
    aspects: Sequence[tuple[int, int, list[float], str | None]],
    names: Iterable[Span],
) -> None:
    """Each aspect is its start, its end, its probabilities and the name of its target."""
    # Widened to whole tokens, an aspect can fall on a name or on another aspect.
    taken = {(span.start, span.end) for span in names}
    for span, aspect in zip(spans_at(doc, [a[:2] for a in aspects]), aspects, strict=True):
        if (span.start, span.end) not in taken:
            taken.add((span.start, span.end))
            set_aspect(span, *aspect[2:])
            doc.spans[key].append(span)


def subject_of(doc: Doc) -> str | None:
    """The name that the user gave in `doc._.sentiment_subject`."""
    subject = doc._.sentiment_subject
    if subject is not None and not isinstance(subject, str):
        raise TypeError(f"doc._.sentiment_subject must be a name or None, not {subject!r}.")
    return (subject or "").strip() or None


def scored_spans(doc: Doc) -> list[Span]:
    """The mentions of targets that have a sentiment, once each, in text order. No aspect is one."""
    return _names_and_aspects(doc)[0]


def scored_aspects(doc: Doc) -> list[Span]:
    return _names_and_aspects(doc)[1]


def doc_opinions(doc: Doc, spans: Sequence[Span] | None = None) -> list[TargetOpinions]:
    """A Doc's results by target, for all its scored mentions or for just these."""
    names, aspects = _names_and_aspects(doc)
    spans = names if spans is None else spans
    probs = doc._.sentiment_subject_probs
    return gather_targets(
        doc.text if spans or aspects else "",
        list(map(NameMention.of, spans)),
        list(map(_opinion, spans)),
        [(_opinion(aspect), aspect._.sentiment_target) for aspect in aspects],
        subject_of(doc),
        probs and Opinion.of_subject([probs[label] for label in SENTIMENTS]),
    )


def target_sentiments(doc: Doc) -> list[dict[str, Any]]:
    """One summary for each target, in the order of first mention."""
    targets = [target for target in doc_opinions(doc) if target.mentions]
    text = doc.text if any(target.aspects for target in targets) else ""
    return [target.summary(text) for target in targets]


def _names_and_aspects(doc: Doc) -> tuple[list[Span], list[Span]]:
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
    names: list[Span] = []
    aspects: list[Span] = []
    for offsets in sorted(found):
        (aspects if _is_aspect(found[offsets]) else names).append(found[offsets])
    return names, aspects


def _is_aspect(span: Span) -> bool:
    """Users label their own targets ASPECT too, so ours also carry a mark that JSON keeps."""
    return span.kb_id_ == ASPECT_MARK


def _opinion(span: Span) -> Opinion:
    """Also for a span that was restored from JSON which left some attributes out."""
    attributes = span._
    label, score = attributes.sentiment, attributes.sentiment_score
    probs = attributes.sentiment_probs or {label: 1.0}
    if score is None:
        score = probs.get(POSITIVE, 0.0) - probs.get(NEGATIVE, 0.0)
    return Opinion(span.start_char, span.end_char, span.label_, label, score, max(probs.values()))
