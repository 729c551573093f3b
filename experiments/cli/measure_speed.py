"""`python -m experiments timings`: every component and command, on small and on large inputs."""

import random
from typing import Annotated

import typer

from spacy_targetsent.cli.console import aligned_table
from spacy_targetsent.cli.options import DataFolder


def timings(
    data: DataFolder,
    size: Annotated[
        int, typer.Option(min=100, help="How many tweets, and words in the long document.")
    ] = 100_000,
) -> None:
    """Time each component, and the commands analyze and report."""
    from spacy_targetsent.corpora.catalogue import CORPORA
    from spacy_targetsent.corpora.raw_text import read_raw_texts

    from ..timings import N_NAMES, Workload, build_pipelines, time_commands, time_components

    texts = read_raw_texts(data, "en")
    if size > len(texts):
        raise ValueError(f"{data} has {len(texts):,} different tweets. Give a smaller --size.")
    random.Random(0).shuffle(texts)
    work = Workload.of(texts, CORPORA["mitchell-en"].splits["train"](data))
    rows = [
        [
            name,
            f"{1000 * times.one_tweet:.2f}",
            f"{times.n_tweets:,}",
            f"{times.n_tweets / times.tweets:,.0f}",
            f"{times.document:.2f}",
            f"{1000 * times.many_names:.1f}",
        ]
        for nlp in build_pipelines(work)
        for name, times in time_components(nlp, work, size).items()
    ]
    header = ["Component", "One tweet, ms", "Tweets timed", "Tweets/s"]
    header += [f"Document of {size:,} words, s", f"Text with {N_NAMES} names, ms"]
    typer.echo(aligned_table(header, rows) + "\n")

    rows = [
        [command, f"{n_rows:,}", f"{times.seconds:.1f}", f"{times.peak_mb:.0f}"]
        for n_rows in (1, size)
        for command, times in time_commands(work.tweets(n_rows)).items()
    ]
    typer.echo(aligned_table(["Command", "Posts", "Seconds", "Peak memory, MB"], rows))
