"""The experiments of Kaewpitakkun & Shirai 2016, section 4, on one target of the public tweets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from spacy_targetsent.knowledge.features import PostFacts, extract_features
from spacy_targetsent.knowledge.learning import Knowledge, TrainingData, training_data
from spacy_targetsent.knowledge.lexicon import learn_add_on
from spacy_targetsent.knowledge.pile import PreparedPost, RawPost, gather, parse_posts, vader_label
from spacy_targetsent.knowledge.recipe import PAPER, Recipe
from spacy_targetsent.knowledge.relatedness import Relatedness
from spacy_targetsent.knowledge.scoring import target_label
from spacy_targetsent.knowledge.svm import balanced_rows, fit_svm, train_classifier, vectorise
from spacy_targetsent.knowledge.terms import PaperTerms, nouns_of
from spacy_targetsent.knowledge.user_names import UserNames
from spacy_targetsent.labels import NEUTRAL, POSITIVE
from spacy_targetsent.lexicon.lexicon import Lexicon, sentiwordnet
from spacy_targetsent.names.finding import Mention, NameFinder
from spacy_targetsent.scores.metrics import label_scores, most_likely

from .cases import Case
from .outcomes import TargetOutcome

WHOLE_TWEET, VADER = "Sentiment140", "VADER"
SS, OUR, SEN, USR, ALL = "SVM-SS", "SVM-Our", "SVM-Our_Sen", "SVM-Our_Usr", "SVM-Our_All"
# Variants of SVM-Our_Sen.
TWO_STEPS, UNWEIGHTED, UNSAMPLED = "Two steps", "No distance weights", "No balancing sample"
NO_RELATED, NO_COMPETITORS = "No extended targets", "No competitors"
NO_LEXICON, AS_WRITTEN = "No add-on lexicon", "Lists as written"
SUBJECTIVITY, POLARITY = "subjectivity", "polarity"

_SEN = replace(PAPER, features=("words", "on-target"))
_WORDS = replace(PAPER, features=("words",))
_RECIPES = {
    OUR: _WORDS,
    SEN: _SEN,
    USR: replace(PAPER, features=("words", "author")),
    ALL: PAPER,
    TWO_STEPS: replace(_SEN, steps=2),
    UNWEIGHTED: replace(PAPER, features=("words", "lexicon")),
    UNSAMPLED: replace(_SEN, balance="weight"),
}
# Every noun with a PMI above 0 is an extended target, and so no competitor.
_AS_WRITTEN = replace(PAPER, word_min_posts=1, competitors_win=False)


class Relabelling(NamedTuple):
    """A post's label from VADER, after Algorithms 1 and 2, and in truth where that is known."""

    before: str
    after: str
    gold: str | None = None


@dataclass
class PaperOutcome(TargetOutcome):
    n_naming: int = 0
    # Of the different nouns and of their uses, the shares that are extended targets.
    extended_shares: tuple[float, float] = (0, 0)
    # In the training posts, and in all of the target's labelled posts.
    training: Counter[Relabelling] = field(default_factory=Counter)
    labelled: Counter[Relabelling] = field(default_factory=Counter)
    # The mean number of other posts by a test post's author.
    n_other_posts: float = 0.0
    # Macro-F1 by task and system.
    binary_f: dict[tuple[str, str], float] = field(default_factory=dict)


class _Data(NamedTuple):
    training: TrainingData
    test: list[PostFacts]


class _RememberingFinder(NameFinder):
    """The systems search the same texts for the same terms."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(names)
        self._find = cache(super().find)

    def find(self, text: str) -> list[Mention]:
        return self._find(text)


class Experiment:
    """One target. Every system shares one parse of each text."""

    def __init__(self, case: Case, nlp: Language) -> None:
        self.case, self.nlp = case, nlp
        matcher: Any = nlp.get_pipe("target_matcher")
        matcher.targets = NameFinder({case.target: case.aliases})
        self.pile = gather(case.posts, matcher.targets, self._parse, PAPER)
        self.test = self._parse([post.text for post in case.judged])
        self._make_finder = cache(_RememberingFinder)

    def run(self, background: Iterable[RawPost], labelled: Mapping[str, str]) -> PaperOutcome:
        """`labelled` has the texts, with their labels, on which the two algorithms are checked."""
        pile, users = self.pile, UserNames(self.pile)
        relatedness = Relatedness([s.raw for s in pile.samples], (), background, pile.lang)
        add_on = Lexicon.from_scores(learn_add_on(pile.training, sentiwordnet(), PAPER, users))

        def learn(recipe: Recipe) -> Knowledge:
            terms = PaperTerms(pile.samples, relatedness, recipe, users).learn()
            return Knowledge(sentiwordnet(), add_on, *terms, self._make_finder)

        knowledge = learn(PAPER)
        ours = self._data(knowledge)
        outcome = self._described(knowledge, ours, labelled)
        unconverted = ours._replace(
            training=ours.training._replace(labels=ours.training.first_labels)
        )
        outcome.predictions = {
            VADER: [*map(vader_label, self.test)],
            SS: _predict(unconverted, _WORDS),
        }
        for system, recipe in _RECIPES.items():
            if pile.authors.labels or "author" not in recipe.features:
                outcome.predictions[system] = _predict(ours, recipe)
        for task in (SUBJECTIVITY, POLARITY):
            outcome.binary_f[task, SS] = _binary_f(task, unconverted, outcome.gold, _WORDS)
            outcome.binary_f[task, SEN] = _binary_f(task, ours, outcome.gold, _SEN)
        for system, lists in {
            NO_RELATED: replace(knowledge, related=()),
            NO_COMPETITORS: replace(knowledge, competitors=()),
            NO_LEXICON: replace(knowledge, add_on=Lexicon()),
            AS_WRITTEN: learn(_AS_WRITTEN),
        }.items():
            outcome.predictions[system] = _predict(self._data(lists), _SEN)
        return outcome

    def _parse(self, texts: Sequence[str]) -> list[PreparedPost]:
        return list(parse_posts(texts, self.nlp, None, None))

    def _data(self, knowledge: Knowledge) -> _Data:
        facts = [
            knowledge.facts(parsed, self.pile.authors.other_posts(post.author, post.text), PAPER)
            for post, parsed in zip(self.case.judged, self.test, strict=True)
        ]
        return _Data(training_data(self.pile, knowledge, PAPER), facts)

    def _described(
        self, knowledge: Knowledge, data: _Data, labelled: Mapping[str, str]
    ) -> PaperOutcome:
        # Without the finders, which remember every text.
        lists = replace(knowledge, make_finder=NameFinder)
        outcome = PaperOutcome(self.case.target, self.case.gold, lists, n_naming=self.pile.n_naming)
        nouns = Counter(noun for sample in self.pile.samples for noun in nouns_of(sample.parsed))
        n_uses = sum(nouns[term] for term in knowledge.related)
        outcome.extended_shares = len(knowledge.related) / len(nouns), n_uses / nouns.total()
        outcome.n_other_posts = float(np.mean([sum(post.author_counts) for post in data.test]))
        outcome.training.update(map(Relabelling, data.training.first_labels, data.training.labels))
        for parsed, gold in zip(self._parse(list(labelled)), labelled.values(), strict=True):
            before, words = vader_label(parsed), knowledge.facts(parsed, (), PAPER).words
            after = target_label(before, words, PAPER.neutral_threshold, PAPER.invert_threshold)
            outcome.labelled[Relabelling(before, after, gold)] += 1
        return outcome


def _predict(data: _Data, recipe: Recipe) -> list[str]:
    return most_likely(train_classifier(data.training, recipe).predict(data.test))


def _binary_f(task: str, data: _Data, gold: Sequence[str], recipe: Recipe) -> float:
    """Section 4.2.2. Training data is balanced, and for subjectivity so is the test data."""

    def examples(posts: list[PostFacts], labels: Sequence[str], balance: bool) -> tuple[list, list]:
        pairs = [
            (post, label != NEUTRAL if task == SUBJECTIVITY else label == POSITIVE)
            for post, label in zip(posts, labels, strict=True)
            if task == SUBJECTIVITY or label != NEUTRAL
        ]
        if balance:
            pairs = [pairs[row] for row in balanced_rows([y for _, y in pairs], recipe.seed)]
        return [post for post, _ in pairs], [y for _, y in pairs]

    posts, classes = examples(data.training.posts, data.training.labels, True)
    vectoriser, matrix = vectorise(posts, recipe.features)
    svm = fit_svm(matrix, np.array(classes), recipe).svm
    posts, classes = examples(data.test, gold, task == SUBJECTIVITY)
    predicted = svm.predict(
        vectoriser.transform(extract_features(p, recipe.features) for p in posts)
    )
    return label_scores(list(map(str, classes)), list(map(str, predicted)), ("False", "True"))[
        "macro_f"
    ]
