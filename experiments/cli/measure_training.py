"""The experiments behind the docs on training, and the tagger's results."""

import json
import random
import time
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_targetsent.cli import options
from spacy_targetsent.cli.console import aligned_table, chosen

_Output = Annotated[Path, typer.Option(help="A folder for results, which later runs reuse.")]
_LANGUAGES = ["es", "en"]


def mitchell(
    data: options.DataFolder,
    output: _Output,
    lang: Annotated[list[str] | None, typer.Option(help="es or en; by default both.")] = None,
    fold: Annotated[list[int] | None, typer.Option(help="By default all but fold 3.")] = None,
    task: Annotated[list[str] | None, typer.Option(help="sentiment or subjectivity.")] = None,
    strategy: Annotated[list[str] | None, typer.Option(help="joint, pipe or coll.")] = None,
    objective: Annotated[str, typer.Option(help="likelihood or risk.")] = "likelihood",
    epochs: Annotated[int, typer.Option(min=1)] = 4,
    transformer: Annotated[
        str | None, typer.Option(help="A model's name or folder, to read in place of features.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A model's name or folder, to read frozen beside features.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Models to train at a time.")] = 2,
    summary: Annotated[bool, typer.Option(help="Print one table, with a row a variant.")] = False,
    gain: Annotated[
        bool, typer.Option(help="As --summary, with the gain over features and likelihood.")
    ] = False,
) -> None:
    """Cross-validate target_tagger and print the tables of Mitchell et al. 2013.

    Options that choose languages, folds, tasks and strategies can be repeated.
    """
    from ..mitchell.protocol import DEV_FOLD, FOLDS, Job, read_results, run_jobs
    from ..mitchell.tables import ALPHA, STRATEGIES, make_tables, summary_table

    folds = chosen("fold", fold or [n for n in FOLDS if n != DEV_FOLD], list(FOLDS))
    chosen("objective", [objective], ["likelihood", "risk"])
    if transformer and encoder:
        raise ValueError("Give either --transformer or --encoder, not both.")
    choices = product(
        chosen("lang", lang, _LANGUAGES),
        folds,
        chosen("task", task, ["sentiment", "subjectivity"]),
        chosen("strategy", strategy, list(STRATEGIES)),
    )
    jobs = [Job(*choice, objective, epochs, transformer, encoder) for choice in choices]
    defaults = [job.default() for job in jobs if gain]
    for job in run_jobs(data, output, list(dict.fromkeys(jobs + defaults)), workers):
        typer.echo(f"Finished {job.path(output).stem}.", err=True)

    by_task = read_results(output, jobs)
    if summary or gain:
        typer.echo(aligned_table(*summary_table(by_task, read_results(output, defaults))))
        if encoder:
            slowest = max(json.loads(job.path(output).read_text())["seconds"] for job in jobs)
            typer.echo(f"\nThe slowest fold trained in {slowest:.0f} s of CPU time.")
        return
    typer.echo(f"Means over folds {', '.join(map(str, folds))}; published figures in brackets.")
    typer.echo(f"A star marks p < {ALPHA} in a paired t-test across folds.")
    for table in make_tables(by_task):
        typer.echo("\n" + table.markdown(3))


def tagger_speed(
    data: options.DataFolder,
    output: _Output,
    n_texts: Annotated[int, typer.Option("--texts", min=1, help="Tweets to tag.")] = 10_000,
) -> None:
    """Time the default target_tagger: training on nine folds, then tagging unlabelled tweets."""
    from spacy_targetsent.corpora.raw_text import read_raw_texts

    from ..mitchell.protocol import DEV_FOLD, Job, lexicon_pipeline, open_folder, train

    open_folder(output)
    rows = []
    for lang in _LANGUAGES:
        trained, seconds = train(data, output, Job(lang, DEV_FOLD))
        nlp = lexicon_pipeline(data, lang)
        tagger = nlp.add_pipe("target_tagger", source=trained)
        docs: Any = read_raw_texts(data, lang)
        docs = random.Random(0).sample(docs, min(n_texts, len(docs)))
        stages: list[Any] = [nlp.tokenizer, nlp.get_pipe("target_lexicon"), tagger]
        times = []
        for stage in stages:
            started = time.perf_counter()
            docs = list(stage.pipe(docs, batch_size=nlp.batch_size))
            times.append(time.perf_counter() - started)
        rows.append(
            [lang, f"{seconds:.0f}", *(f"{len(docs) / t:,.0f}" for t in (times[-1], sum(times)))]
        )
    header = ["", "training, s", "tagger, tweets/s", "with tokenizer and lexicon"]
    typer.echo(aligned_table(header, rows))
