"""A post as the classifier sees it (section 3.6)."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from spacy.tokens import Span

from ..labels import SENTIMENTS
from ..scores.metrics import pool_mentions
from ..spans import offsets_of
from .posts import ParsedPost
from .scoring import SentimentWord

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading


class PostFacts(NamedTuple):
    """All that is known of one post and its target."""

    post: ParsedPost
    words: Sequence[SentimentWord]
    # How many of the author's other posts have each label.
    author_counts: Sequence[int]
    model_probs: np.ndarray | None


def read_texts(
    model: "SentimentModel | None", texts: Sequence[str], threads: int | None, lang: str | None
) -> Iterable["Reading | None"]:
    return model.read(texts, threads, lang) if model else [None] * len(texts)


def model_probs(reading: "Reading | None", mentions: Iterable[Span]) -> np.ndarray | None:
    offsets = offsets_of(mentions)
    return pool_mentions(reading.sentiment(offsets), [len(offsets)])[0] if reading else None


def extract_features(facts: PostFacts, groups: Collection[str]) -> dict[str, float]:
    """Features by name. Saved weights go by these names, so they must never change."""
    features: dict[str, float] = {}
    post = facts.post
    if "words" in groups:
        for lemma, tag, is_kept in zip(post.lemmas, post.tags, post.kept, strict=True):
            if is_kept:
                features[f"word:{lemma}"] = features[f"pos:{tag}"] = 1.0
    if "on-target" in groups:
        features |= _sums("on-target", [word.on_target_score for word in facts.words])
    if "lexicon" in groups:
        features |= _sums("lexicon", [word.score for word in facts.words])
    if "author" in groups:
        total = max(1, sum(facts.author_counts))
        features |= _by_label("author", [count / total for count in facts.author_counts])
    if "model" in groups and facts.model_probs is not None:
        features |= _by_label("model", facts.model_probs.tolist())
    return features


def _sums(group: str, scores: Sequence[float]) -> dict[str, float]:
    return {
        f"{group}:positive": sum(score for score in scores if score > 0),
        f"{group}:negative": sum(score for score in scores if score < 0),
    }


def _by_label(group: str, values: Sequence[float]) -> dict[str, float]:
    return {f"{group}:{label}": value for label, value in zip(SENTIMENTS, values, strict=True)}
