"""`targetsent analyze`."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.aliases import read_aliases
from ..analysis.columns import Per
from ..analysis.files import analyse_sources
from ..analysis.pipelines import PipelineSettings
from ..analysis.sources import holds_results, sources_of
from ..analysis.tally import Tally
from ..labels import MIXED, NEGATIVE, NEUTRAL, POSITIVE
from ..names.keys import name_key
from ..tables import open_table
from ..tables.folders import files_in
from ..tables.outputs import check_output, resume_folder
from . import options
from .accounts import tell, tell_rows, tell_sources, tell_why_no_target
from .console import aligned_table, counted, progress_bar
from .suggestions import SUGGESTED_SUFFIX, offer_aliases

_SUMMARY_TARGETS = 20


def analyze(
    posts: Annotated[
        list[Path],
        typer.Argument(help="Files or folders of CSV, XLSX, Parquet, JSON or text; - for stdin."),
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
    about: Annotated[
        str | None, typer.Option(help="What every text is about, whether it names that or not.")
    ] = None,
    about_column: Annotated[
        str | None, typer.Option(help="The column that says what each text is about.")
    ] = None,
    per: Annotated[
        Per, typer.Option(help="A row per mention, per text and target, or per aspect.")
    ] = Per.MENTION,
    lang: options.Lang = "en",
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Also score texts in other languages.")
    ] = False,
    pipeline: options.Pipeline = None,
    model: options.Model = None,
    text_column: options.TextColumns = None,
    author_column: options.AuthorColumn = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    documents: Annotated[
        bool, typer.Option("--documents", help="Read each .txt file as one text, not by lines.")
    ] = False,
    threads: options.Threads = None,
) -> None:
    """Find the sentiment toward each name in files of posts.

    Without --output, print a summary for each target. A run that was stopped carries on
    from where it was when you repeat the command.
    """
    paths, passed_over = files_in(posts, ignored=[aliases] if aliases else [])
    paths = [path for path in paths if path in posts or not path.name.endswith(SUGGESTED_SUFFIX)]
    if output:
        check_output(output, [*posts, aliases])
    known = read_aliases(aliases) if aliases else {}
    spellings = {name_key(name): name for name in known}
    chosen = [spellings.get(name_key(name), name) for name in target or known]
    named = {name: known.get(name, ()) for name in chosen}
    settings = PipelineSettings.of(lang, named, pipeline, threads, any_language, model)
    with ExitStack() as cleanup, progress_bar("Analysing") as show:
        reading = partial(
            open_table,
            file_format=file_format,
            encoding=encoding,
            sheet=sheet,
            header=header,
            documents=documents,
        )
        tables = {path: cleanup.enter_context(reading(path)) for path in paths}
        # A folder of exports often holds the results of an earlier run.
        earlier = [path for path in paths if path not in posts and holds_results(tables[path])]
        inputs = [table for path, table in tables.items() if path not in earlier]
        if output:
            check_output(output, set(paths) - set(earlier))
        if not inputs:
            raise ValueError(f"{posts[0]} holds only results of analyze. Give them to report.")
        sources = sources_of(inputs, text_column or (), author_column, about_column, about)
        if output and resume_folder(output).exists():
            tell(f"Resuming from {resume_folder(output)}.")
        account = analyse_sources(
            sources,
            settings,
            per=per,
            output=output,
            on_progress=lambda so_far: show(so_far.n_done, so_far.n_rows),
        )
    if output is None and account.n_results:
        typer.echo(_summary(account.tally, "aspect" if per is Per.ASPECT else "target"))
    tell_sources(sources, [*passed_over, *earlier])
    tell_rows(account, sources, output, "aspects" if per is Per.ASPECT else "targets")
    offer_aliases(account.likely_aliases, known, output)
    if missing := sorted(account.never_named):
        tell(f"No text names {', '.join(missing)}. Check the spelling, or give --aliases.")
    elif not account.n_results and account.n_without_targets and per is not Per.ASPECT:
        tell_why_no_target(sources[0], lang)


def _summary(tally: Tally, noun: str) -> str:
    labels = (POSITIVE, NEUTRAL, NEGATIVE, MIXED)
    ranking, n_targets = tally.ranked(_SUMMARY_TARGETS)
    table = aligned_table(
        [noun, "posts", *labels, "net"],
        (
            [name[:40], f"{shares.total():,}", *(f"{shares.share(x):.0%}" for x in labels)]
            + [f"{100 * shares.net:+.0f}"]
            for name, shares in ranking
        ),
    )
    n_more = n_targets - len(ranking)
    return table + (
        f"\nand {counted(n_more, f'rarer {noun}')}; --output has all." if n_more else ""
    )
