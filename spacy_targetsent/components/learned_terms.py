"""For `target_svm`: the sentiment toward a target's competitors and its related terms.

The classifier knows only its own target, so these verdicts are the model's.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span

from ..extensions import add_aspects, set_sentiment
from ..labels import COMPETITORS_KEY, NEUTRAL, RELATED_KEY, SENTIMENTS, TARGETS_KEY
from ..names.grouping import NameMention
from ..names.keys import commonness, name_key
from ..names.marking import matched_spans
from ..spans import offsets_of
from .verdicts import AspectVerdict, names_in, read_verdicts

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading

# A share of running text. "Claro" and "Spirit" are commoner, and "Samsung" is rarer.
_ORDINARY_WORD = 2e-5


def has_names(doc: Doc) -> bool:
    return any(doc.spans.get(key) for key in (TARGETS_KEY, COMPETITORS_KEY))


def score_learned_terms(
    doc: Doc, target: str, model: "SentimentModel", reading: "Reading", aspects_key: str
) -> None:
    """Score every matched name but `target`, and write the aspects of them all."""
    matched = [*matched_spans(doc, TARGETS_KEY), *_competitors(doc, reading)]
    spans = {NameMention.of(span): span for span in matched}
    names = names_in(reading, known=sorted(spans))
    verdicts = read_verdicts(model, reading, names, with_aspects=True)
    for name, probabilities in zip(names, verdicts.mentions, strict=True):
        if name in spans and name.id != target:
            set_sentiment(spans[name], probabilities)

    owners = {name.id for name in spans}
    related = [span for span in matched_spans(doc, RELATED_KEY) if span.id_ in owners]
    aspects = [
        aspect
        for aspect in _with_related(verdicts.aspects, related, matched, reading)
        if aspect.target in owners
    ]
    add_aspects(doc, aspects_key, aspects, matched)


def _competitors(doc: Doc, reading: "Reading") -> Iterator[Span]:
    """Nobody chose these names, so one that is also a word counts only where it reads as a name."""
    spans = matched_spans(doc, COMPETITORS_KEY)
    names = reading.names() if spans else []
    for span in spans:
        is_word = len(span) == 1 and span.text.isalpha()
        if not (is_word and commonness(name_key(span.text)) > _ORDINARY_WORD) or any(
            _overlaps(span, name.start, name.end) for name in names
        ):
            yield span


def _with_related(
    found: Sequence[AspectVerdict],
    related: Sequence[Span],
    mentions: Sequence[Span],
    reading: "Reading",
) -> list[AspectVerdict]:
    """The model's aspects, and the other related terms that share the verdict on their owner.

    A related term that the model gives to no name belongs to the nearest of the mentions.
    """

    def owner_of(term: Span) -> Span:
        def distance(name: Span) -> tuple[int, bool]:
            return max(name.start - term.end, term.start - name.end), name.id != term.id

        return min(mentions, key=distance)

    aspects = []
    for aspect in found:
        term = next((term for term in related if _overlaps(term, aspect.start, aspect.end)), None)
        if aspect.target is None and term is not None:
            aspect = aspect._replace(target=owner_of(term).id_)
        aspects.append(aspect)
    rest = [term for term in related if not any(_overlaps(term, *a[:2]) for a in found)]
    for term, row in zip(rest, reading.sentiment(offsets_of(rest)), strict=True):
        # The model often leans at a noun that nobody judges, so its verdict alone is too little.
        if SENTIMENTS[row.argmax()] == (owner := owner_of(term))._.sentiment != NEUTRAL:
            # As for the model's own aspects, P(neutral) is 0.
            row[SENTIMENTS.index(NEUTRAL)] = 0
            probabilities = (row / row.sum()).tolist()
            aspects.append(AspectVerdict(term.start_char, term.end_char, probabilities, owner.id_))
    return sorted(aspects, key=lambda aspect: aspect[:2])


def _overlaps(span: Span, start: int, end: int) -> bool:
    return span.start_char < end and start < span.end_char
