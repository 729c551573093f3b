"""How the posts of several files, and their results, become the rows of one output."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..tables.limits import check_width
from ..tables.writers import column_type, value_type
from .columns import EXCERPT, FILE, RESULT_COLUMNS, Per, carried_names
from .posts import InputPost
from .rows import Result
from .sources import Source

# A cell that is longer than this, with more result rows than this, is written only once.
_LONG_CELL, _MANY_RESULTS = 5000, 10
_EXCERPT_MARGIN = 150


class OutputLayout:
    """Reads every row first, which costs little and finds a damaged file before the long part.

    Only a `typed` output needs to know what each input column holds.
    """

    def __init__(self, sources: Sequence[Source], per: Per, *, typed: bool = False) -> None:
        self._types: dict[str, set[type]] = {x: set() for s in sources for x in s.table.columns}
        check_width(len(self._types))
        self.n_rows, self._has_long_cells = 0, False
        for source in sources:
            self._survey(source, typed)
        self._per = per
        self._has_files = len(sources) > 1
        # Files that name these columns differently get one for them all, which a report needs.
        self._joined_roles = [
            role
            for role in ("date", "author")
            if len({getattr(source.columns, role) for source in sources} - {None}) > 1
        ]
        ours = {
            "row": int,
            **RESULT_COLUMNS[per],
            **({FILE: str} if self._has_files else {}),
            **({EXCERPT: str} if self._has_long_cells else {}),
            **{f"post_{role}": str for role in self._joined_roles},
        }
        inputs = list(self._types)
        self.output_names = dict(zip(inputs, carried_names(inputs, list(ours)), strict=True))
        self.columns = ours | {self.output_names[x]: column_type(self._types[x]) for x in inputs}

    def rows(
        self, source: Source, number: int, post: InputPost, results: Sequence[Result]
    ) -> Iterator[list[Any]]:
        cells = [post.cells.get(getattr(source.columns, role)) for role in self._joined_roles]
        cells += map(post.cells.get, self._types)
        later_cells = cells
        if len(results) > _MANY_RESULTS:
            later_cells = [None if _is_long(cell) else cell for cell in cells]
        for index, result in enumerate(results):
            row = [number, *map(result.get, RESULT_COLUMNS[self._per])]
            if self._has_files:
                row.append(source.table.name)
            if self._has_long_cells:
                row.append(self._excerpt(post, result))
            yield row + (later_cells if index else cells)

    def _survey(self, source: Source, typed: bool) -> None:
        for row in source.table:
            self.n_rows += 1
            if not self._has_long_cells:
                texts = map(row.values.get, source.columns.used)
                self._has_long_cells = any(map(_is_long, texts))
            for column, value in row.values.items() if typed else ():
                self._types[column].add(value_type(value))

    def _excerpt(self, post: InputPost, result: Result) -> str | None:
        for column in (part.column for part in post.passage.parts):
            text = post.cells[column]
            if self.output_names[column] == result["text_column"] and _is_long(text):
                start = max(0, result["start"] - _EXCERPT_MARGIN)
                return text[start : result["end"] + _EXCERPT_MARGIN]
        return None


def _is_long(cell: Any) -> bool:
    return cell is not None and len(str(cell)) > _LONG_CELL
