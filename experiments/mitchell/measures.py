"""The measures of Mitchell et al. 2013, section 6, from plain counts that can be saved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy_targetsent.labels import NEUTRAL
from spacy_targetsent.scores.metrics import precision_recall_f, span_scores

FIVE_ENTITIES = frozenset({"obama", "google", "ipad", "bbc", "tebow"})


class Entity(NamedTuple):
    start: int
    end: int
    sentiment: str


class Tagged(NamedTuple):
    """A tweet. `given` is the sentiment that a model gives each gold entity when told of it."""

    words: Sequence[str]
    gold: Sequence[Entity]
    found: Sequence[Entity]
    given: Sequence[str]


def measure(tweets: Sequence[Tagged]) -> dict[str, dict[str, float]]:
    """`scores`, as shares from 0 to 1, and the counts by "gold>predicted" behind some of them."""
    pairs = Counter(
        pair
        for tweet in tweets
        for pair in zip(_labels(tweet, tweet.gold), _labels(tweet, tweet.found), strict=True)
    )
    tags: Counter[tuple[str, str]] = Counter()
    without_sentiment: Counter[tuple[tuple[str, str], tuple[str, str]]] = Counter()
    by_own_tags: Counter[tuple[str, str]] = Counter()
    for (gold, found), count in pairs.items():
        tags[gold[0], found[0]] += count
        if gold[0] != "O":
            by_own_tags[gold[1], found[1]] += count
        without_sentiment[gold, (found[0], NEUTRAL)] += count
    sentiments: Counter[tuple[str, str]] = Counter()
    five: Counter[tuple[str, str]] = Counter()
    for tweet in tweets:
        for (start, end, sentiment), given in zip(tweet.gold, tweet.given, strict=True):
            sentiments[sentiment, given] += end - start
            if FIVE_ENTITIES & {word.lower().removesuffix("'s") for word in tweet.words[start:end]}:
                five[sentiment, given] += 1

    gold_spans = {(i, *entity) for i, tweet in enumerate(tweets) for entity in tweet.gold}
    found_spans = {(i, *entity) for i, tweet in enumerate(tweets) for entity in tweet.found}
    polar = ({span for span in spans if span[-1] != NEUTRAL} for spans in (gold_spans, found_spans))
    bare = ({span[:-1] for span in spans} for spans in (gold_spans, found_spans))
    scores = {
        **dict(_detection("NE", tags, "O")),
        **dict(_detection("Sent", sentiments, NEUTRAL, ", gold spans")),
        **dict(_detection("Sent", by_own_tags, NEUTRAL, ", own tags")),
        **dict(_accuracies("", pairs)),
        **dict(_accuracies(" base", without_sentiment)),
        "Span F1": span_scores(*bare)["f"],
        "Span + sentiment F1": span_scores(gold_spans, found_spans)["f"],
        "Without neutral": span_scores(*polar)["f"],
    }
    counts = {"tags": tags, "sentiments": sentiments, "five": five}
    named = {
        name: {">".join(pair): float(n) for pair, n in c.items()} for name, c in counts.items()
    }
    return {"scores": scores, **named}


def _labels(tweet: Tagged, entities: Iterable[Entity]) -> list[tuple[str, str]]:
    labels = [("O", NEUTRAL)] * len(tweet.words)
    for start, end, sentiment in entities:
        labels[start:end] = [("B", sentiment)] + [("I", sentiment)] * (end - start - 1)
    return labels


def _detection(
    name: str, counts: Mapping[tuple[str, str], int], nothing: str, suffix: str = ""
) -> Iterator[tuple[str, float]]:
    """A true positive has exactly the gold label, and a true negative the label `nothing`."""
    right = sum(n for (gold, found), n in counts.items() if gold == found != nothing)
    n_gold = sum(n for (gold, _), n in counts.items() if gold != nothing)
    n_found = sum(n for (_, found), n in counts.items() if found != nothing)
    scores = precision_recall_f(right, n_found, n_gold)
    yield f"{name} prec{suffix}", scores["p"]
    yield f"{name} rec{suffix}", scores["r"]
    n_nothing = sum(counts.values()) - n_gold
    yield f"{name} spec{suffix}", counts[nothing, nothing] / max(1, n_nothing)


def _accuracies(
    suffix: str, pairs: Mapping[tuple[tuple[str, str], tuple[str, str]], int]
) -> Iterator[tuple[str, float]]:
    """Over all tokens, and over those whose gold or predicted tag is B."""
    at_starts = {pair: n for pair, n in pairs.items() if "B" in (pair[0][0], pair[1][0])}
    for name, counts in [("Acc-all", pairs), ("Acc-Bsent", at_starts)]:
        right = sum(n for (gold, found), n in counts.items() if gold == found)
        yield name + suffix, right / max(1, sum(counts.values()))
