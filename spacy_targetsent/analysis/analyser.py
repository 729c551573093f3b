"""Texts in, result rows out: the core of every way to analyse a table."""

import hashlib
import heapq
import json
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ..about import __version__
from ..names.census import NameCensus
from ..names.entries import TARGET_TYPE
from ..names.grouping import NameMention
from ..names.recall import FrequentNames
from ..opinions import Opinion, TargetOpinions
from ..saving import sha256_of
from .columns import Per
from .file_names import FileNames, mentions_of
from .pipelines import PipelineSettings, known_as
from .rows import Result, result_rows
from .scoring import TextOpinions, TextScorer, TextToScore
from .workers import Workers

T = TypeVar("T")
_Pending = Callable[[], list[TextOpinions]]

_MAX_BATCH_TEXTS = 1000
_MAX_BATCH_CHARACTERS = 500_000
# The beginnings of this many texts show how often a frequent spelling is really a name.
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 3000, 1000


class Analyser:
    """Scores each distinct text once, and keeps the results on disk so that memory stays flat.

    Call `learn_names` with all the texts first, and `results` then names targets alike in all.
    """

    def __init__(self, settings: PipelineSettings, per: Per) -> None:
        self._settings = settings
        self.scorer = TextScorer(settings)
        self.lang: str = self.scorer.nlp.lang or settings.lang
        self.per = per
        self.file_names: FileNames | None = None
        if per is Per.ASPECT:
            self.scorer.require_aspects()
        self._aliases = {known_as(self.scorer.nlp, name): rest for name, rest in settings.targets}
        self._identity = _digest(repr((__version__, replace(settings, threads=None))).encode())
        # SQLite takes the empty name for a temporary file.
        self._store = _open_store("")

    def keep_results_in(self, path: Path) -> "Analyser":
        """From now on use a file in which a later run with the same pipeline finds the results."""
        # Through files, because `to_bytes` would hold several copies of a large model.
        with TemporaryDirectory(dir=path.parent) as folder:
            self.scorer.nlp.to_disk(folder, exclude=["vocab", "tokenizer", "meta.json"])
            for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
                self._identity = _digest(self._identity + sha256_of(file).encode())
        self._store.close()
        self._store = _open_store(path)
        return self

    def stored_results(self) -> list[tuple[bytes, str]]:
        return self._store.execute("SELECT key, json FROM opinions").fetchall()

    def store_results(self, entries: Iterable[tuple[bytes, str]]) -> None:
        """Those of another analyser with the same settings spare this one its work."""
        with self._store:
            self._store.executemany("INSERT OR IGNORE INTO opinions VALUES (?, ?)", entries)

    def close(self) -> None:
        self._store.close()

    def problem_with(self, text: str) -> str | None:
        if len(text) > self.scorer.nlp.max_length:
            return f"has a text of over {self.scorer.nlp.max_length:,} characters"
        return None

    def learn_names(self, texts: Iterable[TextToScore], n_texts: int = 0) -> None:
        """Score all of a file's texts, to see which names are one target and which are frequent.

        If `n_texts` says that they are many, several processes may share the work.
        """
        scored = self._score_all(texts, n_texts)
        if self.scorer.is_named_only:
            deque(scored, maxlen=0)
            return
        census = NameCensus()
        # The texts with the lowest hashes: a random sample, whatever the order of the rows.
        sample: dict[bytes, tuple[str, list[NameMention]]] = {}
        for batch, found in scored:
            for item, targets in zip(batch, found, strict=True):
                if targets is None:
                    continue
                census.add_post(
                    (t.name, TARGET_TYPE if t.is_given else t.mentions[0].entity_type)
                    for t in targets
                    if t.mentions
                )
                beginning = item.text[:_SAMPLE_CHARACTERS]
                mentions = [m for m in mentions_of(targets) if m.start < len(beginning)]
                sample[_digest(ascii(beginning).encode())] = (beginning, mentions)
            sample = {key: sample[key] for key in heapq.nsmallest(_SAMPLE_TEXTS, sample)}
        grouped = census.group(self._aliases)
        frequent = FrequentNames(grouped, census.n_posts, sample.values(), self.lang)
        self.file_names = FileNames(grouped, frequent)

    def results(self, texts: Sequence[TextToScore]) -> list[list[Result] | None]:
        """Each text's result rows; None for a text in a language that the model does not read."""
        found = self._opinions(texts)
        if names := self.file_names:
            again = {
                position: item._replace(known=missed)
                for position, (item, targets) in enumerate(zip(texts, found, strict=True))
                if targets is not None and (missed := names.missed(item.text, targets))
            }
            for position, targets in zip(again, self._opinions([*again.values()]), strict=True):
                found[position] = targets
            found = [
                targets and names.applied(item.text, targets)
                for item, targets in zip(texts, found, strict=True)
            ]
        return [
            None if targets is None else result_rows(item.text, targets, self.per, self.lang)
            for item, targets in zip(texts, found, strict=True)
        ]

    def _score_all(
        self, texts: Iterable[TextToScore], n_texts: int
    ) -> Iterator[tuple[list[TextToScore], list[TextOpinions]]]:
        begun: deque[tuple[list[TextToScore], _Pending]] = deque()
        n_done = 0
        with closing(Workers(self._settings, self._score)) as workers:
            for batch in _text_batches(texts):
                begun.append((batch, self._begin(batch, workers.begin)))
                n_done += len(batch)
                workers.plan(n_done, n_texts - n_done)
                while len(begun) > workers.n_ahead:
                    oldest, finish = begun.popleft()
                    yield oldest, finish()
            yield from ((batch, finish()) for batch, finish in begun)

    def _opinions(self, texts: Sequence[TextToScore]) -> list[TextOpinions]:
        finished = (
            self._begin(x, lambda new: partial(self._score, new))() for x in _text_batches(texts)
        )
        return [targets for found in finished for targets in found]

    def _begin(
        self, texts: Sequence[TextToScore], begin_scoring: Callable[[list[TextToScore]], _Pending]
    ) -> _Pending:
        """Begin on the texts that are not in the store. What this returns gives all results."""
        texts = list(map(self._as_scored, texts))
        keys = [self._identity + _digest(ascii(tuple(item)).encode()) for item in texts]
        known: dict[bytes, TextOpinions] = {}
        new: dict[bytes, TextToScore] = {}
        for key, item in dict(zip(keys, texts, strict=True)).items():
            stored = self._store.execute(
                "SELECT json FROM opinions WHERE key = ?", [key]
            ).fetchone()
            if stored:
                known[key] = _restored(stored[0])
            else:
                new[key] = item
        scoring = begin_scoring(list(new.values())) if new else list

        def finish() -> list[TextOpinions]:
            scored = dict(zip(new, scoring(), strict=True))
            self.store_results((key, json.dumps(targets)) for key, targets in scored.items())
            known.update(scored)
            return [known[key] for key in keys]

        return finish

    def _as_scored(self, item: TextToScore) -> TextToScore:
        """Without what the pipeline ignores, so that more texts are found to be the same."""
        if item.author and self.scorer.author_attribute is None:
            item = TextToScore(item.text, "", item.subject, item.known)
        if item.subject and self.scorer.named:
            item = item._replace(subject=known_as(self.scorer.nlp, item.subject))
        return item

    def _score(self, texts: list[TextToScore]) -> list[TextOpinions]:
        return self.scorer.score(texts)


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=12).digest()


def _open_store(path: Path | str) -> sqlite3.Connection:
    store = sqlite3.connect(path, check_same_thread=False)
    store.execute("CREATE TABLE IF NOT EXISTS opinions (key PRIMARY KEY, json)")
    return store


def _restored(stored: str) -> TextOpinions:
    targets = json.loads(stored)
    return targets and [
        TargetOpinions(name, [*map(Opinion._make, mentions)], [*map(Opinion._make, aspects)], given)
        for name, mentions, aspects, given in targets
    ]


def _text_batches(texts: Iterable[TextToScore]) -> Iterator[list[TextToScore]]:
    return batches(texts, lambda item: len(item.text))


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
