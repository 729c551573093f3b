"""The input files of one run, each with its columns and the account of its rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..tables import Table
from ..tables.columns import named_column, require_named
from .columns import OUR_COLUMNS
from .posts import PostColumns


@dataclass
class Source:
    table: Table
    columns: PostColumns
    # Row numbers by cause.
    refused: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # Rows that were read although they lack their last cells.
    short: list[int] = field(default_factory=list)


def sources_of(
    tables: Sequence[Table],
    text: Sequence[str] = (),
    author: str | None = None,
    about: str | None = None,
    subject: str | None = None,
) -> list[Source]:
    """A column that the user named is used in the tables that have it; one of them must."""
    for name in (*text, author, about):
        if name is not None and not any(named_column(name, table.columns) for table in tables):
            require_named(name, _all_columns(tables))

    def source(table: Table) -> Source:
        own_text = [name for name in text if named_column(name, table.columns)]
        own_author, own_about = (
            name if name and named_column(name, table.columns) else None for name in (author, about)
        )
        # A fresh view, so that its sample of rows is not kept for each of many files.
        columns = PostColumns.of(table.without(()), own_text, own_author, own_about, subject)
        return Source(table, columns)

    return list(map(source, tables))


def holds_results(table: Table) -> bool:
    """Whether `analyze` wrote this table."""
    return len(OUR_COLUMNS & set(table.columns)) >= 8


def _all_columns(tables: Iterable[Table]) -> list[str]:
    return list({name: None for table in tables for name in table.columns})
