"""The outcomes of the paper's experiments, beside the figures that it published."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import mean

from spacy_targetsent.labels import NEUTRAL, SENTIMENTS

from ..result_table import ResultTable
from . import protocol as p
from .outcomes import (
    ABSENT,
    accuracy,
    accuracy_gain,
    cell,
    gain,
    lists_table,
    macro_f,
    mcnemar,
    polar_f,
)
from .protocol import PaperOutcome, Relabelling

# The paper's mean F1 and accuracy over its nine targets, or the three that had authors.
_PUBLISHED = {
    p.WHOLE_TWEET: "47.7 / 46.3",
    p.VADER: "64.1 / 55.4",
    p.SS: "66.1 / 58.7",
    p.OUR: "65.9 / 59.8",
    p.SEN: "67.6 / 61.2",
    p.USR: "60.7 / 56.0",
    p.ALL: "62.2 / 57.1",
    p.TWO_STEPS: "66.5 / 59.3",
    p.UNWEIGHTED: "66.1 / –",
    p.NO_RELATED: "66.8 / –",
    p.NO_COMPETITORS: "67.0 / –",
    p.NO_LEXICON: "66.7 / –",
    p.AS_WRITTEN: ABSENT,
    p.UNSAMPLED: ABSENT,
}
# Each pair of systems, with the paper's gains in F1 and in accuracy.
_CLAIMS = {
    "Beats a whole-tweet classifier": (p.SEN, p.WHOLE_TWEET, "+19.9 / +14.9"),
    "Beats the tool that labels its data": (p.SEN, p.VADER, "+3.5 / +5.7"),
    "Beats an SVM on that tool's labels": (p.SEN, p.SS, "+1.5 / +2.5"),
    "Algorithms 1 and 2 help": (p.OUR, p.SS, "-0.2 / +1.1"),
    "On-target features help": (p.SEN, p.OUR, "+1.7 / +1.4"),
    "Distance weights help": (p.SEN, p.UNWEIGHTED, "+1.5 / –"),
    "Extended targets help": (p.SEN, p.NO_RELATED, "+0.8 / –"),
    "Competitors help": (p.SEN, p.NO_COMPETITORS, "+0.6 / –"),
    "The add-on lexicon helps": (p.SEN, p.NO_LEXICON, "+0.9 / –"),
    "One step beats two": (p.SEN, p.TWO_STEPS, "+1.1 / +1.9"),
    "User-aware features help": (p.USR, p.OUR, "+0.9 / +0.3"),
}
_PUBLISHED_BINARY = {p.SUBJECTIVITY: ("60.4", "63.9"), p.POLARITY: ("80.4", "81.8")}


def paper_tables(outcomes: Sequence[PaperOutcome]) -> Iterator[ResultTable]:
    targets = [outcome.target for outcome in outcomes]
    measures = (macro_f, polar_f, accuracy)
    yield _claims(outcomes)
    yield ResultTable(
        "Each system (Tables 2, 3, 7 and 11)",
        ["System", *targets, "Mean", "The paper"],
        [
            [system, *(cell([o], system, *measures) for o in outcomes)]
            + [cell(outcomes, system, *measures), published]
            for system, published in _PUBLISHED.items()
        ],
        introduction="Macro-F1 / F1 over positive and negative / accuracy. The paper's figures are "
        "its mean F1 / accuracy, over three targets for the two systems that use authors.",
    )
    yield _algorithms(outcomes)
    yield ResultTable(
        "Subjectivity and polarity (Tables 5 and 6)",
        ["Task", "System", *targets, "Mean", "The paper"],
        [
            [task.capitalize(), system, *(f"{f:.1f}" for f in (*figures, mean(figures))), published]
            for task, pair in _PUBLISHED_BINARY.items()
            for system, published in zip((p.SS, p.SEN), pair, strict=True)
            for figures in [[100 * outcome.binary_f[task, system] for outcome in outcomes]]
        ],
        introduction="Macro-F1 of two classes of equal size.",
    )
    yield _sizes(outcomes)
    yield lists_table(
        "The paper's lists (Tables 8 to 10)",
        [(outcome.target, outcome.knowledge) for outcome in outcomes],
        "The paper calls related terms extended targets.",
    )


def _claims(outcomes: Sequence[PaperOutcome]) -> ResultTable:
    return ResultTable(
        "The paper's claims",
        ["Claim", "Compared", "The paper", "F1", "Accuracy", "p"],
        [
            [
                claim,
                f"{one}, {other}",
                published,
                gain(group, one, other, polar_f),
                accuracy_gain(group, one, other),
                f"{mcnemar(group, one, other):.3f}",
            ]
            for claim, (one, other, published) in _CLAIMS.items()
            if (group := [outcome for outcome in outcomes if one in outcome.predictions])
        ],
        introduction="The first system's gain over the second in points, as a mean over the "
        "targets: the paper's in F1 / accuracy, and then ours. F1 is over positive and negative, "
        "the margin is that of a 95% interval, and p is from McNemar's exact test.",
    )


def _algorithms(outcomes: Sequence[PaperOutcome]) -> ResultTable:
    def count(posts: Counter[Relabelling], *tests: Callable[[Relabelling], bool]) -> int:
        return sum(n for post, n in posts.items() if all(test(post) for test in tests))

    def share(part: int, whole: int) -> str:
        return f"{part:,} ({part / whole:.0%})" if whole else ABSENT

    algorithms: dict[int, Callable[[Relabelling], bool]] = {
        1: lambda post: post.before != post.after == NEUTRAL,
        2: lambda post: post.before != post.after != NEUTRAL,
    }
    rows = []
    for number, fires in algorithms.items():
        for name, group in (*((o.target, [o]) for o in outcomes), ("**All**", outcomes)):
            training: Counter[Relabelling] = sum((o.training for o in group), Counter())
            labelled: Counter[Relabelling] = sum((o.labelled for o in group), Counter())
            n_fired = count(labelled, fires)
            polar = Counter({post: n for post, n in labelled.items() if post.before != NEUTRAL})
            n_due = sum(
                n for post, n in polar.items() if fires(Relabelling(post.before, str(post.gold)))
            )
            rows.append(
                [
                    *(number, name, share(count(training, fires), training.total())),
                    f"{n_fired:,} of {labelled.total():,}",
                    share(count(labelled, fires, lambda post: post.after == post.gold), n_fired),
                    share(count(labelled, fires, lambda post: post.before == post.gold), n_fired),
                    f"{n_due / max(1, polar.total()):.0%}",
                ]
            )
    return ResultTable(
        "How often the algorithms fire",
        ["Algorithm", "Target", "Training posts", "Labelled posts", "Right", "Was right", "Chance"],
        rows,
        introduction="The posts whose label each algorithm changes. They are checked on all of the "
        "target's labelled posts, in their natural proportions: how many have the right label "
        "after the change, and how many had it before. Chance is how often the same change would "
        "be right on any post that VADER calls positive or negative.",
    )


def _sizes(outcomes: Sequence[PaperOutcome]) -> ResultTable:
    def n_balanced(outcome: PaperOutcome) -> int:
        labels = Counter(post.after for post in outcome.training.elements())
        return len(SENTIMENTS) * min(labels.values())

    return ResultTable(
        "Data (Table 1)",
        ["Target", "Posts", "Cleaned", "Balanced", "Test", "Extended targets", "Author's others"],
        [
            [
                o.target,
                *(f"{n:,}" for n in (o.n_naming, o.training.total(), n_balanced(o), len(o.gold))),
                " / ".join(f"{share:.0%}" for share in o.extended_shares),
                f"{o.n_other_posts:.1f}" if p.USR in o.predictions else ABSENT,
            ]
            for o in outcomes
        ],
        introduction="Cleaning drops retweets, copies, other languages and posts with links. The "
        "extended targets are given as a share of the different nouns / of their uses. The last "
        "column has the mean number of other posts by a test post's author.",
    )
