"""The commands with which project.yml prepares data and writes the docs' tables."""

import io
import json
import os
import shlex
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.outputs import whole_file
from ..evaluation.pages import block_names, captioned, fill_blocks
from . import options
from .console import aligned_table, chosen, counted, progress_bar
from .labelled import percent

_Folder = Annotated[Path, typer.Argument(file_okay=False, help="The folder to fill.")]
_SPACY_SCORES = {
    "sentiment_macro_f": "Macro-F1",
    "sentiment_acc": "Accuracy",
    "target_span_f": "Span F1",
    "sentiment_span_f": "Span + sentiment F1",
}


def fetch(
    assets: Annotated[Path, typer.Argument(help="A list of files, such as assets/data.jsonl.")],
    data: _Folder,
) -> None:
    """Download the public data, or copy it from the folder TARGETSENT_MIRROR, and verify it."""
    from ..corpora.fetching import MIRROR_VARIABLE, fetch_asset, read_assets

    mirror = os.environ.get(MIRROR_VARIABLE)
    listed = read_assets(assets)
    n_fetched = 0
    with progress_bar("Files") as show:
        for done, asset in enumerate(listed):
            show(done, len(listed))
            n_fetched += fetch_asset(asset, data, Path(mirror) if mirror else None)
    typer.echo(f"Verified {counted(len(listed), 'file')} in {data}, {n_fetched:,} newly fetched.")


def convert(
    data: options.DataFolder,
    output: _Folder,
    corpus: Annotated[
        list[str] | None, typer.Option(help="By default all. Can be repeated.")
    ] = None,
) -> None:
    """Write each split of each corpus as a DocBin, and count the rows that are left out."""
    from ..corpora.catalogue import CORPORA
    from ..corpora.conversion import convert_corpus
    from ..neural.model import default_threads

    names = chosen("corpus", corpus, list(CORPORA))
    splits = ["train", "dev", "test"]
    with ProcessPoolExecutor(min(default_threads(), len(names))) as pool:
        results = list(pool.map(partial(convert_corpus, data, output), names))
    rows = [
        [
            name,
            *(f"{n_texts[split]:,}" if split in n_texts else "–" for split in splits),
            f"{n_targets:,}",
            "; ".join(f"{cause}: {n:,}" for cause, n in dropped.items()) or "none",
        ]
        for name, (n_texts, n_targets, dropped) in zip(names, results, strict=True)
    ]
    header = ["Corpus", *(f"{split.title()} texts" for split in splits), "Targets", "Left out"]
    typer.echo(aligned_table(header, rows))


def fingerprint(output: _Folder) -> None:
    """Write a hash of each folder of the package, for workflow steps to depend on."""
    from ..evaluation.provenance import package_fingerprints

    output.mkdir(parents=True, exist_ok=True)
    for name, digest in package_fingerprints().items():
        (output / name).write_text(digest + "\n")


def hardware() -> None:
    """Describe this machine."""
    from ..evaluation.provenance import describe_machine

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
    command: Annotated[list[str], typer.Argument(help="After --, a dev command to run.")],
) -> None:
    """Run a dev command and save its tables, each with the workflow and command that made it."""
    arguments = ["dev", *command]
    # In this process, since starting another takes seconds where torch is installed.
    with redirect_stdout(io.StringIO()) as printed:
        status = context.find_root().command.main(arguments, "targetsent", standalone_mode=False)
    typer.echo(printed.getvalue(), nl=False)
    if status:
        raise typer.Exit(status)
    text = captioned(printed.getvalue(), workflow, shlex.join(["targetsent", *arguments]))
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
    pages = {path: path.read_text("utf-8") for path in sorted(docs.glob("*.md"))}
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
