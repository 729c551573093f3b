"""Run a model over texts of any length."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..labels import SENTIMENTS
from .decoding import Reading
from .pieces import Pieces, cut_into_pieces, framed
from .storage import BUNDLED_FOLDER, ModelFiles
from .windows import Window, cut_into_windows

_MAX_DEFAULT_THREADS = 8
# Starting threads pays only when there is more than one window to read.
_LIKELY_ONE_WINDOW = 400


class SentimentModel:
    """An int8 encoder with a sentiment head and an entity head.

    Each window is run alone, because int8 scales are taken over a whole input: in a batch,
    a text's result would depend on the others. Threads take windows side by side instead.
    """

    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        options = onnxruntime.SessionOptions()
        # With no threads of its own, a session is safe to inherit through a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is already fused where that helps.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Planning memory for each new length of text costs more than it saves.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                files.encoder, options, providers=["CPUExecutionProvider"]
            )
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
        self, texts: Sequence[str], head: Callable[[np.ndarray], np.ndarray], threads: int | None
    ) -> Iterator[tuple[Pieces, np.ndarray]]:
        def run_window(pieces: Pieces, window: Window) -> np.ndarray:
            ids = framed(pieces.ids[window.read.start : window.read.stop])
            inputs = {"ids": ids[None], "positions": np.arange(len(ids), dtype=np.int64)[None]}
            return head(self._session.run(None, inputs)[0][0, window.owned_rows])

        threads = threads or default_threads()
        is_small = len(texts) == 1 and len(texts[0]) < _LIKELY_ONE_WINDOW
        nothing = head(np.empty((0, self.width), np.float32))
        # The pool lives for one call only, so that no thread is there at a fork.
        pool = ThreadPoolExecutor(threads)

        def schedule(pieces: Pieces, window: Window) -> Callable[[], np.ndarray]:
            if threads == 1 or is_small:
                return partial(run_window, pieces, window)
            return pool.submit(run_window, pieces, window).result

        try:
            jobs = []
            for text in texts:
                pieces = cut_into_pieces(self._tokenizer, text)
                jobs.append((pieces, [schedule(pieces, w) for w in cut_into_windows(text, pieces)]))
            for pieces, results in jobs:
                yield pieces, np.concatenate([nothing, *(result() for result in results)])
        finally:
            pool.shutdown(cancel_futures=True)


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
