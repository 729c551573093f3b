"""The options and the messages that `train` and `evaluate` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..corpora.records import LabelledText
from ..tables import Table
from ..tuning.judgements import LabelColumns
from ..tuning.labelled import read_labelled
from .console import counted, number_ranges, printable

Labels = Annotated[
    Path,
    typer.Argument(help="A table of text, target and sentiment, or an annotation tool's export."),
]
TargetColumn = Annotated[str | None, typer.Option(help="The column with the target.")]
SentimentColumn = Annotated[str | None, typer.Option(help="The column with the label.")]
StartColumn = Annotated[str | None, typer.Option(help="The column with the target's start offset.")]
EndColumn = Annotated[str | None, typer.Option(help="The column with the target's end offset.")]
Meanings = Annotated[
    list[str] | None, typer.Option(help="What a label means, as in 2=positive. Can be repeated.")
]


def read_and_account(
    table: Table, columns: LabelColumns, meanings: Iterable[str] | None
) -> list[LabelledText]:
    texts, refused = read_labelled(table, columns, meanings or ())
    n_used, n_refused = sum(len(text.targets) for text in texts), sum(map(len, refused.values()))
    # A row of an annotation tool's export may hold any number of labels.
    unit = "row" if n_used + n_refused == sum(1 for _ in table) else "label"
    lines = [f"Read {counted(n_used + n_refused, unit)}: {n_used:,} usable, {n_refused:,} not."]
    for cause, numbers in refused.items():
        rows = f"row {number_ranges(dict.fromkeys(numbers))} (data rows, from 0)"
        lines.append(f"{len(numbers):,} left out because it {cause}: {rows}.")
    for line in lines:
        typer.echo(printable(line), err=True)
    if not texts:
        raise ValueError(f"{table.name} has no usable row.")
    return texts
