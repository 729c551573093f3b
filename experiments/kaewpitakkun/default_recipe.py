"""What a user gains from `adapt`: its default recipe beside the bundled model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spacy_targetsent.knowledge.adaptation import adapt
from spacy_targetsent.knowledge.pile import parse_posts
from spacy_targetsent.scores.metrics import calibration_error, most_likely

from ..result_table import ResultTable
from .cases import Case
from .outcomes import TargetOutcome, accuracy, accuracy_gain, cell, gain, lists_table, macro_f

BUNDLED, ADAPTED = "Bundled model", "Default recipe"


@dataclass
class AdaptedOutcome(TargetOutcome):
    lang: str = "en"
    n_posts: int = 0
    probabilities: dict[str, np.ndarray] = field(default_factory=dict)


def run_default_recipe(case: Case, threads: int | None) -> AdaptedOutcome:
    """Both systems give a post one label toward the target, from the mean over its mentions."""
    adapted = adapt(case.posts, case.target, case.aliases, threads=threads)
    svm: Any = adapted.nlp.get_pipe("target_svm")
    svm.threads = threads
    texts = [post.text for post in case.judged]
    mentions = (doc.spans["targets"][0]._.sentiment_probs for doc in adapted.nlp.pipe(texts))
    probabilities = {ADAPTED: np.array([list(probs.values()) for probs in mentions])}
    with adapted.nlp.select_pipes(enable="target_matcher"):
        parsed = parse_posts(texts, adapted.nlp, svm.model, threads)
        probabilities[BUNDLED] = np.array([post.model_probs for post in parsed])
    predictions = {system: most_likely(rows) for system, rows in probabilities.items()}
    return AdaptedOutcome(
        *(case.target, case.gold, adapted.knowledge, predictions),
        *(str(adapted.nlp.lang), adapted.n_distinct, probabilities),
    )


def default_tables(outcomes: Sequence[AdaptedOutcome]) -> Iterator[ResultTable]:
    groups = [(outcome.target, [outcome]) for outcome in outcomes]
    for lang, name in (("en", "English"), ("es", "Spanish")):
        if own := [outcome for outcome in outcomes if outcome.lang == lang]:
            groups.append((f"**Mean: {name}**", own))
    groups.append((f"**Mean of {len(outcomes)}**", list(outcomes)))
    errors = [
        f"{system.lower()} {_calibration(outcomes, system):.3f}" for system in (BUNDLED, ADAPTED)
    ]
    yield ResultTable(
        "Beside the bundled model",
        ["Target", "Posts", "Test posts", BUNDLED, ADAPTED, "Macro-F1 gain", "Accuracy gain"],
        [
            [
                name,
                f"{sum(outcome.n_posts for outcome in group):,}",
                f"{sum(len(outcome.gold) for outcome in group):,}",
                *(cell(group, system, macro_f, accuracy) for system in (BUNDLED, ADAPTED)),
                gain(group, ADAPTED, BUNDLED, macro_f),
                accuracy_gain(group, ADAPTED, BUNDLED),
            ]
            for name, group in groups
        ],
        [f"Expected calibration error over all test posts: {', '.join(errors)}."],
        "Macro-F1 / accuracy, and the gains in points. The margin is that of a 95% interval.",
    )
    learned = [(outcome.target, outcome.knowledge) for outcome in outcomes]
    yield lists_table("The default recipe's lists", learned)


def _calibration(outcomes: Sequence[AdaptedOutcome], system: str) -> float:
    gold = [label for outcome in outcomes for label in outcome.gold]
    return calibration_error(gold, np.concatenate([o.probabilities[system] for o in outcomes]))
