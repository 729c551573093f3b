"""From character offsets to spaCy spans."""

import struct
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, cast

import numpy as np
import srsly
from spacy.tokens import Doc, Span, SpanGroup

from .labels import NUMERIC_TYPES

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
# Tokens times splits. The retokenizer walks the whole Doc for each split: this many take 0.1 s.
_MAX_RETOKENIZER_STEPS = 2_000_000
# A span in a saved group: id, kb_id, label, first and end token, first and end character.
_SAVED_SPAN = struct.Struct(">QQQllll")
# A group's attribute: how many tokens the Doc had when the group was made.
N_TOKENS = "n_tokens"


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
        if len(doc) * inside.sum() <= _MAX_RETOKENIZER_STEPS:
            _split_tokens(doc, owners[inside].tolist(), cuts[inside].tolist())
        else:
            _rebuild_with_cuts(doc, cuts[inside])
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


def intact_spans(doc: Doc, key: str) -> list[Span]:
    """A group's spans at the characters where they were made, even if tokens have merged since.

    A span that is now only part of a token is left out.
    """
    return _regrouped(doc, key, "strict")[0] if doc.spans.get(key) else []


def realign_groups(doc: Doc) -> None:
    """Mend the span groups after a merge of tokens. A span inside a merged token widens to it."""
    for key, group in doc.spans.items():
        if group:
            spans, is_stale = _regrouped(doc, key, "expand")
            if is_stale:
                doc.spans[key] = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans)


def _regrouped(doc: Doc, key: str, alignment_mode: str) -> tuple[list[Span], bool]:
    """A merge leaves a group's token numbers as they were, so its spans slide onto other words.

    The group still holds the right characters, but shows them only in its saved form. That
    takes 0.4 ms to read, so the matchers' groups say how many tokens they were made for.
    """
    if doc.spans[key].attrs.get(N_TOKENS) == len(doc):
        return list(doc.spans[key]), False
    spans, is_stale = [], False
    for saved in srsly.msgpack_loads(doc.spans[key].to_bytes())["spans"]:
        span_id, kb_id, label, first, stop, start, end = _SAVED_SPAN.unpack(saved)
        span = (
            Span(doc, first, stop, label, kb_id=kb_id, span_id=span_id)
            if stop <= len(doc)
            else None
        )
        if span is None or (span.start_char, span.end_char) != (start, end):
            is_stale = True
            span = doc.char_span(
                start, end, label, kb_id, alignment_mode=alignment_mode, span_id=span_id
            )
        if span is not None:
            spans.append(span)
    return spans, is_stale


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


def _split_tokens(doc: Doc, owners: Sequence[int], cuts: Sequence[int]) -> None:
    by_token: dict[int, list[int]] = {}
    for owner, cut in zip(owners, cuts, strict=True):
        by_token.setdefault(owner, []).append(cut - doc[owner].idx)
    sentence_starts = doc.to_array("SENT_START").tolist()
    has_sentences = any(sentence_starts[1:])
    with doc.retokenize() as retokenizer:
        for i, edges in by_token.items():
            token = doc[i]
            parts = [token.text[start:end] for start, end in pairwise([0, *edges, len(token)])]
            # Unless told, the retokenizer leaves each new token the value of the one it displaces.
            later = [_NO_SENTENCE_START if has_sentences else 0] * len(edges)
            attrs: Any = {"SENT_START": [sentence_starts[i], *later]}
            retokenizer.split(token, parts, [(token, n) for n in range(len(parts))], attrs)


def _rebuild_with_cuts(doc: Doc, cuts: np.ndarray) -> None:
    """As `_split_tokens`, in one pass, for a text in which the retokenizer would take minutes.

    spaCy has no public way to split many tokens at once, so this builds the Doc again in place.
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


def token_ranges(doc: Doc, offsets: Sequence[Offsets]) -> list[tuple[int, int]]:
    """The first and the end token of each stretch of characters, without splitting any."""
    ranges = []
    for start, end in offsets:
        span = doc.char_span(start, end, alignment_mode="expand") if start < end else None
        if span is None:
            raise ValueError(f"({start}, {end}) is no stretch of a text of {len(doc.text)} chars.")
        # The space after a token belongs to none.
        first = min(span.start, len(doc) - 1)
        ranges.append((first, max(span.end, first + 1)))
    return ranges


def opinion_entities(doc: Doc) -> list[Span]:
    """The entities that someone may hold an opinion of."""
    return [entity for entity in doc.ents if entity.label_ not in NUMERIC_TYPES]
