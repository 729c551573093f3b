"""A titled table of results, as both papers' experiments print them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy_targetsent.cli.console import aligned_table


class ResultTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Any]]
    notes: Sequence[str] = ()
    introduction: str = ""

    def markdown(self, level: int) -> str:
        parts = [
            f"{'#' * level} {self.title}",
            self.introduction,
            aligned_table(self.header, self.rows),
            "\n".join(f"- {note}" for note in self.notes),
        ]
        return "\n\n".join(filter(None, parts))
