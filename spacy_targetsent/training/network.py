"""A BERT encoder whose layers may differ in width, with the two heads on every piece."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..labels import ENTITY_TAGS, SENTIMENTS
from ..neural.encoder import joins_previous

NORM_EPSILON = 1e-12
Weights = Mapping[str, Tensor]


def _linear(weights: Weights, name: str) -> nn.Linear:
    n_out, n_in = weights[f"{name}.weight"].shape
    return nn.Linear(n_in, n_out)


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
        """Neighbouring texts of one length are read together, so nothing is padded."""
        shapes = [(len(list(run)), length) for length, run in groupby(lengths)]
        blocks = self.qkv(hidden).split([n_texts * length for n_texts, length in shapes])
        contexts = []
        for block, shape in zip(blocks, shapes, strict=True):
            query, key, value = (
                part.transpose(1, 2) for part in block.view(*shape, 3, -1, self.head_size).unbind(2)
            )
            context = F.scaled_dot_product_attention(query, key, value)
            contexts.append(context.transpose(1, 2).reshape(len(block), -1))
        return torch.cat(contexts)

    def forward(self, hidden: Tensor, context: Tensor, dropout: float) -> Tensor:
        hidden = self.mix_norm(hidden + F.dropout(self.mix(context), dropout))
        return self.down_norm(hidden + F.dropout(self.down(F.gelu(self.up(hidden))), dropout))


class Network(nn.Module):
    """Built from a state dict, which holds the whole architecture.

    If it has `open_sides`, each word's pieces become one row after the attention of the layer
    numbered `merging_layer`.
    """

    head_size: Tensor
    open_sides: Tensor | None
    merging_layer: Tensor | None

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        n_pieces, width = weights["pieces.weight"].shape
        n_layers = sum(name.endswith(".qkv.weight") for name in weights)
        self.pieces = nn.Embedding(n_pieces, width, sparse=True)
        self.positions = nn.Embedding(len(weights["positions.weight"]), width)
        self.input_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(weights, f"layers.{i}") for i in range(n_layers))
        self.sentiment = nn.Linear(width, len(SENTIMENTS))
        self.entity = nn.Linear(width, len(ENTITY_TAGS))
        for name in ("head_size", "open_sides", "merging_layer"):
            self.register_buffer(name, weights.get(name))
        self.load_state_dict(weights)

    def forward(
        self, ids: Tensor, lengths: Sequence[int], dropout: float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """Sentiment and entity logits, one row a piece, for texts laid end to end."""
        positions = torch.cat([torch.arange(length) for length in lengths]).to(ids.device)
        hidden = self.input_norm(self.pieces(ids) + self.positions(positions))
        begins = self.begins_row(ids)
        rows = begins.cumsum(0) - 1
        merging_layer = -1 if self.merging_layer is None else int(self.merging_layer)
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, Layer)
            context = layer.attend(hidden, lengths)
            if number == merging_layer:
                hidden, context = _row_means(hidden, rows), _row_means(context, rows)
                lengths = torch.stack([text.sum() for text in begins.split(list(lengths))]).tolist()
            hidden = layer(hidden, context, dropout)
        return self.sentiment(hidden).float()[rows], self.entity(hidden).float()[rows]

    def begins_row(self, ids: Tensor) -> Tensor:
        """1 for each piece that begins a row of the upper layers, else 0."""
        if self.open_sides is None:
            return torch.ones_like(ids)
        return F.pad(1 - joins_previous(ids, self.open_sides).long(), (1, 0), value=1)

    def layer_matrices(self) -> list[Tensor]:
        """The weights that take the time, in training and in use."""
        return [weight for weight in self.layers.parameters() if weight.ndim == 2]


def _row_means(values: Tensor, rows: Tensor) -> Tensor:
    sizes = rows.bincount()
    return values.new_zeros(len(sizes), values.shape[1]).index_add(0, rows, values) / sizes[:, None]
