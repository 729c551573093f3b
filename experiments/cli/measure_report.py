"""`python -m experiments report-quality`."""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from spacy_targetsent.cli.analyze import analyze
from spacy_targetsent.cli.console import aligned_table
from spacy_targetsent.cli.options import DataFolder
from spacy_targetsent.cli.results import open_results
from spacy_targetsent.report.results import ColumnChoices
from spacy_targetsent.report.store import Counting

from ..report_quality import (
    labelled_posts,
    score_themes,
    simulate_checks,
    split_off_labels,
    whole_check,
)

_CHECK_SIZE, _N_CHECKS = 200, 200


def report_quality(
    data: DataFolder,
    results: Annotated[
        Path | None, typer.Option(help="Where to keep the results, or to find them from before.")
    ] = None,
    details: Annotated[bool, typer.Option(help="Also list every theme.")] = False,
) -> None:
    """Score the report's themes and corrected intervals on the airline tweets."""
    with TemporaryDirectory() as folder:
        posts, results = Path(folder, "posts.csv"), results or Path(folder, "results.csv")
        gold = split_off_labels(data / "crowdflower-airline" / "Tweets.csv", posts)
        if not results.exists():
            analyze([posts], output=results)
        with open_results([results], ColumnChoices(), Counting(), None) as store:
            airlines = labelled_posts(store, gold)
            scores = list(score_themes(store, airlines))
            checks = [whole_check(store, name, labels) for name, labels in airlines.items()]

    header = ["Airline", "Negative posts", "In the ten themes", "Same reason", "Largest themes"]
    rows = [
        [s.target, f"{s.n_negative:,}", f"{s.held:.0%}", f"{s.purity:.0%}"]
        + ["; ".join(name for name, *_ in s.themes[:5])]
        for s in scores
    ]
    held, purity = mean(s.held for s in scores), mean(s.purity for s in scores)
    rows.append(["Mean", "", f"{held:.0%}", f"{purity:.0%}", ""])
    typer.echo(aligned_table(header, rows) + "\n")
    if details:
        rows = [
            [s.target, name, f"{n:,}", reason, f"{share:.0%}"]
            for s in scores
            for name, n, reason, share in s.themes
        ]
        typer.echo(aligned_table(["Airline", "Theme", "Posts", "Reason", "Share"], rows) + "\n")

    rows = []
    for name, targets in {"All airlines": checks, "The largest airline": checks[:1]}.items():
        held, width, held_alone, width_alone, held_by_model = simulate_checks(
            targets, _CHECK_SIZE, _N_CHECKS
        )
        rows.append(
            [
                *(name, f"{held:.1%}", f"±{50 * width:.1f}"),
                *(f"{held_alone:.1%}", f"±{50 * width_alone:.1f}"),
                *(f"{1 - width / width_alone:.0%}", f"{held_by_model:.0%}"),
            ]
        )
    header = [f"{_CHECK_SIZE} checks of", "Corrected: holds", "Margin", "Checks alone: holds"]
    typer.echo(aligned_table([*header, "Margin", "Narrower by", "Model alone: holds"], rows))
