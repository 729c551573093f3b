"""Variants of a labelled text that keep its labels."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..labels import ENTITY_TAGS, SIGILS
from .transfer import TransferText, labelled_words

_SURE = 190
_WHOLE_NAME = re.compile(rf"(?P<sigil>[{SIGILS}]?)[^\W\d].+\w")
# Places are left alone: many are adjectives, which no other name can replace.
_ORG = ENTITY_TAGS.index("B-ORG")
_FIRST_TAGS = [ENTITY_TAGS.index(f"B-{kind}") for kind in ("PERSON", "ORG", "PRODUCT")]


class _Name(NamedTuple):
    words: slice
    start: int
    end: int
    # Language, tag, sigil and lower case: names of one kind can stand in each other's place.
    kind: tuple[str, int, str, bool]


class Renamer:
    """Puts other texts' names in place of a text's own, so that a name carries no polarity."""

    def __init__(self, rows: Iterable[TransferText]) -> None:
        self._names = defaultdict(list)
        for row in rows:
            for name in _sure_names(row):
                tags = row.word_tags()[name.words]
                self._names[name.kind].append((row.text[name.start : name.end], tags))

    def __call__(self, row: TransferText, chance: random.Random) -> TransferText:
        replacements: dict[tuple[str, int], tuple[str, np.ndarray]] = {}
        # From the right, so that the offsets of the names still to do hold.
        for name in reversed(list(_sure_names(row))):
            if name.kind in self._names and not _cuts_a_gold_span(name, row):
                key = row.text[name.start : name.end].lower(), name.kind[1]
                other = replacements.setdefault(key, chance.choice(self._names[name.kind]))
                row = _replace(row, name, *other)
        return row

    def add_neighbour(self, row: TransferText, chance: random.Random) -> TransferText:
        """Another organisation straight after one, as in lists that have no commas."""
        names = [x for x in _sure_names(row) if x.kind[1] == _ORG and x.kind in self._names]
        if not names or _cuts_a_gold_span(name := chance.choice(names), row):
            return row
        other, tags = chance.choice(self._names[name.kind])
        both = np.vstack([row.word_tags()[name.words], tags])
        return _replace(row, name, f"{row.text[name.start : name.end]} {other}", both)


def join(first: TransferText, second: TransferText) -> TransferText:
    """Two texts as one, which teaches that a sentiment does not reach every name."""
    shift = len(first.text) + 1
    return first._replace(
        text=f"{first.text} {second.text}",
        sentiment=first.sentiment + second.sentiment,
        entity=first.entity + second.entity,
        aspect=first.word_aspects().tobytes() + second.word_aspects().tobytes(),
        subject=b"",
        gold=(*first.gold, *((start + shift, end + shift, x) for start, end, x in second.gold)),
        owners=(),
    )


def in_case(row: TransferText, change: Callable[[str], str]) -> TransferText:
    """The text in another letter case, unless that moves its words, as "ß" and "İ" can."""
    text = change(row.text)
    is_safe = len(text) == len(row.text) and (text.isascii() or _has_words(text, row))
    return row._replace(text=text) if is_safe else row


def without_marks(row: TransferText) -> TransferText:
    """As some exports have it: no sigils, and no commas between names."""
    words = labelled_words(row.text)
    kept = np.array([row.text[start] not in "@#," for start in words[:, 0]], bool)
    if not kept.any():
        return row
    # A space in a mark's place keeps every offset.
    text = re.sub("[@#,]", " ", row.text)
    tags = row.word_tags().copy()
    for number in np.flatnonzero(~kept[:-1]):
        if row.text[words[number, 0]] in SIGILS:
            tags[number + 1] = tags[number]
    return row._replace(
        text=text,
        sentiment=row.word_sentiment()[kept].tobytes(),
        entity=tags[kept].tobytes(),
        aspect=row.aspect and row.word_aspects()[kept].tobytes(),
    )


def _has_words(text: str, row: TransferText) -> bool:
    return np.array_equal(labelled_words(text), labelled_words(row.text))


def _sure_names(row: TransferText) -> Iterator[_Name]:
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


def _cuts_a_gold_span(name: _Name, row: TransferText) -> bool:
    # Some corpora leave the sigil out of the target.
    inner = range(name.start + len(name.kind[2]) + 1, name.end)
    return any(start in inner or end in inner for start, end, _ in row.gold)


def _replace(row: TransferText, name: _Name, other: str, tags: np.ndarray) -> TransferText:
    def spliced(labels: np.ndarray, new: np.ndarray) -> bytes:
        return np.vstack([labels[: name.words.start], new, labels[name.words.stop :]]).tobytes()

    def moved(offset: int) -> int:
        return offset + (offset >= name.end) * (len(other) - (name.end - name.start))

    def stretched(labels: np.ndarray) -> bytes:
        mean = labels[name.words].mean(0).round().astype(np.uint8)
        return spliced(labels, np.tile(mean, (len(tags), 1)))

    return row._replace(
        text=row.text[: name.start] + other + row.text[name.end :],
        sentiment=stretched(row.word_sentiment()),
        aspect=row.aspect and stretched(row.word_aspects()),
        entity=spliced(row.word_tags(), tags),
        gold=tuple((moved(start), moved(end), label) for start, end, label in row.gold),
    )
