"""Texts with labels on every word, and the Parquet files that hold them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..corpora.records import Target
from ..labels import ENTITY_TAGS, SENTIMENTS
from ..neural.heads import ASPECT_TAGS
from ..tables.outputs import whole_file

_WORD = re.compile(r"\w+|[^\w\s]")
_COLUMNS = ("text", "lang", "source", "sentiment", "entity", "aspect", "subject")
# As probability × 255: sure, but no surer than a teacher is of a plain case.
_CHOSEN, _OTHER = 247, 4
# Sources. Any other is the name of a corpus.
POSTS, RATED, PATTERN = "posts", "rated", "pattern"
UNLABELLED, DISPUTED = "unlabelled", "disputed"
# In `owners`.
IS_NAME, NO_OWNER = -2, -1

# Character offsets and the index of a sentiment.
GoldSpan = tuple[int, int, int]


class TransferText(NamedTuple):
    """The labels are bytes: probability × 255, word by word. Files hold no `gold` or `owners`.

    A word's sentiment is all zeros where it has none. Where a label leaves several tags possible,
    each of them is 255. `aspect`, `subject` and `owners` are empty where they are not known.
    """

    text: str
    lang: str
    source: str
    sentiment: bytes
    entity: bytes
    aspect: bytes = b""
    # Three bytes for the whole text.
    subject: bytes = b""
    gold: tuple[GoldSpan, ...] = ()
    # For each gold span: IS_NAME, or for an aspect its owner's place in `gold`, or NO_OWNER.
    owners: tuple[int, ...] = ()

    def word_sentiment(self) -> np.ndarray:
        return np.frombuffer(self.sentiment, np.uint8).reshape(-1, len(SENTIMENTS))

    def word_tags(self) -> np.ndarray:
        return np.frombuffer(self.entity, np.uint8).reshape(-1, len(ENTITY_TAGS))

    def word_aspects(self) -> np.ndarray:
        """All zeros if they are not known."""
        known = self.aspect or bytes(len(self.word_tags()) * len(ASPECT_TAGS))
        return np.frombuffer(known, np.uint8).reshape(-1, len(ASPECT_TAGS))


def sure_sentiment(label: int) -> np.ndarray:
    return np.where(np.arange(len(SENTIMENTS)) == label, _CHOSEN, _OTHER).astype(np.uint8)


def labelled_words(text: str) -> np.ndarray:
    """Start and end of each word that carries labels; shape (words, 2)."""
    return np.array([word.span() for word in _WORD.finditer(text)], np.int64).reshape(-1, 2)


def words_within(words: np.ndarray, start: int, end: int) -> slice:
    """The words that overlap a stretch of characters."""
    return slice(int(words[:, 1].searchsorted(start, "right")), int(words[:, 0].searchsorted(end)))


def name_tags(entity_type: str, n_words: int) -> np.ndarray:
    """The tags of a name's words, as sure as they can be. An empty type leaves all possible."""
    first, later = (
        [255 * tag.startswith(f"{edge}-{entity_type}") for tag in ENTITY_TAGS] for edge in "BI"
    )
    return np.array([first, later], np.uint8)[np.minimum(np.arange(n_words), 1)]


def gold_spans(targets: Iterable[Target]) -> tuple[GoldSpan, ...]:
    return tuple(
        (*mention, SENTIMENTS.index(target.sentiment))
        for target in targets
        for mention in target.mentions
    )


def read_transfer(path: Path) -> list[TransferText]:
    """Read a Parquet file, or all of those in a folder."""
    files = sorted(path.glob("*.parquet")) if path.is_dir() else [path]
    if not files or not files[0].exists():
        raise FileNotFoundError(f"There are no Parquet files of transfer texts at {path}.")
    table = pq.read_table(files)
    columns = [table[name].to_pylist() for name in _COLUMNS if name in table.column_names]
    return [TransferText(*row) for row in zip(*columns, strict=True)]


def write_transfer(rows: Sequence[TransferText], path: Path) -> None:
    table = pa.table({column: [getattr(row, column) for row in rows] for column in _COLUMNS})
    with whole_file(path) as unfinished:
        pq.write_table(table, unfinished, compression="zstd")
