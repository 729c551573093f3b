"""A low-rank adapter (Hu et al. 2021): a few trained weights beside a frozen pretrained model."""

import torch
from torch import Tensor, nn

from .network import Network, Weights

RANK = 32
_MATRICES = ("qkv", "mix", "up", "down")


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.narrow = nn.Linear(frozen.in_features, RANK, bias=False)
        self.widen = nn.Linear(RANK, frozen.out_features, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, hidden: Tensor) -> Tensor:
        # Once for both maps, where the arithmetic is in bfloat16.
        hidden = hidden.to(self.frozen.weight.dtype)
        return torch.addmm(self.frozen(hidden), self.narrow(hidden), self.widen.weight.T)


def add_adapter(network: Network, dtype: torch.dtype) -> Network:
    """Freeze all but the heads and, from the merging layer up, the norms and a new adapter.

    The layers below need no gradients, which saves time. Frozen matrices are kept in `dtype`.
    """
    for part in (network.pieces, network.positions, network.input_norm):
        part.requires_grad_(False)
    for number, layer in enumerate(network.layers):
        is_adapted = number >= network.merging_layer
        layer.requires_grad_(bool(is_adapted))
        for name in _MATRICES:
            frozen = getattr(layer, name).requires_grad_(False).to(dtype)
            setattr(layer, name, _Adapted(frozen) if is_adapted else frozen)
    return network


def merge_adapter(base: Network, adapter: Weights) -> Network:
    """The pretrained network, changed in place to compute what it did with the adapter."""
    weights = base.state_dict()
    for name, value in adapter.items():
        if name.endswith(".widen.weight"):
            matrix = name.removesuffix(".widen.weight")
            narrow = adapter[f"{matrix}.narrow.weight"]
            weights[f"{matrix}.weight"].addmm_(value.float(), narrow.float())
        elif not name.endswith(".narrow.weight"):
            weights[name].copy_(value)
    return base
