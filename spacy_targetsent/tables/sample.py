"""A table's first rows, summed up for each column."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

from .cells import CellKind, count_words, is_missing, kind_of

SAMPLE_ROWS = 1000
_MAX_CHARACTERS = 1000
_CLOSELY_READ = 60


@dataclass
class ColumnSample:
    """`cells` has a column's first values by row, without those that are missing."""

    name: str
    cells: dict[int, Any]

    @cached_property
    def texts(self) -> list[str]:
        return [str(cell) for cell in self.cells.values()]

    @cached_property
    def spread(self) -> list[Any]:
        """A few of the values, from all over the sample."""
        return list(self.cells.values())[:: 1 + len(self.cells) // _CLOSELY_READ]

    @cached_property
    def _kinds(self) -> Counter[CellKind]:
        return Counter(map(kind_of, self.spread))

    def is_mostly(self, *kinds: CellKind) -> bool:
        return 2 * sum(self._kinds[kind] for kind in kinds) >= self._kinds.total() > 0

    @cached_property
    def mean_words(self) -> float:
        return sum(count_words(str(cell)) for cell in self.spread) / max(1, len(self.spread))

    @cached_property
    def n_distinct(self) -> int:
        return len(set(self.texts))

    @property
    def volume(self) -> float:
        """About how many words the column has, with a repeated value counted once."""
        return self.mean_words * self.n_distinct

    @property
    def share_of_repeats(self) -> float:
        """How often a value equals the one before it, as a video's title does on its comments."""
        return sum(a == b for a, b in pairwise(self.texts)) / max(1, len(self.texts) - 1)


Sample = Sequence[ColumnSample]


def sample_of(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> list[ColumnSample]:
    cells: dict[str, dict[int, Any]] = {name: {} for name in columns}
    for number, row in enumerate(islice(rows, SAMPLE_ROWS)):
        for name, cell in row.items():
            if name in cells and not is_missing(cell):
                cells[name][number] = cell[:_MAX_CHARACTERS] if isinstance(cell, str) else cell
    return [ColumnSample(name, found) for name, found in cells.items()]
