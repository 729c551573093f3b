"""The targets of the experiments, each with its unlabelled posts and its posts to score."""

import csv
import html
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from spacy_targetsent.copies import post_key
from spacy_targetsent.corpora.crowdflower import Post, read_posts
from spacy_targetsent.corpora.posts import LabelledPost, read_labelled_posts
from spacy_targetsent.knowledge.pile import RawPost, distinct
from spacy_targetsent.knowledge.recipe import PAPER
from spacy_targetsent.labels import ASPECT, SENTIMENTS
from spacy_targetsent.names.finding import NameFinder

IPHONE, FOOD, SENTIMENT140 = "unlabelled-iphone", "unlabelled-food-nike", "unlabelled-sentiment140"
EXPORTS = (
    *(IPHONE, FOOD, SENTIMENT140),
    *("unlabelled-cloud", "unlabelled-smart-speakers", "unlabelled-uk-brands"),
)
# The paper's choices are made on the smaller brands, so that the larger keep all their labels.
PAPER_TARGETS = {
    True: {"iPhone": IPHONE, "Nike": FOOD, "Wendy's": FOOD, "Starbucks": FOOD},
    False: {"Pepsi": FOOD, "Coca-Cola": FOOD, "Burger King": FOOD},
}
ALIASES = {"Coca-Cola": ["Coke"]}
SPANISH = "es-airlines"
CROWD_TARGETS = {
    "crowdflower-airline": ("@united", "@USAirways", "@AmericanAir", "@SouthwestAir", "@JetBlue"),
    "crowdflower-gop": ("Trump",),
    "crowdflower-brands": ("iPad", "Google"),
    SPANISH: ("Iberia", "Ryanair"),
}
# As in the paper.
_TEST_POSTS_A_CLASS, _MAX_POSTS = 100, 15_000


class Case(NamedTuple):
    """`posts` carry no label, and hold no copy of a judged post. `gold` has the judged's labels."""

    target: str
    posts: list[RawPost]
    judged: list[RawPost]
    gold: list[str]

    @property
    def aliases(self) -> Sequence[str]:
        return ALIASES.get(self.target, ())


@cache
def export_posts(data: Path, export: str) -> list[RawPost]:
    """All the files of the folders whose names begin so."""
    paths = [path for path in sorted(data.glob(f"{export}*/*")) if path.suffix in (".csv", ".txt")]
    if not paths:
        raise FileNotFoundError(f"{data} holds no {export}: fetch the public data first.")
    return [post for path in paths for post in _read_export(path)]


def background_posts(data: Path, export: str) -> Iterator[RawPost]:
    """Posts in general: the different posts of all other exports."""
    others = (post for other in EXPORTS if other != export for post in export_posts(data, other))
    return map(RawPost, dict.fromkeys(post.text for post in others))


def labels_toward(data: Path, target: str, export: str) -> dict[str, str]:
    """Each of an export's model-labelled texts that has one label toward the target."""
    finder = NameFinder({target: ALIASES.get(target, ())})
    return {
        post.text: label
        for post in _labelled_posts(data)
        if post.source.startswith(export) and (label := _label_toward(post, finder))
    }


def paper_case(data: Path, target: str, export: str) -> Case:
    """A target of the exports, with equally many model-labelled posts of each sentiment."""
    by_label: dict[str, dict[str, str]] = {label: {} for label in SENTIMENTS}
    for text, label in labels_toward(data, target, export).items():
        by_label[label][_content(text)] = text
    size = min(_TEST_POSTS_A_CLASS, *map(len, by_label.values()))
    drawn = {
        key: label
        for label, texts in by_label.items()
        for key in Random(0).sample(sorted(texts), size)
    }
    posts, authors = [], {}
    for raw in _naming_posts(export_posts(data, export), target):
        if (key := _content(raw.text)) in drawn:
            authors[key] = raw.author
        else:
            posts.append(raw)
    if len(different := distinct(posts, PAPER)) > _MAX_POSTS:
        posts = Random(0).sample(different, _MAX_POSTS)
    judged = [RawPost(by_label[label][key], authors.get(key)) for key, label in drawn.items()]
    return Case(target, posts, judged, list(drawn.values()))


def crowd_case(data: Path, corpus: str, target: str, *, test: bool) -> Case:
    """A target of a corpus that people labelled: its test rows, or every fourth of the others."""
    rows = _crowd_rows(data, corpus, test=False)
    if test:
        judged = _crowd_rows(data, corpus, test=True)
    else:
        judged, rows = rows[::4], [row for i, row in enumerate(rows) if i % 4]
    finder = NameFinder([target])
    judged = [row for row in judged if row.sentiment and target in row.names]
    judged = [row for row in judged if finder.find(row.text)]
    # As in an export of a search for the name.
    posts = [_unlabelled(row) for row in rows if finder.find(row.text)]
    return Case(target, posts, [*map(_unlabelled, judged)], [str(row.sentiment) for row in judged])


def _naming_posts(posts: Sequence[RawPost], target: str) -> Iterator[RawPost]:
    finder = NameFinder({target: ALIASES.get(target, ())})
    # Most of an export's posts are about its other brands, and this is much the quicker test.
    openings = [name[:4].lower() for name in finder.spellings[target]]
    likely = (post for post in posts if any(start in post.text.lower() for start in openings))
    return (post for post in likely if finder.find(post.text))


def _read_export(path: Path) -> Iterator[RawPost]:
    with path.open(encoding="utf-8", errors="ignore", newline="") as file:
        if path.suffix == ".txt":
            yield from (RawPost(line.strip()) for line in file)
            return
        for row in csv.DictReader(file):
            text = row.get("text") or row.get("TweetText") or ""
            yield RawPost(text, row.get("author_id") or row.get("Username"))


@cache
def _labelled_posts(data: Path) -> list[LabelledPost]:
    # None of the paper's systems learns from these labels, so every split can be scored.
    splits = (read_labelled_posts(data, split) for split in ("train", "dev", "test"))
    return [post for posts in splits for post in posts if post.source.startswith(EXPORTS)]


def _label_toward(post: LabelledPost, finder: NameFinder) -> str | None:
    """None if the target has no labelled mention, or if its mentions differ."""
    labels = {
        span.sentiment
        for mention in finder.find(post.text)
        for span in post.spans
        if span.type != ASPECT and span.start < mention.end and mention.start < span.end
    }
    return labels.pop() if len(labels) == 1 else None


@cache
def _content(text: str) -> str:
    # The labelled texts have lost their HTML entities.
    return post_key(html.unescape(text))


def _crowd_rows(data: Path, corpus: str, *, test: bool) -> list[Post]:
    if corpus != SPANISH:
        return read_posts(data, corpus, test=test)
    with (data / corpus / "tweets_public.csv").open(encoding="utf-8", newline="") as file:
        # A tweet's label is for all of it, so each text counts once, whatever airline it names.
        rows = {post_key(row["text"]): row for row in csv.DictReader(file)}
    return [
        Post(row["text"], CROWD_TARGETS[corpus], row["airline_sentiment"], None)
        for number, row in enumerate(rows.values())
        if (number % 5 == 0) == test
    ]


def _unlabelled(row: Post) -> RawPost:
    # The brand tweets have a placeholder where each URL was.
    return RawPost(row.text.replace("{link}", "http://t.co/link"), row.author)
