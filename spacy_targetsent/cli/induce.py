"""`targetsent induce`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..crf import resources
from ..crf.syllables import VOWELS
from ..tables import open_table
from ..tables.outputs import check_output, whole_file
from . import options
from .console import counted


def induce(
    texts: Annotated[list[Path], typer.Argument(help="Tables, or files with a text on each line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write.")],
    lang: Annotated[str, typer.Option(help="spaCy's code for the language; xx for any.")] = "en",
    clusters: Annotated[int, typer.Option(min=2, max=2000, help="How many clusters.")] = 100,
    max_words: Annotated[int, typer.Option(min=1, help="Cluster this many words.")] = 20_000,
    vowels: Annotated[str, typer.Option(help="The vowel letters.", show_default=False)] = VOWELS,
    text_column: options.TextColumn = None,
    file_format: options.FileFormat = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
) -> None:
    """Learn Brown clusters, syllables and usual capitals from raw text, for target_tagger."""
    import spacy

    check_output(output, texts)
    if not vowels.isalpha():
        raise ValueError(f"--vowels takes letters only, such as aeiou, not {vowels!r}.")
    try:
        tokenizer = spacy.blank(lang).tokenizer
    except ImportError as error:
        raise ValueError(f"spaCy has no tokenizer ready for {lang!r}. Try --lang xx.") from error
    n_rows = {"read": 0, "refused": 0}

    def read() -> Iterator[str]:
        for path in texts:
            with open_table(
                path, file_format=file_format, encoding=encoding, sheet=sheet, header=header
            ) as table:
                columns = table.text_columns(text_column)
                for row in table:
                    n_rows["refused" if row.problem else "read"] += 1
                    yield row.text(columns)

    docs = map(tokenizer, read())
    found = resources.induce(docs, n_clusters=clusters, max_words=max_words, vowels=vowels.lower())
    if not found.clusters:
        raise ValueError("No word occurs three times. Give more text, ideally a million words.")
    with whole_file(output) as path:
        path.write_text(found.to_json(), "utf-8")
    typer.echo(
        f"Read {counted(n_rows['read'], 'text')} and refused {counted(n_rows['refused'], 'row')}. "
        f"Wrote {counted(len(found.clusters), 'clustered word')} to {output}."
    )
