"""`targetsent dev adapt-results`."""

from typing import Annotated

import typer

from . import options
from .console import aligned_table, progress_bar

_INTRODUCTION = """\
# Results of adapting

`targetsent dev adapt-results DATA --{split}` writes this page. It follows section 4 of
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
    from ..evaluation.adaptation import TARGETS, Experiment, iphone_knowledge, split_corpus
    from ..evaluation.adaptation_tables import result_tables
    from ..knowledge.adaptation import DEFAULT_PIPELINE, load_parser
    from ..neural.model import bundled_model

    nlp = load_parser(DEFAULT_PIPELINE)
    splits = {corpus: split_corpus(data, corpus, test=test) for corpus in TARGETS}
    jobs = [(corpus, target) for corpus, targets in TARGETS.items() for target in targets]
    outcomes = []
    with progress_bar("Targets") as show:
        iphone = iphone_knowledge(data, nlp)
        for done, (corpus, target) in enumerate(jobs):
            show(done, len(jobs))
            experiment = Experiment(target, nlp, bundled_model(), threads)
            outcomes.append(experiment.run(corpus, *splits[corpus]))
    scored = (
        "every fifth row, unless it repeats another" if test else "a quarter of the non-test rows"
    )
    typer.echo(_INTRODUCTION.format(split="test" if test else "dev", scored=scored))
    for table in result_tables(outcomes, iphone):
        typer.echo(
            f"\n## {table.title}\n\n{table.note}\n\n{aligned_table(table.header, table.rows)}"
        )
