"""The starting point of a new model: a pretrained BERT with a pruned vocabulary."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from ..labels import ENTITY_TAGS, SENTIMENTS
from .network import HEAD_SIZE, Network
from .vocabulary import prune_vocabulary

_LAYER_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "down_norm": ("output.LayerNorm",),
}


def load_pretrained(name: str, texts: Iterable[str], n_pieces: int) -> tuple[Network, Tokenizer]:
    """Read a Hugging Face model, by name or from a folder, and give it new heads."""

    def path_of(file: str) -> str:
        return str(Path(name, file)) if Path(name).is_dir() else hf_hub_download(name, file)

    config = json.loads(Path(path_of("config.json")).read_bytes())
    width = config["hidden_size"]
    if config["model_type"] != "bert" or width != HEAD_SIZE * config["num_attention_heads"]:
        raise ValueError(f"{name} is not a BERT model with attention heads of size {HEAD_SIZE}.")
    source = load_file(path_of("model.safetensors"))
    source_tokenizer = Tokenizer.from_file(path_of("tokenizer.json"))
    tokenizer, origins = prune_vocabulary(source_tokenizer, texts, n_pieces)

    embeddings = source["embeddings.word_embeddings.weight"]
    weights = {
        "pieces.weight": torch.stack([embeddings[rows].mean(0) for rows in origins]),
        # There is one segment only, so its embedding can join the positions'.
        "positions.weight": source["embeddings.position_embeddings.weight"]
        + source["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"input_norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for i in range(config["num_hidden_layers"]):
            for part, names in _LAYER_PARTS.items():
                stacked = [source[f"encoder.layer.{i}.{name}.{kind}"] for name in names]
                weights[f"layers.{i}.{part}.{kind}"] = torch.cat(stacked)
    for head, labels in (("sentiment", SENTIMENTS), ("entity", ENTITY_TAGS)):
        weights[f"{head}.weight"] = 0.02 * torch.randn(len(labels), width)
        weights[f"{head}.bias"] = torch.zeros(len(labels))
    return Network(weights), tokenizer
