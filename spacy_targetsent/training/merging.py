"""Which pieces the encoder merges into one row, so that its upper layers have less to read.

A run of pieces merges where each is open to the right and the next is open to the left.
"""

import re

import torch
from tokenizers import Tokenizer
from torch import Tensor

from ..neural.pieces import SPECIAL_PIECES

_OPEN_TO_THE_LEFT = re.compile(r"\w")
# A lone space mark, sigil or apostrophe belongs with what follows it.
_OPEN_TO_THE_RIGHT = re.compile(r"\w$|^(?:▁?[@#]|▁|')$")


def merging_weights(tokenizer: Tokenizer, layer: int) -> dict[str, Tensor]:
    """The part of a network's state dict that makes it merge pieces in that layer."""
    return {"open_sides": _open_sides(tokenizer), "merging_layer": torch.tensor(layer)}


def _open_sides(tokenizer: Tokenizer) -> Tensor:
    """For each piece of a vocabulary, 0 or 1 for its left and its right; shape (pieces, 2)."""
    ids = range(len(SPECIAL_PIECES), tokenizer.get_vocab_size())
    # Byte-level vocabularies have another mark for a space.
    pieces = (re.sub("^Ġ", "▁", tokenizer.id_to_token(number) or "") for number in ids)
    sides = [
        (bool(_OPEN_TO_THE_LEFT.match(piece)), bool(_OPEN_TO_THE_RIGHT.search(piece)))
        for piece in pieces
    ]
    return torch.tensor([(False, False)] * len(SPECIAL_PIECES) + sides, dtype=torch.uint8)
