"""The plain form of a word, and how common it is in general text."""

import gzip
import re
from collections.abc import Mapping
from functools import cache
from itertools import product
from pathlib import Path

DATA_FOLDER = Path(__file__).with_name("data")

_STRETCHED = re.compile(r"([^\W\d_])\1\1")
_REPEAT = re.compile(r"([^\W\d_])\1+")
_MAX_REPEATS_TRIED = 6


def shorten_repeats(word: str, lang: str) -> str:
    """The commonest word that a stretched one can stand for: "heellllooooo" is "hello".

    If none is known, each repeated letter is kept twice.
    """
    if not _STRETCHED.search(word):
        return word
    parts = _REPEAT.split(word)
    if len(parts) // 2 > _MAX_REPEATS_TRIED:
        return _REPEAT.sub(r"\1\1", word)
    choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
    frequencies = word_frequencies(lang)
    return max(map("".join, product(*choices)), key=lambda form: frequencies.get(form, 0.0))


def frequency_table(lang: str) -> Path:
    return DATA_FOLDER / f"frequencies-{lang}.txt.gz"


@cache
def word_frequencies(lang: str) -> Mapping[str, float]:
    """Each common word's share of running text; empty for a language without a table."""
    if not frequency_table(lang).is_file():
        return {}
    frequencies: dict[str, float] = {}
    with gzip.open(frequency_table(lang), "rt", encoding="utf-8") as lines:
        for line in lines:
            if not line.startswith("#"):
                zipf, *words = line.split()
                frequencies.update(dict.fromkeys(words, 10 ** (float(zipf) - 9)))
    return frequencies
