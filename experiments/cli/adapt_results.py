"""`python -m experiments adapt-results`."""

from typing import Annotated

import typer

from spacy_targetsent.cli import options
from spacy_targetsent.cli.console import progress_bar

# Each holds a parser and the model. More would only wait for the iPhone posts.
_MAX_WORKERS = 4


def adapt_results(
    data: options.DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The rows to score.")] = False,
    threads: options.Threads = None,
) -> None:
    """Run the adaptation paper's experiments, and print its tables as Markdown."""
    from spacy_targetsent.neural.model import default_threads

    from ..kaewpitakkun.protocol import run_experiments
    from ..kaewpitakkun.tables import result_tables

    workers = min(threads or default_threads(), _MAX_WORKERS)
    with progress_bar("Targets") as show:
        outcomes, iphone = run_experiments(data, test=test, workers=workers, on_progress=show)
    typer.echo("\n\n".join(table.markdown(2) for table in result_tables(outcomes, iphone)))
