"""`targetsent dev distil` and `targetsent dev export`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.catalogue import read_split
from ..neural.storage import BUNDLED_FOLDER, BUNDLED_LANGUAGES, ModelFiles
from ..training.recipe import Recipe

_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXTS_PER_PATTERN = 350
Data = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="The folder of public corpora.")
]


def distil(
    transfer: Annotated[Path, typer.Argument(help="Parquet files of teacher-labelled texts.")],
    run: Annotated[Path, typer.Argument(help="The checkpoint's folder; a run in it resumes.")],
    data: Data = None,
    patterns: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Sentence patterns to add.")
    ] = None,
    start: Annotated[
        str, typer.Option(help='A pretrained BERT, an exported model folder, or "bundled".')
    ] = _BASE,
    steps: Annotated[int, typer.Option(min=1)] = Recipe.steps,
    learning_rate: float = Recipe.learning_rate,
    embedding_rate: float = Recipe.embedding_rate,
    batch_pieces: Annotated[int, typer.Option(min=1)] = Recipe.batch_pieces,
    layer_weights: Annotated[
        int, typer.Option(help="Prune the layers to this many weights.")
    ] = Recipe.layer_weights,
    vocabulary: Annotated[int, typer.Option(help="Frequent word pieces to keep.")] = 42_000,
    seed: int = Recipe.seed,
) -> None:
    """Train a student on teachers' labels and, with --data, on the corpora's gold spans."""
    from ..training import distillation
    from ..training.examples import read_transfer
    from ..training.export import import_model
    from ..training.patterns import fill_patterns
    from ..training.pretrained import load_pretrained

    logging.basicConfig(format="%(message)s")
    distillation.logger.setLevel(logging.INFO)
    rows = read_transfer(transfer)
    if patterns:
        rows += fill_patterns(patterns, _TEXTS_PER_PATTERN, seed)
    folder = BUNDLED_FOLDER if start == "bundled" else Path(start)

    def first_network() -> Any:
        if (folder / "encoder.onnx").exists():
            return import_model(ModelFiles.from_folder(folder))
        return load_pretrained(start, (row.text for row in rows), vocabulary)

    recipe = Recipe(steps, batch_pieces, learning_rate, embedding_rate, layer_weights, seed=seed)
    gold = list(read_split(data, "train").values()) if data else []
    distillation.distil(first_network, rows, gold, run, recipe)


def export(
    run: Annotated[Path, typer.Argument(help="The folder that distil wrote.")],
    output: Annotated[Path, typer.Argument(help="The model folder to write.")],
    data: Data = None,
    lang: Annotated[
        list[str] | None, typer.Option(help="Its languages; en and es if none.")
    ] = None,
) -> None:
    """Write an int8 model folder. With --data, calibrate it on the corpora's dev rows."""
    from ..training.distillation import load_run
    from ..training.export import export_model

    dev = read_split(data, "dev").values() if data else []
    files = export_model(*load_run(run), languages=lang or BUNDLED_LANGUAGES, dev_corpora=dev)
    files.to_folder(output)
    typer.echo(f"Wrote {output}: {files.read_meta()}")
