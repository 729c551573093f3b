"""The words that drove a span's sentiment, found by reading the text without each in turn."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Span

from ..analysis.pipelines import sentiment_component
from ..labels import SENTIMENTS
from ..spans import Offsets
from ..text import HTML_ENTITY, URL

# A word with its sign and its contraction ("#fail", "don't"), or a run of other marks.
_UNIT = re.compile(
    rf"{URL}|{HTML_ENTITY}|[@#$]?\w[\w\u0300-\u036f]*(?:['’]\w+)*|(?:(?![@#$&]\w)[^\w\s])+"
)
# In a long text, only this many words on each side of the span are read and weighed.
_REACH = 50


class Evidence(NamedTuple):
    """`weight` is how far the label's probability falls when the word is left out."""

    word: str
    start: int
    end: int
    weight: float


def evidence(nlp: Language, span: Span, *, limit: int | None = 5) -> list[Evidence]:
    """The words that speak most for a scored span's label, strongest first.

    This reads the text once for every word near the span.

    Args:
        nlp: The pipeline that scored the span.
        span: A span with a sentiment.
        limit: The most words to return. With `None` all nearby words are returned, also the ones
            with a negative weight, which speak against the label.
    """
    if span._.sentiment is None:
        raise ValueError(f"The span {span.text!r} has no sentiment: run the pipeline on its Doc.")
    offsets = (span.start_char, span.end_char)
    words = weigh_words(nlp, span.doc.text, offsets, span._.sentiment)
    return words if limit is None else [word for word in words[:limit] if word.weight > 0]


def weigh_words(
    nlp: Language,
    text: str,
    target: Offsets,
    label: str,
    is_candidate: Callable[[str], bool] = bool,
) -> list[Evidence]:
    """Weigh the candidate words around `target`, for `label`; strongest first."""
    units = [match.span() for match in _UNIT.finditer(text)]
    before = [unit for unit in units if unit[1] <= target[0]][-_REACH:]
    after = [unit for unit in units if unit[0] >= target[1]][:_REACH]
    passage = [*before, target, *after]
    outside = [(0, passage[0][0]), (passage[-1][1], len(text))]
    words = [unit for unit in (*before, *after) if is_candidate(text[slice(*unit)])]
    removals = [outside, *([*outside, word] for word in words)]
    whole, *without = probabilities_without(nlp, text, target, removals)[:, SENTIMENTS.index(label)]
    weighed = [
        Evidence(text[start:end], start, end, float(whole - probability))
        for (start, end), probability in zip(words, without, strict=True)
    ]
    return sorted(weighed, key=lambda word: -word.weight)


def probabilities_without(
    nlp: Language, text: str, target: Offsets, removals: Sequence[Sequence[Offsets]]
) -> np.ndarray:
    """The target's probabilities, (removals, 3), with each set of stretches cut from the text."""
    docs, offsets = [], []
    for stretches in removals:
        head, tail = (
            _cut(text, 0, target[0], stretches),
            _cut(text, target[1], len(text), stretches),
        )
        head = head.lstrip()
        docs.append(nlp.make_doc(head + text[slice(*target)] + tail.rstrip()))
        offsets.append([(len(head), len(head) + target[1] - target[0])])
    component = sentiment_component(nlp)
    # Components before it may set what it reads, such as a parse.
    for _, earlier in takewhile(lambda item: item[1] is not component, nlp.pipeline):
        docs = list(map(earlier, docs))
    return np.concatenate(component.predict_spans(docs, offsets))


def _cut(text: str, start: int, end: int, stretches: Sequence[Offsets]) -> str:
    """Part of the text with one space for each stretch, so that no two words run together."""
    inside = sorted(stretch for stretch in stretches if start <= stretch[0] < stretch[1] <= end)
    edges = [start, *(edge for stretch in inside for edge in stretch), end]
    kept = [text[first:stop] for first, stop in zip(edges[::2], edges[1::2], strict=True)]
    return re.sub(" {2,}", " ", " ".join(kept))
