"""`python -m experiments word-tables`."""

from pathlib import Path
from typing import Annotated

import typer


def word_tables(
    data: Annotated[Path, typer.Argument(help="The folder of public data.")],
    output: Annotated[Path, typer.Argument(help="The folder to write the tables to.")],
) -> None:
    """Rebuild the bundled SentiWordNet and word frequency tables."""
    from spacy_targetsent.lexicon.lexicon import SENTIWORDNET_TABLE
    from spacy_targetsent.lexicon.words import frequency_table

    from .. import word_tables as tables

    try:
        from wordfreq import get_frequency_dict
    except ImportError as error:
        raise ValueError("This command needs wordfreq: pip install wordfreq") from error

    lines = list(tables.sentiwordnet_lines(data / "lexicons" / "SentiWordNet_3.0.0.txt"))
    output.mkdir(parents=True, exist_ok=True)
    tables.write_table(output / SENTIWORDNET_TABLE.name, lines)
    for lang in tables.FREQUENCY_LANGUAGES:
        frequencies = get_frequency_dict(lang)
        tables.write_table(output / frequency_table(lang).name, tables.frequency_lines(frequencies))
