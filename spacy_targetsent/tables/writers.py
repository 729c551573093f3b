"""Write rows as CSV, JSON Lines, Parquet or XLSX, a batch at a time."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .parquet import require_pyarrow

# Each column's name and the type of its values; `str` stands for any mixture.
ColumnTypes = Mapping[str, type]
Batches = Iterable[Sequence[Sequence[Any]]]
Writer = Callable[[Path, ColumnTypes, Batches], None]

# Apostrophes that are there already get one more too, so that the change can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
# Where lists are separated by semicolons, a spreadsheet ignores our quotation marks and starts
# a cell after each semicolon and line break. Look-alikes stop that, and move no offset.
_BREAKS, _LOOK_ALIKES = ";\n\r", "\u037e\u2028\u2029"
_INNER_FORMULA = re.compile(rf'[{_BREAKS}{_LOOK_ALIKES}][;\u037e\s"]*(?P<sign>[=+\-@])?')
_HIDE, _SHOW = str.maketrans(_BREAKS, _LOOK_ALIKES), str.maketrans(_LOOK_ALIKES, _BREAKS)
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_EXCEL_ROWS, _EXCEL_CELL, _EXCEL_EXACT = 1_048_576, 32_767, 10**15
_PARQUET_GROUP = 10_000


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in _WRITERS:
        raise ValueError(f"The output's name must end in {', '.join(_WRITERS)}; {path} does not.")
    if path.suffix.lower() == ".parquet":
        require_pyarrow()
    return _WRITERS[path.suffix.lower()]


def keeps_types(path: Path) -> bool:
    """Whether the format gives each column one type, which must then be known beforehand."""
    return path.suffix.lower() == ".parquet"


class _LongInteger:
    """The type of an integer that a float would round, such as a tweet id."""


class _ZonedTime:
    """The type of a datetime with a time zone."""


def value_type(value: Any) -> type:
    if type(value) is int and abs(value) > 2**53:
        return _LongInteger if abs(value) < 2**63 else str
    return _ZonedTime if getattr(value, "tzinfo", None) else type(value)


def column_type(types: set[type]) -> type:
    """The narrowest type that holds values of all these types exactly."""
    types = types - {type(None)}
    return next((kind for kind, held in _TYPES_HELD.items() if types and types <= held), str)


_TYPES_HELD: dict[type, set[type]] = {
    int: {int, _LongInteger},
    float: {int, float},
    **{kind: {kind} for kind in (bool, date, datetime, _ZonedTime)},
}


def defuse(text: str) -> str:
    """Make CSV text safe from a spreadsheet, which would run some of it as a formula."""
    guarded = _swap_breaks(text, _HIDE) if ";" in text or "\n" in text or "\r" in text else text
    is_formula = not text[:1].isalnum() and _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return "'" + guarded if is_formula else guarded


def restore(text: str) -> str:
    """Undo `defuse`."""
    if "\u037e" in text or "\u2028" in text or "\u2029" in text:
        text = _swap_breaks(text, _SHOW)
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _swap_breaks(text: str, swap: Mapping[int, int]) -> str:
    return _INNER_FORMULA.sub(lambda run: run[0].translate(swap) if run["sign"] else run[0], text)


def _as_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_as_text)
    return value.isoformat() if isinstance(value, date) else str(value)


def _write_csv(path: Path, columns: ColumnTypes, batches: Batches) -> None:
    def cell(value: Any) -> Any:
        if type(value) is str:
            return defuse(value)
        return value if value is None or isinstance(value, int | float) else defuse(_as_text(value))

    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(defuse, columns))
        for rows in batches:
            writer.writerows(map(cell, row) for row in rows)


def _write_json_lines(path: Path, columns: ColumnTypes, batches: Batches) -> None:
    def cell(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for rows in batches:
            for row in rows:
                line = encode(dict(zip(columns, map(cell, row), strict=True)))
                # Some readers take these three for line ends.
                for mark in "\x85\u2028\u2029":
                    line = line.replace(mark, f"\\u{ord(mark):04x}") if mark in line else line
                file.write(line + "\n")


def _write_parquet(path: Path, columns: ColumnTypes, batches: Batches) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrow_types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        datetime: pa.timestamp("us"),
        _ZonedTime: pa.timestamp("us", "UTC"),
    }
    schema = pa.schema([(name, arrow_types[kind]) for name, kind in columns.items()])

    def array(values: Sequence[Any], kind: type) -> pa.Array:
        if kind is str:
            values = [None if value is None else _as_text(value) for value in values]
        return pa.array(values, arrow_types[kind])

    rows = chain.from_iterable(batches)
    with pq.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _PARQUET_GROUP)):
            arrays = list(map(array, zip(*group, strict=True), columns.values()))
            writer.write_table(pa.table(arrays, schema=schema))


def _write_workbook(path: Path, columns: ColumnTypes, batches: Batches) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        # Excel rounds numbers to 15 digits and knows no time zones, so those go in as text.
        is_number = isinstance(value, int | float) and abs(value) < _EXCEL_EXACT
        is_date = isinstance(value, date) and getattr(value, "tzinfo", None) is None
        if value is None or is_number or is_date:
            return value
        text = _NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", _as_text(value))
        if len(text) > _EXCEL_CELL:
            raise ValueError(f"An XLSX cell holds {_EXCEL_CELL:,} characters. Write CSV instead.")
        text_cell = WriteOnlyCell(sheet, text)
        text_cell.data_type = "s"
        return text_cell

    try:
        for number, row in enumerate(chain([list(columns)], chain.from_iterable(batches)), 1):
            if number > _EXCEL_ROWS:
                raise ValueError(f"An XLSX sheet holds {_EXCEL_ROWS:,} rows. Write CSV instead.")
            sheet.append(list(map(cell, row)))
    except BaseException:
        sheet.close()
        raise
    book.save(path)


_WRITERS: dict[str, Writer] = {
    ".csv": _write_csv,
    ".tsv": _write_csv,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
