"""The add-on lexicon (section 3.2, Equations 1 to 3)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import chain
from math import sqrt, tanh
from typing import TYPE_CHECKING

from ..folding import fold
from ..labels import NEGATIVE, POSITIVE
from ..lexicon.lexicon import Lexicon
from .pile import PreparedPost, Sample
from .recipe import Recipe

if TYPE_CHECKING:
    from ..neural.model import SentimentModel

# Without a tagger, every word is a candidate.
_CANDIDATE_TAGS = ("ADJ", "INTJ", "")
_MAX_JUDGED_SHARE = 0.1
_MIN_LEAN = 0.3

# How far each word moves the model's score toward the target, from -2 to 2.
WordJudge = Callable[[Sequence[str]], list[float]]


def learn_add_on(
    samples: Sequence[Sample], base: Lexicon, recipe: Recipe, users: Container[str]
) -> dict[str, float]:
    """Scores for the adjectives, interjections and hashtags that the base lexicon leaves at 0."""
    totals = Counter(sample.label for sample in samples)
    by_word: defaultdict[str, Counter[str]] = defaultdict(Counter)
    authors: defaultdict[str, set[str | int]] = defaultdict(set)
    # In how many posts a word is part of a name or an aspect: what is judged, not the judgement.
    n_judged: Counter[str] = Counter()
    for number, sample in enumerate(samples):
        for word in set(_candidates(sample.parsed, base)):
            by_word[word][sample.label] += 1
            if len(authors[word]) < recipe.min_authors:
                authors[word].add(sample.raw.author or number)
        n_judged.update(_judged_words(sample.parsed))
    return {
        word: score
        for word, counts in by_word.items()
        if len(authors[word]) >= recipe.min_authors
        and n_judged[word] < _MAX_JUDGED_SHARE * counts.total()
        and (score := word_score(counts, totals, recipe))
        and word.lstrip("#") not in users
    }


def confirmed_words(scores: Mapping[str, float], judge: WordJudge) -> dict[str, float]:
    """The hashtags, and the words that lean the same way when they stand alone beside the name.

    Without this, the words of a topic would count, such as "airport" in complaints to an airline.
    """
    leans = zip(scores.items(), judge(list(scores)), strict=True)
    return {
        word: score
        for (word, score), lean in leans
        if word.startswith("#") or (len(word) > 2 and lean * score > 0 and abs(lean) >= _MIN_LEAN)
    }


def word_judge(model: "SentimentModel", target: str, lang: str, threads: int | None) -> WordJudge:
    def judge(words: Sequence[str]) -> list[float]:
        texts = [target, *(f"{target} {word}" for word in words)]
        readings = model.read(texts, threads, lang, for_aspects=False)
        probabilities = (reading.sentiment([(0, len(target))])[0] for reading in readings)
        bare, *scores = (positive - negative for negative, _, positive in probabilities)
        return [score - bare for score in scores]

    return judge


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


def _judged_words(parsed: PreparedPost) -> set[str]:
    named = {parsed.post.lemmas[i] for name in parsed.names for i in name.tokens}
    return named.union(*(fold(aspect).split() for aspect in parsed.aspects))
