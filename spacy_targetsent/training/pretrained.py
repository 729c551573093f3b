"""The starting point of a new model: a pretrained BERT or RoBERTa."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from .merging import merging_weights
from .network import Network
from .vocabulary import adopt_vocabulary

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The share of the layers below the one in which pieces merge.
_STUDENT_MERGING, _TEACHER_MERGING = 0.1, 0.25
_LAYER_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "down_norm": ("output.LayerNorm",),
}


def base_file(name: str, file: str) -> Path:
    """A file of a pretrained model, which is downloaded unless `name` is a folder."""
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return Path(hf_hub_download(name, file))
    except Exception as error:  # The hub's and its HTTP client's errors share no narrower class.
        cause = str(error).strip().partition("\n")[0]
        raise OSError(f"Cannot download {file} of {name}. {cause}") from error


def load_pretrained(
    name: str, texts: Iterable[str] = (), n_pieces: int | None = None
) -> tuple[Network, Tokenizer]:
    """Read a Hugging Face model, by name or from a folder, and give it new heads.

    A student has `n_pieces`: its vocabulary is cut to about that many of the texts' frequent ones.
    """

    config = json.loads(base_file(name, "config.json").read_bytes())
    width = config["hidden_size"]
    if config["model_type"] not in ("bert", "roberta", "xlm-roberta"):
        raise ValueError(f"{name} is not a BERT, RoBERTa or XLM-RoBERTa model.")
    stored = load_file(base_file(name, "model.safetensors"))
    source = {re.sub(r"^(bert|roberta)\.", "", key): w.float() for key, w in stored.items()}
    # RoBERTa counts positions from the one after its padding piece's id.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    source_tokenizer = Tokenizer.from_file(str(base_file(name, "tokenizer.json")))
    tokenizer, origins = adopt_vocabulary(source_tokenizer, texts, n_pieces)

    embeddings = source["embeddings.word_embeddings.weight"]
    weights = {
        "head_size": torch.tensor(width // config["num_attention_heads"]),
        "pieces.weight": torch.nn.functional.embedding_bag(
            torch.tensor([row for rows in origins for row in rows]),
            embeddings,
            torch.tensor([0, *map(len, origins[:-1])]).cumsum(0),
        ),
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
    share = _STUDENT_MERGING if n_pieces else _TEACHER_MERGING
    merging = merging_weights(tokenizer, int(share * config["num_hidden_layers"]))
    return Network({**weights, **merging}), tokenizer
