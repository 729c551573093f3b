"""Whether rows of cells have a header, and where it is."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_high
from typing import Any, NamedTuple

from .cells import CellKind, count_words, is_blank, kind_of
from .headings import is_column_name, is_name_for, rank_for

Grid = Sequence[Sequence[Any]]

TYPED_KINDS = (CellKind.NUMBER, CellKind.DATE, CellKind.LINK)
_MAX_NOTES = 10


class TableStart(NamedTuple):
    """The index of the table's first row, below any title or notes, and whether it is a header."""

    row: int
    is_header: bool


def find_start(sample: Grid, has_header: bool | None = None) -> TableStart:
    """`sample` is the first rows that are not empty. `has_header` is the user's word, if any."""
    if has_header is False:
        return TableStart(0, False)
    widths = [_n_filled(cells) for cells in sample]
    # The last rows of the sample are data, however many notes come first.
    usual = median_high(widths[len(widths) // 2 :])
    evidence = [header_evidence(cells) for cells in sample]
    # A data row can hold one usual name by chance, such as the kind "tweet", but not two.
    named = [
        i
        for i, cells in enumerate(sample)
        if evidence[i] > 1
        or (evidence[i] and widths[i] >= min(2, usual) and _may_be_notes(sample[:i], cells))
        if evidence[i] > 1 or not _recurs(cells, sample[i + 1 :])
    ]
    if named:
        return TableStart(max(named, key=lambda i: (evidence[i], -i)), True)
    # pandas leaves the name of its index blank.
    full = next(i for i, x in enumerate(sample) if widths[i] + is_blank(x[0]) >= usual)
    first = next(i for i, width in enumerate(widths) if width > usual / 2)
    for row in (full, first):
        if has_header or _looks_like_header(sample[row], sample[row + 1 :]):
            return TableStart(row, True)
    return TableStart(next(i for i, width in enumerate(widths) if width > 1 or usual < 3), False)


def header_evidence(cells: Sequence[Any]) -> int:
    """How many of a row's cells are usual column names; 0 for a lone one that is not the text's."""
    names = [cell for cell in cells if isinstance(cell, str) and is_column_name(cell)]
    if any(is_name_for("text", name) for name in names):
        return len(names)
    return len(names) if len(names) > 1 and not any(kind_of(x) in TYPED_KINDS for x in cells) else 0


def usual_kinds(rows: Grid) -> list[CellKind]:
    """For each column, the kind of nearly all of its filled cells, or else PHRASE."""
    kinds = []
    for position in range(max(map(len, rows), default=0)):
        counts = Counter(kind_of(cells[position]) for cells in rows if position < len(cells))
        del counts[CellKind.EMPTY]
        usual = (kind for kind, count in counts.items() if count >= 0.8 * counts.total())
        kinds.append(next(usual, CellKind.PHRASE))
    return kinds


def _looks_like_header(cells: Sequence[Any], below: Grid) -> bool:
    names = [str(cell).strip() for cell in cells if not is_blank(cell)]
    # As pandas names columns that have no names.
    if names == list(map(str, range(len(names)))):
        return True
    # A word above a column of numbers or dates is its name. Another number or date is not.
    votes = [
        -1 if kind_of(cell) is usual else 1
        for position, (cell, usual) in enumerate(zip(cells, usual_kinds(below), strict=False))
        if usual in TYPED_KINDS and (position == 0 or kind_of(cell) is not CellKind.EMPTY)
    ]
    if sum(votes):
        return sum(votes) > 0
    if _recurs(cells, below) or any(kind_of(name) in TYPED_KINDS for name in names):
        return False
    longest = max(map(count_words, names))
    is_named = any(map(is_column_name, names)) or any(
        rank_for("text", name) for name in names if count_words(name) <= 3
    )
    is_survey = len(names) > 1 and 2 * sum(name.endswith(("?", ":")) for name in names) > len(names)
    return is_named or is_survey or longest <= min(2, len(names))


def _recurs(cells: Sequence[Any], below: Grid) -> bool:
    """Whether a cell is one of its column's usual values, which a name would not be."""
    matches = Counter(
        position
        for other in below
        if other != cells
        for position, (a, b) in enumerate(zip(cells, other, strict=False))
        if a == b and not is_blank(a)
    )
    return any(count >= max(2, len(below) / 10) for count in matches.values())


def _may_be_notes(above: Grid, header: Sequence[Any]) -> bool:
    """Titles and notes such as "Exported by, Ana" are few, and narrower than a wide header."""
    widest_note = max(2, _n_filled(header) // 2)
    return len(above) <= _MAX_NOTES and all(_n_filled(cells) <= widest_note for cells in above)


def _n_filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)
