"""Variants of a labelled text that keep its labels."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..labels import ENTITY_TAGS, SIGILS
from .transfer import TransferText, labelled_words, words_within

_SURE = 190
_WHOLE_NAME = re.compile(rf"(?P<sigil>[{SIGILS}]?)[^\W\d].+\w")
# Places are left alone: many are adjectives, which no other name can replace.
_FIRST_TAGS = [ENTITY_TAGS.index(f"B-{kind}") for kind in ("PERSON", "ORG", "PRODUCT")]


class _Name(NamedTuple):
    words: slice
    start: int
    end: int
    # Origin, tag, sigil and lower case: names of one kind can stand in each other's place.
    kind: tuple[str, int, str, bool]


NameFinder = Callable[[TransferText], Iterator[_Name]]


class Renamer:
    """Puts other texts' names in place of a text's own, so that a name carries no polarity."""

    def __init__(self, rows: Iterable[TransferText], find_names: NameFinder) -> None:
        self._find_names = find_names
        self._names = defaultdict(list)
        for row in rows:
            for name in find_names(row):
                tags = row.word_tags()[name.words]
                self._names[name.kind].append((row.text[name.start : name.end], tags))

    def __call__(self, row: TransferText, chance: random.Random) -> TransferText:
        replacements: dict[tuple[str, int], tuple[str, np.ndarray]] = {}
        # From the right, so that the offsets of the names still to do hold.
        for name in reversed(list(self._find_names(row))):
            if name.kind in self._names and not _cuts_a_gold_span(name, row):
                key = row.text[name.start : name.end].lower(), name.kind[1]
                other = replacements.setdefault(key, chance.choice(self._names[name.kind]))
                row = _replace(row, name, *other)
        return row


def join(first: TransferText, second: TransferText) -> TransferText:
    """Two texts as one, which teaches that a sentiment does not reach every name."""
    shift = len(first.text) + 1
    return first._replace(
        text=f"{first.text} {second.text}",
        sentiment=first.sentiment + second.sentiment,
        entity=first.entity + second.entity,
        gold=(*first.gold, *((start + shift, end + shift, x) for start, end, x in second.gold)),
    )


def lower_case(row: TransferText) -> TransferText:
    # The lower case of "İ" is two characters, which would move offsets and words.
    return row._replace(text=row.text.replace("İ", "I").lower())


def tagged_names(row: TransferText) -> Iterator[_Name]:
    """The names whose type and edges are sure."""
    tags = row.word_tags()
    is_sure = (tags > _SURE).sum(1) == 1
    best = [*np.where(is_sure, tags.argmax(1), -1).tolist(), 0]
    words = labelled_words(row.text)
    for first, tag in enumerate(best):
        if tag in _FIRST_TAGS:
            stop = first + 1
            while best[stop] == tag + 1:
                stop += 1
            start, end = int(words[first, 0]), int(words[stop - 1, 1])
            name = _WHOLE_NAME.fullmatch(row.text, start, end)
            if name and best[stop] == 0:
                kind = row.lang, tag, name["sigil"], name[0].islower()
                yield _Name(slice(first, stop), start, end, kind)


def gold_names(row: TransferText) -> Iterator[_Name]:
    """The gold spans that are whole words and overlap no earlier one."""
    words, done = labelled_words(row.text), 0
    for start, end, _ in sorted(row.gold):
        within = words_within(words, start, end)
        name = _WHOLE_NAME.fullmatch(row.text, start, end)
        if name and start >= done and (words[within][0, 0], words[within][-1, 1]) == (start, end):
            tag = int(row.word_tags()[within][0].argmax())
            origin = f"{row.lang} {row.source}"
            yield _Name(within, start, end, (origin, tag, name["sigil"], name[0].islower()))
            done = end


def _cuts_a_gold_span(name: _Name, row: TransferText) -> bool:
    # Some corpora leave the sigil out of the target.
    inner = range(name.start + len(name.kind[2]) + 1, name.end)
    return any(start in inner or end in inner for start, end, _ in row.gold)


def _replace(row: TransferText, name: _Name, other: str, tags: np.ndarray) -> TransferText:
    def spliced(labels: np.ndarray, new: np.ndarray) -> bytes:
        return np.vstack([labels[: name.words.start], new, labels[name.words.stop :]]).tobytes()

    def moved(offset: int) -> int:
        return offset + (offset >= name.end) * (len(other) - (name.end - name.start))

    sentiment = row.word_sentiment()
    mean_sentiment = sentiment[name.words].mean(0).round().astype(np.uint8)
    return row._replace(
        text=row.text[: name.start] + other + row.text[name.end :],
        sentiment=spliced(sentiment, np.tile(mean_sentiment, (len(tags), 1))),
        entity=spliced(row.word_tags(), tags),
        gold=tuple((moved(start), moved(end), label) for start, end, label in row.gold),
    )
