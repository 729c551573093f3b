"""What commands take from the terminal and show on it."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import rich.table
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

_MAX_RANGES = 30


def printable(text: str) -> str:
    """One line without control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x20\x7f-\x9f]+", " ", text).strip()


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and the total. Only a terminal shows the bar."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def number_ranges(numbers: Iterable[int]) -> str:
    """Rising numbers as "3, 7-9, 12"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    shown = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MAX_RANGES]]
    n_more = sum(map(len, runs[_MAX_RANGES:]))
    return ", ".join(shown) + (f" and {n_more:,} more" if n_more else "")


def chosen(option: str, given: list[Any] | None, allowed: list[Any]) -> list[Any]:
    """The values of a repeated option, in the allowed order; all if none was given."""
    if not set(given or ()) <= set(allowed):
        raise ValueError(f"--{option} takes {', '.join(map(str, allowed))}, not {given}.")
    return [value for value in allowed if not given or value in given]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def aligned_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table that reads well on a terminal and is also Markdown."""

    def plain(cell: object) -> Text:
        return Text(printable(str(cell)).replace("|", r"\|"))

    table = rich.table.Table(box=box.MARKDOWN)
    for number, title in enumerate(header):
        table.add_column(plain(title), justify="right" if number else "left", no_wrap=True)
    for row in rows:
        table.add_row(*map(plain, row))
    # Wide enough that rich never shortens a cell.
    page = io.StringIO()
    Console(
        file=page, width=1_000_000, color_system=None, force_jupyter=False, legacy_windows=False
    ).print(table)
    return page.getvalue().strip()
