"""From mentions to the spans of a Doc."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..labels import TARGETS_KEY
from ..lexicon.attributes import read_lexicon_scores
from ..names.finding import Mention
from ..spans import spans_at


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


def mentions_by_target(doc: Doc, asker: str) -> dict[str, list[Span]]:
    """What `target_matcher` found, for the component named `asker`."""
    if TARGETS_KEY not in doc.spans:
        raise ValueError(
            f"{asker} reads doc.spans[{TARGETS_KEY!r}], which this Doc lacks. "
            'Add the matcher with nlp.add_pipe("target_matcher", first=True).'
        )
    mentions: dict[str, list[Span]] = {}
    for span in doc.spans[TARGETS_KEY]:
        mentions.setdefault(span.id_, []).append(span)
    return mentions


def mentions_at(doc: Doc, start: int, end: int) -> list[Span]:
    """All mentions of the target that is at these characters, or else just their tokens."""
    targets = list(doc.spans.get(TARGETS_KEY, ()))
    for span in targets:
        if span.start_char < end and start < span.end_char:
            return [other for other in targets if other.id == span.id]
    tokens = doc.char_span(start, end, alignment_mode="expand")
    if not tokens:
        raise ValueError(f"The text has no token from character {start} to {end}.")
    return [tokens]


def token_scores(doc: Doc) -> list[float]:
    """What `target_lexicon` set, but 0 within the name of any target."""
    scores = read_lexicon_scores(doc)
    for span in doc.spans.get(TARGETS_KEY, ()):
        scores[span.start : span.end] = [0.0] * len(span)
    return scores
