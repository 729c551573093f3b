"""The public data as labelled texts to learn from."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..copies import post_key
from ..corpora.catalogue import CORPORA, read_split
from ..corpora.crowdflower import POST_CORPORA, read_posts
from ..corpora.posts import LabelledPost, read_labelled_posts
from ..corpora.records import Target
from ..corpora.reviews import Review, read_reviews
from ..labels import ASPECT, ENTITY_TAGS, NEUTRAL, SENTIMENTS, SIGILS
from ..neural.heads import ASPECT_TAGS
from .transfer import (
    IS_NAME,
    NO_OWNER,
    POSTS,
    RATED,
    UNLABELLED,
    TransferText,
    gold_spans,
    labelled_words,
    name_tags,
    sure_sentiment,
    words_within,
)

_MITCHELL_TYPES = ("PERSON", "ORG")
# As probability × 255 of each sentiment.
_STARS = {1: (247, 6, 2), 2: (225, 22, 8), 3: (120, 80, 55), 4: (12, 28, 215), 5: (3, 7, 245)}
_REVIEW_OPENING = re.compile(r".{1,320}(?:[.!?](?=\s)|$)|.{1,320}\b", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# Shorter sentences, such as "Thank you very much", recur by chance.
_SHORTEST_TELLING_KEY = 30


class Seen:
    """Some texts, to be recognised in copies and in longer texts that hold their sentences."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key for text in texts for key in self._keys_of(text)}

    def __contains__(self, text: str) -> bool:
        return not self._keys.isdisjoint(self._keys_of(text))

    @staticmethod
    def _keys_of(text: str) -> list[str]:
        sentences = map(post_key, _SENTENCE_END.split(text))
        return [post_key(text), *(key for key in sentences if len(key) >= _SHORTEST_TELLING_KEY)]


def labelled_rows(data: Path) -> list[TransferText]:
    """The training splits of the posts, the rated reviews and the corpora, which name a source."""
    rows = list(map(post_row, read_labelled_posts(data, "train")))
    rows += [review_row(x) for reviews in read_reviews(data, "train").values() for x in reviews]
    for name, corpus in read_split(data, "train").items():
        types = _MITCHELL_TYPES if name.startswith("mitchell") else ()
        rows += [corpus_row(text, CORPORA[name].lang, name, x, types) for text, x in corpus]
    return rows


def held_out_texts(data: Path) -> list[str]:
    """The dev and test texts, but not CrowdFlower's dev rows, whose labels train nothing."""
    corpora = [*read_split(data, "test").values()]
    corpora += [dev for name, dev in read_split(data, "dev").items() if name not in POST_CORPORA]
    texts = [text for corpus in corpora for text, _ in corpus]
    texts += [post.text for name in POST_CORPORA for post in read_posts(data, name, test=True)]
    texts += [post.text for split in ("dev", "test") for post in read_labelled_posts(data, split)]
    return texts


def without(rows: Iterable[TransferText], seen: Seen) -> list[TransferText]:
    """Also leaves out rows that hold nothing but links, handles and punctuation."""
    return [row for row in rows if post_key(row.text) and row.text not in seen]


def unlabelled_row(text: str, lang: str) -> TransferText:
    return TransferText(text, lang, UNLABELLED, b"", b"")


def corpus_row(
    text: str, lang: str, source: str, targets: Sequence[Target] = (), types: Sequence[str] = ()
) -> TransferText:
    """If the targets are all the names of some `types`, each word gets the tags left possible."""
    words = labelled_words(text)
    tags = np.zeros((len(words), len(ENTITY_TAGS)), np.uint8)
    if types:
        tags[:] = [255 * (tag[2:] not in types) for tag in ENTITY_TAGS]
        # Corpora disagree on whether handles and hashtags are names.
        for number, start in enumerate(words[:, 0]):
            if text[start] in SIGILS:
                tags[number : number + 2] = 0
        for target in targets:
            within = words_within(words, *target.mentions[0])
            tags[within] = name_tags(target.entity_type, len(words[within]))
    gold = gold_spans(targets)
    sentiment = np.zeros((len(words), len(SENTIMENTS)), np.uint8)
    for start, end, label in gold:
        sentiment[words_within(words, start, end)] = sure_sentiment(label)
    return TransferText(text, lang, source, sentiment.tobytes(), tags.tobytes(), gold=gold)


def review_row(review: Review) -> TransferText:
    """A long review's opening stands for it."""
    opening = _REVIEW_OPENING.match(review.text)
    row = corpus_row(opening[0] if opening else review.text, review.lang, RATED)
    return row._replace(subject=bytes(_STARS[review.stars]))


def post_row(post: LabelledPost) -> TransferText:
    names = [(span.start, span.end, span.type or "") for span in post.spans if span.type != ASPECT]
    targets = [Target(((span.start, span.end),), span.sentiment) for span in post.spans]
    row = corpus_row(post.text, post.lang, POSTS, targets)
    words = labelled_words(post.text)
    tags = np.zeros((len(words), len(ENTITY_TAGS)), np.uint8)
    aspects = np.zeros((len(words), len(ASPECT_TAGS)), np.uint8)
    tags[:, 0] = aspects[:, 0] = 255
    for start, end, entity_type in names:
        within = words_within(words, start, end)
        tags[within] = name_tags(entity_type, len(words[within]))
    for span in post.aspects:
        within = words_within(words, span.start, span.end)
        aspects[within] = 255 * np.eye(len(ASPECT_TAGS))[1 + (np.arange(len(words[within])) > 0)]
    places = {span.start: number for number, span in enumerate(post.spans) if span.type != ASPECT}
    return row._replace(
        entity=tags.tobytes(),
        aspect=aspects.tobytes(),
        subject=_subject_of(post),
        owners=tuple(
            IS_NAME if span.type != ASPECT else NO_OWNER if span.of is None else places[span.of]
            for span in post.spans
        ),
    )


def _subject_of(post: LabelledPost) -> bytes:
    """Where all of a post's opinions agree, they hold for its subject."""
    # The names in a review are often rivals, or bystanders.
    names = [] if post.kind == "reviews" else [x for x in post.names if x.type != "LOC"]
    aspects = [x for x in post.aspects if names or x.of is None]
    labels = {span.sentiment for span in names + aspects}
    labels = labels - {NEUTRAL} or labels
    return sure_sentiment(SENTIMENTS.index(labels.pop())).tobytes() if len(labels) == 1 else b""
