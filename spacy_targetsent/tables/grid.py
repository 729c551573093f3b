"""Rows of cells, from CSV or a worksheet: find the header and pair cells with columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_high
from typing import Any

from .headings import is_column_name, is_name_for
from .table import Record, Table, unique_names

# A row's cells, and what is wrong with the row, if anything.
Cells = tuple[Sequence[Any], str | None]
SAMPLE_ROWS = 50
_MAX_NOTES = 10


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled_rows(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if not all(map(is_blank, row[0])))


def header_evidence(cells: Sequence[Any]) -> int:
    """How many of a row's cells are usual column names; 0 unless one of them names the text."""
    names = [cell for cell in cells if isinstance(cell, str)]
    if not any(is_name_for("text", name) for name in names):
        return 0
    return sum(map(is_column_name, names))


def find_header(sample: Sequence[Sequence[Any]]) -> int:
    """The index of the header among a table's first rows, below any title or notes."""
    widths = [_n_filled(cells) for cells in sample]
    # The last rows of the sample are data, however many notes come first.
    usual_width = median_high(widths[len(widths) // 2 :])
    first_full = next(i for i, width in enumerate(widths) if width > usual_width / 2)
    evidence = [header_evidence(cells) for cells in sample]
    # A data row can hold one usual name by chance, such as the kind "tweet", but not two.
    named = [
        i
        for i, cells in enumerate(sample)
        if evidence[i] > 1
        or (evidence[i] and widths[i] >= min(2, usual_width) and _may_be_notes(sample[:i], cells))
    ]
    return max(named, key=lambda i: (evidence[i], -i)) if named else first_full


def _may_be_notes(above: Sequence[Sequence[Any]], header: Sequence[Any]) -> bool:
    """Titles and notes such as "Exported by, Ana" are few, and narrower than a wide header."""
    widest_note = max(2, _n_filled(header) // 2)
    return len(above) <= _MAX_NOTES and all(_n_filled(cells) <= widest_note for cells in above)


def table_from_grid(read: Callable[[], Iterable[Cells]], kind: str) -> Table:
    sample = [cells for cells, _ in islice(filled_rows(read()), SAMPLE_ROWS)]
    if not sample:
        raise ValueError("it is empty.")
    header_index = find_header(sample)
    header = list(sample[header_index])
    columns = unique_names("" if cell is None else str(cell) for cell in header)

    def records() -> Iterator[Record]:
        for cells, problem in islice(filled_rows(read()), header_index + 1, None):
            if not all(map(is_blank, cells[len(columns) :])):
                problem = problem or "has more cells than the header"
            elif cells == header and len(header) > 1:
                problem = "repeats the header"
            yield dict(zip(columns, cells, strict=False)), problem

    return Table(columns, records, kind)


def _n_filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)
