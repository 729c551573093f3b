"""The experiments of Kaewpitakkun & Shirai 2016, section 4, on public tweets."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from threadpoolctl import threadpool_limits

from spacy_targetsent.corpora.crowdflower import Post, read_posts
from spacy_targetsent.knowledge.adaptation import DEFAULT_PIPELINE, load_parser
from spacy_targetsent.knowledge.features import PostFacts, extract_features
from spacy_targetsent.knowledge.learning import (
    Knowledge,
    TrainingData,
    learn_knowledge,
    training_data,
)
from spacy_targetsent.knowledge.pile import (
    Pile,
    PreparedPost,
    RawPost,
    gather,
    parse_posts,
    vader_label,
)
from spacy_targetsent.knowledge.recipe import DEFAULT, PAPER, Recipe
from spacy_targetsent.knowledge.svm import balanced_rows, fit_svm, train_classifier, vectorise
from spacy_targetsent.labels import NEUTRAL, POSITIVE
from spacy_targetsent.lexicon.lexicon import Lexicon, sentiwordnet
from spacy_targetsent.names.finding import Mention, NameFinder
from spacy_targetsent.neural.model import SentimentModel, bundled_model
from spacy_targetsent.scores.metrics import label_scores, most_likely

TARGETS = {
    "crowdflower-airline": ("@united", "@USAirways", "@AmericanAir", "@SouthwestAir", "@JetBlue"),
    "crowdflower-gop": ("Trump",),
    "crowdflower-brands": ("iPad", "Google"),
}
# The paper's systems and their features. SVM-SS alone learns from VADER's labels as they are.
SVMS = {
    "SVM-SS": ("words",),
    "SVM-Our": ("words",),
    "SVM-Our_Sen": ("words", "on-target"),
    "SVM-Our_Usr": ("words", "author"),
    "SVM-Our_All": ("words", "on-target", "author"),
    "Unweighted": ("words", "lexicon"),
}
ABLATIONS: dict[str, dict[str, Any]] = {
    "No extended targets": {"related": ()},
    "No competitors": {"competitors": ()},
    "No add-on lexicon": {"add_on": Lexicon()},
}
VADER, BUNDLED, ADAPTED = "VADER", "Bundled model", "Default recipe"
TWO_STEP = " in two steps"
SUBJECTIVITY, POLARITY = "subjectivity", "polarity"


@dataclass
class TargetOutcome:
    """One target's test results."""

    corpus: str
    target: str
    gold: list[str]
    # The paper recipe's posts, before and after cleaning.
    n_naming: int = 0
    n_training: int = 0
    n_authors: int = 0
    # The mean number of other posts by a test post's author.
    n_other_posts: float = 0.0
    predictions: dict[str, list[str]] = field(default_factory=dict)
    probabilities: dict[str, np.ndarray] = field(default_factory=dict)
    # Macro-F1 by task and system.
    binary_f: dict[tuple[str, str], float] = field(default_factory=dict)
    knowledge: dict[str, Knowledge] = field(default_factory=dict)


class _Data(NamedTuple):
    knowledge: Knowledge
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
    """One target. Every system shares one parse and one encoding of each text."""

    def __init__(
        self, target: str, nlp: Language, model: SentimentModel | None, threads: int | None
    ) -> None:
        self.target = target
        self.finder = _RememberingFinder([target])
        self._make_finder = cache(_RememberingFinder)
        self.nlp, self.model, self.threads = nlp, model, threads
        self._parsed: dict[str, PreparedPost] = {}

    def parse(self, texts: Sequence[str]) -> list[PreparedPost]:
        matcher: Any = self.nlp.get_pipe("target_matcher")
        matcher.targets = self.finder
        new = [text for text in dict.fromkeys(texts) if text not in self._parsed]
        parsed = parse_posts(new, self.nlp, self.model, self.threads)
        self._parsed.update(zip(new, parsed, strict=True))
        return [self._parsed[text] for text in texts]

    def run(self, corpus: str, posts: Sequence[RawPost], judged: Sequence[Post]) -> TargetOutcome:
        """Learn from `posts`, which carry no label, and predict the judged ones."""
        test = [post for post in judged if self._is_judged(post)]
        outcome = TargetOutcome(corpus, self.target, [str(post.sentiment) for post in test])
        outcome.predictions[VADER] = list(
            map(vader_label, self.parse([post.text for post in test]))
        )
        naming = [post for post in posts if self.finder.find(post.text)]

        data = self._data(gather(naming, self.finder, self.parse, DEFAULT), DEFAULT, test)
        outcome.knowledge["default"] = data.knowledge
        outcome.probabilities[BUNDLED] = np.array([post.model_probs for post in data.test])
        outcome.probabilities[ADAPTED] = _predict(data, DEFAULT)
        for system, probabilities in outcome.probabilities.items():
            outcome.predictions[system] = most_likely(probabilities)
        self._run_paper(gather(naming, self.finder, self.parse, PAPER), test, outcome)
        return outcome

    def _run_paper(self, pile: Pile, test: Sequence[Post], outcome: TargetOutcome) -> None:
        ours = self._data(pile, PAPER, test)
        outcome.knowledge["paper"] = ours.knowledge
        outcome.n_naming, outcome.n_training = pile.n_naming, len(pile.training)
        outcome.n_authors = len(pile.authors.labels)
        outcome.n_other_posts = float(np.mean([sum(post.author_counts) for post in ours.test]))
        unconverted = ours._replace(
            training=ours.training._replace(labels=ours.training.first_labels)
        )
        for system, features in SVMS.items():
            if "author" in features and not outcome.n_authors:
                continue
            data = unconverted if system == "SVM-SS" else ours
            recipe = replace(PAPER, features=features)
            outcome.predictions[system] = most_likely(_predict(data, recipe))
            two_steps = _predict(data, replace(recipe, steps=2))
            outcome.predictions[system + TWO_STEP] = most_likely(two_steps)
            for task in (SUBJECTIVITY, POLARITY):
                outcome.binary_f[task, system] = _binary_f(task, data, outcome.gold, recipe)
        recipe = replace(PAPER, features=SVMS["SVM-Our_Sen"])
        for name, removed in ABLATIONS.items():
            data = self._data(pile, recipe, test, replace(ours.knowledge, **removed))
            outcome.predictions[name] = most_likely(_predict(data, recipe))

    def _data(
        self, pile: Pile, recipe: Recipe, test: Sequence[Post], knowledge: Knowledge | None = None
    ) -> _Data:
        knowledge = knowledge or learn_knowledge(pile, recipe, sentiwordnet(), "en")[0]
        remembering = replace(knowledge, make_finder=self._make_finder)
        facts = [
            remembering.facts(
                parsed, pile.authors.other_posts(post.author, post.text), recipe.negation
            )
            for post, parsed in zip(test, self.parse([post.text for post in test]), strict=True)
        ]
        return _Data(knowledge, training_data(pile, remembering, recipe), facts)

    def _is_judged(self, post: Post) -> bool:
        return bool(post.sentiment and self.target in post.names and self.finder.find(post.text))


def run_experiments(
    data: Path, *, test: bool, workers: int, on_progress: Callable[[int, int], None]
) -> tuple[list[TargetOutcome], Knowledge]:
    """Every target's outcome, and the iPhone's terms. Parsing takes one core, hence processes."""
    pool = ProcessPoolExecutor(workers, initializer=threadpool_limits, initargs=(1,))
    try:
        # The longest job goes first.
        iphone = pool.submit(iphone_knowledge, data)
        runs = []
        for corpus, targets in TARGETS.items():
            rows = split_corpus(data, corpus, test=test)
            runs += [pool.submit(_run_target, corpus, target, *rows) for target in targets]
        jobs: list[Future] = [iphone, *runs]
        for done, job in enumerate(as_completed(jobs), 1):
            job.result()
            on_progress(done, len(jobs))
        return [run.result() for run in runs], iphone.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run_target(
    corpus: str, target: str, posts: list[RawPost], judged: list[Post]
) -> TargetOutcome:
    experiment = Experiment(target, load_parser(DEFAULT_PIPELINE), bundled_model(), 1)
    return experiment.run(corpus, posts, judged)


def split_corpus(data: Path, corpus: str, *, test: bool) -> tuple[list[RawPost], list[Post]]:
    """Unlabelled posts, and posts to score: the test rows, or every fourth of the others."""
    posts = read_posts(data, corpus, test=False)
    if test:
        judged = read_posts(data, corpus, test=True)
    else:
        judged, posts = posts[::4], [post for i, post in enumerate(posts) if i % 4]
    unlabelled = [RawPost(_with_links(post.text), post.author) for post in posts]
    return unlabelled, [post._replace(text=_with_links(post.text)) for post in judged]


def iphone_knowledge(data: Path) -> Knowledge:
    """The default recipe's terms for the pooled iPhone tweets. They do not depend on the model."""
    nlp = load_parser(DEFAULT_PIPELINE)
    # Terms are words as written.
    nlp.disable_pipe("lemmatizer")
    experiment = Experiment("iPhone", nlp, None, None)
    recipe = replace(DEFAULT, labeller="vader")
    pile = gather(list(_iphone_posts(data)), experiment.finder, experiment.parse, recipe)
    return learn_knowledge(pile, recipe, sentiwordnet(), "en", add_on=Lexicon())[0]


def _iphone_posts(data: Path) -> Iterator[RawPost]:
    for year, text, author in (("2022", "text", "author_id"), ("2023", "TweetText", "Username")):
        folder = data / f"unlabelled-iphone-{year}"
        for path in sorted(path for path in folder.iterdir() if path.suffix == ".csv"):
            with path.open(encoding="utf-8", newline="") as file:
                yield from (RawPost(row[text] or "", row[author]) for row in csv.DictReader(file))


def _with_links(text: str) -> str:
    # The brand tweets have a placeholder where each URL was.
    return text.replace("{link}", "http://t.co/link")


def _predict(data: _Data, recipe: Recipe) -> np.ndarray:
    return train_classifier(data.training, recipe).predict(data.test)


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
