"""How each linear map's input fits into int8, judged from what the network makes of a sample."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.pieces import SPECIAL_PIECES, framed
from .graph import Ranges, Smoothing
from .network import Network

# A narrower range has finer steps but clips more. These shares of the full range are tried.
_SHARES = (1.0, 0.85, 0.7, 0.55, 0.4, 0.3)
_PROBE_SHAPE = 24, 24
# A vocabulary begins with its most frequent pieces.
_FREQUENT_PIECES = 3000

_Choice = TypeVar("_Choice")


def choose_ranges(network: Network, sample: Sequence[Tensor]) -> Ranges:
    """`sample` holds the piece ids of some texts."""

    def choose(values: Tensor) -> tuple[float, float]:
        low, high = min(float(values.min()), 0.0), max(float(values.max()), 1e-6)
        reaches = [share * max(-low, high) for share in _SHARES]
        candidates = [(max(low, -reach), min(high, reach)) for reach in reaches]
        return min(candidates, key=partial(_squared_error, values))

    return _for_each_input(network, sample, choose)


def choose_smoothing(network: Network) -> Smoothing:
    """Powers of two that move size from an input's few huge channels into the weights.

    This is SmoothQuant (Xiao et al. 2023). Those channels are huge in any text, so random pieces
    reveal them, and a model can be built without data.
    """

    def choose(values: Tensor) -> np.ndarray:
        sizes = values.square().mean(0).sqrt()
        return (2 ** -(0.5 * (sizes / sizes.median()).log2()).round().clamp(min=0)).cpu().numpy()

    n_pieces = min(_FREQUENT_PIECES, network.pieces.num_embeddings)
    ids = np.random.RandomState(0).randint(len(SPECIAL_PIECES), n_pieces, _PROBE_SHAPE)
    chosen = _for_each_input(network, [torch.from_numpy(framed(row)) for row in ids], choose)
    # The other maps' inputs are not normalised, and have no such channels.
    return {name: factors for name, factors in chosen.items() if name.endswith((".qkv", ".up"))}


@torch.inference_mode()
def _for_each_input(
    network: Network, sample: Sequence[Tensor], choose: Callable[[Tensor], _Choice]
) -> dict[str, _Choice]:
    chosen = {}

    def note(name: str, _: nn.Module, inputs: Sequence[Tensor]) -> None:
        chosen[name] = choose(inputs[0])

    hooks = [
        module.register_forward_pre_hook(partial(note, name))
        for name, module in network.layers.named_modules(prefix="layers")
        if isinstance(module, nn.Linear)
    ]
    network(torch.cat(list(sample)), list(map(len, sample)))
    for hook in hooks:
        hook.remove()
    return chosen


def _squared_error(values: Tensor, bounds: tuple[float, float]) -> float:
    step = (bounds[1] - bounds[0]) / 255
    return float((values.clamp(*bounds).div(step).round().mul(step) - values).square().sum())
