"""A table, as every command sees it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from .columns import list_columns, obvious_column, require_named
from .passages import passage_of
from .sample import Sample, sample_of
from .text_columns import TextColumns, UnclearText, choose_text

# A row's cells by column, and what is wrong with the row, if anything.
Record = tuple[dict[str, Any], str | None]


class Row(NamedTuple):
    """`number` counts data rows from 0; titles, the header and empty rows have none.

    `values` lacks the columns that the row does not reach. `problem` says why it is unusable.
    """

    number: int
    values: dict[str, Any]
    problem: str | None

    def text(self, columns: TextColumns) -> str:
        """What the row says, for a caller that needs no offsets."""
        return "" if self.problem else passage_of(self.values, columns).text


@dataclass
class Table:
    """Each iteration reads the file again from its start, a row at a time."""

    columns: list[str]
    read: Callable[[], Iterable[Record]]
    # How the file was understood, in words for the user.
    kind: str
    name: str = "The table"
    # CSV or TSV: every cell is text, and every row should have all the columns.
    is_delimited: bool = False

    def __iter__(self) -> Iterator[Row]:
        try:
            for number, (values, problem) in enumerate(self.read()):
                yield Row(number, values, problem)
        except ValueError as error:
            raise ValueError(f"{self.name}: {error}") from error

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.columns, (row.values for row in self if not row.problem))

    def without(self, columns: Collection[str]) -> "Table":
        """The same rows, with these columns (in lower case) left out of every choice."""
        return replace(self, columns=[name for name in self.columns if name.lower() not in columns])

    def text_columns(self, given: str | Sequence[str] | None = None) -> TextColumns:
        """The columns named by the user, or else the obvious ones, such as a title and a body."""
        try:
            return choose_text(self.sample, [given] if isinstance(given, str) else given or ())
        except UnclearText as error:
            advice = f"{self.name} has no obvious text column: name it with --text-column."
            raise UnclearText(error.detail, advice) from None

    def find_column(self, role: str, given: str | None = None) -> str | None:
        """The column named by the user, or else the obvious one for the role, or else None."""
        if given is not None:
            return require_named(given, self.columns)
        return self._body if role == "text" else obvious_column(role, self.sample, self._body or "")

    def require_column(self, role: str, given: str | None = None) -> str:
        if role == "text":
            return self.text_columns(given).body
        if (column := self.find_column(role, given)) is None:
            raise ValueError(
                f"{self.name} has no obvious {role} column: name it with --{role}-column. "
                + list_columns(self.columns)
            )
        return column

    @cached_property
    def _body(self) -> str | None:
        try:
            return self.text_columns().body
        except UnclearText:
            return None


def unique_names(names: Iterable[str]) -> list[str]:
    """Give nameless and repeated columns a name of their own, so that none is lost."""
    unique: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name.strip() or f"column_{position}"
        while name in unique:
            name += f"_{position}"
        unique[name] = None
    return list(unique)
