"""Marginals of a batch of chains with skip edges, by belief propagation.

The tokens of all sequences lie end to end. A state is an entity tag, possibly with a sentiment.
Chain factors join the states of neighbours, and skip factors the tags of distant tokens.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

MAX_ITERATIONS = 100
# Keeps a very unlikely state possible, so that no sequence's probability underflows to zero.
_LOWEST_SCORE = -200.0
# A longer sequence is cut into blocks, which are solved side by side like a batch of tweets.
_BLOCK_TOKENS = 256


@dataclass(frozen=True)
class Graph:
    """`lengths` of the sequences, and `skips`, pairs of tokens of shape (edges, 2)."""

    lengths: np.ndarray
    skips: np.ndarray

    @classmethod
    def chains(cls, lengths: np.ndarray) -> "Graph":
        return cls(lengths, np.empty((0, 2), np.intp))

    @cached_property
    def starts(self) -> np.ndarray:
        return self.lengths.cumsum() - self.lengths

    @cached_property
    def sequence_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def positions(self) -> np.ndarray:
        return np.arange(len(self.sequence_of)) - self.starts[self.sequence_of]

    def neighbours(self, values: np.ndarray, offsets: Iterable[int], beyond: int = 0) -> np.ndarray:
        """(tokens, offsets): the values that far from each token, `beyond` outside its sequence."""
        distances = np.array(offsets)
        margin = np.abs(distances).max()
        places = np.arange(len(values)) + margin * (self.sequence_of + 1)
        padded = np.full(len(values) + margin * (len(self.lengths) + 1), beyond)
        padded[places] = values
        return padded[places[:, None] + distances]

    @cached_property
    def by_position(self) -> tuple[np.ndarray, list[tuple[slice, slice]]]:
        """The tokens sorted by position, and in that order each step's rows and those before.

        With the longest sequences first, every step is one matrix product without padding.
        """
        order = np.lexsort((-self.lengths[self.sequence_of], self.positions))
        edges = [0, *np.bincount(self.positions).cumsum().tolist()]
        return order, [
            (slice(before, before + end - start), slice(start, end))
            for before, start, end in zip(edges, edges[1:], edges[2:], strict=False)
        ]

    @cached_property
    def by_block(self) -> tuple[np.ndarray, list[tuple[Any, Any]]]:
        """As `by_position`, for positions in blocks. A last step leads from block to block."""
        firsts = np.flatnonzero(self.positions % _BLOCK_TOKENS == 0)
        order, steps = Graph.chains(np.diff(firsts, append=len(self.positions))).by_position
        rows, joined = order.argsort(), firsts[self.positions[firsts] > 0]
        return order, [*steps, (rows[joined - 1], rows[joined])]


class Potentials(NamedTuple):
    """Log-potentials, -inf for what is ruled out; or gradients or beliefs of the same shapes."""

    tokens: np.ndarray  # (tokens, states)
    chain: np.ndarray  # (states, states)
    skip: np.ndarray  # (tags, tags)


class Beliefs(NamedTuple):
    """Each token's marginals, expected factor counts and log Z. Exact if there are no loops."""

    expected: Potentials
    log_partition: float


def infer(
    graph: Graph, potentials: Potentials, tag_of_state: np.ndarray, tolerance: float = 1e-3
) -> Beliefs:
    """Chains are solved exactly, in turn with the skip messages, until those stop changing."""
    if not len(graph.skips):
        marginals, pairs, log_partition = _chain_beliefs(graph, potentials.tokens, potentials.chain)
        return Beliefs(Potentials(marginals, pairs, np.zeros_like(potentials.skip)), log_partition)
    in_tag = np.eye(len(potentials.skip))[tag_of_state]
    messages = _skip_messages(graph, potentials, in_tag, tolerance)
    scores = _with_messages(potentials.tokens, graph.skips, messages, in_tag)
    marginals, pairs, log_partition = _chain_beliefs(graph, scores, potentials.chain)

    cavities = marginals[graph.skips] @ in_tag / messages
    joint = cavities[:, 0, :, None] * np.exp(potentials.skip) * cavities[:, 1, None, :]
    totals = joint.sum((1, 2), keepdims=True)
    # The Bethe approximation: each edge swaps its two messages for the factor itself.
    log_partition += float(np.log(totals).sum())
    return Beliefs(Potentials(marginals, pairs, (joint / totals).sum(0)), log_partition)


def _skip_messages(
    graph: Graph, potentials: Potentials, in_tag: np.ndarray, tolerance: float
) -> np.ndarray:
    """What each edge tells its two ends about their tags; shape (edges, 2, tags)."""
    factor = np.exp(potentials.skip)
    messages = np.full((len(graph.skips), 2, len(factor)), 1 / len(factor))
    owners = graph.sequence_of[graph.skips[:, 0]]
    moving = np.ones(len(owners), bool)
    for _ in range(MAX_ITERATIONS):
        # Each sequence stops by itself, so that its result does not depend on the batch.
        is_active = np.bincount(owners[moving], minlength=len(graph.lengths)) > 0
        edges, tokens = is_active[owners], is_active[graph.sequence_of]
        part = Graph(graph.lengths[is_active], (tokens.cumsum() - 1)[graph.skips[edges]])
        old = messages[edges]
        scores = _with_messages(potentials.tokens[tokens], part.skips, old, in_tag)
        marginals = _chain_beliefs(part, scores, potentials.chain)[0]
        cavities = marginals[part.skips] @ in_tag / old
        new = np.stack([cavities[:, 1] @ factor.T, cavities[:, 0] @ factor], axis=1)
        messages[edges] = new = new / new.sum(2, keepdims=True)
        moving[edges] = np.abs(new - old).max((1, 2)) > tolerance
        if not moving.any():
            break
    return messages


def _with_messages(
    scores: np.ndarray, skips: np.ndarray, messages: np.ndarray, in_tag: np.ndarray
) -> np.ndarray:
    scores = scores.copy()
    np.add.at(scores, skips, np.log(messages) @ in_tag.T)
    return scores


def _chain_beliefs(
    graph: Graph, scores: np.ndarray, chain: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Scaled forward-backward: marginals, expected transition counts and log Z."""
    order, steps = graph.by_block
    joined = steps[-1][1]
    peaks = scores.max(1, keepdims=True)
    weights = (np.exp(np.maximum(scores - peaks, _LOWEST_SCORE)) * (scores > -np.inf))[order]
    factor, ones = np.exp(chain), np.ones((len(chain), 1))

    forward, totals = weights.copy(), weights @ ones
    forward /= totals
    for _ in _sweeps(forward, joined):
        for before, here in steps:
            reached = forward[before] @ factor
            reached *= weights[here]
            totals[here] = total = reached @ ones
            forward[here] = reached / total

    weights /= totals
    backward = np.ones_like(forward)
    for _ in _sweeps(backward, joined):
        pairs = np.zeros_like(factor)
        for before, here in reversed(steps):
            onward = weights[here] * backward[here]
            backward[before] = onward @ factor.T
            pairs += forward[before].T @ onward

    marginals = np.empty_like(forward)
    marginals[order] = forward * backward
    return marginals, pairs * factor, float(peaks.sum() + np.log(totals).sum())


def _sweeps(messages: np.ndarray, joined: np.ndarray) -> Iterator[None]:
    """Go on until the messages between blocks are settled.

    Each sweep settles at least one more block. A chain soon forgets, so two usually settle all.
    """
    for _ in range(len(joined) + 1):
        old = messages[joined]
        yield
        if (abs(messages[joined] - old) <= 1e-12 * old).all():
            return


def best_path(graph: Graph, gains: np.ndarray, may_follow: np.ndarray) -> np.ndarray:
    """The labels with the highest total gain among those that `may_follow[before, after]`."""
    order, steps = graph.by_position
    totals = gains[order]
    barrier = np.where(may_follow, 0.0, -np.inf)
    for before, here in steps:
        totals[here] += (totals[before][:, :, None] + barrier).max(1)
    labels = totals.argmax(1)
    for before, here in reversed(steps):
        labels[before] = (totals[before] + barrier.T[labels[here]]).argmax(1)
    path = np.empty_like(labels)
    path[order] = labels
    return path
