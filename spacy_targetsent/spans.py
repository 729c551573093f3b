"""From character offsets to spaCy spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

Offsets = tuple[int, int]

_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP")


def spans_at(doc: Doc, offsets: Sequence[Offsets]) -> list[Span]:
    """A span for each (start, end) pair of character offsets. The Doc's text never changes.

    Tokens are split at these edges (".@Apple") while the Doc has no tags, parse, entities or
    span groups. After that a span is widened to whole tokens. Splitting outdates any earlier
    Span or Token of the Doc, so ask for all spans in one call.
    """
    if not offsets:
        return []
    starts, ends = _token_bounds(doc)
    edges = np.array(offsets, np.int64)
    if not len(doc) or (edges[:, 0] >= edges[:, 1]).any() or edges.min() < 0:
        raise ValueError(f"Offsets need 0 <= start < end in a text that is not empty: {offsets}.")
    cuts = np.unique(edges)
    owners = starts.searchsorted(cuts, side="right") - 1
    inside = (cuts > starts[owners]) & (cuts < ends[owners])
    if inside.any() and _is_bare(doc):
        _split_tokens(doc, owners[inside].tolist(), cuts[inside].tolist())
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
        or doc.ents
        or any(map(len, doc.spans.values()))
    )


def _split_tokens(doc: Doc, owners: list[int], cuts: list[int]) -> None:
    cuts_by_token = defaultdict(list)
    for owner, cut in zip(owners, cuts, strict=True):
        cuts_by_token[owner].append(cut)
    before = doc.to_array(["IDX", "SENT_START"])
    with doc.retokenize() as retokenizer:
        for i, token_cuts in cuts_by_token.items():
            token = doc[i]
            edges = [0, *(cut - token.idx for cut in token_cuts), len(token)]
            parts = [token.text[start:end] for start, end in pairwise(edges)]
            retokenizer.split(token, parts, heads=[(token, n) for n in range(len(parts))])
    # Splitting overwrites sentence boundaries, set or unset.
    after = doc.to_array(["IDX", "SENT_START"])
    if not before[1:, 1].any():
        after[:, 1] = 0
    after[after[:, 0].searchsorted(before[:, 0]), 1] = before[:, 1]
    doc.from_array(["SENT_START"], after[:, 1].copy())
