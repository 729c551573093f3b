"""JSON, JSON Lines, Parquet and XLSX. Nested fields become columns such as `user.name`."""

import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from .delimited import OpenText
from .grid import SAMPLE_ROWS, Cells, filled_rows, header_evidence, table_from_grid
from .headings import is_name_for
from .table import Record, Table

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(open_text: OpenText) -> Table:
    """One document, or one on each line; people give both either file extension."""
    with open_text() as file:
        first_lines = list(islice((line for line in file if line.strip()), 3))
    # In an indented document, the first line is never a whole value.
    if len(first_lines) > 1 and first_lines[0].strip() not in "[{" and _is_json_lines(first_lines):
        return _table_of_records(partial(_json_lines, open_text), "JSON Lines")
    with open_text() as file:
        try:
            document = json.load(file, strict=False)
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"it is not valid JSON, or is cut short ({error}).") from None
    items = _items(document)
    return _table_of_records(lambda: map(_record, items), "JSON")


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    def records() -> Iterator[Record]:
        with _damage_explained("Parquet"), pyarrow.parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(1000):
                yield from map(_record, batch.to_pylist())

    return _table_of_records(records, "Parquet")


def read_workbook(path: Path, sheet: str | None) -> Table:
    """The sheet that is named, or the only one with a text column, or the only one in use."""
    with _workbook(path) as book:
        samples = {
            each.title: [cells for cells, _ in islice(filled_rows(_cells(each)), SAMPLE_ROWS)]
            for each in book.worksheets
        }
    if sheet is None:
        with_text = [name for name, rows in samples.items() if any(map(header_evidence, rows))]
        found = with_text or [name for name, rows in samples.items() if rows] or [*samples][:1]
    else:
        found = [name for name in samples if name.casefold() == sheet.casefold()]
    if len(found) != 1:
        raise ValueError(f"choose one of its sheets with --sheet: {', '.join(map(repr, samples))}.")

    def rows() -> Iterator[Cells]:
        with _workbook(path) as book:
            yield from _cells(book[found[0]])

    return table_from_grid(rows, f"XLSX sheet {found[0]!r}")


def _table_of_records(read: Callable[[], Iterable[Record]], kind: str) -> Table:
    """Any record may bring a new field, so all are read once to learn the columns."""
    columns = {column: None for values, _ in read() for column in values}
    if not columns:
        raise ValueError("it holds no records.")
    return Table(list(columns), read, kind)


def _is_json_lines(lines: list[str]) -> bool:
    try:
        json.loads(lines[0], strict=False)
    except (json.JSONDecodeError, RecursionError):
        return all(line.startswith("{") and not line.rstrip().endswith(",") for line in lines)
    return True


def _json_lines(open_text: OpenText) -> Iterator[Record]:
    with open_text() as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield _record(json.loads(line, strict=False))
            except (json.JSONDecodeError, RecursionError):
                if not line.endswith(("\n", "\r")):
                    raise ValueError(f"it is cut short in its last line, line {number}.") from None
                yield {}, "is not valid JSON"


def _items(document: Any) -> list[Any]:
    """The records of a list, of a wrapper such as {"data": [...]}, or of a dict of columns."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise ValueError("it holds a single value, not a list of records.")
    if len(document) > 1 or not isinstance(next(iter(document.values()), None), list):
        columns = {
            name: dict(enumerate(column)) if isinstance(column, list) else column
            for name, column in document.items()
        }
        if header_evidence([*columns]) and all(isinstance(c, dict) for c in columns.values()):
            labels = {label: None for column in columns.values() for label in column}
            return [{name: columns[name].get(label) for name in columns} for label in labels]
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    # Beside a text of its own, a list is the post's tags or replies.
    if any(is_name_for("text", name) and name != "title" for name in document.keys() - lists):
        return [document]
    if len(lists) > 1:
        raise ValueError(f"it holds several lists ({', '.join(lists)}). Keep the one with posts.")
    return next(iter(lists.values()), [document])


def _record(item: Any) -> Record:
    if isinstance(item, str):
        item = {"text": item}
    return (dict(_flatten(item)), None) if isinstance(item, dict) else ({}, "is not an object")


def _flatten(item: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _encodable(value)


def _encodable(value: Any) -> Any:
    """Text that was cut inside an emoji holds half of it, which no file or model accepts."""
    if isinstance(value, list):
        return list(map(_encodable, value))
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    return _LONE_SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


@contextmanager
def _damage_explained(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Damage shows as any of a dozen zip, XML and Arrow errors.
        raise ValueError(f"it is damaged, cut short or not {kind} ({error}).") from error


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    with _damage_explained("an XLSX workbook"), path.open("rb") as file:
        with warnings.catch_warnings():
            # Remarks about styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            yield book


def _cells(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    def value_of(cell: Any) -> Any:
        if isinstance(cell.value, str):
            return unescape(cell.value)
        # An id shown with leading zeros is stored as a bare number.
        is_padded = type(cell.value) is int and cell.number_format.startswith("00")
        if is_padded and not cell.number_format.strip("0"):
            return str(cell.value).zfill(len(cell.number_format))
        return cell.value

    # Some programs write a wrong size, which would hide rows.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield [value_of(cell) for cell in row], None
