"""The starting point of a new model: a pretrained BERT or RoBERTa."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from ..labels import ENTITY_TAGS, SENTIMENTS
from .network import Network
from .vocabulary import adopt_vocabulary

_LAYER_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "down_norm": ("output.LayerNorm",),
}


def load_pretrained(
    name: str, texts: Iterable[str] = (), n_pieces: int | None = None
) -> tuple[Network, Tokenizer]:
    """Read a Hugging Face model, by name or from a folder, and give it new heads.

    With `n_pieces`, its vocabulary is cut to about that many that are frequent in the texts.
    """

    def path_of(file: str) -> str:
        return str(Path(name, file)) if Path(name).is_dir() else hf_hub_download(name, file)

    config = json.loads(Path(path_of("config.json")).read_bytes())
    width = config["hidden_size"]
    if config["model_type"] not in ("bert", "roberta", "xlm-roberta"):
        raise ValueError(f"{name} is not a BERT, RoBERTa or XLM-RoBERTa model.")
    stored = load_file(path_of("model.safetensors"))
    source = {re.sub(r"^(bert|roberta)\.", "", key): w.float() for key, w in stored.items()}
    # RoBERTa counts positions from the one after its padding piece's id.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    source_tokenizer = Tokenizer.from_file(path_of("tokenizer.json"))
    tokenizer, origins = adopt_vocabulary(source_tokenizer, texts, n_pieces)

    embeddings = source["embeddings.word_embeddings.weight"]
    weights = {
        "head_size": torch.tensor(width // config["num_attention_heads"]),
        "pieces.weight": torch.stack([embeddings[rows].mean(0) for rows in origins]),
        # There is one segment only, so its embedding can join the positions'.
        "positions.weight": source["embeddings.position_embeddings.weight"][first_position:]
        + source["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"input_norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for i in range(config["num_hidden_layers"]):
            for part, names in _LAYER_PARTS.items():
                stacked = [source[f"encoder.layer.{i}.{name}.{kind}"] for name in names]
                weights[f"layers.{i}.{part}.{kind}"] = torch.cat(stacked)
    chance = torch.Generator().manual_seed(0)
    for head, labels in (("sentiment", SENTIMENTS), ("entity", ENTITY_TAGS)):
        weights[f"{head}.weight"] = 0.02 * torch.randn(len(labels), width, generator=chance)
        weights[f"{head}.bias"] = torch.zeros(len(labels))
    return Network(weights), tokenizer
