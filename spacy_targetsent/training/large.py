"""An adapter as a small file, and the int8 model that it makes with its pretrained base."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from ..neural.storage import ModelFiles
from ..saving import sha256_of
from .adapter import merge_adapter
from .export import export_model
from .network import Weights
from .pretrained import BASE_FILES, base_file, load_pretrained
from .trainer import TrainedModel

LARGE_ADAPTER = Path(__file__).with_name("large.safetensors")
N_BUILD_STEPS = len(BASE_FILES) + 2


def write_adapter(path: Path, weights: Weights, base: str, meta: Mapping[str, Any]) -> None:
    """`meta` is that of the model, with its languages and calibration."""
    hashes = {file: sha256_of(base_file(base, file)) for file in BASE_FILES}
    about = json.dumps({"base": base, "sha256": hashes, "meta": meta})
    save_file({name: w.half() for name, w in weights.items()}, path, {"about": about})


def read_adapter(path: Path) -> tuple[Weights, dict[str, Any]]:
    """The weights, and a dict of their `base`, its files' `sha256` and the model's `meta`."""
    with safe_open(path, "pt") as file:
        return load_file(path), json.loads(file.metadata()["about"])


def build_model(
    adapter: Path, base: str | None = None, begin: Callable[[str], object] = lambda step: None
) -> ModelFiles:
    """`base` is a local copy of the pretrained model. `begin` hears of each step as it starts."""
    weights, about = read_adapter(adapter)
    base = base or about["base"]
    for name, expected in about["sha256"].items():
        begin(f"Getting {name}")
        path = base_file(base, name)
        if sha256_of(path) != expected:
            raise ValueError(
                f"{path} is not the {name} of {about['base']} that the adapter was trained on: its "
                f"SHA-256 is not {expected}. Delete it and try again."
            )
    begin("Merging the adapter")
    network, tokenizer = load_pretrained(base)
    merge_adapter(network, weights)
    begin("Quantising to int8")
    return export_model(TrainedModel(network, tokenizer, about["meta"]["languages"]), about["meta"])
