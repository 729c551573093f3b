"""What the tagger knows of a language: word lists, and what raw text shows about its words."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.tokens import Doc

from ..saving import check_format
from ..text import URL
from .clusters import brown_paths
from .syllables import VOWELS, Syllabifier, without_accents

FORMAT_VERSION = 1
_WORD_LISTS = Path(__file__).with_name("words")
_MIN_COUNT = 3
_ADDRESS = re.compile(URL)
_CORE = re.compile(r"[@#$]?\w(?:.*\w)?", re.DOTALL)
_DIGITS = re.compile(r"\d+")
_REPEATS = re.compile(r"(.)(?=\1\1)")


class Resources(NamedTuple):
    """By `plain_form`: Brown paths, and in how many quarters of its uses a word has a capital."""

    clusters: dict[str, str]
    capitals: dict[str, int]
    vowels: str
    onsets: list[str]
    codas: list[str]

    @classmethod
    def from_disk(cls, path: Path) -> "Resources":
        content = srsly.read_json(path)
        if not isinstance(content, dict) or "format" not in content:
            raise ValueError(f"{path} is not a file from `targetsent induce`.")
        check_format(str(path), content.pop("format"), FORMAT_VERSION)
        return cls(**content)

    @classmethod
    def minimal(cls, docs: Iterable[Doc]) -> "Resources":
        """Syllables alone. The training texts' own capitals would give their names away."""
        return induce(docs, max_words=0)._replace(capitals={})

    def to_json(self) -> str:
        return srsly.json_dumps({"format": FORMAT_VERSION, **self._asdict()})


def induce(
    docs: Iterable[Doc], *, n_clusters: int = 100, max_words: int = 20_000, vowels: str = VOWELS
) -> Resources:
    """Learn from tokenised raw text. With `max_words=0`, no clusters are made."""
    numbers: dict[int, int] = {}
    spellings: list[str] = []
    running = array("i")
    for doc in docs:
        for orth in doc.to_array("ORTH").tolist():
            if orth not in numbers:
                numbers[orth] = len(spellings)
                spellings.append(doc.vocab.strings[orth])
            running.append(numbers[orth])
        # Breaks are -1, and so index the last item of any table of spellings.
        running.append(-1)
    text = np.array(running)
    forms = [plain_form(spelling) for spelling in spellings]
    counts: Counter[str] = Counter()
    for form, count in zip(forms, np.bincount(text[text >= 0]).tolist(), strict=True):
        counts[form] += count

    clustered = [form for form, count in counts.most_common(max_words) if count >= _MIN_COUNT]
    # Two more "words" serve as context: 0 for any rare word, and 1 for the break between texts.
    rank = {form: number for number, form in enumerate(clustered, 2)}
    ids = np.array([*(rank.get(form, 0) for form in forms), 1], np.int32)[text]
    paths = brown_paths(ids, len(rank) + 2, n_clusters)[2:] if rank else []
    syllabifier = Syllabifier.learn(counts, vowels)
    return Resources(
        dict(zip(clustered, paths, strict=True)),
        _capitals(text, spellings, forms),
        vowels,
        sorted(syllabifier.onsets),
        sorted(syllabifier.codas),
    )


def _capitals(text: np.ndarray, spellings: list[str], forms: list[str]) -> dict[str, int]:
    # After a word in lower case, a capital is not that of a sentence or of a headline.
    is_lower = np.array([*(word.isalpha() and word.islower() for word in spellings), False])
    telling = text[1:][is_lower[text[:-1]] & (text[1:] >= 0)]
    seen: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for spelling, form, count in zip(spellings, forms, np.bincount(telling).tolist(), strict=False):
        seen[form] += count
        capitalised[form] += count * spelling[0].isupper()
    return {form: round(4 * capitalised[form] / count) for form, count in seen.items() if count}


def plain_form(word: str) -> str:
    """Lower case, without accents, glued punctuation or lengthening. Addresses are all alike."""
    if not word.isalpha():
        if _ADDRESS.match(word):
            return "<url>"
        # Short words keep their punctuation, because they may be emoticons.
        core = _CORE.search(word) if len(word) > 3 else None
        word = _DIGITS.sub("0", core[0] if core else word).replace("’", "'")
        if word.startswith("@") and len(word) > 1:
            return "<user>"
    return _REPEATS.sub("", without_accents(word.lower()))


def read_word_lists(lang: str, path: Path | None = None) -> dict[str, list[str]]:
    """The lists in a file, or else those that come with the package, if it has the language."""
    bundled = _WORD_LISTS / f"{lang}.json"
    if path is None and not bundled.is_file():
        return {}
    content: Any = srsly.read_json(path or bundled)
    lists = content.get("lists") if isinstance(content, dict) else None
    if not isinstance(lists, dict) or not all(isinstance(words, str) for words in lists.values()):
        raise ValueError(f'{path} must have the form {{"lists": {{"good": "good great"}}}}.')
    return {name: words.split() for name, words in lists.items()}
