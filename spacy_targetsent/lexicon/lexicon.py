"""Sentiment lexicons: a score from -1 to 1 for a word, by part of speech where that is known."""

import gzip
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from spacy.parts_of_speech import IDS as UNIVERSAL_POS

from ..folding import fold
from .words import DATA_FOLDER

SENTIWORDNET_TABLE = DATA_FOLDER / "sentiwordnet.tsv.gz"
ANY_POS = ""

_LABEL_SCORES = {"positive": 1.0, "pos": 1.0, "negative": -1.0, "neg": -1.0, "neutral": 0.0}
_MPQA_SIGNS = {"positive": 1.0, "negative": -1.0, "weakneg": -1.0, "neutral": 0.0, "both": 0.0}
_MPQA_POS = {"adj": "ADJ", "adverb": "ADV", "noun": "NOUN", "verb": "VERB", "anypos": ANY_POS}
_WORDNET_POS = {"a": "ADJ", "r": "ADV", "n": "NOUN", "v": "VERB"}


class Entry(NamedTuple):
    """A line of a lexicon. Entries for the same word and part of speech are averaged by weight."""

    word: str
    score: float
    pos: str = ANY_POS
    weight: float = 1.0


class Lexicon:
    """Scores of words and phrases in any language. Case and accents do not matter."""

    def __init__(self, table: Mapping[str, Mapping[str, float]] | None = None) -> None:
        """`table[word][pos]`, as the attribute of another lexicon has it."""
        self.table = dict(table or {})
        self._phrase_lengths: dict[str, int] = {}
        # The first word of each phrase, the first two, and so on.
        self._phrase_openings: set[str] = set()
        for first, *rest in (word.split(" ") for word in self.table if " " in word):
            self._phrase_lengths[first] = max(self._phrase_lengths.get(first, 0), len(rest) + 1)
            self._phrase_openings.update(accumulate(rest, "{} {}".format, initial=first))

    def __len__(self) -> int:
        return len(self.table)

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> "Lexicon":
        groups: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            if not math.isfinite(entry.score):
                raise ValueError(f"The score of {entry.word!r} is {entry.score}; give a number.")
            groups[_key(entry.word), entry.pos].append(entry)
        table: dict[str, dict[str, float]] = {}
        for (word, pos), group in groups.items():
            total = sum(entry.score * entry.weight for entry in group)
            table.setdefault(word, {})[pos] = total / sum(entry.weight for entry in group)
        return cls(table)

    @classmethod
    def from_scores(cls, scores: Mapping[str, float]) -> "Lexicon":
        """Make a lexicon from a dict of words and their scores, from -1 to 1."""
        return cls.from_entries(Entry(word, score) for word, score in scores.items())

    @classmethod
    def read(cls, path: str | Path, format: str = "tsv") -> "Lexicon":
        """Read a lexicon from a UTF-8 file, which is gzipped if its name ends in `.gz`.

        Args:
            path: The file.
            format: `"tsv"`, `"mpqa"`, `"perez-rosas"` or `"sentiwordnet"`.
        """
        if format not in FORMATS:
            raise ValueError(f"The lexicon format is one of {', '.join(FORMATS)}, not {format!r}.")
        parse, expected = FORMATS[format]
        entries: list[Entry] = []
        for number, line in numbered_lines(path):
            try:
                entries += parse(line)
            except (KeyError, ValueError) as error:
                raise ValueError(
                    f"Line {number} of {path} is {line[:60]!r}; expected {expected}."
                ) from error
        return cls.from_entries(entries)

    def score(self, form: str, lemma: str = "", pos: str = ANY_POS) -> float | None:
        """The score of the lemma, or else of the form; None if neither is listed.

        `pos` is a Universal Dependencies tag. Without one, the word's parts of speech are averaged.
        """
        for word in (lemma, form):
            if by_pos := self.table.get(_key(word)):
                if not pos:
                    return sum(by_pos.values()) / len(by_pos)
                for tag in (pos, "NOUN" if pos == "PROPN" else pos, ANY_POS):
                    if tag in by_pos:
                        return by_pos[tag]
        return None

    def scores(
        self, forms: Sequence[str], lemmas: Sequence[str] = (), tags: Sequence[str] = ()
    ) -> list[float | None]:
        """`score` for each word of a text. A phrase scores on its first word, and 0 on the rest."""
        scores: list[float | None] = [None] * len(forms)
        if not self.table:
            return scores
        lemmas, tags = lemmas or forms, tags or [ANY_POS] * len(forms)
        # Most words are in no entry, and cost only a lookup.
        spellings = [
            list(map(_key, words)) for words in ([forms] if lemmas == forms else [forms, lemmas])
        ]
        for i in {i for keys in spellings for i, key in enumerate(keys) if key in self.table}:
            scores[i] = self.score(forms[i], lemmas[i], tags[i])
        done = 0
        for start in sorted({i for keys in spellings for i in self._phrase_starts(keys)}):
            longest = max(self._phrase_lengths.get(keys[start], 0) for keys in spellings)
            for stop in range(min(start + longest, len(forms)), start + 1, -1):
                score = self.score(" ".join(forms[start:stop]), " ".join(lemmas[start:stop]))
                if start >= done and score is not None:
                    scores[start:stop] = [score] + [0.0] * (stop - start - 1)
                    done = stop
        return scores

    def _phrase_starts(self, keys: Sequence[str]) -> list[int]:
        openings = self._phrase_openings
        return [
            i
            for i, key in enumerate(keys[:-1])
            if key in openings and f"{key} {keys[i + 1]}" in openings
        ]


def layered_scores(
    base: Lexicon, add_on: Lexicon, words: Sequence[Sequence[str]], kept: Sequence[bool]
) -> list[float]:
    """For forms, lemmas and tags: the add-on's score, else the base's of a kept word, else 0."""
    pairs = zip(add_on.scores(*words), base.scores(*words), kept, strict=True)
    return [
        added if added is not None else (known or 0.0) if is_kept else 0.0
        for added, known, is_kept in pairs
    ]


@cache
def sentiwordnet() -> Lexicon:
    """The bundled table: every word of SentiWordNet 3.0 that is not wholly objective."""
    return Lexicon.read(SENTIWORDNET_TABLE)


def default_base(lang: str | None) -> Lexicon:
    """SentiWordNet for English, and nothing for other languages."""
    return sentiwordnet() if lang == "en" else Lexicon()


def numbered_lines(path: str | Path) -> list[tuple[int, str]]:
    """The lines of a word list, without empty ones and comments."""
    opener = gzip.open if str(path).endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = list(enumerate(map(str.strip, file), 1))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8.") from error
    # "#fail" is a word, and "# fail" a comment.
    return [(number, line) for number, line in lines if line and line.split()[0] != "#"]


@lru_cache(maxsize=65536)
def _key(word: str) -> str:
    return fold(word).replace("_", " ")


def _parse_tsv(line: str) -> list[Entry]:
    cells = line.split("\t") if "\t" in line else line.rsplit(maxsplit=1)
    word, value, *pos = filter(None, map(str.strip, cells))
    score = _LABEL_SCORES[value.lower()] if value.isalpha() else float(value)
    if not math.isfinite(score) or (pos and pos[0].upper() not in UNIVERSAL_POS):
        raise ValueError(line)
    return [Entry(word, score, pos[0].upper() if pos else ANY_POS)]


def _parse_mpqa(line: str) -> list[Entry]:
    fields = dict(field.split("=", 1) for field in line.split() if "=" in field)
    strength = 1.0 if fields["type"] == "strongsubj" else 0.5
    score = strength * _MPQA_SIGNS[fields["priorpolarity"]]
    return [Entry(fields["word1"], score, _MPQA_POS[fields["pos1"]])]


def _parse_perez_rosas(line: str) -> list[Entry]:
    # A fourth column, where there is one, corrects the third.
    word, _, *labels = line.split()
    return [Entry(word, _LABEL_SCORES[(labels or [""])[-1]])]


def _parse_sentiwordnet(line: str) -> list[Entry]:
    pos, _, positive, negative, terms, *_ = line.split("\t")
    senses = (term.rsplit("#", 1) for term in terms.split())
    score = float(positive) - float(negative)
    return [Entry(word, score, _WORDNET_POS[pos], 1 / int(rank)) for word, rank in senses]


FORMATS: dict[str, tuple[Callable[[str], list[Entry]], str]] = {
    "tsv": (_parse_tsv, "a word, a tab, a number or positive/negative, and optionally a POS tag"),
    "mpqa": (_parse_mpqa, "the fields type, word1, pos1 and priorpolarity"),
    "perez-rosas": (_parse_perez_rosas, "a word, a synset number and pos or neg"),
    "sentiwordnet": (_parse_sentiwordnet, "POS, ID, PosScore, NegScore and SynsetTerms"),
}
