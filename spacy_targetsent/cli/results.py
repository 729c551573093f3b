"""What `report` and `sample` share: their options, and opening the result files."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..report.results import ColumnChoices, ResultFile
from ..report.store import Counting, OpinionStore
from ..tables import open_table
from .console import printable

Results = Annotated[list[Path], typer.Argument(help="One or more files that analyze wrote.")]
Aliases = Annotated[
    Path | None, typer.Option(help="A file with a target and its other names on each line.")
]
Excluded = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A target to leave out. Can be repeated.")
]
Distinct = Annotated[bool, typer.Option(help="Count a post and its reposts or copies once.")]

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def open_results(
    paths: Sequence[Path], columns: ColumnChoices, counting: Counting, sheet: str | None
) -> Iterator[OpinionStore]:
    with ExitStack() as cleanup:
        # Millions of small records come and go, and looking for cycles took a fifth of the time.
        cleanup.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        files = [
            ResultFile(cleanup.enter_context(open_table(path, sheet=sheet)), name, columns)
            for path, name in zip(paths, short_names(paths), strict=True)
        ]
        store = cleanup.enter_context(closing(OpinionStore(files, counting)))
        for name in store.unknown_exclusions():
            typer.echo(printable(f"--exclude {name!r} fits no target in the results."), err=True)
        yield store


def short_names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with their folders only if that is what tells them apart."""
    names = [path.name for path in paths]
    return names if len(set(names)) == len(set(paths)) else [path.as_posix() for path in paths]
