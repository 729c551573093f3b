"""A random field's states, and which of them share weights."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .inference import Graph, Potentials

OUTSIDE = 0
# As a state's sentiment: it has none. As a gold sentiment: any will do.
NO_SENTIMENT = -1


def begin_tag(kind: int) -> int:
    """Tags are O, then B and I for each type of entity."""
    return 1 + 2 * kind


def may_follow(n_tags: int) -> np.ndarray:
    """`[before, after]`: I comes only after B or I of the same type."""
    tags = np.arange(n_tags)
    kinds = (tags + 1) // 2
    return ~is_inside(tags) | (kinds[:, None] == kinds)


def is_inside(tags: np.ndarray) -> np.ndarray:
    return (tags > OUTSIDE) & (tags % 2 == 0)


class State(NamedTuple):
    tag: int
    sentiment: int = NO_SENTIMENT


class Field:
    """Turns a network's token scores and a vector of factor weights into potentials.

    A state's score is the sum of the `columns` that it names, plus a weight of its own, which is
    the factor between its tag and its sentiment. States with the same `chain_key` share their
    transition weights. An entity has one sentiment from end to end.
    """

    def __init__(
        self,
        states: Sequence[State],
        columns: Callable[[State], Sequence[str]],
        chain_key: Callable[[State], Hashable],
    ) -> None:
        self.tags, self.sentiments = np.array(states).T
        self.n_tags = int(self.tags.max()) + 1
        self.columns = list(dict.fromkeys(name for state in states for name in columns(state)))
        self._reads = np.array(
            [[name in columns(s) for s in states] for name in self.columns], float
        )
        keys = list(dict.fromkeys(map(chain_key, states)))
        self._shares = np.array(
            [[chain_key(state) == key for state in states] for key in keys], float
        )
        self._inside = is_inside(self.tags)
        keeps_sentiment = ~self._inside | (self.sentiments[:, None] == self.sentiments)
        allowed = may_follow(self.n_tags)[np.ix_(self.tags, self.tags)] & keeps_sentiment
        self._barrier = np.where(allowed, 0.0, -np.inf)
        self._sizes = np.array([len(states), len(keys) ** 2, self.n_tags**2])
        self.n_weights = int(self._sizes.sum())

    def potentials(self, graph: Graph, scores: np.ndarray, weights: np.ndarray) -> Potentials:
        own, chain, skip = np.split(weights.astype(np.float64), self._sizes.cumsum()[:-1])
        tokens = scores @ self._reads + own
        tokens[np.ix_(graph.starts[graph.lengths > 0], self._inside)] = -np.inf
        chain = self._shares.T @ chain.reshape(len(self._shares), -1) @ self._shares
        return Potentials(tokens, chain + self._barrier, skip.reshape(self.n_tags, -1))

    def backpropagate(self, gradient: Potentials) -> tuple[np.ndarray, np.ndarray]:
        """The gradients of the scores and of the weights, from that of the potentials."""
        d_chain = self._shares @ gradient.chain @ self._shares.T
        d_weights = np.concatenate([gradient.tokens.sum(0), d_chain.ravel(), gradient.skip.ravel()])
        return gradient.tokens @ self._reads.T, d_weights

    def states_with(self, tags: np.ndarray, sentiments: np.ndarray | None = None) -> np.ndarray:
        """For each token, the states that agree with its tag and sentiment; (tokens, states)."""
        agree = tags[:, None] == self.tags
        if sentiments is not None:
            is_open = (sentiments[:, None] == NO_SENTIMENT) | (self.sentiments == NO_SENTIMENT)
            agree &= is_open | (sentiments[:, None] == self.sentiments)
        return agree
