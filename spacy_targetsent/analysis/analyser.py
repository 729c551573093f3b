"""Texts in, result rows out: the core of every way to analyse a table."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from spacy.tokens import Doc, Span

from ..about import __version__
from ..extensions import scored_spans, set_sentiment, summarise_target
from ..labels import TARGETS_KEY
from ..names.grouping import group_mentions
from ..spans import offsets_of
from .columns import Per
from .pipelines import PipelineSettings, known_as, sentiment_component

Result = dict[str, Any]
T = TypeVar("T")

_MAX_BATCH_TEXTS = 1000
_MAX_BATCH_CHARACTERS = 500_000


class TextToScore(NamedTuple):
    text: str
    author: str = ""


class Analyser:
    """Scores each distinct text once, and keeps the results on disk so that memory stays flat."""

    def __init__(self, settings: PipelineSettings, per: Per) -> None:
        self.nlp = settings.build()
        self.per = per
        self._is_warm = False
        component = sentiment_component(self.nlp)
        # Only a classifier that `adapt` trained on authors' other posts reads the author.
        has_authors = hasattr(component, "authors") and component.authors.labels
        self.author_attribute: str | None = component.author_attribute if has_authors else None
        self.named = {known_as(self.nlp, name) for name, _ in settings.targets}
        identity = repr((__version__, settings.targets, per.value)).encode()
        self._identity = hashlib.sha256(identity).digest()
        # SQLite takes the empty name for a temporary file.
        self._store = _open_store("")

    def keep_results_in(self, path: Path) -> "Analyser":
        """From now on use a file in which a later run with the same pipeline finds the results."""
        pipeline = self.nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json"])
        self._identity = hashlib.sha256(self._identity + pipeline).digest()
        self._store.close()
        self._store = _open_store(path)
        return self

    def close(self) -> None:
        self._store.close()

    def problem_with(self, text: str) -> str | None:
        if len(text) > self.nlp.max_length:
            return f"has a text of over {self.nlp.max_length:,} characters"
        return None

    def results(self, posts: Sequence[TextToScore]) -> list[list[Result]]:
        """Each post's result rows."""
        if self.author_attribute is None:
            posts = [TextToScore(post.text) for post in posts]
        keys = [hashlib.sha256(self._identity + ascii(post).encode()).digest() for post in posts]
        known: dict[bytes, list[Result]] = {}
        new: dict[bytes, TextToScore] = {}
        for key, post in dict(zip(keys, posts, strict=True)).items():
            stored = self._store.execute("SELECT rows FROM results WHERE key = ?", [key]).fetchone()
            if stored:
                known[key] = json.loads(stored[0])
            else:
                new[key] = post
        for batch in batches(new.items(), lambda item: len(item[1].text)):
            scored = dict(zip(dict(batch), self._score([post for _, post in batch]), strict=True))
            with self._store:
                entries = [(key, json.dumps(rows)) for key, rows in scored.items()]
                self._store.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", entries)
            known.update(scored)
        return [known[key] for key in keys]

    def _score(self, posts: list[TextToScore]) -> list[list[Result]]:
        # Otherwise spaCy keeps every word that it has seen, and posts never run out of new ones.
        # The first batch stays outside the zone, where it fills the tokenizer's cache.
        zone = self.nlp.memory_zone() if self._is_warm else nullcontext()
        self._is_warm = True
        with zone:
            docs = list(self.nlp.pipe(map(self._make_doc, posts)))
            found = self._named_spans(docs) if self.named else map(scored_spans, docs)
            return [self._rows(spans) for spans in found]

    def _make_doc(self, post: TextToScore) -> Doc:
        doc = self.nlp.make_doc(post.text)
        if self.author_attribute and post.author:
            doc._.set(self.author_attribute, post.author)
        return doc

    def _named_spans(self, docs: list[Doc]) -> list[list[Span]]:
        """A user's pipeline may leave a named target unscored; none may be missed."""
        found = [[s for s in doc.spans[TARGETS_KEY] if s.id_ in self.named] for doc in docs]
        missed = [spans for spans in found if any(span._.sentiment is None for span in spans)]
        predictions = sentiment_component(self.nlp).predict_spans(
            [spans[0].doc for spans in missed], [offsets_of(spans) for spans in missed]
        )
        for spans, probabilities in zip(missed, predictions, strict=True):
            for span, row in zip(spans, probabilities, strict=True):
                set_sentiment(span, row)
        return found

    def _rows(self, spans: list[Span]) -> list[Result]:
        groups = group_mentions(spans)
        if self.per is Per.TARGET:
            return [_target_row(name, mentions) for name, mentions in groups]
        rows = [_mention_row(name, span) for name, mentions in groups for span in mentions]
        return sorted(rows, key=lambda row: row["start"])


def _open_store(path: Path | str) -> sqlite3.Connection:
    store = sqlite3.connect(path, check_same_thread=False)
    store.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, rows)")
    return store


def batches(items: Iterable[T], n_characters: Callable[[T], int]) -> Iterator[list[T]]:
    """Batches that are small in memory, whether the texts are tweets or books."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += n_characters(item)
        if len(batch) == _MAX_BATCH_TEXTS or size >= _MAX_BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _place(name: str, span: Span) -> Result:
    return {
        "target": name,
        "mention": span.text,
        "entity_type": span.label_,
        "start": span.start_char,
        "end": span.end_char,
    }


def _mention_row(name: str, span: Span) -> Result:
    return {
        **_place(name, span),
        "sentiment": span._.sentiment,
        "score": round(span._.sentiment_score, 4),
        "confidence": round(max(span._.sentiment_probs.values()), 4),
    }


def _target_row(name: str, mentions: list[Span]) -> Result:
    summary = summarise_target(name, mentions)
    return {
        **_place(name, mentions[0]),
        "sentiment": summary["label"],
        "score": round(summary["score"], 4),
        **{f"n_{label}": count for label, count in summary["counts"].items()},
    }
