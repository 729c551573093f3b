"""`targetsent report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.aliases import read_aliases
from ..report.checks import Checks
from ..report.correction import MIN_CHECKED
from ..report.figures import figures_of
from ..report.findings import Findings, gather_findings
from ..report.page import PageHeading, render_page
from ..report.results import ColumnChoices
from ..report.store import Counting
from ..report.themes.terms import LANGUAGES
from ..report.timeline import Period
from ..tables import open_table
from ..tables.outputs import check_output, whole_file
from . import options
from .console import counted
from .results import Aliases, Distinct, Excluded, Results, open_results, short_names


def report(
    results: Results,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page.")] = Path("report.html"),
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Sentiment by target",
    data: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Also write the figures as JSON.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help='Compare the groups in a column, or "file".'),
    ] = None,
    period: Annotated[
        Period | None, typer.Option(case_sensitive=False, help="The step of the trend charts.")
    ] = None,
    checked: Annotated[
        Path | None, typer.Option(help="A file from `sample`, filled in, to correct the figures.")
    ] = None,
    aliases: Aliases = None,
    exclude: Excluded = None,
    distinct: Distinct = True,
    lang: Annotated[
        str | None, typer.Option(help="The themes' language, en or es, if it is misjudged.")
    ] = None,
    text_column: options.TextColumn = None,
    date_column: options.DateColumn = None,
    author_column: options.AuthorColumn = None,
    id_column: options.IdColumn = None,
    day_first: options.DayFirst = None,
    sheet: options.Sheet = None,
) -> None:
    """Turn results into one HTML page that says how people feel, and why. It works offline."""
    _check_output(output, (".html", ".htm"), [*results, checked, aliases])
    if data:
        _check_output(data, (".json",), [*results, checked, aliases])
    if lang not in (None, *LANGUAGES):
        raise ValueError(f"--lang takes {' or '.join(LANGUAGES)}, not {lang!r}.")
    columns = ColumnChoices(text_column, date_column, author_column, id_column, by)
    counting = Counting(
        distinct, read_aliases(aliases) if aliases else {}, exclude or (), day_first
    )
    checks = None
    if checked:
        with open_table(checked) as table:
            checks = Checks.read(table)
    with open_results(results, columns, counting, sheet) as store:
        findings = gather_findings(store, period=period, lang=lang, checks=checks)
        page = render_page(findings, PageHeading(title, short_names(results), by))

    _write(output, page)
    if data:
        _write(data, json.dumps(figures_of(findings), ensure_ascii=False, indent=1) + "\n")
    posts, targets = counted(findings.n_posts, "post"), counted(findings.n_targets, "target")
    written = f"{output} and {data}" if data else output
    for line in (f"Wrote {written}: {targets} in {posts}.", *_remarks(findings)):
        typer.echo(line, err=True)


def _check_output(path: Path, suffixes: tuple[str, ...], inputs: list[Path | None]) -> None:
    check_output(path, inputs)
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"The output's name must end in {suffixes[0]}; {path} does not.")


def _write(output: Path, text: str) -> None:
    # The page's policy holds hashes of its scripts, and a cut emoji can leave half a character.
    with whole_file(output) as path:
        path.write_text(text, "utf-8", errors="replace", newline="\n")


def _remarks(findings: Findings) -> list[str]:
    remarks = []
    if findings.n_overlapping:
        remarks.append(f"Counted once: {counted(findings.n_overlapping, 'post')} in several files.")
    if findings.n_copies:
        copies = f"{findings.n_copies:,} of the posts as reposts or copies"
        remarks.append(f"Left out {copies}; --no-distinct counts them.")
    if findings.n_posts and findings.timeline is None:
        remarks.append("There is no trend, as no dates were found. Try --date-column.")
    elif findings.n_undated:
        undated = counted(findings.n_undated, "post")
        remarks.append(f"The trend leaves out {undated} with no date or a stray one.")
    if checked := findings.checked:
        n_corrected = sum(target.correction is not None for target in findings.targets)
        remarks.append(
            f"You agreed with the model on {checked.n_agreed:,} of "
            f"{counted(checked.n_matched, 'checked post')}. Corrected: "
            f"{counted(n_corrected, 'target')} with at least {MIN_CHECKED} checked posts."
        )
        if checked.n_blank or checked.n_unmatched:
            remarks.append(
                f"Not used: {counted(checked.n_blank, 'row')} without a label, and "
                f"{counted(checked.n_unmatched, 'row')} with a post that is not in the results."
            )
    return remarks
