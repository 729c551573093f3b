"""Real posts, reviews and news sentences, model-labelled with names, aspects and sentiment."""

from pathlib import Path
from typing import Any, NamedTuple

from ..labels import ASPECT
from .records import LabelledText, Target
from .recovery import read_records

POSTS_FOLDER = "model-labelled"


class PostSpan(NamedTuple):
    """`type` is None for a neutral handle. An aspect's `of` is the `start` of its name."""

    start: int
    end: int
    type: str | None
    sentiment: str
    of: int | None = None


class LabelledPost(NamedTuple):
    text: str
    lang: str
    kind: str
    source: str
    spans: tuple[PostSpan, ...]

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "LabelledPost":
        return cls(**{**record, "spans": tuple(PostSpan(**span) for span in record["spans"])})

    @property
    def names(self) -> list[PostSpan]:
        """Without the handles of unknown type."""
        return [span for span in self.spans if span.type not in (ASPECT, None)]

    @property
    def aspects(self) -> list[PostSpan]:
        return [span for span in self.spans if span.type == ASPECT]


def read_labelled_posts(data: Path, split: str) -> list[LabelledPost]:
    if not (data / POSTS_FOLDER).exists():
        raise FileNotFoundError(
            f"{data} lacks the labelled posts. Run: targetsent dev recover assets/labels {data}"
        )
    return list(map(LabelledPost.from_json, read_records(data / POSTS_FOLDER, split)))


def read_post_names(data: Path, split: str, lang: str) -> list[LabelledText]:
    """The posts as a corpus whose targets are their names."""
    return [
        LabelledText(post.text, tuple(Target(((x.start, x.end),), x.sentiment) for x in post.names))
        for post in read_labelled_posts(data, split)
        if post.lang == lang and post.names
    ]
