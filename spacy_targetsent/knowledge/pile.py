"""A user's posts, cleaned, parsed once and labelled as wholes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.util import minibatch

from ..copies import post_key
from ..labels import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS, TARGETS_KEY
from ..names.finding import NameFinder
from ..text import normalise
from .authors import AuthorHistory
from .features import model_probs, read_texts
from .posts import ParsedPost, has_url, is_retweet
from .recipe import Recipe

if TYPE_CHECKING:
    from ..neural.model import SentimentModel

MIN_POSTS = 50
_BATCH = 256
_PARSER_BATCH = 64


class RawPost(NamedTuple):
    text: str
    author: str | None = None
    date: datetime | None = None


class PreparedPost(NamedTuple):
    """A post that names the target. `model_probs` is the model's mean over its mentions."""

    post: ParsedPost
    mentions: list[range]
    model_probs: np.ndarray | None


class Sample(NamedTuple):
    raw: RawPost
    parsed: PreparedPost
    # Of the whole post from VADER, or toward the target from the model.
    label: str


@dataclass
class Pile:
    """The distinct posts that name the target, and those that do not."""

    # With copies and retweets.
    n_naming: int
    samples: list[Sample]
    # The samples left to learn sentiment from.
    training: list[Sample]
    others: list[RawPost]
    authors: AuthorHistory


def parse_posts(
    texts: Iterable[str], nlp: Language, model: "SentimentModel | None", threads: int | None
) -> Iterator[PreparedPost]:
    """Run a pipeline that begins with `target_matcher`, keeping no Doc."""
    # The parser uses one core, so the model reads the same batch meanwhile.
    with ThreadPoolExecutor(1) as pool:
        for batch in minibatch(texts, _BATCH):
            readings = pool.submit(list, read_texts(model, batch, threads))
            docs = list(nlp.pipe(batch, batch_size=_PARSER_BATCH))
            posts = list(map(ParsedPost.from_doc, docs))
            for doc, post, reading in zip(docs, posts, readings.result(), strict=True):
                spans = doc.spans[TARGETS_KEY]
                mentions = [range(span.start, span.end) for span in spans]
                yield PreparedPost(post, mentions, model_probs(reading, spans))


def gather(
    posts: Sequence[RawPost],
    finder: NameFinder,
    parse: Callable[[list[str]], Iterable[PreparedPost]],
    recipe: Recipe,
) -> Pile:
    """Sort the posts by whether they name the finder's one target, and parse those that do."""
    (target,) = finder.spellings
    if not posts:
        raise ValueError(f"There are no posts. Adapting needs {MIN_POSTS} that name {target!r}.")
    naming, others = split_by_name(posts, finder)
    if not naming:
        raise ValueError(
            f"None of the {len(posts):,} posts names {target!r}. Check the spelling and the text "
            "column, or add the forms that people write as aliases."
        )
    kept = distinct(naming, recipe)
    is_training = [not (recipe.drop_links and has_url(post.text)) for post in kept]
    if sum(is_training) < MIN_POSTS:
        raise ValueError(
            f"Too few posts: {len(naming):,} name {target!r}, {sum(is_training)} are left after "
            f"cleaning, and adapting needs {MIN_POSTS}. Collect more, add aliases, or use "
            "`targetsent analyze --target`, which needs no training."
        )
    samples = [
        Sample(raw, parsed, _post_label(parsed, recipe))
        for raw, parsed in zip(kept, parse([post.text for post in kept]), strict=True)
    ]
    authors = _history(naming, samples, recipe) if "author" in recipe.features else AuthorHistory()
    training = [sample for sample, is_used in zip(samples, is_training, strict=True) if is_used]
    return Pile(len(naming), samples, training, distinct(others, recipe), authors)


def split_by_name(
    posts: Iterable[RawPost], finder: NameFinder
) -> tuple[list[RawPost], list[RawPost]]:
    """The posts that name the target, and the others."""
    naming: list[RawPost] = []
    others: list[RawPost] = []
    for post in posts:
        (naming if finder.find(post.text) else others).append(post)
    return naming, others


def distinct(posts: Iterable[RawPost], recipe: Recipe) -> list[RawPost]:
    """One post for each content: an original if there is one, and without a link if possible."""
    chosen: dict[str, RawPost] = {}
    for post in sorted(posts, key=lambda post: (is_retweet(post.text), has_url(post.text))):
        if not (recipe.drop_retweets and is_retweet(post.text)):
            chosen.setdefault(post_key(post.text), post)
    return list(chosen.values())


def vader_label(parsed: PreparedPost, threshold: float = Recipe.vader_threshold) -> str:
    """The whole post's label, without the target's name: VADER takes "@united" for praise."""
    text, starts = parsed.post.text, parsed.post.starts
    cuts = [0, *(i for mention in parsed.mentions for i in (mention.start, mention.stop))]
    edges = [starts[i] if i < len(starts) else len(text) for i in cuts] + [len(text)]
    unnamed = " it ".join(
        text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    compound = _vader().polarity_scores(normalise(unnamed).text)["compound"]
    if not compound or abs(compound) < threshold:
        return NEUTRAL
    return POSITIVE if compound > 0 else NEGATIVE


def _history(naming: Iterable[RawPost], samples: Iterable[Sample], recipe: Recipe) -> AuthorHistory:
    # A copy was not parsed, but it still tells of its own author.
    labels = {post_key(sample.raw.text): sample.label for sample in samples}
    authors = AuthorHistory()
    for post in naming:
        if post.author and not (recipe.drop_retweets and is_retweet(post.text)):
            authors.add(post.author, post.text, labels[post_key(post.text)])
    return authors


def _post_label(parsed: PreparedPost, recipe: Recipe) -> str:
    if recipe.labeller == "model" and parsed.model_probs is not None:
        return SENTIMENTS[parsed.model_probs.argmax()]
    return vader_label(parsed, recipe.vader_threshold)


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
