"""Draw posts for a person to label, and find their labels' posts again."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..corpora.spellings import sentiment_of
from ..labels import MIXED
from ..tables import Table, text_of
from ..tables.writers import restore
from .correction import MIN_CHECKED, CheckedPosts
from .peers import MIN_RANKED_POSTS, Peers
from .records import LABELS
from .reposts import wording
from .store import OpinionStore

CHECK_COLUMNS = {"text": str, "target": str, "sentiment": str, "start": int, "end": int}

# A cell of a workbook holds little more.
_MAX_TEXT = 30_000
_MIN_DRAWN_A_TARGET = 2 * MIN_CHECKED


def targets_to_check(store: OpinionStore, wanted: Sequence[str], size: int) -> list[str]:
    """Those that the user wants, or else as many main targets as can each get enough checks."""
    if unknown := [name for name in wanted if store.names.name_of(name) not in store.sizes]:
        raise ValueError(f"--target {unknown[0]!r} fits no target in the results.")
    if wanted:
        return list(dict.fromkeys(map(store.names.name_of, wanted)))
    main = Peers(store, store.ranking()).main
    if not main:
        raise ValueError("The results have no posts to draw from.")
    large = [name for name in main if store.sizes[name] >= MIN_RANKED_POSTS]
    is_enough = sum(store.sizes[name] for name in large) >= size
    return (large if is_enough else main)[: max(1, size // _MIN_DRAWN_A_TARGET)]


def draw_posts(store: OpinionStore, targets: Sequence[str], size: int, seed: int) -> list[list]:
    """Rows for `CHECK_COLUMNS`: equally many for each target, shuffled, with no sentiment."""
    chance = random.Random(seed)
    rows: list[list] = []
    # The smallest go first, so that the others make up for what they lack.
    for done, name in enumerate(sorted(targets, key=lambda name: (store.sizes[name], name))):
        quota = min(store.sizes[name], (size - len(rows)) // (len(targets) - done))
        chosen = set(chance.sample(range(store.sizes[name]), quota))
        for i, opinion in enumerate(store.opinions(name)):
            if i in chosen:
                text, place = store.whole_post(opinion, name)
                offsets = place if place and place[1] <= _MAX_TEXT else (None, None)
                rows.append([text[:_MAX_TEXT], name, None, *offsets])
    chance.shuffle(rows)
    return rows


def lay_out_workbook(path: Path) -> None:
    """Make the texts readable, and offer the labels in a list."""
    from openpyxl import load_workbook
    from openpyxl.styles import Alignment
    from openpyxl.worksheet.datavalidation import DataValidation

    book = load_workbook(path)
    sheet = book.worksheets[0]
    sheet.title = "Check"
    for column, width in zip("ABC", (100, 24, 14), strict=True):
        sheet.column_dimensions[column].width = width
        for cell in sheet[column]:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    choices = DataValidation(type="list", formula1=f'"{",".join(LABELS)}"', allow_blank=True)
    choices.add(f"C2:C{max(2, sheet.max_row)}")
    sheet.add_data_validation(choices)
    book.save(path)


@dataclass
class Checks:
    """A filled-in sample: each post's target, wording and label, as an index into `LABELS`."""

    rows: list[tuple[str, str, int]]
    n_blank: int

    @classmethod
    def read(cls, table: Table) -> "Checks":
        rows = list(_check_rows(table))
        filled = [
            (target, wording(text), LABELS.index(label)) for text, target, label in rows if label
        ]
        if not filled:
            raise ValueError(
                f"{table.name} has no labels yet. Write positive, neutral or negative in its "
                "sentiment column, and save it."
            )
        return cls(filled, len(rows) - len(filled))

    def match(self, store: OpinionStore) -> dict[str, CheckedPosts]:
        """Posts are known by their text, so sorting the file or saving it anew does no harm."""
        labels: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for target, key, label in sorted(self.rows):
            labels[store.names.name_of(target)].setdefault(key, []).append(label)
        return {
            target: _checked_posts(store, target, waiting)
            for target, waiting in labels.items()
            if target in store.sizes
        }


def _checked_posts(store: OpinionStore, target: str, waiting: dict[str, list[int]]) -> CheckedPosts:
    scores, checked, truths = [], [], []
    for i, opinion in enumerate(store.opinions(target)):
        scores.append(opinion.score)
        if labels := waiting.get(wording(store.whole_post(opinion, target)[0][:_MAX_TEXT])):
            checked.append(i)
            truths.append(labels.pop())
    return CheckedPosts(
        store.labels(target)[1], np.array(scores), np.array(checked, int), np.array(truths, int)
    )


def has_labels(table: Table) -> bool:
    columns = [column for column in table.columns if column.lower() == "sentiment"]
    return any(text_of(row.values.get(column)).strip() for row in table for column in columns)


def _check_rows(table: Table) -> Iterator[tuple[str, str, str | None]]:
    if {"row", "score"} <= {column.lower() for column in table.columns}:
        raise ValueError(
            f"{table.name} holds the model's own labels. --checked takes a file that "
            "`targetsent sample` wrote and a person filled in."
        )
    named = {column.strip().lower(): column for column in table.columns}
    if missing := [name for name in ("text", "target", "sentiment") if name not in named]:
        raise ValueError(f"{table.name} has no column {missing[0]!r}, which `sample` writes.")
    columns = [named[name] for name in ("text", "target", "sentiment")]
    for row in table:
        text, target, spelling = (text_of(row.values.get(column)).strip() for column in columns)
        is_mixed = spelling.lower() in (MIXED, "mixto")
        label = MIXED if is_mixed else sentiment_of(restore(spelling))
        if row.problem or (spelling and not (label and target)):
            problem = row.problem or (
                f"has the sentiment {spelling[:30]!r}; write positive, neutral, negative or mixed"
                if target
                else "has no target"
            )
            raise ValueError(f"{table.name}: data row {row.number} (from 0) {problem}.")
        yield text, restore(target), label
