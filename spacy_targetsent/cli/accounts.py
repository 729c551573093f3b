"""What commands say about the files that they read, and about every row in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import typer

from ..analysis.files import Account
from ..analysis.sources import Source
from .console import counted, number_ranges, printable

_NAMED_FILES = 5


def tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def tell_sources(sources: Sequence[Source], passed_over: Sequence[Path]) -> None:
    """How each file was read. Files that were read alike share a line."""
    alike = defaultdict(list)
    for source in sources:
        alike[source.table.kind, source.columns.text.parts].append(source.table.name)
    for (kind, parts), names in alike.items():
        columns = f"column{'s' * (len(parts) > 1)} {' and '.join(map(repr, parts))}"
        tell(f"{_some(names)} ({kind}): texts are from the {columns}.")
    if passed_over:
        tell(f"Passed over what is not a file of posts: {_some(passed_over)}.")


def tell_rows(account: Account, sources: Sequence[Source], output: Path | None, noun: str) -> None:
    """`noun` is what the result rows stand for, in the plural."""
    n_foreign = account.n_other_language
    n_found = account.n_read - account.n_without_targets - n_foreign - account.n_refused
    tell(
        f"Read {counted(account.n_read, 'row')}: {n_found:,} with {noun}, "
        f"{account.n_without_targets:,} without {noun}, "
        + (f"{n_foreign:,} in other languages, " if n_foreign else "")
        + f"{account.n_refused:,} refused."
    )
    if n_foreign:
        tell("Texts in other languages are not scored, unless you give --any-language.")
    for source in sources:
        where = f" of {source.table.name}" if len(sources) > 1 else ""
        remarks = {f"Refused because it {cause}": rows for cause, rows in source.refused.items()}
        if source.short:
            remarks["Read although it has fewer cells than the header"] = source.short
        for remark, numbers in remarks.items():
            tell(f"{remark}: row {number_ranges(numbers)}{where} (data rows, from 0).")
    if output:
        tell(f"Wrote {counted(account.n_results, 'row')} to {output}.")


def tell_why_no_target(source: Source, lang: str) -> None:
    first = next(filter(None, (row.text(source.columns.text) for row in source.table)), "")
    tell(
        f"No target was found in any text. The first text is {first[:60]!r}. "
        "If that is the wrong column, give --text-column. "
        f"If its language is not {lang!r}, give --lang. "
        "To look for a name that the model missed, give --target; "
        "for reviews that do not name their subject, give --about."
    )


def _some(names: Iterable[object]) -> str:
    shown = list(map(str, names))
    n_more = len(shown) - _NAMED_FILES
    return ", ".join(shown[:_NAMED_FILES]) + (f" and {n_more:,} more" if n_more > 0 else "")
