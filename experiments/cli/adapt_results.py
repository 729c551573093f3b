"""`python -m experiments adapt-results`."""

from typing import Annotated

import typer

from spacy_targetsent.cli import options
from spacy_targetsent.cli.console import aligned_table, progress_bar

# Each holds a parser and the model. More would only wait for the iPhone posts.
_MAX_WORKERS = 4
_INTRODUCTION = """\
# Results of adapting

`python -m experiments adapt-results DATA --{split}` writes this page. It follows section 4 of
Kaewpitakkun & Shirai 2016, whose tweets are not public, with CrowdFlower's tweets about airlines,
a Republican debate and technology brands, labelled by CrowdFlower's contributors.
[Adapting to one target](adapting.md) explains the method.

Each system learns from the rows that name its target, without their labels and without the rows
that it is scored on: {scored}.
Airline and debate labels are for the whole tweet, and only those two sets have authors.
Brand labels are toward the brand. Every figure is from one run, with seed 0.

| System | Training labels | Features |
| --- | --- | --- |
| SVM-SS | VADER's | words and tags |
| SVM-Our | VADER's, after Algorithms 1 and 2 | words and tags |
| SVM-Our_Sen | the same | also on-target scores |
| SVM-Our_Usr | the same | also the author's other posts |
| SVM-Our_All | the same | all three |"""


def adapt_results(
    data: options.DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The rows to score.")] = False,
    threads: options.Threads = None,
) -> None:
    """Run the adaptation paper's experiments, and print its tables as Markdown."""
    from spacy_targetsent.neural.model import default_threads

    from ..kaewpitakkun.protocol import run_experiments
    from ..kaewpitakkun.tables import result_tables

    workers = min(threads or default_threads(), _MAX_WORKERS)
    with progress_bar("Targets") as show:
        outcomes, iphone = run_experiments(data, test=test, workers=workers, on_progress=show)
    scored = (
        "every fifth row, unless it repeats another" if test else "a quarter of the non-test rows"
    )
    typer.echo(_INTRODUCTION.format(split="test" if test else "dev", scored=scored))
    for table in result_tables(outcomes, iphone):
        typer.echo(
            f"\n## {table.title}\n\n{table.note}\n\n{aligned_table(table.header, table.rows)}"
        )
