"""The commands of `python -m experiments`."""

import typer

from spacy_targetsent.cli.data import convert
from spacy_targetsent.cli.main import run
from spacy_targetsent.cli.score import score

from .adapt_results import adapt_growth, adapt_paper, adapt_results
from .measure_behaviour import behaviour
from .measure_model import benchmark, faithfulness
from .measure_report import report_quality
from .measure_speed import interfaces, timings
from .measure_training import mitchell, tagger_speed
from .measure_tuning import tuning_gains
from .usual_forms import usual_forms
from .word_tables import word_tables
from .workflow import PROGRAM, fingerprint, hardware, publish, record, reference, spacy_scores

app = typer.Typer(
    help="Measure the product, and write the tables of its docs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    convert,
    score,
    behaviour,
    benchmark,
    timings,
    interfaces,
    report_quality,
    faithfulness,
    adapt_results,
    adapt_paper,
    adapt_growth,
    word_tables,
    usual_forms,
    mitchell,
    tagger_speed,
    tuning_gains,
    spacy_scores,
    hardware,
    fingerprint,
    record,
    publish,
    reference,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    run(app, PROGRAM, arguments)
