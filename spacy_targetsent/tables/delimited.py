"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from statistics import mode
from typing import Any, NamedTuple

from .cells import kind_of
from .grid import GridRow, first_rows, table_from_grid
from .header import TYPED_KINDS, find_start, header_evidence, usual_kinds
from .limits import MAX_LINE
from .table import Table
from .text_files import TextFile

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_EXCEL_HINT = re.compile(r'"?sep=.?"?[,;\s]*', re.IGNORECASE)


class _Dialect(NamedTuple):
    separator: str
    # The number of columns, or 0 while it is not known.
    width: int = 0
    # Whether a space follows each separator.
    is_spaced: bool = False


class _Fit(NamedTuple):
    """How well a separator suits a file. The greatest is the best."""

    has_names: bool
    # The share of rows with the usual width, if they are more than sentences cut at commas.
    regularity: float
    width: int
    has_typed_column: bool
    dialect: _Dialect


def read_delimited(file: TextFile, has_header: bool | None = None) -> Table:
    fit = _best_fit(file, has_header)
    if fit.width == 1 or not (fit.has_names or fit.regularity >= 0.5):
        # People type a list of texts under a heading without quoting their commas.
        rows, kind = partial(_single_cells, file, fit.dialect.separator), "CSV of one column"
    else:
        rows = partial(_rows, file, fit.dialect)
        kind = f"CSV with {_SEPARATORS[fit.dialect.separator]}"
    return table_from_grid(rows, kind, has_header, is_delimited=True)


def is_table(file: TextFile) -> bool:
    """Whether a file of unknown kind has columns; Excel saves some under the name *.txt."""
    fit = _best_fit(file, None)
    if fit.has_names:
        sample = _first_rows(file, fit.dialect.separator)
        start = find_start(sample).row
        is_short = all(len(cell.split()) <= 4 for cell in sample[start])
        if (fit.width == 1 and start == 0) or (
            fit.width > 1 and (is_short or fit.regularity > 0.8)
        ):
            return True
    return fit.regularity >= 0.8 and (fit.has_typed_column or fit.dialect.separator == "\t")


def _best_fit(file: TextFile, has_header: bool | None) -> _Fit:
    fits = [_fit(file, separator, has_header) for separator in _SEPARATORS]
    return max(fits, key=lambda fit: fit[:3])


def _fit(file: TextFile, separator: str, has_header: bool | None) -> _Fit:
    sample = _first_rows(file, separator)
    if not sample:
        return _Fit(False, 0, 1, False, _Dialect(separator))
    start = find_start(sample, has_header)
    rows = sample[start.row :]
    width = len(rows[0]) if start.is_header else mode(map(len, rows))
    regular = [cells for cells in rows if len(cells) == width]
    is_typed = any(kind in TYPED_KINDS for kind in usual_kinds(regular[start.is_header :]))
    is_spaced = width > 1 and all(cell.startswith(" ") for cell in regular[0][1:])
    has_names = start.is_header and bool(header_evidence(rows[0]))
    is_prose = is_spaced and not is_typed and not has_names
    regularity = 0 if width == 1 or is_prose else len(regular) / len(sample)
    # Names that split into columns are a header, however ragged the rows below.
    if start.is_header and regularity:
        regularity = max(regularity, 0.5)
    dialect = _Dialect(separator, width, is_spaced and start.is_header)
    return _Fit(has_names, regularity, width, is_typed, dialect)


def _first_rows(file: TextFile, separator: str) -> list[Sequence[Any]]:
    return first_rows(_rows(file, _Dialect(separator)))


def _single_cells(file: TextFile, separator: str) -> Iterator[GridRow]:
    for cells, _ in _rows(file, _Dialect(separator)):
        yield [separator.join(cells)], None


class _Lines(Iterator[str]):
    """Lines that remember which of them the current row took, and can hand those out again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.unread = iter(lines)
        self.again: deque[str] = deque()
        self.taken: list[str] = []

    def __next__(self) -> str:
        line = self.again.popleft() if self.again else next(self.unread).replace("\0", " ")
        self.taken.append(line)
        return line

    def keep_only_first(self) -> str:
        self.again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0].rstrip("\r\n")


def _rows(file: TextFile, dialect: _Dialect) -> Iterator[GridRow]:
    """Parse strictly, so that a stray quote spoils one row and cannot swallow the next ones."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    separator, width, is_spaced = dialect
    lines = _Lines(file.lines())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    is_first = True
    while True:
        row: GridRow
        try:
            row = next(reader), None
        except StopIteration:
            return
        except csv.Error:
            row = _read_loosely(lines.keep_only_first(), dialect)
            if row[1] and not lines.taken[0].endswith(("\n", "\r")):
                row = row[0], "is cut short"
        # Tab-separated files seldom quote, so two texts' own quotation marks can pair up.
        if separator == "\t" and len(lines.taken) > 1 and _are_whole_rows(lines.taken, width):
            row = lines.keep_only_first().split("\t"), None
        if not (is_first and _EXCEL_HINT.fullmatch(lines.taken[0])):
            yield row
        is_first = False
        lines.taken.clear()


def _are_whole_rows(lines: Sequence[str], width: int) -> bool:
    rows = [line.split("\t") for line in lines]
    if any(len(cells) != width for cells in rows):
        return False
    return any(all(kind_of(x) in TYPED_KINDS for x in column) for column in zip(*rows, strict=True))


def _read_loosely(line: str, dialect: _Dialect) -> GridRow:
    """A line that breaks CSV's rules for quotation marks in one of the ways that scrapers do."""
    separator, width, _ = dialect
    trimmed = line.rstrip(" ")
    # Spaces after the last quotation mark, or backslashes before the inner ones.
    for escape in (None, "\\"):
        with suppress(csv.Error):
            cells = next(csv.reader([trimmed], delimiter=separator, escapechar=escape, strict=True))
            if width in (0, len(cells)):
                return cells, None
    # Every cell is quoted, but the quotation marks inside are not escaped.
    if width > 1 and trimmed.startswith('"') and trimmed.endswith('"'):
        cells = trimmed[1:-1].split(f'"{separator}"')
        if len(cells) == width:
            return cells, None
    # Nothing is quoted.
    cells = line.split(separator)
    is_paired = separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)
    return cells, None if len(cells) == width and is_paired else "has a stray quotation mark"
