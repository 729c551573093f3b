"""`python -m experiments tuning-gains`: what `targetsent train` gains from a few labels."""

import random
import time
from statistics import mean
from typing import Annotated

import typer

from spacy_targetsent.cli.console import aligned_table, chosen, percent
from spacy_targetsent.cli.options import DataFolder
from spacy_targetsent.corpora.crowdflower import POST_CORPORA, read_crowdflower


def tuning_gains(
    data: DataFolder,
    corpus: Annotated[list[str] | None, typer.Option(help="By default all three.")] = None,
    n_rows: Annotated[int, typer.Option("--rows", min=10, help="Rows to train on.")] = 500,
    draws: Annotated[int, typer.Option(min=1, help="How many random samples to try.")] = 3,
) -> None:
    """Train on samples of CrowdFlower's tweets, and score each model on the test rows."""
    from spacy_targetsent.analysis.pipelines import PipelineSettings
    from spacy_targetsent.tuning.fitting import score_pipeline, train_pipeline

    rows = []
    for name in chosen("corpus", corpus, list(POST_CORPORA)):
        pool, test = (read_crowdflower(data, name, test=is_test) for is_test in (False, True))
        before = score_pipeline(PipelineSettings().build(), test)["macro_f"]
        samples = [
            random.Random(seed).sample(pool, min(n_rows, len(pool))) for seed in range(draws)
        ]
        for head_only in (False, True):
            gains, seconds = [], []
            for sample in samples:
                started = time.perf_counter()
                nlp = train_pipeline(sample, head_only=head_only).nlp
                seconds.append(time.perf_counter() - started)
                gains.append(100 * (score_pipeline(nlp, test)["macro_f"] - before))
            rows.append(
                [name, f"{len(test):,}", percent(before), "head" if head_only else "all layers"]
                + [", ".join(f"{gain:+.1f}" for gain in gains), f"{mean(gains):+.1f}"]
                + [f"{max(seconds):.0f}"]
            )
    header = ["Corpus", "Test rows", "Macro-F1 before", "Trained", "Gain in each draw", "Mean gain"]
    typer.echo(aligned_table([*header, "Slowest, s"], rows))
