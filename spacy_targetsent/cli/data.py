"""`targetsent dev fetch`, `recover` and `convert`: get the public data ready for use."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from . import options
from .console import aligned_table, chosen, counted, percent, progress_bar

_Folder = Annotated[Path, typer.Argument(file_okay=False, help="The folder to fill.")]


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


def recover(
    labels: Annotated[Path, typer.Argument(help="Labels without texts, such as assets/labels.")],
    data: options.DataFolder,
) -> None:
    """Find the texts of the model-labelled posts in the public data, and write them there."""
    from ..corpora.posts import POSTS_FOLDER
    from ..corpora.recovery import recover_posts

    counts = recover_posts(labels, data, data / POSTS_FOLDER)
    rows = [
        [split, f"{n:,}", f"{found:,}", percent(found / n)] for split, (found, n) in counts.items()
    ]
    typer.echo(aligned_table(["Split", "Labelled texts", "Recovered", "%"], rows))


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
