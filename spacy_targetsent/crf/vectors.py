"""A small trainable layer that prepares a frozen encoder's token vectors for a linear head."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from thinc.api import Model, NumpyOps, get_current_ops
from thinc.types import Floats2d

from .inference import Graph

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Saved weights depend on these two. Neighbours show a name's edges, and far words its sentiment.
_REACHES = (range(-1, 0), range(1, 2), range(-15, 0), range(1, 16))
# The tagger's head takes steps that suit sparse features, and dense inputs must be small for them.
_OUTPUT_SCALE = 0.2


def build_context_layer(width: int, dropout: float) -> Model[list[Floats2d], list[Floats2d]]:
    """Each token gets `width` rectified units, and beside them their sums over `_REACHES`.

    No gradient goes back to the input.
    """
    if width < 1:
        raise ValueError(f"width is a number of units, 1 or more, not {width}.")
    if not 0 <= dropout < 1:
        raise ValueError(f"dropout is a share from 0 to less than 1, not {dropout}.")
    return Model(
        "token_context",
        _forward,
        init=_initialize,
        dims={"nO": width * (1 + len(_REACHES))},
        params={"W": None, "b": None},
        # Not "dropout_rate", which training would set to the higher rate that features need.
        attrs={"dropout": dropout, "mean": None, "spread": None},
        ops=NumpyOps(),
    )


def _initialize(model: Model, X: Sequence[Floats2d] | None = None, Y: Any = None) -> None:
    if not X or not any(map(len, X)):
        raise ValueError("A pretrained encoder must be initialized with examples that have words.")
    # A few channels of a pretrained model are far larger than the rest, and would drown them.
    sample = _stacked(X)
    spread = sample.std(0)
    model.attrs["mean"] = sample.mean(0)
    model.attrs["spread"] = np.maximum(spread, np.median(spread) / 10) + np.float32(1e-3)
    n_inputs, width = sample.shape[1], model.get_dim("nO") // (1 + len(_REACHES))
    weights: Any = np.random.normal(0, n_inputs**-0.5, (n_inputs, width))
    model.set_param("W", weights.astype(np.float32))
    model.set_param("b", model.ops.alloc1f(width))


def _forward(model: Model, vectors: Sequence[Floats2d], is_train: bool) -> tuple[Any, Callable]:
    drop = model.attrs["dropout"] if is_train else 0.0
    inputs = (_stacked(vectors) - model.attrs["mean"]) / model.attrs["spread"]
    if drop:
        inputs *= model.ops.get_dropout_mask(inputs.shape, drop)
    units = inputs @ model.get_param("W") + model.get_param("b")
    slopes = (units > 0) * np.float32(_OUTPUT_SCALE)
    if drop:
        slopes *= model.ops.get_dropout_mask(slopes.shape, drop)
    units *= slopes
    graph = Graph.chains(np.array([len(rows) for rows in vectors], np.intp))
    pools = [_pool(graph, reach) for reach in _REACHES]
    outputs: Any = np.hstack([units, *(pool @ units for pool in pools)])

    def backprop(d_outputs: Sequence[Floats2d]) -> list[Floats2d]:
        d_own, *d_pooled = np.hsplit(_stacked(d_outputs), 1 + len(pools))
        d_units = slopes * sum((p.T @ d for p, d in zip(pools, d_pooled, strict=True)), d_own)
        model.inc_grad("W", inputs.T @ d_units)
        model.inc_grad("b", d_units.sum(0))
        return []

    by_text: list[Any] = np.split(outputs, graph.starts[1:])
    return [get_current_ops().asarray2f(rows) for rows in by_text], backprop


def _stacked(vectors: Sequence[Floats2d]) -> Any:
    return np.vstack([get_current_ops().to_numpy(rows) for rows in vectors])


def _pool(graph: Graph, reach: range) -> "csr_array":
    """(tokens, tokens): sums over each token's reach, divided by the root of their length."""
    from scipy.sparse import csr_array

    n_tokens = len(graph.sequence_of)
    read = graph.neighbours(np.arange(n_tokens), reach, beyond=-1)
    counts = (read >= 0).sum(1)
    weights = np.repeat(counts, counts).astype(np.float32) ** -0.5
    return csr_array((weights, read[read >= 0], np.append(0, counts.cumsum())), (n_tokens,) * 2)
