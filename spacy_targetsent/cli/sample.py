"""`targetsent sample`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.aliases import read_aliases
from ..report.checks import (
    CHECK_COLUMNS,
    draw_posts,
    has_labels,
    lay_out_workbook,
    targets_to_check,
)
from ..report.results import ColumnChoices
from ..report.store import Counting
from ..tables import open_table
from ..tables.outputs import check_output, whole_file
from ..tables.writers import writer_for
from . import options
from .console import counted, printable
from .results import Aliases, Distinct, Excluded, Results, open_results


def sample(
    results: Results,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to fill in: .xlsx or .csv.")
    ] = Path("check.xlsx"),
    size: Annotated[int, typer.Option(min=1, help="The number of posts to draw.")] = 200,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Draw from this target, not the main ones. Repeatable."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Another number gives another draw.")] = 0,
    aliases: Aliases = None,
    exclude: Excluded = None,
    distinct: Distinct = True,
    text_column: options.TextColumn = None,
    day_first: options.DayFirst = None,
    sheet: options.Sheet = None,
) -> None:
    """Draw posts at random for you to label. `report --checked` corrects its figures with them."""
    check_output(output, [*results, aliases])
    write = writer_for(output)
    if _holds_labels(output):
        raise ValueError(f"{output} already has labels in it. Choose another --output.")
    counting = Counting(
        distinct, read_aliases(aliases) if aliases else {}, exclude or (), day_first
    )
    with open_results(results, ColumnChoices(text_column), counting, sheet) as store:
        targets = targets_to_check(store, target or (), size)
        rows = draw_posts(store, targets, size, seed)
    with whole_file(output) as path:
        write(path, CHECK_COLUMNS, [rows])
        if output.suffix.lower() == ".xlsx":
            lay_out_workbook(path)
    typer.echo(
        printable(f"Wrote {output}: {counted(len(rows), 'post')} about {', '.join(targets)}.")
        + "\nIn its sentiment column, write how each text feels toward its target: positive, "
        + f"neutral, negative or mixed.\nThen run `targetsent report` with --checked {output}.",
        err=True,
    )


def _holds_labels(path: Path) -> bool:
    with suppress(ValueError, OSError), open_table(path) as table:
        return has_labels(table)
    return False
