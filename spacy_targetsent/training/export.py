"""From a trained network to a model folder, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer

from ..neural.model import SentimentModel
from ..neural.storage import LATEST_FORMAT, ModelFiles
from .calibration import UNCALIBRATED, DevCorpus, fit_calibration, predict_targets
from .graph import Ranges, read_graph_ranges, read_graph_weights, write_graph
from .merging import merging_weights
from .network import Network
from .ranges import choose_ranges, choose_smoothing
from .trainer import TrainedModel

_WIDEST_SMALL_NETWORK = 512


def export_model(
    trained: TrainedModel, calibration: Mapping[str, Any] = UNCALIBRATED
) -> ModelFiles:
    """Quantise to int8. A small network with a sample of texts gets fixed ranges, for speed."""
    network, tokenizer, languages, sample = trained
    is_small = sample and network.pieces.embedding_dim <= _WIDEST_SMALL_NETWORK
    meta = {"format": LATEST_FORMAT, "languages": list(languages), **calibration}
    ranges = choose_ranges(network, sample) if is_small else {}
    return pack_model(network, ranges, tokenizer.to_str(), meta)


def export_again(network: Network, files: ModelFiles) -> ModelFiles:
    """The model in `files`, with the weights of a network that has moved a little from it.

    Plain rounding would put nearly every weight back where it began, and undo the training.
    """
    ranges = read_graph_ranges(files.encoder)
    return pack_model(network, ranges, files.tokenizer.decode(), files.read_meta(), dithered=True)


def pack_model(
    network: Network,
    ranges: Ranges,
    tokenizer: str,
    meta: Mapping[str, Any],
    dithered: bool = False,
) -> ModelFiles:
    graph = write_graph(network, ranges, {} if ranges else choose_smoothing(network), dithered)
    merging = {"open_sides": network.open_sides, "merging_layer": network.merging_layer}
    heads = {
        name: w.detach().cpu().numpy() for name, w in (network.head_weights() | merging).items()
    }
    return ModelFiles.pack(graph, tokenizer, heads, meta)


def calibrate(files: ModelFiles, corpora: Sequence[DevCorpus]) -> ModelFiles:
    """Calibrate an uncalibrated int8 model, the very one that will be used."""
    model = SentimentModel(files)
    meta = files.read_meta() | fit_calibration([predict_targets(model, x) for x in corpora])
    return files.with_meta(meta)


def import_model(files: ModelFiles) -> TrainedModel:
    """Dequantise a model for further training. Its calibration is left behind."""
    tokenizer = Tokenizer.from_buffer(files.tokenizer)
    heads = {name: torch.tensor(array) for name, array in files.read_heads().items()}
    # Format 1 merges nothing yet.
    weights = {**merging_weights(tokenizer, 1), **read_graph_weights(files.encoder), **heads}
    return TrainedModel(Network(weights), tokenizer, files.read_meta()["languages"])
