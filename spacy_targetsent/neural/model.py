"""Run a model over texts of any length."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import accumulate
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..text import blank_markup
from .encoder import Encoder, Input
from .heads import HEAD_SIZES
from .language import detect_language
from .pieces import Pieces, cut_into_pieces, framed
from .reading import Reading
from .storage import BUNDLED_FOLDER, ModelFiles
from .windows import Window, cut_into_windows

_ASPECT_FORMAT = 3
_MAX_DEFAULT_THREADS = 8
# Starting threads pays only when there is more than one window to read.
_LIKELY_ONE_WINDOW = 400
# How long a window waits for others of its shape.
_TEXTS_TO_WAIT_FOR = 500
# On a larger product OpenBLAS starts threads of its own, which spin on the encoder's cores.
_WEIGHTS_PER_BLOCK = 4608

_Readout = Callable[[np.ndarray], np.ndarray]


class SentimentModel:
    """An int8 encoder with linear heads for sentiment, names and, from format 3 on, aspects."""

    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        try:
            heads = files.read_heads()
            self._encoder = Encoder(files, heads.get("open_sides"))
            self._tokenizer = Tokenizer.from_buffer(files.tokenizer)
        except Exception as error:  # These libraries' errors share no narrower class.
            raise ValueError(f"The model's files are damaged: {error}") from error
        meta = files.read_meta()
        self.languages: list[str] = meta["languages"]
        self.finds_aspects: bool = meta["format"] >= _ASPECT_FORMAT
        self._owner_distances = heads.get("owner_distances")
        temperature, class_biases = meta["temperature"], np.float32(meta["class_biases"])
        # The calibrated sentiment head, as `hidden @ sentiment_weight.T + sentiment_bias`.
        self.sentiment_weight = heads["sentiment.weight"] / temperature
        self.sentiment_bias = (heads["sentiment.bias"] + class_biases) / temperature
        # What a language adds to that bias.
        self.language_biases = {
            lang: np.float32(biases) / temperature
            for lang, biases in meta.get("language_biases", {}).items()
        }
        self.width: int = self.sentiment_weight.shape[1]

        heads |= {"sentiment.weight": self.sentiment_weight, "sentiment.bias": self.sentiment_bias}
        names = [name for name in HEAD_SIZES if f"{name}.weight" in heads]
        self._maps = _in_blocks(heads, [name for name in names if name != "owner"])
        # These are most of the columns, and only aspects need them.
        self._owner_maps = _in_blocks(heads, ["owner"]) if self.finds_aspects else []
        stops = accumulate(HEAD_SIZES[name] for name in names)
        self._columns = {
            name: slice(stop - HEAD_SIZES[name], stop)
            for name, stop in zip(names, stops, strict=True)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # A session cannot be sent to a spawned process, so it is opened again there.
        return type(self), (self.files,)

    def reads(self, text: str) -> bool:
        """False for a text that is clearly in another language. Formats 1 and 2 read any text."""
        return not self.finds_aspects or self._language_of(text) in (None, *self.languages)

    def read(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        lang: str | None = None,
        *,
        for_aspects: bool = True,
    ) -> Iterator[Reading]:
        """Each text's logits, from which names, aspects and the sentiment of any span follow.

        A text is calibrated for its own language or, where that is not clear, for `lang`.
        """
        maps = self._maps + self._owner_maps if for_aspects else self._maps

        def apply_heads(hidden: np.ndarray) -> np.ndarray:
            return np.concatenate([hidden @ weight + bias for weight, bias in maps], -1)

        results = self._run(texts, apply_heads, threads)
        for text, (pieces, outputs) in zip(texts, results, strict=True):
            logits = {name: outputs[:, columns] for name, columns in self._columns.items()}
            if self.language_biases:
                own = self._language_of(text) or lang or ""
                logits["sentiment"] += self.language_biases.get(own, 0)
            yield Reading(self._shown(text), pieces, logits, self._owner_distances)

    def _language_of(self, text: str) -> str | None:
        return detect_language(text, tuple(self.languages))

    def _shown(self, text: str) -> str:
        return blank_markup(text) if self.finds_aspects else text

    def encode(
        self, texts: Sequence[str], threads: int | None = None
    ) -> Iterator[tuple[Pieces, np.ndarray]]:
        """Each text's pieces and their hidden states, of shape (pieces, width)."""
        return self._run(texts, lambda hidden: hidden, threads)

    def _run(
        self, texts: Sequence[str], head: _Readout, threads: int | None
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
                pieces = cut_into_pieces(self._tokenizer, text, tidily=self.finds_aspects)
                windows = cut_into_windows(self._shown(text), pieces)
                jobs.append((pieces, [queue.add(pieces, window) for window in windows]))
                if number % _TEXTS_TO_WAIT_FOR == 0 or number == len(texts):
                    queue.start_all()
            for pieces, results in jobs:
                yield pieces, np.concatenate([nothing, *(result() for result in results)])
        finally:
            pool.shutdown(cancel_futures=True)


def _in_blocks(
    heads: Mapping[str, np.ndarray], names: Sequence[str]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The weights and biases of these heads, side by side, a few columns at a time."""
    weight = np.vstack([heads[f"{name}.weight"] for name in names])
    bias = np.concatenate([heads[f"{name}.bias"] for name in names])
    step = max(1, _WEIGHTS_PER_BLOCK // weight.shape[1])
    return [(weight[i : i + step].T.copy(), bias[i : i + step]) for i in range(0, len(bias), step)]


class _Batch(list[Input]):
    # Set when the batch is started.
    output: Callable[[], np.ndarray]


class _Queue:
    """Gathers windows of one shape into batches, and runs them in the pool if there is one."""

    def __init__(self, encoder: Encoder, head: _Readout, pool: ThreadPoolExecutor | None) -> None:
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


def _run_batch(encoder: Encoder, head: _Readout, batch: Sequence[Input]) -> np.ndarray:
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
