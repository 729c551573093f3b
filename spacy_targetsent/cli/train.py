"""`targetsent train`."""

from pathlib import Path
from typing import Annotated

import typer

from ..labels import SENTIMENTS
from ..neural.storage import BUNDLED_LANGUAGES
from ..tables import open_table
from ..tables.outputs import check_new_folder, whole_file
from ..tuning.judgements import LabelColumns
from . import labelled, options
from .console import aligned_table, counted, percent


def train(
    labels: labelled.Labels,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the pipeline.")],
    model: options.Model = None,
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
    """Fit the bundled model to your own labels, and save a spaCy pipeline."""
    from ..tuning.fitting import train_pipeline

    check_new_folder(output)
    if model is None and lang not in BUNDLED_LANGUAGES:
        raise ValueError(f"The bundled model reads en and es, not {lang!r}. Use spacy train.")
    columns = LabelColumns(text_column, target_column, sentiment_column, start_column, end_column)
    with open_table(
        labels, file_format=file_format, encoding=encoding, sheet=sheet, header=header
    ) as table:
        texts = labelled.read_and_account(table, columns, label)
    output.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(output.resolve()) as folder:
        trained = train_pipeline(texts, lang, threads, model)
        trained.nlp.to_disk(folder)

    typer.echo(f"Scores on {counted(trained.n_held_out, 'held-out row')}:")
    rows = [
        [name, *map(percent, [s["macro_f"], s["acc"]])]
        + [percent(s["per_type"][sentiment]["f"]) for sentiment in SENTIMENTS]
        for name, s in [("before", trained.before), ("after", trained.after)]
    ]
    typer.echo(aligned_table(["", "macro-F1", "accuracy", *(f"{s} F1" for s in SENTIMENTS)], rows))
    if not trained.is_better:
        typer.echo(f"Training did not help, so {output} holds the model unchanged.")
        return
    typer.echo(f"Training helped. {output} holds the model trained on all usable rows.")
    for absent in set(SENTIMENTS) - {target.sentiment for text in texts for target in text.targets}:
        typer.echo(f"No row is {absent}, so this model will seldom say {absent}.")
