"""Rows of cells, from CSV or a worksheet: pair the cells with columns, or say why they do not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import mode
from typing import Any

from .cells import CellKind, is_blank, kind_of, text_of
from .header import TYPED_KINDS, Grid, find_start, usual_kinds
from .limits import MAX_COLUMNS, check_width
from .table import Record, Table, unique_names

# A row's cells, and what is wrong with the row, if anything.
GridRow = tuple[Sequence[Any], str | None]

_FIRST_ROWS = 50
_TOO_WIDE = "has more cells than the header"
_BROKEN = "has fewer cells than the header, as if a line break had split it"


def first_rows(rows: Iterable[GridRow]) -> list[Sequence[Any]]:
    return [cells[: MAX_COLUMNS + 1] for cells, _ in islice(_filled(rows), _FIRST_ROWS)]


def table_from_grid(
    read: Callable[[], Iterable[GridRow]],
    kind: str,
    has_header: bool | None = None,
    *,
    is_delimited: bool = False,
) -> Table:
    sample = first_rows(read())
    if not sample:
        raise ValueError("it is empty.")
    start = find_start(sample, has_header)
    n_above = start.row + start.is_header
    data = sample[n_above:]
    if start.is_header:
        header = list(sample[start.row])
        n_above += _n_question_rows(data)
        names = [""] * _has_row_names(header, data) + list(map(text_of, header))
    else:
        header, widths = [], list(map(len, data))
        names = [""] * (mode(widths) if is_delimited else max(widths))
    check_width(len(names))
    columns = unique_names(names)

    def records() -> Iterator[Record]:
        rows: Iterable[GridRow] = islice(_filled(read()), n_above, None)
        if is_delimited:
            rows = _with_widths_checked(rows, len(columns), data)
        for cells, problem in rows:
            if len(cells) > len(columns) and not all(map(is_blank, cells[len(columns) :])):
                problem = problem or _TOO_WIDE
            elif cells == header and len(header) > 1:
                problem = "repeats the header"
            yield dict(zip(columns, cells, strict=False)), problem

    kind += "" if start.is_header else ", no header"
    kind += f", below {start.row} row{'s' * (start.row > 1)} of notes" if start.row else ""
    return Table(columns, records, kind, is_delimited=is_delimited)


def _filled(rows: Iterable[GridRow]) -> Iterator[GridRow]:
    return (row for row in rows if not all(map(is_blank, row[0])))


def _has_row_names(header: Sequence[Any], data: Grid) -> bool:
    """R numbers its rows without a cell for that in the header."""
    return len(data) > 1 and all(
        len(cells) == len(header) + 1 and str(cells[0]) == str(number) and not is_blank(cells[-1])
        for number, cells in enumerate(data[:5], 1)
    )


def _n_question_rows(data: Grid) -> int:
    """Qualtrics and SurveyMonkey go on with the header for a row or two."""
    for n_rows, cells in enumerate(data[:2], 1):
        if any(x == "Open-Ended Response" or text_of(x).startswith('{"ImportId"') for x in cells):
            return n_rows
    return 0


def _with_widths_checked(rows: Iterable[GridRow], width: int, sample: Grid) -> Iterator[GridRow]:
    """Some programs add or leave out empty cells at the end of a row, and that is harmless.

    An unquoted comma or line break also changes the width, but puts cells in the wrong columns.
    """
    kinds = usual_kinds([cells for cells in sample if len(cells) == width])
    usual_width = mode([width, *map(len, sample)])
    # A short row waits for the next, which may turn out to be its other half.
    waiting = None
    for cells, problem in rows:
        is_short = len(cells) < width
        if problem is None and is_short and not _fits(cells, kinds):
            problem = _BROKEN
        elif problem is None and len(cells) > max(width, usual_width):
            is_split = any(cell.startswith(" ") and not is_blank(cell) for cell in cells[1:])
            problem = _TOO_WIDE if is_split or not _fits(cells, kinds) else None
        if waiting is not None:
            is_half = problem == _BROKEN and len(waiting) + len(cells) <= width + 1
            yield waiting, _BROKEN if is_half else None
        waiting = cells if is_short and problem is None else None
        if waiting is None:
            yield cells, problem
    if waiting is not None:
        yield waiting, None


def _fits(cells: Sequence[Any], kinds: Sequence[CellKind]) -> bool:
    for found, usual in zip(map(kind_of, cells), kinds, strict=False):
        if usual in TYPED_KINDS and found not in (usual, CellKind.EMPTY):
            return False
        if usual is CellKind.WORD and found is CellKind.PHRASE:
            return False
    return True
