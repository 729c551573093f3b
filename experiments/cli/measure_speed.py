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
    ] = 10_000,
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
    measured = {
        name: times
        for nlp in build_pipelines(work)
        for name, times in time_components(nlp, work, size).items()
    }
    per_tweet = {name: times.tweets / times.n_tweets for name, times in measured.items()}
    rows = [
        [
            name,
            f"{1000 * times.one_tweet:.2f}",
            f"{per_tweet[name] / per_tweet['target_sentiment']:.0%}",
            f"{times.tenth_of_document:.3f}",
            f"{times.document:.3f}",
            f"{1000 * times.many_names:.1f}",
        ]
        for name, times in measured.items()
    ]
    header = ["Component", "One tweet, ms", "Many tweets"]
    header += [f"{n_words:,} words, s" for n_words in (size // 10, size)]
    typer.echo(aligned_table([*header, f"Text with {N_NAMES} names, ms"], rows) + "\n")

    rows = [
        [command, f"{n_rows:,}", f"{times.seconds:.1f}", f"{times.peak_mb:.0f}"]
        for n_rows in (1, size // 10, size)
        for command, times in time_commands(work.tweets(n_rows)).items()
    ]
    typer.echo(aligned_table(["Command", "Posts", "Seconds", "Peak memory, MB"], rows))
