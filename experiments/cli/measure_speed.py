"""`timings` and `interfaces`: each way to use the package, on small and on large inputs."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_targetsent.cli.console import aligned_table
from spacy_targetsent.cli.options import DataFolder

if TYPE_CHECKING:
    from ..timings import Workload

_FEW = 100


def timings(
    data: DataFolder,
    size: Annotated[
        int, typer.Option(min=100, help="How many tweets, and words in the long document.")
    ] = 10_000,
) -> None:
    """Time each component, and the commands analyze and report."""
    from ..timings import N_NAMES, build_pipelines, time_commands, time_components

    work = _workload(data, size)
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


def interfaces(
    data: DataFolder, size: Annotated[int, typer.Option(min=_FEW, help="How many tweets.")] = 10_000
) -> None:
    """Time the bundled model through spaCy, the command line, pandas and Spark."""
    from .. import interfaces as ways

    work = _workload(data, 2 * _FEW + size)
    warm_up, few, many = work.texts[:_FEW], work.texts[_FEW : 2 * _FEW], work.texts[-size:]

    def row(name: str, run: "ways.Interface") -> list[str]:
        run(warm_up)
        small, large = (ways.time_interface(run, texts) for texts in (few, many))
        cells = [name, f"{small.wall:.2f}", f"{size / large.wall:,.0f}"]
        cells += [f"{1000 * seconds / size:.2f}" for seconds in large[1:3]]
        return [*cells, f"{large.cpu / large.serial:.1f}"]

    rows = [row(*way) for way in ways.interfaces(work.targets[0]).items()]
    with ways.spark_interface() as spark:
        # Its CPU time is in other processes.
        rows += [[*row("Spark", spark)[:3], "", "", ""]] if spark else []
    header = ["Interface", f"{_FEW} tweets, s", f"{size:,} tweets, per s", "CPU, ms a tweet"]
    typer.echo(aligned_table([*header, "Of that, main thread", "Most cores kept busy"], rows))


def _workload(data: Path, size: int) -> "Workload":
    from spacy_targetsent.corpora.catalogue import CORPORA
    from spacy_targetsent.corpora.raw_text import read_raw_texts

    from ..timings import Workload

    texts = read_raw_texts(data, "en")
    if size > len(texts):
        raise ValueError(f"{data} has {len(texts):,} different tweets. Give a smaller --size.")
    random.Random(0).shuffle(texts)
    return Workload.of(texts, CORPORA["mitchell-en"].splits["train"](data))
