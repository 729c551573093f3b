"""CrowdFlower's tweets about airlines, technology brands and a Republican debate."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..copies import post_key
from ..labels import NEGATIVE, NEUTRAL, POSITIVE
from .records import LabelledText, Target, find_mentions

# The file calls JetBlue "Delta".
_AIRLINE_HANDLES = {
    "United": "@united",
    "US Airways": "@USAirways",
    "American": "@AmericanAir",
    "Southwest": "@SouthwestAir",
    "Delta": "@JetBlue",
    "Virgin America": "@VirginAmerica",
}
_BRANDS = ("iPad", "iPhone", "Apple", "Google", "Android")
_BRAND_LABELS = {
    "Negative emotion": NEGATIVE,
    "No emotion toward brand or product": NEUTRAL,
    "Positive emotion": POSITIVE,
}


class Post(NamedTuple):
    """A row. `sentiment` is None where the judges could not tell; it is toward `names`."""

    text: str
    names: tuple[str, ...]
    sentiment: str | None
    author: str | None


def read_posts(data: Path, corpus: str, *, test: bool) -> list[Post]:
    """Every fifth row is for testing, unless it repeats another row's content."""
    posts = list(_READERS[corpus](data / corpus))
    others = [post for index, post in enumerate(posts) if index % 5]
    if not test:
        return others
    seen = {post_key(post.text) for post in others}
    unseen = []
    for post in posts[::5]:
        if post_key(post.text) not in seen:
            seen.add(post_key(post.text))
            unseen.append(post)
    return unseen


def read_crowdflower(data: Path, corpus: str, *, test: bool) -> list[LabelledText]:
    """The labelled posts that hold a name that they are about."""
    texts = []
    for post in read_posts(data, corpus, test=test):
        found = [find_mentions(post.text, rf"[@#]?\b{name.lstrip('@')}\b") for name in post.names]
        if post.sentiment and any(found):
            targets = tuple(Target(mentions, post.sentiment) for mentions in found if mentions)
            texts.append(LabelledText(post.text, targets))
    return texts


def _rows(path: Path, encoding: str) -> Iterator[dict[str, str]]:
    with path.open(encoding=encoding, newline="") as file:
        yield from csv.DictReader(file)


def _airline(folder: Path) -> Iterator[Post]:
    for row in _rows(folder / "Tweets.csv", "utf-8"):
        handle = _AIRLINE_HANDLES[row["airline"]]
        yield Post(row["text"], (handle,), row["airline_sentiment"], row["name"])


def _brands(folder: Path) -> Iterator[Post]:
    for row in _rows(folder / "judge-1377884607_tweet_product_company.csv", "latin-1"):
        text, about, label = row.values()
        names = tuple(name for name in _BRANDS if about in (name, ""))
        yield Post(text, names, _BRAND_LABELS.get(label), None)


def _debate(folder: Path) -> Iterator[Post]:
    for row in _rows(folder / "Sentiment.csv", "latin-1"):
        names = ("Trump",) if row["candidate"] in ("Donald Trump", "") else ()
        yield Post(row["text"], names, row["sentiment"].lower(), row["name"])


_READERS = {
    "crowdflower-airline": _airline,
    "crowdflower-brands": _brands,
    "crowdflower-gop": _debate,
}
POST_CORPORA = tuple(_READERS)
