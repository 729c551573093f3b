"""The chain that makes a model: `targetsent dev teach`, `label`, `distil` and `export`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..corpora.catalogue import CORPORA, read_split
from ..neural.storage import BUNDLED_FOLDER, BUNDLED_LANGUAGES, ModelFiles
from ..tables import open_table, text_of
from ..tables.outputs import check_new_folder
from ..training.recipe import Recipe
from . import options
from .console import counted

if TYPE_CHECKING:
    from ..training.trainer import Trained

_STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_DATA = typer.Option(exists=True, file_okay=False, help="The folder of public corpora.")
Data = Annotated[Path | None, _DATA]
Run = Annotated[Path, typer.Argument(help="The checkpoint's folder; a run in it resumes.")]
Patterns = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="Sentence patterns to add.")
]
BatchPieces = Annotated[int, typer.Option(min=1, help="Word pieces in a batch.")]


def teach(
    run: Run,
    data: Annotated[Path, _DATA],
    patterns: Patterns = None,
    start: Annotated[str, typer.Option(help="A pretrained model.")] = "FacebookAI/xlm-roberta-base",
    lang: Annotated[list[str] | None, typer.Option(help="en or es; by default both.")] = None,
    epochs: Annotated[float, typer.Option(min=0)] = 4,
    learning_rate: float = 3e-5,
    batch_pieces: BatchPieces = Recipe.batch_pieces,
    seed: int = Recipe.seed,
) -> None:
    """Train a teacher on the corpora's gold labels."""
    from ..training import sources, teaching
    from ..training.patterns import fill_patterns
    from ..training.pretrained import load_pretrained

    _show_progress()
    rows = sources.without(sources.labelled_rows(data), sources.held_out_contents(data))
    rows += fill_patterns(patterns, seed) if patterns else []
    recipe = Recipe(
        batch_pieces=batch_pieces,
        learning_rate=learning_rate,
        embedding_rate=learning_rate,
        seed=seed,
        languages=tuple(lang or BUNDLED_LANGUAGES),
    )
    teaching.teach(*load_pretrained(start), rows, epochs, run, recipe)


def label(
    transfer: Annotated[Path, typer.Argument(help="A new folder for the labelled texts.")],
    teacher: Annotated[
        list[str], typer.Option(help='A run of teach, an exported model folder, or "bundled".')
    ],
    data: Data = None,
    texts: Annotated[Path | None, typer.Option(help="A table or text file of your own.")] = None,
    lang: Annotated[str, typer.Option(help="The language of --texts.")] = "en",
    text_column: options.TextColumn = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    seed: int = Recipe.seed,
) -> None:
    """Have teachers label the public texts, your own, or both, for distil."""
    from ..training import labelling, sources

    _show_progress()
    check_new_folder(transfer)
    own = []
    if texts:
        with open_table(texts, file_format=file_format, encoding=encoding, sheet=sheet) as table:
            column = table.require_column("text", text_column)
            own = ["" if row.problem else text_of(row.values.get(column)) for row in table]
    labelled = sources.labelled_rows(data) if data else []
    unlabelled = sources.unlabelled_rows(data) if data else []
    unlabelled += [sources.unlabelled_row(text, lang) for text in own]
    held_out = sources.held_out_contents(data) if data else set()
    kept = [sources.without(rows, held_out) for rows in (labelled, unlabelled)]
    if not any(kept):
        raise ValueError("There are no texts to label. Give --data, --texts or both.")
    rows = labelling.choose_texts(kept[0], kept[1], seed)
    labelling.write_labels([_open_trained(name) for name in teacher], rows, transfer)
    n_left_out = len(labelled) + len(unlabelled) - sum(map(len, kept))
    typer.echo(
        f"Wrote {counted(len(rows), 'text')} to {transfer}, with renamed and joined ones. "
        f"Left out {counted(n_left_out, 'row')}: unreadable, without words, or dev or test texts."
    )


def distil(
    transfer: Annotated[Path, typer.Argument(help="Parquet files of teacher-labelled texts.")],
    run: Run,
    data: Data = None,
    patterns: Patterns = None,
    start: Annotated[
        str, typer.Option(help='A pretrained model, an exported model folder, or "bundled".')
    ] = _STUDENT,
    steps: Annotated[int, typer.Option(min=1)] = Recipe.steps,
    learning_rate: float = Recipe.learning_rate,
    embedding_rate: float = Recipe.embedding_rate,
    batch_pieces: BatchPieces = Recipe.batch_pieces,
    layer_weights: Annotated[
        int, typer.Option(help="Prune the layers to this many weights.")
    ] = Recipe.layer_weights,
    vocabulary: Annotated[int, typer.Option(help="Frequent word pieces to keep.")] = 42_000,
    seed: int = Recipe.seed,
) -> None:
    """Train a student on teachers' labels and, with --data, on the corpora's gold spans."""
    from ..training import distillation
    from ..training.patterns import fill_patterns
    from ..training.pretrained import load_pretrained
    from ..training.transfer import read_transfer

    _show_progress()
    rows = read_transfer(transfer) + (fill_patterns(patterns, seed) if patterns else [])

    def first_network() -> Any:
        if _model_folder(start):
            return _open_trained(start)[:2]
        return load_pretrained(start, (row.text for row in rows), vocabulary)

    recipe = Recipe(steps, batch_pieces, learning_rate, embedding_rate, layer_weights, seed=seed)
    gold = list(read_split(data, "train").values()) if data else []
    distillation.distil(first_network, rows, gold, run, recipe)


def export(
    run: Annotated[Path, typer.Argument(help="The folder that distil or teach wrote.")],
    output: Annotated[Path, typer.Argument(help="The model folder to write.")],
    data: Data = None,
    lang: Annotated[list[str] | None, typer.Option(help="Its languages, if not the run's.")] = None,
) -> None:
    """Write an int8 model folder. With --data, calibrate it on the corpora's dev rows."""
    from ..training.export import export_model
    from ..training.trainer import load_run

    trained = load_run(run)
    corpora = read_split(data, "dev") if data else {}
    dev = {name: rows for name, rows in corpora.items() if CORPORA[name].lang in trained.languages}
    files = export_model(trained._replace(languages=lang or trained.languages), dev)
    files.to_folder(output)
    typer.echo(f"Wrote {output}: {files.read_meta()}")


def _model_folder(name: str) -> Path | None:
    folder = BUNDLED_FOLDER if name == "bundled" else Path(name)
    return folder if (folder / "encoder.onnx").exists() else None


def _open_trained(name: str) -> "Trained":
    from ..training.export import import_model
    from ..training.trainer import load_run

    folder = _model_folder(name)
    return import_model(ModelFiles.from_folder(folder)) if folder else load_run(Path(name))


def _show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spacy_targetsent.training").setLevel(logging.INFO)
