"""A user's posts, cleaned, parsed once and labelled as wholes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Span
from spacy.util import minibatch

from ..copies import post_key
from ..labels import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS, TARGETS_KEY
from ..names.entries import kind_of_type
from ..names.finding import NameFinder
from ..neural.language import detect_language
from ..spans import offsets_of
from ..text import normalise
from .authors import AuthorHistory
from .features import model_probs, read_texts
from .posts import ParsedPost, has_url, is_retweet
from .recipe import Recipe

if TYPE_CHECKING:
    from ..neural.model import SentimentModel
    from ..neural.reading import Reading

MIN_POSTS = 50
_BATCH = 256
_PARSER_BATCH = 64
_MIN_WORDS_TO_TELL = 7


class RawPost(NamedTuple):
    text: str
    author: str | None = None
    date: datetime | None = None


class OtherName(NamedTuple):
    """A name that the model found beside the target's."""

    tokens: range
    text: str
    # "brand", "person" or "place".
    kind: str | None
    sentiment: str


class PreparedPost(NamedTuple):
    """A post that names the target. The model, if there is one, gives the fields after `mentions`.

    `model_probs` is its mean over the mentions, and `kind` is what it takes the target for.
    """

    post: ParsedPost
    mentions: list[range]
    model_probs: np.ndarray | None
    kind: str | None = None
    names: tuple[OtherName, ...] = ()
    # Without those that belong to another name.
    aspects: tuple[str, ...] = ()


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
    lang: str = "en"
    # Distinct posts that name the target, but are left out for their language.
    n_foreign: int = 0


def parse_posts(
    texts: Iterable[str], nlp: Language, model: "SentimentModel | None", threads: int | None
) -> Iterator[PreparedPost]:
    """Run a pipeline that begins with `target_matcher`, keeping no Doc."""
    # The parser uses one core, so the model reads the same batch meanwhile.
    with ThreadPoolExecutor(1) as pool:
        for batch in minibatch(texts, _BATCH):
            readings = pool.submit(list, read_texts(model, batch, threads, nlp.lang))
            docs = list(nlp.pipe(batch, batch_size=_PARSER_BATCH))
            posts = list(map(ParsedPost.from_doc, docs))
            for doc, post, reading in zip(docs, posts, readings.result(), strict=True):
                yield _prepared(post, list(doc.spans[TARGETS_KEY]), reading)


def _prepared(post: ParsedPost, spans: Sequence[Span], reading: "Reading | None") -> PreparedPost:
    mentions = [range(span.start, span.end) for span in spans]
    if reading is None:
        return PreparedPost(post, mentions, None)
    own = offsets_of(spans)
    kind, others = None, []
    for name in reading.names():
        if any(name.start < end and start < name.end for start, end in own):
            kind = kind_of_type(name.entity_type)
        else:
            others.append(name)
    places = [(name.start, name.end) for name in others]
    labels = reading.span_logits(places).argmax(1)
    names = tuple(
        OtherName(
            tokens, post.text[name.start : name.end], kind_of_type(name.entity_type), SENTIMENTS[i]
        )
        for name, tokens, i in zip(others, post.tokens_at(places), labels, strict=True)
    )
    aspects = tuple(
        post.text[aspect.start : aspect.end]
        for aspect in reading.aspects([*own, *places])
        if aspect.owner is None or aspect.owner < len(own)
    )
    return PreparedPost(post, mentions, model_probs(reading, spans), kind, names, aspects)


def gather(
    posts: Sequence[RawPost],
    finder: NameFinder,
    parse: Callable[[list[str]], Iterable[PreparedPost]],
    recipe: Recipe,
    lang: str = "en",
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
    unique = distinct(naming, recipe)
    kept = [post for post in unique if not is_foreign(post.text, lang)]
    n_foreign = len(unique) - len(kept)
    if n_foreign > len(kept):
        raise ValueError(
            f"{n_foreign:,} of the {len(unique):,} different posts that name {target!r} are not in "
            f"the language {lang!r}. Give their language with --lang, which takes en or es, or "
            "keep only the posts in one of those."
        )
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
    return Pile(len(naming), samples, training, distinct(others, recipe), authors, lang, n_foreign)


def is_foreign(text: str, lang: str) -> bool:
    # The detector misjudges texts that are little but names, such as "Zentra vs Android".
    is_short = text.isascii() and len(text.split()) < _MIN_WORDS_TO_TELL
    return not is_short and detect_language(text, (lang,)) not in (None, lang)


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
        is_counted = post.author and not (recipe.drop_retweets and is_retweet(post.text))
        if is_counted and (label := labels.get(post_key(post.text))):
            authors.add(post.author, post.text, label)
    return authors


def _post_label(parsed: PreparedPost, recipe: Recipe) -> str:
    if recipe.labeller == "model" and parsed.model_probs is not None:
        return SENTIMENTS[parsed.model_probs.argmax()]
    return vader_label(parsed, recipe.vader_threshold)


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
