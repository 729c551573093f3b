"""Tweets whose names are labelled, and nothing else: the Broad Twitter Corpus and WNUT."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ..labels import ENTITY_TYPES
from .formats import read_lines

_TYPES = {
    **dict.fromkeys(["PER", "person", "musicartist"], "PERSON"),
    **dict.fromkeys(["ORG", "company", "corporation", "group", "sportsteam"], "ORG"),
    **dict.fromkeys(["LOC", "location", "geo-loc", "facility"], "LOC"),
    "product": "PRODUCT",
}
# Section f of the Broad Twitter Corpus is its test set.
_FILES = {
    **{f"btc/{section}.conll": ("PERSON", "ORG", "LOC") for section in "abegh"},
    "wnut16/test.conll": ENTITY_TYPES,
    "wnut17/wnut17train.conll": ENTITY_TYPES,
}


class NamedText(NamedTuple):
    """A name's type is empty if it is none of ours. Only names of `types` were looked for."""

    text: str
    names: list[tuple[int, int, str]]
    types: tuple[str, ...]


def read_named_texts(data: Path) -> list[NamedText]:
    return [
        _tweet(list(lines), types)
        for file, types in _FILES.items()
        for is_tweet, lines in groupby(read_lines(data / file), key=lambda x: bool(x.strip()))
        if is_tweet
    ]


def _tweet(lines: list[str], types: tuple[str, ...]) -> NamedText:
    text = ""
    names: list[tuple[int, int, str]] = []
    for token, _, tag in (line.partition("\t") for line in lines):
        # One corpus makes the sigil of a handle or hashtag a token, and a name, of its own.
        is_glued = text[-2:].strip() in ("@", "#")
        text += "" if is_glued or not text else " "
        start, text = len(text), text + token.strip()
        edge, _, label = tag.strip().partition("-")
        if label and names and names[-1][1] >= start - 1 and (edge == "I" or is_glued):
            names[-1] = (names[-1][0], len(text), names[-1][2])
        elif label:
            names.append((start, len(text), _TYPES.get(label, "")))
    return NamedText(text, names, types)
