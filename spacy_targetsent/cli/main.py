"""The commands of `targetsent`, and how their errors are shown."""

import io
import sqlite3
import sys
from collections.abc import Callable

import typer

from .adapt import adapt
from .analyze import analyze
from .build_model import distil, export, label, teach
from .console import printable
from .data import convert, fetch, recover
from .evaluate import evaluate
from .get_model import get_model
from .induce import induce
from .report import report
from .sample import sample
from .score import score
from .train import train

app = typer.Typer(
    help="Sentiment toward each name in a text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
dev = typer.Typer(help="Build a model and score it.", no_args_is_help=True, rich_markup_mode=None)

_COMMANDS: dict[typer.Typer, list[Callable[..., None]]] = {
    app: [analyze, report, sample, adapt, train, evaluate, induce, get_model],
    dev: [fetch, recover, convert, teach, label, distil, export, score],
}
for group, commands in _COMMANDS.items():
    for command in commands:
        group.command()(command)
app.add_typer(dev, name="dev")

_EXTRAS = {
    "pyarrow": "parquet",
    "torch": "train",
    "onnx": "train",
    "huggingface_hub": "train",
    "safetensors": "train",
    "transformers": "benchmark",
}


def main(arguments: list[str] | None = None) -> None:
    run(app, "targetsent", arguments)


def run(commands: typer.Typer, name: str, arguments: list[str] | None) -> None:
    """Run a command. Bad input ends in one line on standard error and exit status 1."""
    # A Windows console may lack letters that a name has.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        commands(arguments, prog_name=name)
    except (ValueError, OSError, sqlite3.Error, ModuleNotFoundError) as error:
        typer.echo(f"Error: {printable(_explain(error))}", err=True)
        raise SystemExit(1) from None


def _explain(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name in _EXTRAS:
        extra = _EXTRAS[error.name]
        return f'This needs {error.name}. In a clone of the project: pip install ".[{extra}]"'
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, sqlite3.Error):
        return f"Cannot keep results ({error}). Free disk space, or delete the .unfinished folder."
    return str(error)
