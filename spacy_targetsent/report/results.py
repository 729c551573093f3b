"""Read result files back, a post at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from ..analysis.columns import OUR_COLUMNS as _OURS
from ..labels import MIXED, SENTIMENTS
from ..tables import Row, Table, text_of
from ..tables.writers import restore

_NEEDED = ("row", "target", "start", "end", "sentiment", "score")
_LABELS = {*SENTIMENTS, MIXED}


class Post(NamedTuple):
    """An input row and its results. The date is as the file spells it."""

    text: str
    date: Any
    author: str
    id: str
    results: list[dict[str, Any]]


@dataclass
class ResultFile:
    """The output of `analyze`, with the columns that it carried over from its input."""

    table: Table
    text: str | None = None
    date: str | None = None
    author: str | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        self._ours = {c.lower(): c for c in self.table.columns if c.lower() in _OURS}
        if missing := [name for name in _NEEDED if name not in self._ours]:
            raise ValueError(
                f"{self.table.name} is not a result of `targetsent analyze`: it has no column "
                f"{missing[0]!r}. Run `targetsent analyze POSTS --output RESULTS.csv` first."
            )
        self._is_csv = self.table.is_delimited
        carried = [column for column in self.table.columns if column.lower() not in _OURS]
        for role in ("text", "date", "author", "id"):
            setattr(self, role, self.table.without(_OURS).find_column(role, getattr(self, role)))
        self.text = self._column_with_mention([self.text, *carried] if self.text else carried)

    def __iter__(self) -> Iterator[Post]:
        for _, group in groupby(self.table, lambda row: row.values.get(self._ours["row"])):
            rows = list(group)
            first = rows[0]
            yield Post(
                self._cell(first, self.text),
                first.values.get(self.date or ""),
                self._cell(first, self.author),
                self._cell(first, self.id),
                list(map(self._result, rows)),
            )

    def _cell(self, row: Row, column: str | None) -> str:
        text = text_of(row.values.get(column or ""))
        return restore(text) if self._is_csv else text

    def _result(self, row: Row) -> dict[str, Any]:
        values, ours = row.values, self._ours
        try:
            result = {
                "target": self._cell(row, ours["target"]).strip(),
                "entity_type": values.get(ours.get("entity_type", "")),
                "start": int(float(values[ours["start"]])),
                "end": int(float(values[ours["end"]])),
                "sentiment": str(values[ours["sentiment"]]).strip().lower(),
                # A spreadsheet may have saved it again with a decimal comma.
                "score": float(str(values[ours["score"]]).replace(",", ".")),
            }
            is_sound = result["target"] and result["sentiment"] in _LABELS
        except (KeyError, OverflowError, TypeError, ValueError):
            is_sound = False
        if row.problem or not is_sound:
            problem = row.problem or "lacks a valid target, start, end, sentiment or score"
            raise ValueError(f"{self.table.name}: data row {row.number} (from 0) {problem}.")
        return result

    def _column_with_mention(self, columns: list[str]) -> str | None:
        """The text is whichever column `analyze` read, so it holds the mention at its offsets."""
        row = next(iter(self.table), None)
        if row is None or "mention" not in self._ours:
            return self.text
        result, mention = self._result(row), self._cell(row, self._ours["mention"])
        where = slice(result["start"], result["end"])
        return next(
            (name for name in columns if self._cell(row, name)[where] == mention), self.text
        )
