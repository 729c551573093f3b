"""From character offsets to spaCy spans."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc, Span

Offsets = tuple[int, int]

_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP")
# All that a Doc without those annotations can hold.
_TOKEN_VALUES: list[int | str] = ["NORM", "SENT_START"]
_DOC_VALUES = (
    "cats",
    "has_unknown_spaces",
    "sentiment",
    "user_data",
    "user_hooks",
    "user_span_hooks",
    "user_token_hooks",
)
# -1, as an unsigned array holds it.
_NO_SENTENCE_START = np.iinfo(np.uint64).max


def spans_at(doc: Doc, offsets: Sequence[Offsets]) -> list[Span]:
    """A span for each (start, end) pair of character offsets. The Doc's text never changes.

    Tokens are split at these edges (".@Apple") while the Doc has no tags, parse, tensor,
    entities or span groups. After that a span is widened to whole tokens. Splitting outdates any
    earlier Span or Token of the Doc, so ask for all spans in one call.
    """
    aligned = [doc.char_span(start, end) if start < end else None for start, end in offsets]
    if all(aligned):
        return cast(list[Span], aligned)
    starts, ends = _token_bounds(doc)
    edges = np.array(offsets, np.int64)
    if not len(doc) or (edges[:, 0] >= edges[:, 1]).any() or edges.min() < 0:
        raise ValueError(f"Offsets need 0 <= start < end in a text that is not empty: {offsets}.")
    cuts = np.array(sorted({edge for pair in offsets for edge in pair}))
    owners = starts.searchsorted(cuts, side="right") - 1
    inside = (cuts > starts[owners]) & (cuts < ends[owners])
    if inside.any() and _is_bare(doc):
        _split_tokens(doc, cuts[inside])
        starts, ends = _token_bounds(doc)
    firsts = np.minimum(ends.searchsorted(edges[:, 0], side="right"), len(doc) - 1)
    stops = np.maximum(starts.searchsorted(edges[:, 1], side="left"), firsts + 1)
    return [doc[first:stop] for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True)]


def add_entities(doc: Doc, spans: Iterable[Span]) -> None:
    """Add the labelled spans that overlap neither an entity nor an earlier one of these."""
    taken = {i for entity in doc.ents for i in range(entity.start, entity.end)}
    added = []
    for span in spans:
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            added.append(span)
    doc.set_ents(added, default="unmodified" if doc.has_annotation("ENT_IOB") else "outside")


def offsets_of(spans: Iterable[Span]) -> list[Offsets]:
    return [(span.start_char, span.end_char) for span in spans]


def _token_bounds(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    return starts, starts + lengths


def _is_bare(doc: Doc) -> bool:
    return not (
        any(map(doc.has_annotation, _TOKEN_ANNOTATIONS))
        or doc.tensor.size
        or doc.ents
        or any(map(len, doc.spans.values()))
    )


def _split_tokens(doc: Doc, cuts: np.ndarray) -> None:
    """Build the Doc again, in place, with tokens that also begin at these offsets.

    spaCy's retokenizer walks the whole Doc for each split, which takes minutes in a long text.
    """
    text = doc.text
    old_starts, old_ends = _token_bounds(doc)
    old_values = doc.to_array(_TOKEN_VALUES)
    starts, ends = np.union1d(old_starts, cuts), np.union1d(old_ends, cuts)
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    spaces = (np.append(starts[1:], len(text)) > ends).tolist()

    kept = {name: getattr(doc, name) for name in _DOC_VALUES}
    empty_groups, old_memory = dict(doc.spans), doc.mem
    Doc.__init__(doc, doc.vocab, words, spaces)
    # Token objects that someone still holds point into the old memory.
    doc.mem.own_pyref(old_memory)
    doc.spans.update(empty_groups)
    for name, value in kept.items():
        setattr(doc, name, value)

    values: Any = doc.to_array(_TOKEN_VALUES)
    if old_values[1:, 1].any():
        values[:, 1] = _NO_SENTENCE_START
    firsts = starts.searchsorted(old_starts)
    values[firsts, 1] = old_values[:, 1]
    is_whole = ends[firsts] == old_ends
    values[firsts[is_whole], 0] = old_values[is_whole, 0]
    doc.from_array(_TOKEN_VALUES, values)
