"""Score a model from raw text on the model-labelled posts and on rated reviews."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..components.target_sentiment import TargetSentiment
from ..labels import NEGATIVE, POSITIVE
from ..scores.metrics import precision_recall_f, span_scores
from .posts import LabelledPost, PostSpan, read_labelled_posts
from .reviews import Review, read_reviews
from .suite import make_pipeline

_ASPECTS = "aspects"


class PostScores(NamedTuple):
    """Shares from 0 to 1."""

    name_f: float
    aspect_f: float
    right_owners: float
    unscored: float


def score_posts(posts: Sequence[LabelledPost], lang: str, model: str | None) -> PostScores:
    """Names need exact offsets and the right sentiment. Aspects need to overlap, not to match.

    Owners are counted for the rightly found aspects of posts that have several names.
    """
    opened = TargetSentiment(model=model).open_model()
    nlp = make_pipeline(lang, model=model, aspects_key=_ASPECTS if opened.finds_aspects else None)
    gold, predicted = set(), set()
    counts: Counter[str] = Counter()
    for number, (post, doc) in enumerate(zip(posts, nlp.pipe(x.text for x in posts), strict=True)):
        untyped = {span[:2] for span in post.spans if span.type is None}
        gold |= {(number, span.start, span.end, span.sentiment) for span in post.names}
        predicted |= {
            (number, entity.start_char, entity.end_char, entity._.sentiment)
            for entity in doc.ents
            if (entity.start_char, entity.end_char) not in untyped
        }
        counts += _count_aspects(post, doc)
        counts["unscored"] += not opened.reads(post.text)
    return PostScores(
        span_scores(gold, predicted)["f"],
        precision_recall_f(counts["right"], counts["predicted"], counts["gold"])["f"],
        counts["owned rightly"] / max(1, counts["owned"]),
        counts["unscored"] / len(posts),
    )


def _count_aspects(post: LabelledPost, doc: Doc) -> Counter[str]:
    unmatched, found = post.aspects, doc.spans.get(_ASPECTS, ())
    counts = Counter(gold=len(unmatched), predicted=len(found))
    has_choice = len({post.text[name.start : name.end].lower() for name in post.names}) > 1
    for span in found:
        if match := next((x for x in unmatched if _agree(x, span)), None):
            unmatched.remove(match)
            counts["right"] += 1
            counts["owned"] += has_choice
            counts["owned rightly"] += has_choice and _has_owner(span, match, post)
    return counts


def _agree(gold: PostSpan, span: Span) -> bool:
    overlaps = gold.start < span.end_char and span.start_char < gold.end
    return overlaps and gold.sentiment == span._.sentiment


def _has_owner(span: Span, gold: PostSpan, post: LabelledPost) -> bool:
    if gold.of is None or span._.sentiment_target is None:
        return gold.of is None and span._.sentiment_target is None
    owner = next(name for name in post.spans if name.start == gold.of)
    return any(
        start < owner.end and owner.start < end
        for target in span.doc._.target_sentiments
        if target["target"] == span._.sentiment_target
        for start, end in target["mentions"]
    )


def unseen_reviews(data: Path, split: str) -> dict[str, list[Review]]:
    """The reviews with 1, 2, 4 or 5 stars of which no part is among the training posts."""
    posts = read_labelled_posts(data, "train")
    unseen = {}
    for source, reviews in read_reviews(data, split).items():
        parts = [post.text for post in posts if post.source == source]
        spaced = (
            (review, " ".join(review.text.split())) for review in reviews if review.stars != 3
        )
        unseen[source] = [x for x, text in spaced if not any(part in text for part in parts)]
    return unseen


def subject_agreement(reviews: Sequence[Review], model: str | None) -> dict[str, float]:
    """For 1 or 2 stars, 4 or 5, and all: how often an unnamed subject's label agrees with them."""
    nlp = make_pipeline(reviews[0].lang, model=model, any_language=True)
    docs = [nlp.make_doc(review.text) for review in reviews]
    for doc in docs:
        doc._.sentiment_subject = "Unnamed Subject"
    results: dict[str, list[bool]] = {NEGATIVE: [], POSITIVE: [], "all": []}
    for review, doc in zip(reviews, nlp.pipe(docs), strict=True):
        expected, probs = POSITIVE if review.stars > 3 else NEGATIVE, doc._.sentiment_subject_probs
        for group in (expected, "all"):
            results[group].append(max(probs, key=probs.get) == expected)
    return {group: sum(right) / max(1, len(right)) for group, right in results.items()}
