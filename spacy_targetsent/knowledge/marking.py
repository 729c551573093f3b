"""What the matchers and the lexicon left in a Doc, as the method's later steps need it."""

from spacy.tokens import Doc, Span

from ..labels import TARGETS_KEY
from ..lexicon.attributes import read_lexicon_scores
from ..names.marking import matched_spans, target_mentions


def mentions_by_target(doc: Doc, asker: str) -> dict[str, list[Span]]:
    """What `target_matcher` found, for the component named `asker`."""
    if TARGETS_KEY not in doc.spans:
        raise ValueError(
            f"{asker} reads doc.spans[{TARGETS_KEY!r}], which this Doc lacks. "
            'Add the matcher with nlp.add_pipe("target_matcher", first=True).'
        )
    return target_mentions(doc)


def mentions_at(doc: Doc, start: int, end: int) -> list[Span]:
    """All mentions of the target that is at these characters, or else just their tokens."""
    targets = matched_spans(doc, TARGETS_KEY)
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
    for span in matched_spans(doc, TARGETS_KEY):
        scores[span.start : span.end] = [0.0] * len(span)
    return scores
