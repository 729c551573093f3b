"""`targetsent train`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..labels import SENTIMENTS
from ..neural.storage import BUNDLED_LANGUAGES
from ..tables import open_table
from ..tables.outputs import check_new_folder, whole_file
from ..tuning.judgements import LabelColumns
from . import labelled, options
from .console import aligned_table, counted, percent, progress_bar

if TYPE_CHECKING:
    from ..tuning.fitting import Tuned


def train(
    labels: labelled.Labels,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the pipeline.")],
    model: options.Model = None,
    head_only: Annotated[
        bool, typer.Option("--head-only", help="Train only the last layer, which takes seconds.")
    ] = False,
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
    with whole_file(output.resolve()) as folder, progress_bar("Training") as show:
        trained = train_pipeline(texts, lang, threads, model, head_only, show)
        trained.nlp.to_disk(folder)

    typer.echo(f"Scores on {counted(trained.n_held_out, 'held-out row')}:")
    rows = [
        [name, *map(percent, [s["macro_f"], s["acc"]])]
        + [percent(s["per_type"][sentiment]["f"]) for sentiment in SENTIMENTS]
        for name, s in [("before", trained.before), ("after", trained.after)]
    ]
    typer.echo(aligned_table(["", "macro-F1", "accuracy", *(f"{s} F1" for s in SENTIMENTS)], rows))
    if trained.is_better:
        typer.echo(f"Training helped. {output} holds the model trained on all usable rows.")
        present = {target.sentiment for text in texts for target in text.targets}
        for absent in set(SENTIMENTS) - present:
            typer.echo(f"No row is {absent}, so this model will seldom say {absent}.")
    else:
        typer.echo(f"Training did not help, so {output} holds the model unchanged.")
    typer.echo("\n".join(_advice(trained)))


def _advice(trained: "Tuned") -> Iterator[str]:
    from ..tuning.fitting import TELLING_ROWS, Depth

    if trained.is_still_learning:
        yield "More labels are likely to help: the model did clearly worse with half of these."
    elif trained.n_held_out < TELLING_ROWS:
        yield f"These rows are too few to show what more would add. Try at least {TELLING_ROWS}."
    else:
        yield (
            "A few more labels are unlikely to help: the model did about as well with half of "
            "these. Check that like cases have like labels, or label several times as many."
        )
    if trained.depth is Depth.HEAD_FOR_LACK_OF_TORCH:
        yield (
            "Only the last layer was trained. With the train extra, all layers learn, which "
            'usually gains more. In a clone of the project: pip install ".[train]"'
        )
    elif trained.depth is Depth.HEAD_OF_AN_OLD_FORMAT:
        yield "Only the last layer was trained, because the model has an earlier format."
