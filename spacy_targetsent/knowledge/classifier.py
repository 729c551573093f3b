"""The trained classifier. It is plain data, and is applied without scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..labels import SENTIMENTS
from .features import PostFacts, extract_features


@dataclass
class Classifier:
    """Linear SVMs: one for each label, or one for subjectivity and one for polarity."""

    features: Sequence[str]
    # For each feature, its weight in each SVM.
    weights: Mapping[str, Sequence[float]]
    biases: Sequence[float]
    # From margins to logits.
    scale: float
    # The share of the neural model in the probabilities.
    model_weight: float
    negation: bool
    # What each label's probability is multiplied by in the end, if by anything.
    label_factors: Sequence[float] | None = None
    comparisons: bool = False
    # The language for which the model is calibrated where a post's own is not clear.
    lang: str | None = None

    @property
    def needs_model(self) -> bool:
        return "model" in self.features or self.model_weight > 0

    def predict(self, posts: Sequence[PostFacts]) -> np.ndarray:
        """Probabilities, of shape (posts, 3)."""
        return self.probabilities(posts, self.margins(posts))

    def margins(self, posts: Sequence[PostFacts]) -> np.ndarray:
        """Of shape (posts, SVMs)."""
        return np.array([self._margins(post) for post in posts]).reshape(-1, len(self.biases))

    def probabilities(self, posts: Sequence[PostFacts], margins: np.ndarray) -> np.ndarray:
        from scipy.special import softmax

        probabilities = softmax(self.scale * label_margins(margins), axis=1)
        if self.model_weight:
            of_model = np.array([post.model_probs for post in posts]).reshape(probabilities.shape)
            probabilities += self.model_weight * (of_model - probabilities)
        if self.label_factors:
            probabilities *= self.label_factors
            probabilities /= probabilities.sum(1, keepdims=True)
        return probabilities

    def _margins(self, post: PostFacts) -> np.ndarray:
        features = extract_features(post, self.features)
        known = [name for name in features if name in self.weights]
        values = np.array([1.0, *(features[name] for name in known)])
        return values @ np.array([self.biases, *(self.weights[name] for name in known)])


def label_margins(margins: np.ndarray) -> np.ndarray:
    """A margin for each label. From two steps, the largest is the label that they decide on."""
    if margins.shape[1] == len(SENTIMENTS):
        return margins
    subjective, positive = margins.T
    return np.column_stack(
        [
            subjective - np.maximum(positive, 0),
            np.zeros(len(margins)),
            subjective + np.minimum(positive, 0),
        ]
    )
