"""The add-on lexicon (section 3.2, Equations 1 to 3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from math import sqrt, tanh

from ..labels import NEGATIVE, POSITIVE
from ..lexicon.lexicon import Lexicon
from .pile import PreparedPost, Sample
from .recipe import Recipe

# Without a tagger, every word is a candidate.
_CANDIDATE_TAGS = ("ADJ", "INTJ", "")


def learn_add_on(samples: Sequence[Sample], base: Lexicon, recipe: Recipe) -> dict[str, float]:
    """Scores for the adjectives, interjections and hashtags that the base lexicon leaves at 0."""
    totals = Counter(sample.label for sample in samples)
    by_word: defaultdict[str, Counter[str]] = defaultdict(Counter)
    authors: defaultdict[str, set[str | int]] = defaultdict(set)
    for number, sample in enumerate(samples):
        for word in set(_candidates(sample.parsed, base)):
            by_word[word][sample.label] += 1
            authors[word].add(sample.raw.author or number)
    return {
        word: score
        for word, counts in by_word.items()
        if len(authors[word]) >= recipe.min_authors
        and (score := word_score(counts, totals, recipe))
    }


def word_score(counts: Counter[str], totals: Counter[str], recipe: Recipe) -> float:
    """From the labels of the posts with a word, and of all posts; 0 if it fails a threshold."""
    n_posts = counts.total()
    priors = {label: totals[label] / totals.total() for label in (POSITIVE, NEGATIVE)}
    positive, negative = (
        counts[label] / n_posts / prior if prior else 0.0 for label, prior in priors.items()
    )
    if n_posts < recipe.word_min_posts or abs(positive - negative) < recipe.word_min_difference:
        return 0.0
    label, score = (POSITIVE, positive) if positive > negative else (NEGATIVE, -negative)
    expected = n_posts * priors[label]
    margin = recipe.word_min_z * sqrt(expected * (1 - priors[label]))
    if positive == negative or (margin and counts[label] < expected + margin):
        return 0.0
    # The bipolar sigmoid, 2 / (1 + exp(-x)) - 1.
    return round(tanh(score / 2), 4)


def _candidates(parsed: PreparedPost, base: Lexicon) -> Iterator[str]:
    post = parsed.post
    named = set(chain.from_iterable(parsed.mentions))
    for i, (form, lemma, tag) in enumerate(zip(post.forms, post.lemmas, post.tags, strict=True)):
        is_hashtag = form.startswith("#") and form[1:].isalnum()
        is_candidate = is_hashtag or (
            tag in _CANDIDATE_TAGS and lemma.isalpha() and not post.negates[i]
        )
        if is_candidate and post.kept[i] and i not in named and not base.score(form, lemma, tag):
            yield lemma
