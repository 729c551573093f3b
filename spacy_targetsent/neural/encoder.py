"""Run a model's ONNX graph, in batches that change no text's result.

From format 2 on, a graph's int8 scales are fixed or set row by row, and an input's padding depends
on that input alone, so inputs of one shape get the same bits together as apart. A format 1 graph
takes its scales over the whole input, and so reads one at a time.
"""

import os
from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple, TypeVar

import numpy as np

from ..text import Indices
from .storage import ModelFiles

PADDING_ROW = -1
_PIECES_STEP = 8
# Enough to spread the cost of reading the weights, and few enough to stay in the CPU's cache.
_ROWS_PER_BATCH = 256

# NumPy arrays or torch tensors.
_Array = TypeVar("_Array")


class Input(NamedTuple):
    """A window's pieces, and the row of the output that stands for each."""

    ids: Indices
    rows: Indices
    # The pieces with their padding, and the rows.
    shape: tuple[int, int]


def joins_previous(ids: _Array, open_sides: _Array) -> _Array:
    """1 for each piece but the first that shares a row with the one before it, else 0."""
    return open_sides[ids[1:], 0] * open_sides[ids[:-1], 1]  # type: ignore[index]


def _offline_runtime() -> ModuleType:
    """ONNX Runtime without its telemetry, which writes a device id and uploads events."""
    # It reads this once, as it starts. Child processes inherit it.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    # For a program that had started it already.
    onnxruntime.disable_telemetry_events()
    return onnxruntime


class Encoder:
    def __init__(self, files: ModelFiles, open_sides: np.ndarray | None) -> None:
        onnxruntime = _offline_runtime()
        options = onnxruntime.SessionOptions()
        # With no threads of its own, a session is safe to inherit through a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is already fused where that helps.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Planning memory for each new shape costs more than it saves.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            files.encoder, options, providers=["CPUExecutionProvider"]
        )
        self._open_sides = open_sides

    def prepare(self, ids: Indices) -> Input:
        rows = np.arange(len(ids), dtype=np.int64)
        if self._open_sides is None:
            return Input(ids, rows, (len(ids), len(ids)))
        rows[1:] -= joins_previous(ids, self._open_sides).cumsum(dtype=np.int64)
        return Input(ids, rows, (len(ids) + -len(ids) % _PIECES_STEP, int(rows[-1]) + 1))

    def is_full(self, batch: Sequence[Input]) -> bool:
        return self._open_sides is None or len(batch) * batch[0].shape[1] >= _ROWS_PER_BATCH

    def run(self, batch: Sequence[Input]) -> np.ndarray:
        """Hidden states, (inputs, rows, width), for inputs of one shape."""
        ids = np.zeros((len(batch), batch[0].shape[0]), np.int64)
        rows = np.full_like(ids, PADDING_ROW)
        for number, item in enumerate(batch):
            ids[number, : len(item.ids)] = item.ids
            rows[number, : len(item.ids)] = item.rows
        name = "positions" if self._open_sides is None else "rows"
        return self._session.run(None, {"ids": ids, name: rows})[0]
