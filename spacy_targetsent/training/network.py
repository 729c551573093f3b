"""A BERT encoder whose layers may differ in width, with the two heads on every piece."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..labels import ENTITY_TAGS, SENTIMENTS

HEAD_SIZE = 32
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

    def forward(self, hidden: Tensor, shapes: Sequence[torch.Size]) -> Tensor:
        blocks = self.qkv(hidden).split([shape.numel() for shape in shapes])
        contexts = []
        for block, shape in zip(blocks, shapes, strict=True):
            query, key, value = (
                part.transpose(1, 2) for part in block.view(*shape, 3, -1, HEAD_SIZE).unbind(2)
            )
            context = F.scaled_dot_product_attention(query, key, value)
            contexts.append(context.transpose(1, 2).reshape(shape.numel(), -1))
        hidden = self.mix_norm(hidden + self.mix(torch.cat(contexts)))
        return self.down_norm(hidden + self.down(F.gelu(self.up(hidden))))


class Network(nn.Module):
    """Built from a state dict, whose shapes are the whole architecture."""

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
        self.load_state_dict(weights)

    def forward(self, blocks: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Sentiment and entity logits, one row a piece, in the order of the blocks' items.

        Each block holds texts of one length, as (texts, pieces), so nothing is padded.
        """
        ids = torch.cat([block.flatten() for block in blocks])
        positions = torch.cat([torch.arange(b.shape[1]).repeat(len(b)) for b in blocks])
        hidden = self.input_norm(self.pieces(ids) + self.positions(positions.to(ids.device)))
        for layer in self.layers:
            hidden = layer(hidden, [block.shape for block in blocks])
        return self.sentiment(hidden).float(), self.entity(hidden).float()

    def layer_matrices(self) -> list[Tensor]:
        """The weights that take the time, in training and in use."""
        return [weight for weight in self.layers.parameters() if weight.ndim == 2]
