"""Analyse a file of posts: what `targetsent analyze` does."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..tables import Table
from ..tables.outputs import whole_file
from ..tables.writers import column_type, value_type, writer_for
from .analyser import RESULT_COLUMNS, Analyser, Per, Post, batches, carried_names, text_of
from .pipelines import PipelineSettings
from .tally import Tally


@dataclass
class Account:
    """What became of every input row."""

    n_rows: int = 0
    n_read: int = 0
    n_without_targets: int = 0
    # Row numbers by cause.
    refused: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    n_results: int = 0
    # The named targets that no text holds.
    never_named: set[str] = field(default_factory=set)
    # Kept only when no file is written, since it grows with the number of names.
    tally: Tally = field(default_factory=Tally)

    @property
    def n_refused(self) -> int:
        return sum(map(len, self.refused.values()))


def analyse_table(
    table: Table,
    text_column: str,
    settings: PipelineSettings,
    *,
    author_column: str | None = None,
    per: Per = Per.MENTION,
    output: Path | None = None,
    on_progress: Callable[[Account], None] = lambda account: None,
) -> Account:
    """Write results to `output`, or else tally them. A stopped run resumes when repeated."""
    write = writer_for(output) if output else None
    # Reading everything first costs little, and finds a damaged file before the long part.
    n_rows, types = _survey(table)
    if not n_rows:
        raise ValueError(f"{table.name} has a header but no rows.")
    account = Account(n_rows)
    on_progress(account)

    def result_batches(analyser: Analyser) -> Iterator[list[list[Any]]]:
        account.never_named |= analyser.named
        for rows in batches(table, lambda row: len(text_of(row.values.get(text_column)))):
            usable = {}
            for row in rows:
                text = text_of(row.values.get(text_column))
                lacks_text = None if text_column in row.values else f"has no {text_column!r}"
                if problem := row.problem or lacks_text or analyser.problem_with(text):
                    account.refused[problem].append(row.number)
                else:
                    post = Post(text, text_of(row.values.get(author_column or "")))
                    usable[row.number] = (post, [row.values.get(name) for name in table.columns])
            found = analyser.results([post for post, _ in usable.values()])
            account.n_read += len(rows)
            account.n_without_targets += found.count([])
            account.n_results += sum(map(len, found))
            account.never_named -= {result["target"] for results in found for result in results}
            for results in found if output is None else ():
                account.tally.add_post(results)
            yield [
                [number, *result.values(), *cells]
                for (number, (_, cells)), results in zip(usable.items(), found, strict=True)
                for result in results
            ]
            on_progress(account)
        if account.n_refused == account.n_read:
            raise ValueError(f"{table.name}: no row can be used. Row 0 {[*account.refused][0]}.")

    if output is None or write is None:
        with closing(Analyser(settings, per)) as analyser:
            for _ in result_batches(analyser):
                pass
        return account

    carried = dict(zip(carried_names(table.columns, per), types, strict=True))
    workspace = resume_folder(output)
    with (
        closing(Analyser(settings, per, workspace / "results.sqlite")) as analyser,
        whole_file(output, workspace) as path,
    ):
        write(path, {"row": int, **RESULT_COLUMNS[per], **carried}, result_batches(analyser))
    shutil.rmtree(workspace)
    return account


def resume_folder(output: Path) -> Path:
    return output.with_name(f"{output.name}.unfinished")


def _survey(table: Table) -> tuple[int, list[type]]:
    """The number of rows and the type of each column."""
    seen: dict[str, set[type]] = {column: set() for column in table.columns}
    n_rows = 0
    for row in table:
        n_rows += 1
        for column, value in row.values.items():
            seen[column].add(value_type(value))
    return n_rows, [column_type(types) for types in seen.values()]
