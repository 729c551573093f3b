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
from ..tables.outputs import whole_file

_WORD = re.compile(r"\w+|[^\w\s]")
_COLUMNS = ("text", "lang", "source", "sentiment", "entity")

# Character offsets and the index of a sentiment.
GoldSpan = tuple[int, int, int]


class TransferText(NamedTuple):
    """The labels are bytes: probability × 255, word by word. Files do not hold `gold`.

    A word's sentiment is all zeros where it has none. In what a teacher learns from, every tag
    that the corpus leaves possible is 255.
    """

    text: str
    lang: str
    source: str
    sentiment: bytes
    entity: bytes
    gold: tuple[GoldSpan, ...] = ()

    def word_sentiment(self) -> np.ndarray:
        return np.frombuffer(self.sentiment, np.uint8).reshape(-1, len(SENTIMENTS))

    def word_tags(self) -> np.ndarray:
        return np.frombuffer(self.entity, np.uint8).reshape(-1, len(ENTITY_TAGS))


def labelled_words(text: str) -> np.ndarray:
    """Start and end of each word that carries labels; shape (words, 2)."""
    return np.array([word.span() for word in _WORD.finditer(text)], np.int64).reshape(-1, 2)


def words_within(words: np.ndarray, start: int, end: int) -> slice:
    """The words that overlap a stretch of characters."""
    return slice(int(words[:, 1].searchsorted(start, "right")), int(words[:, 0].searchsorted(end)))


def name_tags(entity_type: str, n_words: int) -> np.ndarray:
    """The tags of a name's words, as sure as they can be."""
    begin = ENTITY_TAGS.index(f"B-{entity_type}")
    return 255 * np.eye(len(ENTITY_TAGS), dtype=np.uint8)[begin + (np.arange(n_words) > 0)]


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
    columns = pq.read_table(files, columns=list(_COLUMNS)).to_pydict().values()
    return [TransferText(*row) for row in zip(*columns, strict=True)]


def write_transfer(rows: Sequence[TransferText], path: Path) -> None:
    table = pa.table({column: [getattr(row, column) for row in rows] for column in _COLUMNS})
    with whole_file(path) as unfinished:
        pq.write_table(table, unfinished, compression="zstd")
