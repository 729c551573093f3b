"""`targetsent report`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.pipelines import PipelineSettings
from ..report.findings import gather_findings
from ..report.reasons import Reasons
from ..report.results import ResultFile
from ..tables import open_table
from ..tables.outputs import check_output, whole_file
from . import options
from .console import counted


def report(
    results: Annotated[list[Path], typer.Argument(help="One or more files that analyze wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page.")] = Path("report.html"),
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Sentiment by target",
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Count a post and its reposts or copies once.")
    ] = False,
    lang: options.Lang = "en",
    pipeline: options.Pipeline = None,
    text_column: options.TextColumn = None,
    date_column: options.DateColumn = None,
    author_column: options.AuthorColumn = None,
    id_column: options.IdColumn = None,
    day_first: options.DayFirst = None,
    sheet: options.Sheet = None,
    threads: options.Threads = None,
) -> None:
    """Turn results into one HTML page that works offline.

    Give the --lang and --pipeline that you gave to analyze: they find the evidence words.
    """
    from ..report.page import render_page

    check_output(output, results)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The output's name must end in .html; {output} does not.")
    nlp = PipelineSettings.of(lang, (), pipeline, threads).build()
    with ExitStack() as cleanup:
        tables = [cleanup.enter_context(open_table(path, sheet=sheet)) for path in results]
        files = [ResultFile(t, text_column, date_column, author_column, id_column) for t in tables]
        findings = gather_findings(files, day_first, distinct=distinct)
    reasons = Reasons(nlp, [target.name for target in findings.targets])
    page = render_page(findings, reasons, title, [path.name for path in results])
    with whole_file(output) as path:
        path.write_text(page, "utf-8")
    posts, targets = counted(findings.n_posts, "post"), counted(findings.n_targets, "target")
    typer.echo(f"Wrote {output}: {targets} in {posts}.", err=True)
    if not any(file.date for file in files):
        typer.echo("There is no trend: no date column is obvious. Try --date-column.", err=True)
    elif findings.n_undated:
        undated = counted(findings.n_undated, "post")
        typer.echo(f"The trend leaves out {undated} without a full date.", err=True)
