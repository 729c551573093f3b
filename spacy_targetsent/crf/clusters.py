"""Brown clustering: merge the two clusters whose union costs a bigram model the least."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np


def brown_paths(ids: np.ndarray, n_words: int, n_clusters: int) -> list[str]:
    """Each word's path from the root of the cluster tree, such as "0110".

    `ids` is running text, with words numbered from the most frequent. Words join one at a time,
    and whenever there are more than `n_clusters`, two merge. Those left then merge into one tree.
    """
    from scipy.sparse import csr_array

    bigrams = np.ones(len(ids) - 1, np.int64), (ids[:-1], ids[1:])
    followers = csr_array(bigrams, shape=(n_words, n_words))
    leaders = followers.T.tocsr()
    size = n_clusters + 1
    table = MergeTable(size, len(ids))
    # Words that have not joined yet are counted in one slot past the end.
    slot_of = np.full(n_words, size)

    def by_slot(matrix: csr_array, word: int) -> np.ndarray:
        row = slice(*matrix.indptr[word : word + 2])
        return np.bincount(slot_of[matrix.indices[row]], matrix.data[row], size + 1)[:size]

    for word in range(n_words):
        slot_of[word] = slot = int(table.in_use.argmin())
        table.add(slot, by_slot(followers, word), by_slot(leaders, word))
        if table.in_use.all():
            kept, freed = table.merge_best()
            slot_of[slot_of == freed] = kept

    paths = [""] * size
    branches = {slot: [slot] for slot in np.flatnonzero(table.in_use).tolist()}
    while len(branches) > 1:
        kept, freed = table.merge_best()
        _prefix(paths, branches[kept], "0")
        _prefix(paths, branches[freed], "1")
        branches[kept] += branches.pop(freed)
    return [paths[slot] for slot in slot_of]


def _prefix(paths: list[str], slots: Sequence[int], bit: str) -> None:
    for slot in slots:
        paths[slot] = bit + paths[slot]


class MergeTable:
    """Bigram counts between clusters, and what merging any two would do to the likelihood.

    The log-likelihood is the sum of n log n over the cells, less that over the row totals and
    over the column totals. Each change updates the table in O(clusters²).
    """

    def __init__(self, size: int, n_bigrams: int) -> None:
        self.counts = np.zeros((size, size), np.int64)
        self.in_use = np.zeros(size, bool)
        # [a, b]: the gain from pooling a's and b's cells with every cluster, on both sides.
        self._pooled = np.zeros((size, size))
        counts = np.arange(n_bigrams + 1)
        # Only the unused diagonal, which pools a cluster with itself, is ever clipped.
        self._n_log_n: Callable = partial(
            (counts * np.log(np.maximum(counts, 1))).take, mode="clip"
        )

    def add(self, slot: int, followers: np.ndarray, leaders: np.ndarray) -> None:
        self.counts[slot], self.counts[:, slot] = followers, leaders
        self.in_use[slot] = True
        self._count_context(slot, 1)
        self._recount_pairs(slot)

    def gains(self) -> np.ndarray:
        """[a, b]: the change in log-likelihood from merging a and b, never above zero."""
        counts, own = self.counts, self.counts.diagonal()
        # The four cells between a and b become one, and `_pooled` took them as two pairs twice.
        as_rows, as_columns = own[:, None] + counts.T, own[:, None] + counts
        halves = self._n_log_n(counts) + self._n_log_n(own)[:, None]
        halves -= self._n_log_n(as_rows) + self._n_log_n(as_columns)
        between = self._n_log_n(as_rows + as_rows.T) + halves + halves.T
        totals = self._all_pairs(counts.sum(0)) + self._all_pairs(counts.sum(1))
        return self._pooled + between - totals

    def merge_best(self) -> tuple[int, int]:
        """Returns the slot that holds the union and the slot that is now free."""
        gains = self.gains()
        gains[~self.in_use] = gains[:, ~self.in_use] = -np.inf
        np.fill_diagonal(gains, -np.inf)
        kept, freed = sorted(divmod(int(gains.argmax()), len(gains)))
        self._count_context(kept, -1)
        self._count_context(freed, -1)
        self.counts[kept] += self.counts[freed]
        self.counts[:, kept] += self.counts[:, freed]
        self.counts[freed] = self.counts[:, freed] = 0
        self.in_use[freed] = False
        self._count_context(kept, 1)
        self._recount_pairs(kept)
        return kept, freed

    def _count_context(self, slot: int, sign: int) -> None:
        both_sides = self._all_pairs(self.counts[slot]) + self._all_pairs(self.counts[:, slot])
        self._pooled += sign * both_sides

    def _recount_pairs(self, slot: int) -> None:
        self._pooled[slot] = self._pooled[:, slot] = sum(
            self._pooling(counts[:, counts[slot] > 0], counts[slot, counts[slot] > 0]).sum(1)
            for counts in (self.counts, self.counts.T)
        )

    def _all_pairs(self, counts: np.ndarray) -> np.ndarray:
        return self._pooling(counts[:, None], counts)

    def _pooling(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._n_log_n(first + second) - self._n_log_n(first) - self._n_log_n(second)
