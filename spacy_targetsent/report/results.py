"""Read the result files of `analyze`, of this version and earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..analysis.columns import FILE, OUR_COLUMNS
from ..analysis.rows import read_aspects
from ..labels import MIXED, SENTIMENTS
from ..spans import Offsets
from ..tables import Row, Table
from ..tables.passages import passage_of
from ..tables.text_columns import TextColumns, UnclearText
from ..tables.writers import restore
from .records import JudgedStretch, ScoredName

_NEEDED = ("row", "target", "start", "end", "sentiment", "score")
# Version 0.2.0 wrote only these, so in its files any other of today's names is the user's own.
_FIRST_COLUMNS = {*_NEEDED, "mention", "entity_type", "confidence", *(f"n_{x}" for x in SENTIMENTS)}
_LABELS = {*SENTIMENTS, MIXED}


class ColumnChoices(NamedTuple):
    """The columns that the user named; `by` is the one to compare groups by."""

    text: str | None = None
    date: str | None = None
    author: str | None = None
    id: str | None = None
    by: str | None = None


class ResultRow(NamedTuple):
    """`name` has offsets into the cell of `text_column`, and each aspect into the cell of the
    column beside it. The date is as the file spells it."""

    texts: dict[str, str]
    text_column: str
    date: Any
    author: str
    id: str
    group: str
    name: ScoredName
    aspects: list[tuple[str, JudgedStretch]]


@dataclass
class ResultFile:
    """A table of results, with the columns that it carried over from its input."""

    table: Table
    file_name: str
    given: ColumnChoices

    def __post_init__(self) -> None:
        table, given = self.table, self.given
        columns = {column.lower(): column for column in table.columns}
        ours = OUR_COLUMNS if "text_column" in columns else _FIRST_COLUMNS
        self._ours = {key: column for key, column in columns.items() if key in ours}
        self._check_columns()
        carried = table.without(ours)
        self.date = carried.find_column("date", given.date)
        self.author = carried.find_column("author", given.author)
        self.id = carried.find_column("id", given.id)
        self._texts = self._text_columns(carried)
        self._by = given.by and self._group_column(given.by)

    def __iter__(self) -> Iterator[tuple[str, str, ResultRow]]:
        """Each row, after its input file and a key that the rows of its post share."""
        ours, columns = self._ours, (*self._texts.parts, *self._texts.fuller)
        for row in self.table:
            text_column = self._cell(row, ours.get("text_column")) or self._texts.body
            texts = {name: self._cell(row, name) for name in {*columns, text_column}}
            source = self._cell(row, ours.get(FILE))
            # Files that were pasted together repeat their row numbers.
            identity = self._cell(row, ours.get("post_key")) or texts[text_column][:200]
            number = self._cell(row, ours["row"]).removesuffix(".0")
            result = ResultRow(
                texts,
                text_column,
                row.values.get(self.date or ""),
                self._cell(row, self.author).strip(),
                self._cell(row, self.id).strip(),
                self._group(row, source),
                *self._result(row, text_column),
            )
            yield source, f"{number} {identity}", result

    def join(self, rows: Sequence[ResultRow]) -> tuple[str, list[ScoredName]]:
        """One post's text as a reader sees it, title and body together, and its names in that."""
        # A long text stands on only one of its rows.
        cells = {column: cell for row in rows for column, cell in row.texts.items() if cell}
        indexed = {row.text_column for row in rows}
        passage = passage_of(cells, self._texts)
        if not indexed <= {part.column for part in passage.parts}:
            columns = tuple(column for column in self.table.columns if column in indexed)
            passage = passage_of(cells, TextColumns("", columns))
        parts = {part.column: (part.visible, part.start) for part in passage.parts}

        def moved(column: str, start: int, end: int) -> Offsets:
            visible, shift = parts[column]
            return visible.from_cell(start) + shift, visible.from_cell(end) + shift

        names = []
        for row in rows:
            place = row.name.place if row.text_column in parts else None
            aspects = tuple(
                JudgedStretch(*moved(column, start, end), sentiment)
                for column, (start, end, sentiment) in row.aspects
                if column in parts
            )
            place = place and moved(row.text_column, *place)
            names.append(
                row.name._replace(place=place, aspects=aspects)
                if aspects or place != row.name.place
                else row.name
            )
        return passage.text, sorted(names, key=lambda n: (n.place or (0, 0), n.target, n.score))

    def _check_columns(self) -> None:
        name, columns = self.table.name, [column.lower() for column in self.table.columns]
        if missing := [column for column in _NEEDED if column not in self._ours]:
            raise ValueError(
                f"{name} is not a result of `targetsent analyze`: it has no column "
                f"{missing[0]!r}. Run `targetsent analyze POSTS --output RESULTS.csv` first."
            )
        if "aspect" in columns and "entity_type" not in columns:
            raise ValueError(
                f"{name} has a row for each aspect, which leaves out the posts that have none. "
                "Run `targetsent analyze` without `--per aspect`."
            )

    def _text_columns(self, carried: Table) -> TextColumns:
        try:
            likeliest = carried.text_columns(self.given.text)
        except UnclearText:
            likeliest = TextColumns("", ())
        row = next(iter(self.table), None)
        if row is None or "text_column" in self._ours:
            return likeliest
        # Version 0.2.0 read one column, which is the one with the mention at its offsets.
        name, _ = self._result(row, "")
        where = slice(*name.place or (0, 0))
        columns = [likeliest.body, *carried.columns]
        body = next((c for c in columns if self._cell(row, c)[where] == name.mention), columns[0])
        return TextColumns(body, (body,))

    def _group_column(self, wanted: str) -> str | None:
        """`analyze` renames an input column such as "score" to "input_score"."""
        columns = {column.lower(): column for column in self.table.columns}
        if renamed := columns.get(f"input_{wanted.lower()}"):
            return renamed
        if wanted.lower() == FILE:
            return columns.get(FILE)
        return self.table.find_column("id", wanted)

    def _group(self, row: Row, source: str) -> str:
        if self._by:
            # A spreadsheet or a DataFrame may have turned the rating 5 into 5.0.
            value = " ".join(self._cell(row, self._by).split())
            return value[:-2] if value.endswith(".0") and value[:-2].isdigit() else value
        return (source or self.file_name) if self.given.by else ""

    def _cell(self, row: Row, column: str | None) -> str:
        value = row.values.get(column or "")
        if value is None:
            return ""
        return restore(value) if self.table.is_delimited else str(value)

    def _result(self, row: Row, column: str) -> tuple[ScoredName, list[tuple[str, JudgedStretch]]]:
        values, ours = row.values, self._ours
        try:
            start, end = _number(values[ours["start"]]), _number(values[ours["end"]])
            name = ScoredName(
                self._cell(row, ours["target"]).strip(),
                self._cell(row, ours.get("mention")),
                self._cell(row, ours.get("entity_type")),
                (int(start), int(end)) if end > start else None,
                str(values[ours["sentiment"]]).strip().lower(),
                _number(values[ours["score"]]),
            )
            aspects = _aspects(values.get(ours.get("aspects", "")), column)
            is_sound = name.target and name.sentiment in _LABELS and abs(name.score) <= 1
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            is_sound = False
        if row.problem or not is_sound:
            problem = row.problem or "lacks a valid target, start, end, sentiment, score or aspects"
            raise ValueError(f"{self.table.name}: data row {row.number} (from 0) {problem}.")
        return name, aspects


def _number(cell: Any) -> float:
    # A spreadsheet may have saved it again with a decimal comma.
    return float(cell.replace(",", ".").replace("−", "-") if isinstance(cell, str) else cell)


def _aspects(cell: Any, column: str) -> list[tuple[str, JudgedStretch]]:
    if not cell or cell == "[]":
        return []
    return [
        (
            x.get("text_column", column),
            JudgedStretch(int(x["start"]), int(x["end"]), x["sentiment"]),
        )
        for x in read_aspects(cell)
        if x["sentiment"] in SENTIMENTS
    ]
