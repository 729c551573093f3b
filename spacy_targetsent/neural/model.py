"""Run a model over texts of any length."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..labels import SENTIMENTS
from .decoding import Reading
from .encoder import Encoder, Input
from .pieces import Pieces, cut_into_pieces, framed
from .storage import BUNDLED_FOLDER, ModelFiles
from .windows import Window, cut_into_windows

_MAX_DEFAULT_THREADS = 8
# Starting threads pays only when there is more than one window to read.
_LIKELY_ONE_WINDOW = 400
# How long a window waits for others of its shape.
_TEXTS_TO_WAIT_FOR = 500

Head = Callable[[np.ndarray], np.ndarray]


class SentimentModel:
    """An int8 encoder with a sentiment head and an entity head."""

    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        try:
            self._encoder = Encoder(files)
            self._tokenizer = Tokenizer.from_buffer(files.tokenizer)
            heads = files.read_heads()
        except Exception as error:  # These libraries' errors share no narrower class.
            raise ValueError(f"The model's files are damaged: {error}") from error
        meta = files.read_meta()
        self.languages: list[str] = meta["languages"]
        temperature, class_biases = meta["temperature"], np.float32(meta["class_biases"])
        # The calibrated sentiment head, as `hidden @ sentiment_weight.T + sentiment_bias`.
        self.sentiment_weight = heads["sentiment.weight"] / temperature
        self.sentiment_bias = (heads["sentiment.bias"] + class_biases) / temperature
        self.width: int = self.sentiment_weight.shape[1]
        self._weight = np.vstack([self.sentiment_weight, heads["entity.weight"]]).T.copy()
        self._bias = np.concatenate([self.sentiment_bias, heads["entity.bias"]])

    def __reduce__(self) -> tuple[Any, ...]:
        # A session cannot be sent to a spawned process, so it is opened again there.
        return type(self), (self.files,)

    def read(self, texts: Sequence[str], threads: int | None = None) -> Iterator[Reading]:
        """Each text's logits, from which names and the sentiment of any span follow."""
        results = self._run(texts, lambda hidden: hidden @ self._weight + self._bias, threads)
        for text, (pieces, logits) in zip(texts, results, strict=True):
            yield Reading(text, pieces, logits[:, : len(SENTIMENTS)], logits[:, len(SENTIMENTS) :])

    def encode(
        self, texts: Sequence[str], threads: int | None = None
    ) -> Iterator[tuple[Pieces, np.ndarray]]:
        """Each text's pieces and their hidden states, of shape (pieces, width)."""
        return self._run(texts, lambda hidden: hidden, threads)

    def _run(
        self, texts: Sequence[str], head: Head, threads: int | None
    ) -> Iterator[tuple[Pieces, np.ndarray]]:
        threads = threads or default_threads()
        is_small = len(texts) == 1 and len(texts[0]) < _LIKELY_ONE_WINDOW
        nothing = head(np.empty((0, self.width), np.float32))
        # The pool lives for one call only, so that no thread is there at a fork.
        pool = ThreadPoolExecutor(threads)
        queue = _Queue(self._encoder, head, None if threads == 1 or is_small else pool)
        try:
            jobs = []
            for number, text in enumerate(texts, 1):
                pieces = cut_into_pieces(self._tokenizer, text)
                jobs.append(
                    (pieces, [queue.add(pieces, w) for w in cut_into_windows(text, pieces)])
                )
                if number % _TEXTS_TO_WAIT_FOR == 0 or number == len(texts):
                    queue.start_all()
            for pieces, results in jobs:
                yield pieces, np.concatenate([nothing, *(result() for result in results)])
        finally:
            pool.shutdown(cancel_futures=True)


class _Batch(list[Input]):
    # Set when the batch is started.
    output: Callable[[], np.ndarray]


class _Queue:
    """Gathers windows of one shape into batches, and runs them in the pool if there is one."""

    def __init__(self, encoder: Encoder, head: Head, pool: ThreadPoolExecutor | None) -> None:
        self._encoder, self._head, self._pool = encoder, head, pool
        self._waiting: defaultdict[tuple[int, int], _Batch] = defaultdict(_Batch)

    def add(self, pieces: Pieces, window: Window) -> Callable[[], np.ndarray]:
        """Once the window's batch is started, what this returns gives its owned pieces' rows."""
        item = self._encoder.prepare(framed(pieces.ids[window.read.start : window.read.stop]))
        batch = self._waiting[item.shape]
        place = len(batch)
        batch.append(item)
        if self._encoder.is_full(batch):
            self._start(item.shape)
        return lambda: batch.output()[place, item.rows[window.owned_rows]]

    def start_all(self) -> None:
        for shape in list(self._waiting):
            self._start(shape)

    def _start(self, shape: tuple[int, int]) -> None:
        batch = self._waiting.pop(shape)
        # Not `self` or `batch`, so that no cycle keeps the output alive.
        run = partial(_run_batch, self._encoder, self._head, tuple(batch))
        batch.output = self._pool.submit(run).result if self._pool else cache(run)


def _run_batch(encoder: Encoder, head: Head, batch: Sequence[Input]) -> np.ndarray:
    return head(encoder.run(batch))


@cache
def bundled_model() -> SentimentModel:
    """The model in the wheel, opened once in each process."""
    return SentimentModel(ModelFiles.from_folder(BUNDLED_FOLDER))


def default_threads() -> int:
    """One for each core, or just one in a worker process, whose siblings use the others."""
    if multiprocessing.parent_process() is not None:
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_THREADS)
