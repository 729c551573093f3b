"""CSV, TSV and plain text."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TextIO

from .grid import SAMPLE_ROWS, Cells, filled_rows, find_header, header_evidence, table_from_grid
from .table import Record, Table

OpenText = Callable[[], TextIO]

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MAX_CELL = 2**24
_EXCEL_HINT = re.compile(r'"?sep=.?"?[,;\s]*', re.IGNORECASE)


def read_plain_text(open_text: OpenText) -> Table:
    def records() -> Iterator[Record]:
        with open_text() as file:
            yield from (({"text": line.rstrip("\r\n")}, None) for line in file if line.strip())

    return Table(["text"], records, "plain text")


def read_document(open_text: OpenText) -> Table:
    def records() -> Iterator[Record]:
        with open_text() as file:
            yield {"text": file.read()}, None

    return Table(["text"], records, "one document")


def read_delimited(open_text: OpenText) -> Table:
    separator = max(_SEPARATORS, key=partial(_fit, open_text))
    header = _header(open_text, separator)
    if len(header) == 1:
        # People type a list of texts under a heading without quoting their commas.
        return table_from_grid(partial(_single_cells, open_text, separator), "CSV of one column")
    rows = partial(_rows, open_text, separator, len(header))
    return table_from_grid(rows, f"CSV with {_SEPARATORS[separator]}")


def has_table_header(open_text: OpenText) -> bool:
    """Whether a file of unknown kind is a table; Excel saves some under the name *.txt."""
    for separator in _SEPARATORS:
        header = _header(open_text, separator)
        is_one_name = len(header) == 1 and header == _sample(open_text, separator)[0]
        is_names = len(header) > 1 and all(len(cell.split()) <= 4 for cell in header)
        if header_evidence(header) and (is_one_name or is_names):
            return True
    return False


def _fit(open_text: OpenText, separator: str) -> tuple[bool, float, int]:
    """How well a separator suits the file: by the header's names, then by regular rows."""
    sample = _sample(open_text, separator)
    if not sample:
        return False, 0, 0
    rows = sample[find_header(sample) :]
    width = len(rows[0])
    regular = sum(len(cells) == width for cells in rows) / len(sample) if width > 1 else 0
    return bool(header_evidence(rows[0])), regular, width


def _header(open_text: OpenText, separator: str) -> list[str]:
    sample = _sample(open_text, separator)
    return sample[find_header(sample)] if sample else []


def _sample(open_text: OpenText, separator: str) -> list[list[str]]:
    sample: list[list[str]] = []
    # A fault here may only mean the wrong separator. A real one shows when the rows are read.
    with suppress(ValueError):
        for cells, _ in islice(filled_rows(_rows(open_text, separator, 0)), SAMPLE_ROWS):
            sample.append(list(cells))
    return sample


def _single_cells(open_text: OpenText, separator: str) -> Iterator[Cells]:
    for cells, _ in _rows(open_text, separator, 0):
        yield [separator.join(cells)], None


class _Lines(Iterator[str]):
    """Lines that remember which of them the current row took, and can hand those out again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.unread = iter(lines)
        self.again: deque[str] = deque()
        self.taken: list[str] = []

    def __next__(self) -> str:
        line = self.again.popleft() if self.again else next(self.unread)
        self.taken.append(line.replace("\0", " "))
        return self.taken[-1]

    def keep_only_first(self) -> str:
        self.again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]


def _rows(open_text: OpenText, separator: str, width: int) -> Iterator[Cells]:
    """Parse strictly, so that a stray quote spoils one row and cannot swallow the next ones."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    with open_text() as file:
        lines = _Lines(file)
        reader = csv.reader(lines, delimiter=separator, strict=True)
        line_number = 1
        while True:
            try:
                cells, problem = next(reader), None
            except StopIteration:
                return
            except csv.Error as error:
                if "end of data" in str(error):
                    raise ValueError(
                        f"it ends inside a quotation that opens on line {line_number}. "
                        "The file is cut short, or that quotation mark is never closed."
                    ) from None
                # Scrapers often write text as it is, without escaping its quotation marks.
                cells = lines.keep_only_first().rstrip("\r\n").split(separator)
                is_clear = len(cells) == width and all(map(_has_paired_quotes, cells))
                is_clear = is_clear or (len(cells) == width and separator == "\t")
                problem = None if is_clear else "has a stray quotation mark"
            is_cut = len(cells) < width and not lines.taken[-1].endswith(("\n", "\r"))
            if is_cut and any(map(str.strip, cells)):
                raise ValueError(
                    f"it is cut short: its last row, on line {line_number}, stops after "
                    f"{len(cells)} of {width} cells. Export it again, or remove that row."
                )
            if line_number > 1 or not _EXCEL_HINT.fullmatch(lines.taken[0]):
                yield cells, problem
            line_number += len(lines.taken)
            lines.taken.clear()


def _has_paired_quotes(cell: str) -> bool:
    return cell.count('"') % 2 == 0
