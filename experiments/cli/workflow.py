"""The commands with which project.yml writes the docs' tables."""

import io
import json
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from spacy_targetsent.cli.console import aligned_table, percent
from spacy_targetsent.tables.outputs import whole_file

from ..pages import block_names, captioned, fill_blocks

PROGRAM = "python -m experiments"

_SPACY_SCORES = {
    "sentiment_macro_f": "Macro-F1",
    "sentiment_acc": "Accuracy",
    "target_span_f": "Span F1",
    "sentiment_span_f": "Span + sentiment F1",
}


def hardware() -> None:
    """Describe this machine."""
    from ..provenance import describe_machine

    typer.echo(aligned_table(["Part", "Detail"], describe_machine().items()))


def spacy_scores(
    files: Annotated[list[Path], typer.Argument(help="From spacy evaluate --per-component.")],
) -> None:
    """Show the sentiment scores in the JSON files that `spacy evaluate` wrote."""
    rows = []
    for path in files:
        found = [
            (component, scores)
            for component, scores in json.loads(path.read_bytes()).items()
            if isinstance(scores, dict) and scores.get("sentiment_macro_f") is not None
        ]
        if not found:
            raise ValueError(f"{path} has no sentiment scores. Use spacy evaluate --per-component.")
        for component, scores in found:
            if "target_span_f" not in scores:
                # It finds no spans, so only its scores on the gold ones mean anything.
                scores.pop("sentiment_span_f", None)
            cells = [percent(scores[key]) if key in scores else "–" for key in _SPACY_SCORES]
            rows.append([component, *cells])
    typer.echo(aligned_table(["Component", *_SPACY_SCORES.values()], rows))


def record(
    context: typer.Context,
    workflow: Annotated[str, typer.Argument(help="The workflow to name under each table.")],
    output: Annotated[Path, typer.Argument(dir_okay=False, help="The Markdown file to write.")],
    command: Annotated[list[str], typer.Argument(help="After --, a command to run.")],
) -> None:
    """Run a command and save its tables, each with the workflow and command that made it."""
    # In this process, since starting another takes seconds where torch is installed.
    with redirect_stdout(io.StringIO()) as printed:
        status = context.find_root().command.main(command, PROGRAM, standalone_mode=False)
    typer.echo(printed.getvalue(), nl=False)
    if status:
        raise typer.Exit(status)
    text = captioned(printed.getvalue(), workflow, f"{PROGRAM} {shlex.join(command)}")
    output.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(output) as path:
        path.write_text(text, "utf-8")


def publish(
    tables: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="A folder of recorded tables.")
    ],
    docs: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of pages.")],
) -> None:
    """Put each recorded NAME.md between the docs' markers of that name."""
    contents = {path.stem: path.read_text("utf-8") for path in tables.glob("*.md")}
    pages = {path: path.read_text("utf-8") for path in sorted(docs.rglob("*.md"))}
    marked = {name for page in pages.values() for name in block_names(page)}
    if homeless := sorted(contents.keys() - marked):
        raise ValueError(
            f"No page in {docs} has the marker <!-- begin {homeless[0]} -->. Add it, or delete "
            f"{tables / homeless[0]}.md."
        )
    for path, page in pages.items():
        if (filled := fill_blocks(page, contents)) != page:
            with whole_file(path) as unfinished:
                unfinished.write_text(filled, "utf-8")
            typer.echo(f"Updated {path}.")


def fingerprint(output: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Write one hash of all source and weights, for the workflows' steps to depend on."""
    from .. import provenance

    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(provenance.fingerprint(provenance.SOURCES) + "\n")


def reference(
    page: Annotated[Path, typer.Argument(dir_okay=False)] = Path("docs/reference.md"),
) -> None:
    """Write the reference page from the docstrings."""
    from ..reference import reference_page

    page.write_text(reference_page(), "utf-8")
