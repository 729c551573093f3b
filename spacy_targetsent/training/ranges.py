"""Choose the fixed int8 range of each linear map's input, from a sample of texts."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from .graph import Ranges
from .network import Network

# A narrower range has finer steps but clips more. These shares of the full range are tried.
_SHARES = (1.0, 0.85, 0.7, 0.55, 0.4, 0.3)


@torch.inference_mode()
def choose_ranges(network: Network, sample: Sequence[Tensor]) -> Ranges:
    """`sample` holds the piece ids of some texts."""
    ranges = {}

    def choose(name: str, _: nn.Module, inputs: Any) -> None:
        low, high = min(float(inputs[0].min()), 0.0), max(float(inputs[0].max()), 1e-6)
        reaches = [share * max(-low, high) for share in _SHARES]
        candidates = [(max(low, -reach), min(high, reach)) for reach in reaches]
        ranges[name] = min(candidates, key=partial(_squared_error, inputs[0]))

    hooks = [
        module.register_forward_pre_hook(partial(choose, name))
        for name, module in network.layers.named_modules(prefix="layers")
        if isinstance(module, nn.Linear)
    ]
    network(torch.cat(list(sample)), list(map(len, sample)))
    for hook in hooks:
        hook.remove()
    return ranges


def _squared_error(values: Tensor, bounds: tuple[float, float]) -> float:
    step = (bounds[1] - bounds[0]) / 255
    return float((values.clamp(*bounds).div(step).round().mul(step) - values).square().sum())
