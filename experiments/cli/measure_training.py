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
    workers: Annotated[int, typer.Option(min=1, help="Models to train at a time.")] = 2,
    summary: Annotated[bool, typer.Option(help="Print one table, with a row a variant.")] = False,
) -> None:
    """Cross-validate target_tagger and print the tables of Mitchell et al. 2013.

    Options that choose languages, folds, tasks and strategies can be repeated.
    """
    from ..mitchell.protocol import DEV_FOLD, FOLDS, Job, run_jobs
    from ..mitchell.tables import ALPHA, STRATEGIES, make_tables, summary_table

    folds = chosen("fold", fold or [n for n in FOLDS if n != DEV_FOLD], list(FOLDS))
    chosen("objective", [objective], ["likelihood", "risk"])
    choices = product(
        chosen("lang", lang, _LANGUAGES),
        folds,
        chosen("task", task, ["sentiment", "subjectivity"]),
        chosen("strategy", strategy, list(STRATEGIES)),
    )
    jobs = [Job(*choice, objective, epochs, transformer) for choice in choices]
    for job in run_jobs(data, output, jobs, workers):
        typer.echo(f"Finished {job.path(output).stem}.", err=True)

    results = {job: json.loads(job.path(output).read_text()) for job in jobs}
    by_task: dict[str, dict[tuple[str, str], list[Any]]] = {}
    for job, result in results.items():
        by_task.setdefault(job.task, {}).setdefault((job.lang, job.strategy), []).append(result)
    if summary:
        typer.echo(aligned_table(*summary_table(by_task)))
        return
    typer.echo(f"Means over folds {', '.join(map(str, folds))}; published figures in brackets.")
    typer.echo(f"A star marks p < {ALPHA} in a paired t-test across folds.")
    for table in make_tables(by_task):
        typer.echo("\n" + table.markdown(3))
    typer.echo(
        f"\nThe slowest model trained in {max(r['seconds'] for r in results.values()):.0f} s."
    )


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
