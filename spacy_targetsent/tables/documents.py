"""A JSON or XML document that is in memory, as a table."""

from collections.abc import Iterable
from typing import Any

from .grid import table_from_grid
from .headings import rank_for
from .limits import MAX_NESTING
from .nested_posts import posts_in
from .nesting import are_ids, find_nesting, members
from .records import table_of_records
from .table import Table

TOO_DEEP = f"is nested over {MAX_NESTING} levels deep"


def table_of_document(document: Any, kind: str, has_header: bool | None = None) -> Table:
    if not isinstance(document, dict | list):
        raise ValueError("it holds a single value, not a list of records.")
    if isinstance(document, dict):
        document = _records_from_columns(document) or document
    rows = document.get("values") if isinstance(document, dict) else document
    if isinstance(rows, list) and are_rows_of_cells(rows):
        return table_from_grid(lambda: ((cells, None) for cells in rows), kind, has_header)
    nesting = find_nesting([item for _, item in members(document)])
    return table_of_records(lambda: posts_in(document, nesting), kind)


def are_rows_of_cells(rows: list[Any]) -> bool:
    return bool(rows) and all(isinstance(row, list) and _are_plain(row) for row in rows)


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = (
            x.values() if type(x) is dict else x for x in level if type(x) in (dict, list)
        )
        level = [item for each in containers for item in each if type(item) in (dict, list)]
        if not level:
            return False
    return True


def _records_from_columns(document: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of pandas' "split" and "columns" layouts, or of a dictionary of lists."""
    names, rows = document.get("columns"), document.get("data", document.get("rows"))
    if isinstance(names, list) and isinstance(rows, list) and all(type(x) is list for x in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if are_ids([*document]) or not all(isinstance(x, dict | list) for x in document.values()):
        return None
    columns = {
        name: column if isinstance(column, dict) else {str(i): x for i, x in enumerate(column)}
        for name, column in document.items()
    }
    labels = next(iter(columns.values()), {}).keys()
    plain = {name: column for name, column in columns.items() if _are_plain(column.values())}
    if not plain or any(column.keys() != labels for column in columns.values()):
        return None
    names_text = any(rank_for("text", name) for name in plain)
    # {"Nike": ["…"], "Puma": ["…"]} has no columns, but lists of texts.
    all_texts = all(isinstance(cell, str) for x in columns.values() for cell in x.values())
    if not names_text and (all_texts or not are_ids([*labels])):
        return None
    return [{name: column[label] for name, column in columns.items()} for label in labels]


def _are_plain(values: Iterable[Any]) -> bool:
    return not any(isinstance(value, dict | list) for value in values)
