"""From a trained network to a model folder, and back."""

from collections.abc import Mapping, Sequence

import torch
from tokenizers import Tokenizer

from ..corpora.records import LabelledText
from ..neural.model import SentimentModel
from ..neural.storage import BATCHED_FORMAT, UNBATCHED_FORMAT, ModelFiles
from .calibration import Calibration, fit_calibration, predict_targets
from .graph import read_graph_weights, write_graph
from .network import Network
from .ranges import choose_ranges
from .trainer import Trained


def export_model(trained: Trained, dev_corpora: Mapping[str, Sequence[LabelledText]]) -> ModelFiles:
    """Quantise to int8, then calibrate that very model on the dev corpora, if there are any."""
    network, tokenizer, languages, sample = trained
    # Format 2 is for networks that merge pieces, which teachers do not.
    is_batched = network.open_sides is not None
    graph = write_graph(network, choose_ranges(network, sample) if is_batched else None)
    version = BATCHED_FORMAT if is_batched else UNBATCHED_FORMAT
    heads = {
        name: weight.cpu().numpy()
        for name, weight in network.state_dict().items()
        if name.startswith(("sentiment.", "entity.", "open_sides", "merging_layer"))
    }

    def pack(calibration: Calibration) -> ModelFiles:
        meta = {"format": version, "languages": list(languages), **calibration._asdict()}
        return ModelFiles.pack(graph, tokenizer.to_str(), heads, meta)

    uncalibrated = SentimentModel(pack(Calibration()))
    if not dev_corpora:
        return uncalibrated.files
    found = {name: predict_targets(uncalibrated, corpus) for name, corpus in dev_corpora.items()}
    return pack(fit_calibration(found.values(), found.get("crowdflower-brands")))


def import_model(files: ModelFiles) -> Trained:
    """Dequantise a model for further training. Its calibration is left behind."""
    heads = {name: torch.tensor(array) for name, array in files.read_heads().items()}
    network = Network({**read_graph_weights(files.encoder), **heads})
    return Trained(network, Tokenizer.from_buffer(files.tokenizer), files.read_meta()["languages"])
