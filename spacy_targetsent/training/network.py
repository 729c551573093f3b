"""A BERT encoder whose layers may differ in width, with the heads on every piece."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..neural.encoder import joins_previous
from ..neural.heads import HEAD_SIZES, N_DISTANCE_BUCKETS

NORM_EPSILON = 1e-12
_ROWS_STEP = 32
Weights = Mapping[str, Tensor]


def _linear(weights: Weights, name: str) -> nn.Linear:
    n_out, n_in = weights[f"{name}.weight"].shape
    return nn.Linear(n_in, n_out, device="meta")


class Layer(nn.Module):
    """Attention and a feed-forward block. `qkv` stacks all queries, then keys, then values."""

    def __init__(self, weights: Weights, prefix: str) -> None:
        super().__init__()
        self.qkv = _linear(weights, f"{prefix}.qkv")
        self.mix = _linear(weights, f"{prefix}.mix")
        self.up = _linear(weights, f"{prefix}.up")
        self.down = _linear(weights, f"{prefix}.down")
        self.mix_norm = nn.LayerNorm(self.qkv.in_features, NORM_EPSILON)
        self.down_norm = nn.LayerNorm(self.qkv.in_features, NORM_EPSILON)
        self.head_size = int(weights["head_size"])

    def attend(self, hidden: Tensor, lengths: Sequence[int]) -> Tensor:
        """Neighbouring texts of one length are read together, so no text is padded."""
        shapes = [(len(list(run)), length) for length, run in groupby(lengths)]
        stacked = self.qkv(hidden)[: sum(lengths)]
        # On a CPU, attention is several times slower in bfloat16.
        stacked = stacked.float() if stacked.is_cpu else stacked
        contexts = []
        with torch.autocast("cpu", enabled=False):
            for block, shape in zip(
                stacked.split(list(map(math.prod, shapes))), shapes, strict=True
            ):
                heads = block.view(*shape, 3, -1, self.head_size).unbind(2)
                context = F.scaled_dot_product_attention(*(part.transpose(1, 2) for part in heads))
                contexts.append(context.transpose(1, 2).reshape(len(block), -1))
        return _padded(torch.cat(contexts))

    def forward(self, hidden: Tensor, context: Tensor, dropout: float) -> Tensor:
        hidden = self.mix_norm(hidden + F.dropout(self.mix(context), dropout))
        return self.down_norm(hidden + F.dropout(self.down(F.gelu(self.up(hidden))), dropout))


class Network(nn.Module):
    """Built from a state dict, which holds the whole architecture. Heads that it lacks start new.

    Each word's pieces become one row after the attention of the layer numbered `merging_layer`.
    """

    head_size: Tensor
    open_sides: Tensor
    merging_layer: Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        weights = {**_new_heads(weights), **weights}
        n_layers = sum(name.endswith(".qkv.weight") for name in weights)
        self.pieces = nn.Embedding.from_pretrained(weights["pieces.weight"], False, sparse=True)
        self.positions = nn.Embedding.from_pretrained(weights["positions.weight"], False)
        self.input_norm = nn.LayerNorm(self.pieces.embedding_dim, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(weights, f"layers.{i}") for i in range(n_layers))
        for name in HEAD_SIZES:
            self.add_module(name, _linear(weights, name))
        self.owner_distances = nn.Parameter(weights["owner_distances"])
        for name in ("head_size", "open_sides", "merging_layer"):
            self.register_buffer(name, weights[name])
        self.load_state_dict({name: w.contiguous() for name, w in weights.items()}, assign=True)

    def forward(
        self, ids: Tensor, lengths: Sequence[int], dropout: float = 0.0
    ) -> dict[str, Tensor]:
        """Each head's outputs, one row a piece, for texts laid end to end."""
        positions = torch.cat([torch.arange(length) for length in lengths]).to(ids.device)
        hidden = _padded(self.input_norm(self.pieces(ids) + self.positions(positions)))
        begins = self.begins_row(ids)
        rows = begins.cumsum(0) - 1
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, Layer)
            context = layer.attend(hidden, lengths)
            if number == self.merging_layer:
                hidden, context = _row_means(hidden, rows), _row_means(context, rows)
                lengths = torch.stack([text.sum() for text in begins.split(list(lengths))]).tolist()
            hidden = layer(hidden, context, dropout)
        return {name: self.get_submodule(name)(hidden).float()[rows] for name in HEAD_SIZES}

    def begins_row(self, ids: Tensor) -> Tensor:
        """1 for each piece that begins a row of the upper layers, else 0."""
        return F.pad(1 - joins_previous(ids, self.open_sides).long(), (1, 0), value=1)

    def head_weights(self) -> dict[str, nn.Parameter]:
        prefixes = (*(f"{name}." for name in HEAD_SIZES), "owner_distances")
        return {name: w for name, w in self.named_parameters() if name.startswith(prefixes)}

    def layer_matrices(self) -> list[Tensor]:
        """The weights that take the time, in training and in use."""
        return [weight for weight in self.layers.parameters() if weight.ndim == 2]


def _new_heads(weights: Weights) -> dict[str, Tensor]:
    chance = torch.Generator().manual_seed(0)
    heads = {}
    for name, size in HEAD_SIZES.items():
        shape = size, weights["pieces.weight"].shape[1]
        heads[f"{name}.weight"] = 0.01 * torch.randn(shape, generator=chance)
        heads[f"{name}.bias"] = torch.zeros(size)
    # Few words are aspects, a subject is judged like a name, and an owner is usually near.
    heads["aspect.bias"][0] = 4.0
    for kind in ("weight", "bias"):
        heads[f"subject.{kind}"] = weights.get(
            f"sentiment.{kind}", heads[f"subject.{kind}"]
        ).clone()
    steps = (torch.arange(N_DISTANCE_BUCKETS) - N_DISTANCE_BUCKETS // 2).abs()
    heads["owner_distances"] = -0.6 * steps.masked_fill(steps == 0, 5).float()
    return heads


def _row_means(values: Tensor, rows: Tensor) -> Tensor:
    sizes = rows.bincount()
    sums = values.new_zeros(len(sizes), values.shape[1]).index_add(0, rows, values[: len(rows)])
    return _padded(sums / sizes[:, None])


def _padded(values: Tensor) -> Tensor:
    """On a CPU, each new shape has its own matrix product compiled, so shapes must be few."""
    return F.pad(values, (0, 0, 0, -len(values) % _ROWS_STEP))
