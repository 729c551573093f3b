"""`targetsent evaluate`."""

import json
from typing import Annotated

import typer

from ..analysis.pipelines import PipelineSettings
from ..labels import SENTIMENTS
from ..tables import open_table
from ..tuning.judgements import LabelColumns
from . import labelled, options
from .console import aligned_table, percent


def evaluate(
    labels: labelled.Labels,
    pipeline: options.Pipeline = None,
    model: options.Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    lang: options.Lang = "en",
    text_column: options.TextColumn = None,
    target_column: labelled.TargetColumn = None,
    sentiment_column: labelled.SentimentColumn = None,
    start_column: labelled.StartColumn = None,
    end_column: labelled.EndColumn = None,
    label: labelled.Meanings = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    threads: options.Threads = None,
) -> None:
    """Score the bundled model, or a saved pipeline, on your own labels."""
    from ..tuning.fitting import score_pipeline

    columns = LabelColumns(text_column, target_column, sentiment_column, start_column, end_column)
    with open_table(
        labels, file_format=file_format, encoding=encoding, sheet=sheet, header=header
    ) as table:
        texts = labelled.read_and_account(table, columns, label)
    scores = score_pipeline(
        PipelineSettings.of(lang, (), pipeline, threads, model=model).build(), texts
    )
    if as_json:
        typer.echo(json.dumps(scores))
        return
    typer.echo(f"Macro-F1 {percent(scores['macro_f'])}, accuracy {percent(scores['acc'])}")
    headings = ["label", "precision", "recall", "F1", *(f"called {name}" for name in SENTIMENTS)]
    rows = [
        [
            name,
            *map(percent, scores["per_type"][name].values()),
            *scores["confusion"][name].values(),
        ]
        for name in SENTIMENTS
    ]
    typer.echo(aligned_table(headings, rows))
