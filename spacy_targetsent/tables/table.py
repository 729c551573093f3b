"""A table, as every command sees it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from .columns import choose_column, list_columns

# A row's cells by column, and what is wrong with the row, if anything.
Record = tuple[dict[str, Any], str | None]


class Row(NamedTuple):
    """`number` counts data rows from 0; titles, the header and empty rows have none.

    `values` lacks the columns that the row does not reach. `problem` says why it is unusable.
    """

    number: int
    values: dict[str, Any]
    problem: str | None


@dataclass
class Table:
    """Each iteration reads the file again from its start, a row at a time."""

    columns: list[str]
    read: Callable[[], Iterable[Record]]
    # How the file was understood, in words.
    kind: str
    name: str = "The table"

    def __iter__(self) -> Iterator[Row]:
        try:
            for number, (values, problem) in enumerate(self.read()):
                yield Row(number, values, problem)
        except ValueError as error:
            raise ValueError(f"{self.name}: {error}") from error

    def find_column(self, role: str, given: str | None = None) -> str | None:
        """The column named by the user, or else the obvious one for the role, or else None."""
        return choose_column(role, self.columns, given)

    def require_column(self, role: str, given: str | None = None) -> str:
        column = self.find_column(role, given)
        if column is None:
            no_header = " If it has no header and a text on each line, name it *.txt."
            raise ValueError(
                f"{self.name} has no obvious {role} column: name it with --{role}-column. "
                + list_columns(self.columns)
                + (no_header if role == "text" and "CSV" in self.kind else "")
            )
        return column


def unique_names(names: Iterable[str]) -> list[str]:
    """Give nameless and repeated columns a name of their own, so that none is lost."""
    unique: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name.strip() or f"column_{position}"
        while name in unique:
            name += f"_{position}"
        unique[name] = None
    return list(unique)
