"""Teacher-labelled texts, turned into targets for each piece and drawn in batches."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ..labels import ENTITY_TAGS, SENTIMENTS
from ..neural.pieces import cut_into_pieces, framed
from ..neural.windows import MAX_PIECES

# The words that the transfer files label.
TEACHER_WORD = re.compile(r"\w+|[^\w\s]")
_BLOCKS_PER_BATCH = 6

# Character offsets and the index of a sentiment.
GoldSpan = tuple[int, int, int]


class TransferText(NamedTuple):
    """A row of a transfer file. The labels are bytes: probability × 255, word by word."""

    text: str
    lang: str
    source: str
    sentiment: bytes
    entity: bytes


class Example(NamedTuple):
    """Arrays have a row for each piece, the start and end marks included."""

    ids: np.ndarray
    sentiment: np.ndarray
    entity: np.ndarray
    is_word_start: np.ndarray
    # First piece, last piece + 1, sentiment.
    gold: list[tuple[int, int, int]]


@dataclass
class Batch:
    """Examples end to end. `gold_pooling` averages the rows of each gold span."""

    blocks: list[Tensor]
    sentiment: Tensor
    entity: Tensor
    is_word_start: Tensor
    gold_pooling: Tensor
    gold_labels: Tensor


def read_transfer(path: Path) -> list[TransferText]:
    """Read a Parquet file, or all of those in a folder."""
    files = sorted(path.glob("*.parquet")) if path.is_dir() else [path]
    if not files or not files[0].exists():
        raise FileNotFoundError(f"There are no Parquet files of transfer texts at {path}.")
    columns = pq.read_table(files, columns=list(TransferText._fields)).to_pydict().values()
    return [TransferText(*row) for row in zip(*columns, strict=True)]


def make_example(tokenizer: Tokenizer, row: TransferText, gold: Sequence[GoldSpan]) -> Example:
    """Give each piece the teachers' labels for its word."""
    pieces = cut_into_pieces(tokenizer, row.text)
    word_starts = np.array([word.start() for word in TEACHER_WORD.finditer(row.text)], np.int64)
    n_kept = min(len(pieces.ids), MAX_PIECES)

    def per_piece(labels: bytes, n_classes: int, characters: np.ndarray) -> np.ndarray:
        per_word = np.frombuffer(labels, np.uint8).reshape(len(word_starts), n_classes)
        rows = np.zeros((n_kept + 2, n_classes), np.uint8)
        rows[1:-1] = per_word[word_starts.searchsorted(characters[:n_kept], side="right") - 1]
        return rows

    is_word_start = np.zeros(n_kept + 2, bool)
    is_word_start[pieces.first_pieces[pieces.first_pieces < n_kept] + 1] = True
    covered = [(pieces.covering(start, end), label) for start, end, label in gold]
    return Example(
        framed(pieces.ids[:n_kept]),
        per_piece(row.sentiment, len(SENTIMENTS), pieces.ends - 1),
        per_piece(row.entity, len(ENTITY_TAGS), pieces.starts),
        is_word_start,
        [(span.start + 1, span.stop + 1, label) for span, label in covered if span.stop <= n_kept],
    )


def draw_examples(
    tokenizer: Tokenizer,
    rows: Sequence[TransferText],
    rates: Sequence[float],
    gold: Mapping[str, Sequence[GoldSpan]],
    seed: int,
) -> Iterator[Example]:
    """An endless stream in which each row comes back at its own rate, evenly spaced."""
    random = np.random.default_rng(seed)
    visits = random.random(len(rows))
    rate_array = np.array(rates)
    # In each round the most frequent rows come once, and the others when they are due.
    per_round = rate_array / rate_array.max()
    while True:
        visits += per_round
        due = np.flatnonzero(visits >= 1)
        visits[due] -= 1
        for i in random.permutation(due):
            yield make_example(tokenizer, rows[i], gold.get(rows[i].text, ()))


def draw_batches(
    examples: Iterator[Example], n_pieces: int, device: torch.device
) -> Iterator[Batch]:
    """Batches of about `n_pieces`, made of several blocks so that each mixes kinds of text."""
    waiting: defaultdict[int, list[Example]] = defaultdict(list)
    blocks: list[list[Example]] = []
    for example in examples:
        length = len(example.ids)
        waiting[length].append(example)
        if (len(waiting[length]) + 0.5) * length >= n_pieces / _BLOCKS_PER_BATCH:
            blocks.append(waiting.pop(length))
        if len(blocks) == _BLOCKS_PER_BATCH:
            yield _collate(blocks, device)
            blocks = []


def _collate(blocks: Sequence[Sequence[Example]], device: torch.device) -> Batch:
    examples = [example for block in blocks for example in block]
    offsets = np.cumsum([0] + [len(example.ids) for example in examples])
    gold = [
        (offset + first, offset + stop, label)
        for offset, example in zip(offsets, examples, strict=False)
        for first, stop, label in example.gold
    ]
    pooling = np.zeros((len(gold), offsets[-1]), np.float32)
    for row, (first, stop, _) in zip(pooling, gold, strict=True):
        row[first:stop] = 1 / (stop - first)

    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device)

    return Batch(
        [tensor(np.stack([example.ids for example in block])) for block in blocks],
        tensor(np.concatenate([example.sentiment for example in examples])) / 255,
        tensor(np.concatenate([example.entity for example in examples])) / 255,
        tensor(np.concatenate([example.is_word_start for example in examples])),
        tensor(pooling),
        tensor(np.array([label for _, _, label in gold], np.int64)),
    )
