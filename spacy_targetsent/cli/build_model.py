"""The chain that makes a model: `targetsent dev teach`, `label`, `distil` and `export`."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..neural.storage import BUNDLED_FOLDER, BUNDLED_LANGUAGES, ModelFiles
from ..tables import open_table
from ..tables.outputs import check_new_folder
from ..training.settings import RunSettings
from . import options
from .console import counted

if TYPE_CHECKING:
    from ..training.labelling import Labeller
    from ..training.mixture import Mixture

_STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_DATA = typer.Option(exists=True, file_okay=False, help="The folder of public corpora.")
Data = Annotated[Path | None, _DATA]
Run = Annotated[Path, typer.Argument(help="The checkpoint's folder; a run in it resumes.")]
Patterns = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="Sentence patterns to add.")
]
BatchPieces = Annotated[int, typer.Option(min=1, help="Word pieces in a batch.")]
_ADAPTER_RATE, _FULL_RATE = 5e-4, 3e-5
_TEXTS_TO_MEASURE = 2000


def teach(
    run: Run,
    data: Annotated[Path, _DATA],
    patterns: Patterns = None,
    start: Annotated[
        str, typer.Option(help='A pretrained model, or "large" to train its adapter further.')
    ] = "FacebookAI/xlm-roberta-base",
    adapter: Annotated[bool, typer.Option(help="Train a small adapter, not every weight.")] = False,
    lang: Annotated[list[str] | None, typer.Option(help="en or es; by default both.")] = None,
    epochs: Annotated[float, typer.Option(min=0)] = 4,
    learning_rate: Annotated[
        float | None,
        typer.Option(help=f"By default {_FULL_RATE}, or {_ADAPTER_RATE} for an adapter."),
    ] = None,
    batch_pieces: BatchPieces = RunSettings.batch_pieces,
    seed: int = RunSettings.seed,
) -> None:
    """Train a teacher on the labelled posts, the rated reviews and the corpora."""
    from ..training import large
    from ..training.examples import make_example
    from ..training.pretrained import load_pretrained
    from ..training.trainer import train
    from ..training.transfer import PATTERN, RATED

    first_adapter = None
    if start == "large":
        first_adapter, about = large.read_adapter(large.LARGE_ADAPTER)
        adapter, start = True, about["base"]
    languages = tuple(lang or BUNDLED_LANGUAGES)
    mixture = _mixture(data, patterns, None, seed, languages)
    network, tokenizer = load_pretrained(start)
    sample = islice(mixture.draw(seed), _TEXTS_TO_MEASURE)
    mean_length = mean(len(make_example(tokenizer, row).ids) for row in sample)
    n_texts = sum(row.source not in (PATTERN, RATED) for row in mixture.rows)
    rate = learning_rate or (_ADAPTER_RATE if adapter else _FULL_RATE)
    settings = RunSettings(
        steps=max(1, round(epochs * n_texts * mean_length / batch_pieces)),
        batch_pieces=batch_pieces,
        learning_rate=rate,
        embedding_rate=rate,
        pruning_steps=(),
        # It only helps against a text that comes again.
        dropout=0.1 if epochs > 1 else 0.0,
        adapts=start if adapter else "",
        seed=seed,
        languages=languages,
    )
    train(lambda: (network, tokenizer), mixture.draw, run, settings, first_adapter)


def label(
    transfer: Annotated[Path, typer.Argument(help="A new folder for the labelled texts.")],
    teacher: Annotated[
        list[str], typer.Option(help='A run of teach, an exported model folder, or "bundled".')
    ],
    student: Annotated[
        str | None, typer.Option(help="A model, to mark the texts on which it disagrees.")
    ] = None,
    data: Data = None,
    further: Annotated[
        int, typer.Option(min=0, help="How many unlabelled texts to take from --data.")
    ] = 150_000,
    texts: Annotated[Path | None, typer.Option(help="A table or text file of your own.")] = None,
    lang: Annotated[str, typer.Option(help="The language of --texts.")] = "en",
    text_column: options.TextColumn = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    seed: int = RunSettings.seed,
) -> None:
    """Have teachers label the public texts, your own, or both, for distil."""
    from ..training import labelling, sources
    from ..training.further import further_rows
    from ..training.transfer import RATED

    _show_progress()
    check_new_folder(transfer)
    rows = []
    if texts:
        with open_table(texts, file_format=file_format, encoding=encoding, sheet=sheet) as table:
            columns = table.text_columns(text_column)
            own = ["" if row.problem else row.text(columns) for row in table]
        rows = [sources.unlabelled_row(text, lang) for text in own]
    held_out = sources.held_out_texts(data) if data else []
    if data:
        rows += [row for row in sources.labelled_rows(data) if row.source != RATED]
        seen = sources.Seen([*held_out, *(row.text for row in rows)])
        rows += further_rows(data, seen, further, seed)
    kept = sources.without(rows, sources.Seen(held_out))
    if not kept:
        raise ValueError("There are no texts to label. Give --data, --texts or both.")
    distinct = list({row.text: row for row in kept}.values())
    teachers = list(map(_labeller, teacher))
    labelling.write_labels(teachers, distinct, transfer, _labeller(student) if student else None)
    typer.echo(
        f"Wrote {counted(len(distinct), 'text')} to {transfer}. Left out "
        f"{counted(len(rows) - len(kept), 'row')}: unreadable, without words, or dev or test texts."
    )


def distil(
    transfer: Annotated[Path, typer.Argument(help="Parquet files of teacher-labelled texts.")],
    run: Run,
    data: Data = None,
    patterns: Patterns = None,
    start: Annotated[
        str, typer.Option(help='A pretrained model, an exported model folder, or "bundled".')
    ] = _STUDENT,
    steps: Annotated[int, typer.Option(min=1)] = RunSettings.steps,
    learning_rate: float = RunSettings.learning_rate,
    embedding_rate: float = RunSettings.embedding_rate,
    batch_pieces: BatchPieces = RunSettings.batch_pieces,
    layer_weights: Annotated[
        int, typer.Option(help="Prune the layers to this many weights.")
    ] = RunSettings.layer_weights,
    vocabulary: Annotated[int, typer.Option(help="Frequent word pieces to keep.")] = 42_000,
    seed: int = RunSettings.seed,
) -> None:
    """Train a student on teachers' labels and, with --data, on all that teach learns from."""
    from ..training.export import import_model
    from ..training.pretrained import load_pretrained
    from ..training.trainer import train

    mixture = _mixture(data, patterns, transfer, seed)

    def first_network() -> Any:
        if folder := _model_folder(start):
            return import_model(ModelFiles.from_folder(folder))[:2]
        return load_pretrained(start, (row.text for row in mixture.rows), vocabulary)

    settings = RunSettings(steps, batch_pieces, learning_rate, embedding_rate, layer_weights)
    train(first_network, mixture.draw, run, replace(settings, seed=seed))


def export(
    run: Annotated[Path, typer.Argument(help="The folder that distil or teach wrote.")],
    output: Annotated[Path, typer.Argument(help="The model folder to write.")],
    data: Data = None,
    lang: Annotated[list[str] | None, typer.Option(help="Its languages, if not the run's.")] = None,
    adapter: Annotated[
        Path | None, typer.Option(help="Also write the run's adapter to this file.")
    ] = None,
) -> None:
    """Write an int8 model folder. With --data, calibrate it on the dev rows."""
    from ..training.calibration import dev_corpora
    from ..training.export import calibrate, export_model
    from ..training.large import write_adapter
    from ..training.trainer import load_adapter, load_run

    adapted = load_adapter(run) if adapter else None
    trained = load_run(run)
    trained = trained._replace(languages=lang or trained.languages)
    files = export_model(trained)
    if corpora := data and dev_corpora(data, trained.languages):
        files = calibrate(files, corpora)
    files.to_folder(output)
    if adapter and adapted:
        write_adapter(adapter, *adapted, files.read_meta())
    typer.echo(f"Wrote {output}: {files.read_meta()}")


def _mixture(
    data: Path | None,
    patterns: Path | None,
    transfer: Path | None,
    seed: int,
    languages: Iterable[str] | None = None,
) -> "Mixture":
    from ..training import sources
    from ..training.mixture import Mixture
    from ..training.patterns import fill_patterns
    from ..training.transfer import read_transfer

    _show_progress()
    labelled, taught = [], read_transfer(transfer) if transfer else []
    if data:
        held_out = sources.Seen(sources.held_out_texts(data))
        labelled, taught = (
            sources.without(x, held_out) for x in (sources.labelled_rows(data), taught)
        )
    labelled += fill_patterns(patterns, seed) if patterns else []
    return Mixture([row for row in labelled if not languages or row.lang in languages], taught)


def _model_folder(name: str) -> Path | None:
    folder = BUNDLED_FOLDER if name == "bundled" else Path(name)
    return folder if (folder / "encoder.onnx").exists() else None


def _labeller(name: str) -> "Labeller":
    from ..training.labelling import Labeller
    from ..training.trainer import load_run

    folder = _model_folder(name)
    return Labeller.of_folder(folder) if folder else Labeller.of_run(load_run(Path(name)))


def _show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spacy_targetsent.training").setLevel(logging.INFO)
