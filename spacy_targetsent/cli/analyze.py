"""`targetsent analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from ..analysis.aliases import read_aliases
from ..analysis.analyser import Per
from ..analysis.files import Account, analyse_table, resume_folder
from ..analysis.pipelines import PipelineSettings
from ..analysis.tally import Tally
from ..labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from ..tables import open_table
from ..tables.outputs import check_output
from . import options
from .console import aligned_table, counted, number_ranges, printable, progress_bar

_SUMMARY_TARGETS = 20


def analyze(
    posts: Annotated[
        Path, typer.Argument(help="CSV, XLSX, Parquet, JSON, JSON Lines or text; - for stdin.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .csv, .jsonl, .parquet or .xlsx file to write."),
    ] = None,
    target: Annotated[
        list[str] | None, typer.Option(help="Report only this name. Can be repeated.")
    ] = None,
    aliases: Annotated[
        Path | None, typer.Option(help="A file with a target and its other names on each line.")
    ] = None,
    per: Annotated[
        Per, typer.Option(help="A row per mention, or per text and target.")
    ] = Per.MENTION,
    lang: options.Lang = "en",
    pipeline: options.Pipeline = None,
    text_column: options.TextColumn = None,
    author_column: options.AuthorColumn = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    threads: options.Threads = None,
) -> None:
    """Find the sentiment toward each name in a file of posts.

    Without --output, print a summary for each target. A run that was stopped carries on
    from where it was when you repeat the command.
    """
    if output:
        check_output(output, [posts, aliases])
    known = read_aliases(aliases) if aliases else {}
    spellings = {name.casefold(): name for name in known}
    chosen = [spellings.get(name.casefold(), name) for name in target or known]
    settings = PipelineSettings.of(lang, {n: known.get(n, ()) for n in chosen}, pipeline, threads)
    with open_table(posts, file_format=file_format, encoding=encoding, sheet=sheet) as table:
        column = table.require_column("text", text_column)
        if output and resume_folder(output).exists():
            _tell(f"Resuming from {resume_folder(output)}.")
        with progress_bar("Analysing") as show:
            account = analyse_table(
                table,
                column,
                settings,
                author_column=table.find_column("author", author_column),
                per=per,
                output=output,
                on_progress=lambda so_far: show(so_far.n_read, so_far.n_rows),
            )
    if output is None and account.n_results:
        typer.echo(_summary(account.tally))
    _tell(f"{table.name} ({table.kind}): texts are from the column {column!r}.")
    _tell_account(account, output)
    if missing := sorted(account.never_named):
        _tell(f"No text names {', '.join(missing)}. Check the spelling, or give --aliases.")


def _summary(tally: Tally) -> str:
    labels = (POSITIVE, NEUTRAL, NEGATIVE, MIXED)
    ranking, n_targets = tally.ranked(_SUMMARY_TARGETS)
    table = aligned_table(
        ["target", "posts", *labels, "net"],
        (
            [name[:30], f"{shares.total():,}", *(f"{shares.share(x):.0%}" for x in labels)]
            + [f"{100 * shares.net:+.0f}"]
            for name, shares in ranking
        ),
    )
    n_more = n_targets - len(ranking)
    return table + (f"\nand {counted(n_more, 'rarer target')}; --output has all." if n_more else "")


def _tell_account(account: Account, output: Path | None) -> None:
    n_with_targets = account.n_read - account.n_without_targets - account.n_refused
    _tell(
        f"Read {counted(account.n_read, 'row')}: {n_with_targets:,} with targets, "
        f"{account.n_without_targets:,} without targets, {account.n_refused:,} refused."
    )
    for cause, numbers in account.refused.items():
        _tell(f"Refused because it {cause}: row {number_ranges(numbers)} (data rows, from 0).")
    if output:
        _tell(f"Wrote {counted(account.n_results, 'row')} to {output}.")


def _tell(message: str) -> None:
    typer.echo(printable(message), err=True)
