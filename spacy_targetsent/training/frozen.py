"""A pretrained model as a frozen int8 token-to-vector layer for Thinc.

Only initializing the layer needs torch. A saved pipeline holds the encoder and runs without it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..neural.model import SentimentModel
from ..neural.storage import ModelFiles
from ..neural.tok2vec import FrozenEncoder, build_frozen_encoder


def build_pretrained_encoder(
    name: str, n_layers: int, threads: int | None
) -> Model[list[Doc], list[Floats2d]]:
    """The outputs of the lowest `n_layers` of a Hugging Face model, by name or from a folder."""
    if n_layers < 1:
        raise ValueError(f"layers is a number of layers, 1 or more, not {n_layers}.")
    layer = build_frozen_encoder(threads)
    layer.init = partial(_initialize, name, n_layers)
    return layer


def _initialize(
    name: str, n_layers: int, layer: Model, X: Sequence[Doc] | None = None, Y: Any = None
) -> None:
    # Its weights never change, so one that has them has nothing to start again.
    if not layer.has_dim("nO"):
        model = SentimentModel(_export_lower_layers(name, n_layers))
        layer.attrs["encoder"] = FrozenEncoder(layer.attrs["encoder"].threads, model)
        layer.set_dim("nO", model.width)


def _export_lower_layers(name: str, n_layers: int) -> ModelFiles:
    try:
        from .export import export_model
        from .pretrained import load_pretrained
        from .trainer import TrainedModel
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"Training over {name} needs {error.name}. In a clone of the project: "
            'pip install ".[train]"',
            name=error.name,
        ) from error

    network, tokenizer = load_pretrained(name)
    if n_layers > len(network.layers):
        raise ValueError(
            f"{name} has {len(network.layers)} layers, so layers cannot be {n_layers}."
        )
    del network.layers[n_layers:]
    # It never learned to read merged pieces, so they merge as late as they can.
    network.merging_layer.fill_(n_layers - 1)
    return export_model(TrainedModel(network, tokenizer, languages=()))
