"""Records with named fields, as a table. Nested fields become columns such as `user.name`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .limits import check_width
from .table import Record, Table


def table_of_records(read: Callable[[], Iterable[Record]], kind: str) -> Table:
    """Any record may bring a new field, so all are read once to learn the columns."""
    columns: dict[str, Any] = {}
    first_problem = None
    for values, problem in read():
        columns.update(values)
        check_width(len(columns))
        first_problem = first_problem or problem
    if not columns:
        cause = f": its first row {first_problem}" if first_problem else ""
        raise ValueError(f"it holds no records{cause}.")
    return Table(list(columns), read, kind)


def flatten(item: Mapping[str, Any]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    _add_fields(item, "", cells)
    return cells


def joined_if_styled(key: str, value: list[Any]) -> Any:
    """Telegram splits a text into a list wherever it has a link or a style."""
    if key != "text" or not any(isinstance(piece, dict) for piece in value):
        return value
    pieces = [piece.get("text") if isinstance(piece, dict) else piece for piece in value]
    texts = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(texts) if len(texts) == len(value) else value


def _add_fields(item: Mapping[str, Any], prefix: str, cells: dict[str, Any]) -> None:
    for key, value in item.items():
        if type(value) is dict:
            _add_fields(value, f"{prefix}{key}.", cells)
        else:
            cells[prefix + key] = joined_if_styled(key, value) if type(value) is list else value
