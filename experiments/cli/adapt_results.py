"""`python -m experiments adapt-results`, `adapt-paper` and `adapt-growth`."""

from collections.abc import Iterable
from typing import Annotated

import typer

from spacy_targetsent.cli import options
from spacy_targetsent.cli.console import progress_bar

from ..result_table import ResultTable


def adapt_results(
    data: options.DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The rows to score.")] = False,
    threads: options.Threads = None,
) -> None:
    """Score adapt's default recipe beside the bundled model, and show its lists."""
    from ..kaewpitakkun.cases import CROWD_TARGETS, crowd_case
    from ..kaewpitakkun.default_recipe import default_tables, run_default_recipe

    targets = [(corpus, target) for corpus, own in CROWD_TARGETS.items() for target in own]
    outcomes = []
    with progress_bar("Targets") as show:
        for corpus, target in targets:
            outcomes.append(
                run_default_recipe(crowd_case(data, corpus, target, test=test), threads)
            )
            show(len(outcomes), len(targets))
    _print(default_tables(outcomes))


def adapt_paper(
    data: options.DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The targets to score.")] = False,
) -> None:
    """Run the experiments of Kaewpitakkun & Shirai 2016, and print its tables."""
    from spacy_targetsent.knowledge.adaptation import ENGLISH_PARSER, load_parser

    from ..kaewpitakkun.cases import PAPER_TARGETS, background_posts, labels_toward, paper_case
    from ..kaewpitakkun.protocol import WHOLE_TWEET, Experiment
    from ..kaewpitakkun.tables import paper_tables
    from ..kaewpitakkun.whole_tweet import WholeTweetClassifier

    baseline = WholeTweetClassifier(data)
    outcomes = []
    with progress_bar("Targets") as show:
        for target, export in PAPER_TARGETS[test].items():
            case = paper_case(data, target, export)
            outcome = Experiment(case, load_parser(ENGLISH_PARSER)).run(
                background_posts(data, export), labels_toward(data, target, export)
            )
            outcome.predictions[WHOLE_TWEET] = baseline.predict([p.text for p in case.judged])
            outcomes.append(outcome)
            show(len(outcomes), len(PAPER_TARGETS[test]))
    _print(paper_tables(outcomes))


def adapt_growth(
    data: options.DataFolder,
    posts: Annotated[int, typer.Option(min=1000, help="The larger of two sizes.")] = 150_000,
) -> None:
    """Time targetsent adapt on many tweets, and on a tenth of them."""
    from ..kaewpitakkun.growth import growth_table, named_tweets

    _print([growth_table(named_tweets(data, posts))])


def _print(tables: Iterable[ResultTable]) -> None:
    typer.echo("\n\n".join(table.markdown(3) for table in tables))
