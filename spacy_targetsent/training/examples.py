"""Labelled texts, turned into targets for each piece and drawn in batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ..neural.pieces import cut_into_pieces, framed
from ..neural.windows import MAX_PIECES
from .network import Network
from .transfer import GoldSpan, TransferText, labelled_words

_BLOCKS_PER_BATCH = 6


class Example(NamedTuple):
    """Arrays have a row for each piece, the start and end marks included."""

    ids: np.ndarray
    sentiment: np.ndarray
    entity: np.ndarray
    is_word_start: np.ndarray
    # In pieces, not characters.
    gold: list[GoldSpan]


@dataclass
class Batch:
    """Examples end to end. `gold_pooling` averages the rows of each gold span."""

    ids: Tensor
    lengths: list[int]
    sentiment: Tensor
    entity: Tensor
    is_word_start: Tensor
    gold_pooling: Tensor
    gold_labels: Tensor


def make_example(tokenizer: Tokenizer, row: TransferText) -> Example:
    """Give each piece the labels of its word."""
    pieces = cut_into_pieces(tokenizer, row.text)
    word_starts = labelled_words(row.text)[:, 0]
    n_kept = min(len(pieces.ids), MAX_PIECES)

    def per_piece(per_word: np.ndarray, characters: np.ndarray) -> np.ndarray:
        rows = np.zeros((n_kept + 2, per_word.shape[1]), np.uint8)
        rows[1:-1] = per_word[word_starts.searchsorted(characters[:n_kept], side="right") - 1]
        return rows

    is_word_start = np.zeros(n_kept + 2, bool)
    is_word_start[pieces.first_pieces[pieces.first_pieces < n_kept] + 1] = True
    covered = [(pieces.covering(start, end), label) for start, end, label in row.gold]
    return Example(
        framed(pieces.ids[:n_kept]),
        per_piece(row.word_sentiment(), pieces.ends - 1),
        per_piece(row.word_tags(), pieces.starts),
        is_word_start,
        [(span.start + 1, span.stop + 1, label) for span, label in covered if span.stop <= n_kept],
    )


def draw_rows(
    rows: Sequence[TransferText], rates: Sequence[float], seed: int
) -> Iterator[TransferText]:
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
        yield from (rows[i] for i in random.permutation(due))


def draw_batches(examples: Iterable[Example], n_pieces: int, network: Network) -> Iterator[Batch]:
    """Batches of about `n_pieces`, made of several blocks so that each mixes kinds of text.

    The texts of a block have as many rows as each other in the network's upper layers.
    """
    device = network.pieces.weight.device
    waiting: defaultdict[int, list[Example]] = defaultdict(list)
    blocks: list[list[Example]] = []
    for example in examples:
        n_rows = int(network.begins_row(torch.from_numpy(example.ids).to(device)).sum())
        block = waiting[n_rows]
        block.append(example)
        if sum(map(_length, block)) + _length(example) / 2 >= n_pieces / _BLOCKS_PER_BATCH:
            blocks.append(sorted(waiting.pop(n_rows), key=_length))
        if len(blocks) == _BLOCKS_PER_BATCH:
            yield _collate([example for block in blocks for example in block], device)
            blocks = []


def _length(example: Example) -> int:
    return len(example.ids)


def _collate(examples: Sequence[Example], device: torch.device) -> Batch:
    lengths = list(map(_length, examples))
    offsets = np.cumsum([0, *lengths])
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
        tensor(np.concatenate([example.ids for example in examples])),
        lengths,
        tensor(np.concatenate([example.sentiment for example in examples])) / 255,
        tensor(np.concatenate([example.entity for example in examples])) / 255,
        tensor(np.concatenate([example.is_word_start for example in examples])),
        tensor(pooling),
        tensor(np.array([label for _, _, label in gold], np.int64)),
    )
