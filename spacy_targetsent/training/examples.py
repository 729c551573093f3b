"""Labelled texts, turned into targets for each piece and drawn in batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import block_diag
from tokenizers import Tokenizer
from torch import Tensor

from ..neural.heads import distance_buckets
from ..neural.pieces import cut_into_pieces, framed
from ..neural.windows import MAX_PIECES
from .network import Network
from .transfer import IS_NAME, NO_OWNER, GoldSpan, TransferText, labelled_words

_BLOCKS_PER_BATCH = 6


class Example(NamedTuple):
    """The first five arrays have a row for each piece, the start and end marks included."""

    ids: np.ndarray
    sentiment: np.ndarray
    entity: np.ndarray
    aspect: np.ndarray
    is_word_start: np.ndarray
    subject: np.ndarray
    # In pieces, not characters.
    gold: list[GoldSpan]
    # For each pair of gold spans: 1 if the first could belong to the second, 2 if it does.
    links: np.ndarray


@dataclass
class Batch:
    """Examples end to end. The poolings average the rows of each gold span and of each text."""

    ids: Tensor
    lengths: list[int]
    sentiment: Tensor
    entity: Tensor
    aspect: Tensor
    is_word_start: Tensor
    subject: Tensor
    text_pooling: Tensor
    gold_pooling: Tensor
    gold_labels: Tensor
    links: Tensor
    link_distances: Tensor


def make_example(tokenizer: Tokenizer, row: TransferText) -> Example:
    """Give each piece the labels of its word."""
    pieces = cut_into_pieces(tokenizer, row.text)
    word_starts = labelled_words(row.text)[:, 0]
    n_kept = min(len(pieces.ids), MAX_PIECES)
    first_words, last_words = (
        word_starts.searchsorted(characters[:n_kept], side="right") - 1
        for characters in (pieces.starts, pieces.ends - 1)
    )

    def per_piece(per_word: np.ndarray, words: np.ndarray) -> np.ndarray:
        rows = np.zeros((n_kept + 2, per_word.shape[1]), np.uint8)
        rows[1:-1] = per_word[words]
        return rows

    is_word_start = np.zeros(n_kept + 2, bool)
    is_word_start[pieces.first_pieces[pieces.first_pieces < n_kept] + 1] = True
    covered = [(pieces.covering(start, end), label) for start, end, label in row.gold]
    kept = [number for number, (span, _) in enumerate(covered) if span.stop <= n_kept]
    return Example(
        framed(pieces.ids[:n_kept]),
        per_piece(row.word_sentiment(), last_words),
        per_piece(row.word_tags(), first_words),
        per_piece(row.word_aspects(), first_words),
        is_word_start,
        np.frombuffer(row.subject or bytes(3), np.uint8),
        [(span.start + 1, span.stop + 1, label) for span, label in (covered[i] for i in kept)],
        _links(row)[np.ix_(kept, kept)],
    )


def _links(row: TransferText) -> np.ndarray:
    """An aspect belongs to every mention of its owner, or to itself if it has none."""
    links = np.zeros((len(row.gold), len(row.gold)), np.uint8)
    spellings = [row.text[start:end].lower() for start, end, _ in row.gold]
    names = [number for number, owner in enumerate(row.owners) if owner == IS_NAME]
    for number, owner in enumerate(row.owners):
        if owner != IS_NAME:
            links[number, number] = 1 + (owner == NO_OWNER)
            for name in names:
                links[number, name] = 1 + (owner >= 0 and spellings[name] == spellings[owner])
    return links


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
    texts = [(first + 1, stop - 1) for first, stop in pairwise(offsets)]
    places = np.array([first for first, _, _ in gold], np.int64)

    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device)

    def joined(field: str) -> Tensor:
        return tensor(np.concatenate([getattr(example, field) for example in examples]))

    def pooling(stretches: Sequence[Sequence[int]]) -> Tensor:
        means = np.zeros((len(stretches), offsets[-1]), np.float32)
        for row, (first, stop, *_) in zip(means, stretches, strict=True):
            row[first:stop] = 1 / max(1, stop - first)
        return tensor(means)

    return Batch(
        ids=joined("ids"),
        lengths=lengths,
        sentiment=joined("sentiment") / 255,
        entity=joined("entity") / 255,
        aspect=joined("aspect") / 255,
        is_word_start=joined("is_word_start"),
        subject=joined("subject").view(len(examples), -1) / 255,
        text_pooling=pooling(texts),
        gold_pooling=pooling(gold),
        gold_labels=tensor(np.array([label for _, _, label in gold], np.int64)),
        links=tensor(block_diag(*(example.links for example in examples))),
        link_distances=tensor(distance_buckets(places - places[:, None])),
    )
