"""XLSX."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .damage import damage_explained
from .grid import GridRow, first_rows, table_from_grid
from .header import header_evidence
from .table import Table


def read_workbook(path: Path, sheet: str | None, has_header: bool | None = None) -> Table:
    """The sheet that is named, or the only one with a text column, or the only one in use."""
    with _workbook(path) as book:
        samples = {each.title: first_rows(_cells(each)) for each in book.worksheets}
    if sheet is None:
        with_text = [name for name, rows in samples.items() if any(map(header_evidence, rows))]
        found = with_text or [name for name, rows in samples.items() if rows] or [*samples][:1]
    else:
        found = [name for name in samples if name.casefold() == sheet.casefold()]
    if len(found) != 1:
        raise ValueError(f"choose one of its sheets with --sheet: {', '.join(map(repr, samples))}.")

    def rows() -> Iterator[GridRow]:
        with _workbook(path) as book:
            yield from _cells(book[found[0]])

    return table_from_grid(rows, f"XLSX sheet {found[0]!r}", has_header)


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    with damage_explained("an XLSX workbook"), path.open("rb") as file:
        with warnings.catch_warnings():
            # Remarks about styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            yield book


def _cells(sheet: Any) -> Iterator[GridRow]:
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
        cells = [value_of(cell) for cell in row]
        # Formatting alone can make a row as wide as the sheet.
        while cells and cells[-1] is None:
            cells.pop()
        yield cells, None
