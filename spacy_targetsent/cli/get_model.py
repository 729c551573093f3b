"""`targetsent get-model`: build the large model from its pretrained base and our adapter."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..tables.outputs import check_new_folder, whole_file


class ModelName(str, Enum):
    large = "large"


def get_model(
    name: Annotated[ModelName, typer.Argument(help="The model to get.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    base: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Your own copy of the pretrained model."),
    ] = None,
) -> None:
    """Download XLM-RoBERTa (1.1 GB) and make the large model, which then works offline."""
    check_new_folder(output)
    from ..training import large

    steps = iter(range(1, large.N_BUILD_STEPS + 1))

    def begin(step: str) -> None:
        # The download shows its own progress bar under this line.
        typer.echo(f"[{next(steps)}/{large.N_BUILD_STEPS}] {step}", err=True)

    with whole_file(output) as folder:
        large.build_model(large.LARGE_ADAPTER, str(base) if base else None, begin).to_folder(folder)
    typer.echo(f"Wrote the {name.value} model. Use it with: --model {output}")
