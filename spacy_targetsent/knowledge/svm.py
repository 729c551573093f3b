"""Training with liblinear (section 4.2)."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.sparse import csr_matrix
from scipy.special import log_softmax, logsumexp, softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from ..labels import NEUTRAL, POSITIVE, SENTIMENTS
from .classifier import Classifier, label_margins
from .features import PostFacts, extract_features
from .learning import TrainingData
from .recipe import Recipe

_C_VALUES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
# Labels are counted smoothly, by probabilities raised to this power, so that close calls are split.
_SHARPNESS = 5
_RESTRAINT = 0.1


class Fitted(NamedTuple):
    svm: Any
    # Each row's margins from the fold that did not train on it; shape (rows, SVMs).
    held_out: np.ndarray


def train_classifier(data: TrainingData, recipe: Recipe, lang: str = "en") -> Classifier:
    posts, labels = data.posts, data.labels
    check_classes(labels, recipe)
    rows = balanced_rows(labels, recipe.seed) if recipe.balance == "sample" else range(len(labels))
    vectoriser, matrix = vectorise((posts[row] for row in rows), recipe.features)
    classes = np.array([SENTIMENTS.index(labels[row]) for row in rows])
    if recipe.steps == 1:
        fits = [fit_svm(matrix, classes, recipe)]
        held_out = fits[0].held_out
    else:
        is_polar = classes != SENTIMENTS.index(NEUTRAL)
        is_positive = classes == SENTIMENTS.index(POSITIVE)
        fits = [
            fit_svm(matrix, is_polar, recipe),
            fit_svm(matrix[is_polar], is_positive[is_polar], recipe),
        ]
        held_out = np.column_stack([fits[0].held_out, fits[1].svm.decision_function(matrix)])
        held_out[is_polar, 1] = fits[1].held_out[:, 0]
    weights = np.vstack([fit.svm.coef_ for fit in fits]).T.round(6)
    names = vectoriser.feature_names_
    classifier = Classifier(
        features=list(recipe.features),
        weights={name: row.tolist() for name, row in zip(names, weights, strict=True) if row.any()},
        biases=np.concatenate([fit.svm.intercept_ for fit in fits]).tolist(),
        scale=_likeliest_scale(label_margins(held_out), classes),
        model_weight=recipe.model_weight,
        negation=recipe.negation,
        comparisons=recipe.comparisons,
        lang=lang,
    )
    if recipe.keep_shares and recipe.model_weight:
        # Every post counts, with margins from an SVM that did not learn from it.
        learned = set(rows)
        unseen = [post for row, post in enumerate(posts) if row not in learned] + data.doubtful
        everything = [posts[row] for row in rows] + unseen
        margins = np.vstack([held_out, classifier.margins(unseen)])
        classifier.label_factors = label_factors(
            classifier.probabilities(everything, margins),
            np.array([post.model_probs for post in everything]),
        )
    return classifier


def label_factors(blended: np.ndarray, of_model: np.ndarray) -> list[float]:
    """Factors for the blend's probabilities that make it give each label as often as the model.

    An SVM that learns from few examples of a label gives it more seldom still. In a blend, it
    would take posts from a target's rare label and add them to its commonest.
    """
    wanted = softmax(_SHARPNESS * np.log(of_model), axis=1).sum(0)
    logits = _SHARPNESS * np.log(blended)

    def objective(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        # Convex, and flat where the counts are equal. The penalty restrains it on a few posts.
        value = logsumexp(logits + shifts, axis=1).sum() - wanted @ shifts
        counts = softmax(logits + shifts, axis=1).sum(0)
        return value + _RESTRAINT * shifts @ shifts / 2, counts - wanted + _RESTRAINT * shifts

    shifts = minimize(objective, np.zeros(len(SENTIMENTS)), jac=True).x
    return np.exp(shifts / _SHARPNESS).round(6).tolist()


def check_classes(labels: Sequence[str], recipe: Recipe) -> None:
    counts = Counter(labels)
    for label in SENTIMENTS:
        if counts[label] < recipe.folds:
            raise ValueError(
                f"{counts[label]} of the {len(labels):,} training posts came out {label}, and each "
                f"class needs {recipe.folds}. Collect more varied posts, or use "
                "`targetsent analyze --target`, which needs no training."
            )


def balanced_rows(labels: Sequence[Any], seed: int) -> list[int]:
    """A random sample with as many rows of each label as the rarest has."""
    by_label = [np.flatnonzero(np.array(labels) == label) for label in sorted(set(labels))]
    random, size = np.random.default_rng(seed), min(map(len, by_label))
    return sorted(int(row) for rows in by_label for row in random.permutation(rows)[:size])


def vectorise(posts: Iterable[PostFacts], groups: Sequence[str]) -> tuple[Any, csr_matrix]:
    vectoriser = DictVectorizer()
    # The weights are saved by name, and must not give away handles and email addresses.
    matrix = vectoriser.fit_transform(
        {name: value for name, value in extract_features(post, groups).items() if "@" not in name}
        for post in posts
    )
    # liblinear takes only 32-bit indices, which this constructor chooses.
    parts = (matrix.data, matrix.indices, matrix.indptr)
    return vectoriser, csr_matrix(parts, shape=matrix.shape)


def fit_svm(matrix: csr_matrix, classes: np.ndarray, recipe: Recipe) -> Fitted:
    """An L2-regularised L2-loss SVM, with the C that does best in cross-validation."""
    choices: Sequence[float] = _C_VALUES
    if len(classes) > recipe.search_posts:
        # The time that a large C takes grows much faster than the number of rows.
        rows = _sampled_rows(classes, recipe)
        choices = [_cross_validate(matrix[rows], classes[rows], choices, recipe)[0]]
    c, held_out = _cross_validate(matrix, classes, choices, recipe)
    return Fitted(_fit(matrix, classes, c, recipe), held_out)


def _sampled_rows(classes: np.ndarray, recipe: Recipe) -> np.ndarray:
    """About `search_posts` rows, with the same share of each class, but one for every fold."""
    random, share = np.random.default_rng(recipe.seed), recipe.search_posts / len(classes)
    by_class = [random.permutation(np.flatnonzero(classes == c)) for c in np.unique(classes)]
    return np.concatenate(
        [rows[: max(recipe.folds, round(share * len(rows)))] for rows in by_class]
    )


def _cross_validate(
    matrix: csr_matrix, classes: np.ndarray, choices: Sequence[float], recipe: Recipe
) -> tuple[float, np.ndarray]:
    """The C with the best mean recall, and its held-out margins.

    Where classes are unequal, as in the first of two steps, plain accuracy can prefer a C so small
    that every post gets the commonest.
    """
    splitter = StratifiedKFold(recipe.folds, shuffle=True, random_state=recipe.seed)
    folds = list(splitter.split(matrix, classes))
    order = np.concatenate([held for _, held in folds]).argsort()
    parts: dict[float, list[np.ndarray]] = {c: [] for c in choices}
    for rest, held in folds:
        seen, unseen = matrix[rest], matrix[held]
        for c in choices:
            svm = _fit(seen, classes[rest], c, recipe)
            parts[c].append(unseen @ svm.coef_.T + svm.intercept_)
    held_out = {c: np.concatenate(margins)[order] for c, margins in parts.items()}

    def mean_recall(c: float) -> float:
        margins = held_out[c]
        predicted = margins.argmax(1) if margins.shape[1] > 1 else margins[:, 0] > 0
        return np.mean([(predicted[classes == label] == label).mean() for label in set(classes)])

    best = max(choices, key=mean_recall)
    return best, held_out[best]


def _fit(matrix: csr_matrix, classes: np.ndarray, c: float, recipe: Recipe) -> LinearSVC:
    weights = "balanced" if recipe.balance == "weight" else None
    svm = LinearSVC(C=c, dual=True, tol=0.01, class_weight=weights, random_state=recipe.seed)
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        # A C too large to converge is judged by its results, like any other.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return svm.fit(matrix, classes)


def _likeliest_scale(margins: np.ndarray, classes: np.ndarray) -> float:
    """Temperature scaling, which calibrates the probabilities and changes no decision."""

    def surprise(scale: float) -> float:
        return -log_softmax(scale * margins, axis=1)[np.arange(len(classes)), classes].mean()

    return float(minimize_scalar(surprise, bounds=(0.05, 20), method="bounded").x)
