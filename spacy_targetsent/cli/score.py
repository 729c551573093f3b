"""`targetsent dev score`: a model's accuracy on the labelled posts and the public corpora."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import numpy as np
import typer

from ..components.target_sentiment import TargetSentiment
from ..corpora import suite
from ..corpora.catalogue import CORPORA, SUITE, Split, read_split
from ..corpora.post_scores import score_posts, subject_agreement, unseen_reviews
from ..corpora.posts import read_labelled_posts, read_post_names
from ..labels import NEGATIVE, POSITIVE, SENTIMENTS
from ..neural.storage import BUNDLED_LANGUAGES
from ..scores.metrics import calibration_error
from .console import aligned_table, percent
from .options import DataFolder

Model = Annotated[str | None, typer.Option(help="A model folder, in place of the bundled one.")]


def score(
    data: DataFolder,
    test: Annotated[bool, typer.Option("--test/--dev", help="The split to score.")] = False,
    model: Model = None,
) -> None:
    """Score a model on the posts, the rated reviews and every corpus."""
    split: Split = "test" if test else "dev"
    tables = [_posts_table(data, split, model), *_corpus_tables(data, split, model)]
    if TargetSentiment(model=model).open_model().finds_aspects:
        tables.append(_reviews_table(data, split, model))
    typer.echo("\n\n".join(tables))


def _posts_table(data: Path, split: Split, model: str | None) -> str:
    rows = []
    for lang in BUNDLED_LANGUAGES:
        posts = [post for post in read_labelled_posts(data, split) if post.lang == lang]
        given = suite.predict_gold_spans(read_post_names(data, split, lang), lang, model)
        shares = [given.scores()["macro_f"], *score_posts(posts, lang, model)]
        rows.append([lang, len(posts), *map(percent, shares), _points(given.net_error())])
    header = ["Posts", "Texts", "Macro-F1, given names", "Name + sentiment F1", "Aspect F1"]
    return aligned_table([*header, "Right owner", "Left unscored", "Net error"], rows)


def _reviews_table(data: Path, split: Split, model: str | None) -> str:
    rows = []
    for source, reviews in unseen_reviews(data, split).items():
        if reviews:
            shares = subject_agreement(reviews, model)
            rows.append(
                [source, len(reviews), *(percent(shares[x]) for x in ("all", NEGATIVE, POSITIVE))]
            )
    return aligned_table(["Reviews", "Texts", "Agreement", "1 or 2 stars", "4 or 5 stars"], rows)


def _corpus_tables(data: Path, split: Split, model: str | None) -> list[str]:
    corpora = read_split(data, split)
    outcomes = {
        name: suite.predict_gold_spans(corpus, CORPORA[name].lang, model)
        for name, corpus in corpora.items()
    }
    vader = {name: suite.vader_macro_f(corpus) for name, corpus in corpora.items()}
    rows = []
    for name, outcome in outcomes.items():
        scores = outcome.scores()
        shares = [
            vader[name],
            scores["macro_f"],
            scores["acc"],
            *(scores["per_type"][x]["f"] for x in SENTIMENTS),
        ]
        rows.append([name, len(outcome.gold), *map(percent, shares), _points(outcome.net_error())])
    header = ["Corpus", "Targets", "VADER macro-F1", "Macro-F1", "Accuracy"]
    header += [f"F1 {label}" for label in SENTIMENTS] + ["Net error"]

    in_suite = [outcome for name, outcome in outcomes.items() if name in SUITE]
    pooled_gold = [label for outcome in in_suite for label in outcome.gold]
    pooled = np.concatenate([outcome.probabilities for outcome in in_suite])
    figures = {
        f"Suite mean macro-F1 ({len(in_suite)} sets)": percent(
            mean(outcome.scores()["macro_f"] for outcome in in_suite)
        ),
        "The same for VADER": percent(mean(f for name, f in vader.items() if name in SUITE)),
        **{
            f"mitchell-{lang}, span + sentiment F1 from raw text": percent(
                suite.mitchell_span_f(corpora[f"mitchell-{lang}"], lang, model)
            )
            for lang in ("en", "es")
        },
        "Expected calibration error, pooled suite": f"{calibration_error(pooled_gold, pooled):.3f}",
    }
    return [aligned_table(header, rows), aligned_table(["Measure", "Value"], figures.items())]


def _points(share: float) -> str:
    return f"{100 * share:+.1f}"
