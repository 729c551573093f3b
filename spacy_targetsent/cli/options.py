"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ..tables import Format


def _column(role: str) -> typer.models.OptionInfo:
    return typer.Option(help=f"The column with the {role}, if that is not obvious.")


TextColumn = Annotated[str | None, _column("text")]
TextColumns = Annotated[
    list[str] | None,
    typer.Option(help="The text's column, by name or by number from 1. Can be repeated."),
]
DateColumn = Annotated[str | None, _column("date")]
AuthorColumn = Annotated[str | None, _column("author")]
IdColumn = Annotated[str | None, _column("id")]

FileFormat = Annotated[
    Format | None, typer.Option("--format", help="How to read the file, if its name misleads.")
]
Encoding = Annotated[str | None, typer.Option(help="The encoding, if it is not recognised.")]
Sheet = Annotated[
    str | None, typer.Option(help="One of a workbook's sheets or an archive's files.")
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first row names the columns."),
]
DayFirst = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2024.")
]

Lang = Annotated[str, typer.Option(help="The language of the texts: en or es.")]
Pipeline = Annotated[
    Path | None, typer.Option(help="A saved pipeline, to use in place of the bundled model.")
]
Model = Annotated[
    Path | None, typer.Option(help="A model folder, to use in place of the bundled model.")
]
Threads = Annotated[
    int | None, typer.Option(min=1, help="How many cores to use; by default all, up to eight.")
]
DataFolder = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, help="The folder of public corpora.")
]
