"""Remove the attention heads and feed-forward units that the loss misses least.

The method is the Optimal Brain Surgeon with a Kronecker-factored curvature: a unit is cheap
to remove when the others in its layer can stand in for it, and they are refitted to do so.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from .examples import Batch
from .loss import compute_loss
from .network import Network

# Feed-forward units go this many at a time, which keeps widths that int8 kernels like.
_UNITS_PER_CUT = 32
_DAMPING = 0.01


class _Block:
    """An attention or feed-forward block, seen from its last linear map."""

    def __init__(self, prefix: str, last: nn.Linear, head_size: int, is_attention: bool) -> None:
        self.head_size, self.is_attention = head_size, is_attention
        self.first_name = f"{prefix}.qkv" if is_attention else f"{prefix}.up"
        self.last_name = f"{prefix}.mix" if is_attention else f"{prefix}.down"
        width, n_units = last.weight.shape
        self.weights_per_cut = width * (4 * head_size if is_attention else 2 * _UNITS_PER_CUT)
        # The bias is the weight of one more unit, which is always 1 and never removed.
        self.weight = torch.cat([last.weight, last.bias[:, None]], 1).detach()
        self.kept = torch.arange(n_units, device=self.weight.device)
        self.inputs = self.weight.new_zeros(n_units + 1, n_units + 1)
        self.gradients = self.weight.new_zeros(width, width)

    def observe(self, inputs: Tensor, gradients: Tensor) -> None:
        # Pieces with a steep loss count for more, or units for rare words would look idle.
        emphasis = (gradients.norm(dim=1, keepdim=True) + 1e-12).sqrt()
        inputs = nn.functional.pad(inputs, (0, 1), value=1.0) * emphasis
        gradients = gradients / emphasis
        self.inputs.addmm_(inputs.T, inputs)
        self.gradients.addmm_(gradients.T, gradients)

    def finish_observing(self) -> None:
        inputs = self.inputs.double()
        inputs.diagonal().add_(_DAMPING * inputs.diagonal().median())
        self.inverse = torch.linalg.inv(inputs).float()
        self._choose_next_cut()

    def cut(self) -> None:
        gone = self.next_cut
        remaining = torch.ones(len(self.inverse), dtype=torch.bool, device=gone.device)
        remaining[gone] = False
        stand_ins = torch.linalg.solve(self.inverse[gone][:, gone], self.inverse[gone])
        self.weight = (self.weight - self.weight[:, gone] @ stand_ins)[:, remaining]
        self.inverse = (self.inverse - self.inverse[:, gone] @ stand_ins)[remaining][:, remaining]
        self.kept = self.kept[remaining[:-1]]
        self._choose_next_cut()

    def _choose_next_cut(self) -> None:
        weight, inverse = self.weight[:, :-1], self.inverse[:-1, :-1]
        felt = self.gradients @ weight
        if self.is_attention:
            heads = torch.arange(len(inverse), device=weight.device).view(-1, self.head_size)
            harms = torch.stack(
                [
                    torch.linalg.solve(
                        inverse[head][:, head], weight[:, head].T @ felt[:, head]
                    ).trace()
                    for head in heads
                ]
            )
            harm, self.next_cut = harms.min(), heads[harms.argmin()]
        else:
            harms = (weight * felt).sum(0) / inverse.diagonal()
            least = harms.topk(min(_UNITS_PER_CUT, len(harms)), largest=False)
            harm, self.next_cut = least.values.sum(), least.indices
        is_last = len(self.next_cut) == len(self.kept)
        self.harm_per_weight = float("inf") if is_last else float(harm) / self.weights_per_cut

    def write(self, weights: dict[str, Tensor]) -> None:
        weights[f"{self.last_name}.weight"] = self.weight[:, :-1]
        weights[f"{self.last_name}.bias"] = self.weight[:, -1]
        for kind in ("weight", "bias"):
            name = f"{self.first_name}.{kind}"
            parts = weights[name].chunk(3 if self.is_attention else 1)
            weights[name] = torch.cat([part[self.kept] for part in parts])


def count_layer_weights(network: Network) -> int:
    return sum(matrix.numel() for matrix in network.layer_matrices())


def prune(network: Network, batches: Iterable[Batch], n_weights: int) -> Network:
    """A copy of the network with at most `n_weights` in its layers, if it can be that small."""
    blocks = _observe(network, batches)
    excess = count_layer_weights(network) - n_weights
    while excess > 0:
        cheapest = min(blocks, key=lambda block: block.harm_per_weight)
        if cheapest.harm_per_weight == float("inf"):
            break
        cheapest.cut()
        excess -= cheapest.weights_per_cut
    weights = network.state_dict()
    for block in blocks:
        block.write(weights)
    return Network(weights).to(network.pieces.weight.device)


def _observe(network: Network, batches: Iterable[Batch]) -> list[_Block]:
    def watch(block: _Block, _: nn.Module, inputs: Any, output: Tensor) -> None:
        output.register_hook(partial(block.observe, inputs[0].detach()))

    blocks, hooks = [], []
    head_size = int(network.head_size)
    for prefix, layer in network.layers.named_children():
        for last in layer.get_submodule("mix"), layer.get_submodule("down"):
            assert isinstance(last, nn.Linear)
            blocks.append(_Block(f"layers.{prefix}", last, head_size, last is layer.mix))
            hooks.append(last.register_forward_hook(partial(watch, blocks[-1])))
    for batch in batches:
        # Asking for one early gradient runs every hook and skips the weights' gradients.
        torch.autograd.grad(compute_loss(network, batch).total, network.input_norm.bias)
    for hook in hooks:
        hook.remove()
    for block in blocks:
        block.finish_observing()
    return blocks
