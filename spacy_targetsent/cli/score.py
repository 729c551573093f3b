"""`targetsent dev score`: a model's accuracy on the public corpora."""

from statistics import mean
from typing import Annotated

import numpy as np
import typer

from ..corpora import suite
from ..corpora.catalogue import CORPORA, SUITE, read_split
from ..labels import SENTIMENTS
from ..scores.metrics import calibration_error
from .console import aligned_table, percent
from .options import DataFolder

Model = Annotated[str | None, typer.Option(help="A model folder, in place of the bundled one.")]


def score(
    data: DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The split to score.")] = False,
    model: Model = None,
) -> None:
    """Score a model on every corpus, with the gold spans and from raw text."""
    corpora = read_split(data, "test" if test else "dev")
    outcomes = {
        name: suite.predict_gold_spans(corpus, CORPORA[name].lang, model)
        for name, corpus in corpora.items()
    }
    vader = {name: suite.vader_macro_f(corpus) for name, corpus in corpora.items()}
    rows = []
    for name, outcome in outcomes.items():
        scores = outcome.scores()
        shares = [
            vader[name],
            scores["macro_f"],
            scores["acc"],
            *(scores["per_type"][x]["f"] for x in SENTIMENTS),
        ]
        rows.append([name, len(outcome.gold), *map(percent, shares)])
    header = ["Corpus", "Targets", "VADER macro-F1", "Macro-F1", "Accuracy"]
    header += [f"F1 {label}" for label in SENTIMENTS]
    typer.echo(aligned_table(header, rows) + "\n")

    in_suite = [outcome for name, outcome in outcomes.items() if name in SUITE]
    pooled_gold = [label for outcome in in_suite for label in outcome.gold]
    pooled = np.concatenate([outcome.probabilities for outcome in in_suite])
    brands = outcomes["crowdflower-brands"]
    figures = {
        f"Suite mean macro-F1 ({len(in_suite)} sets)": percent(
            mean(outcome.scores()["macro_f"] for outcome in in_suite)
        ),
        "The same for VADER": percent(mean(f for name, f in vader.items() if name in SUITE)),
        **{
            f"mitchell-{lang}, span + sentiment F1 from raw text": percent(
                suite.mitchell_span_f(corpora[f"mitchell-{lang}"], lang, model)
            )
            for lang in ("en", "es")
        },
        "Expected calibration error, pooled suite": f"{calibration_error(pooled_gold, pooled):.3f}",
        "crowdflower-brands, % of neutral called positive": percent(
            brands.neutral_called_positive()
        ),
        "The same, hashtags only": percent(brands.neutral_called_positive(hashtags_only=True)),
    }
    typer.echo(aligned_table(["Measure", "Value"], figures.items()))
