"""`python -m experiments behaviour`: the behavioural tables of docs/results.md."""

import string
from collections.abc import Callable
from itertools import compress
from operator import attrgetter
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from spacy_targetsent.cli.console import aligned_table, percent
from spacy_targetsent.cli.score import Model

from ..behaviour import SlotResult, found_rightly, label_slots, read_names, read_sentences

_CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "UPPER CASE": str.upper,
    "Title Case": string.capwords,
    "lower case": str.lower,
}
_COLUMNS = ["Sentences", "Targets", "Accuracy", "Labels changed by another name, %"]


def behaviour(
    folder: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="Has names, dev and test.tsv.")
    ],
    test: Annotated[bool, typer.Option("--test/--dev", help="The sentences to use.")] = False,
    model: Model = None,
) -> None:
    """Score a model on sentences filled with different names, by kind and by group of names."""
    names = read_names(folder / "names.tsv")
    sentences = read_sentences(folder / ("test.tsv" if test else "dev.tsv"), names)
    results = label_slots(sentences, names, model)
    by_kind = [*_rows_by("sentence.kind", results), _row("all", results)]
    typer.echo(aligned_table(["Kind", *_COLUMNS], by_kind) + "\n")
    typer.echo(aligned_table(["Names", *_COLUMNS], _rows_by("group", results)) + "\n")

    found = {title: found_rightly(sentences, names, model, case) for title, case in _CASES.items()}
    usual = found["as written"]
    rows = [
        [title, percent(mean(right)), percent(sum(compress(right, usual)) / max(1, sum(usual)))]
        for title, right in found.items()
    ]
    typer.echo(aligned_table(["From raw text", "Name and label right", "Right answers kept"], rows))


def _rows_by(attribute: str, results: list[SlotResult]) -> list[list[object]]:
    key = attrgetter(attribute)
    titles = dict.fromkeys(map(key, results))
    return [_row(title, [slot for slot in results if key(slot) == title]) for title in titles]


def _row(title: str, slots: list[SlotResult]) -> list[object]:
    return [
        title,
        len({slot.sentence for slot in slots}),
        len(slots),
        percent(mean(slot.accuracy for slot in slots)),
        percent(mean(slot.changed for slot in slots)),
    ]
