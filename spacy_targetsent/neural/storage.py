"""The files of a model, in a folder or in memory. None of them is a pickle."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..saving import check_format

# A format covers the files and how text is prepared for them: a model always reads the same way.
LATEST_FORMAT = 3
BUNDLED_FOLDER = Path(__file__).with_name("weights")
BUNDLED_LANGUAGES = ("en", "es")

_FILE_NAMES = {
    "encoder": "encoder.onnx",
    "tokenizer": "tokenizer.json",
    "heads": "heads.npz",
    "meta": "meta.json",
}


@dataclass(frozen=True, repr=False)
class ModelFiles:
    """The contents of a model folder."""

    encoder: bytes
    tokenizer: bytes
    heads: bytes
    meta: bytes

    def __post_init__(self) -> None:
        check_format("The model", self.read_meta().get("format"), LATEST_FORMAT)

    @classmethod
    def pack(
        cls, encoder: bytes, tokenizer: str, heads: Mapping[str, Any], meta: Mapping[str, Any]
    ) -> "ModelFiles":
        archive = io.BytesIO()
        np.savez(archive, **heads)
        return cls(encoder, tokenizer.encode(), archive.getvalue(), _meta_bytes(meta))

    def with_meta(self, meta: Mapping[str, Any]) -> "ModelFiles":
        return replace(self, meta=_meta_bytes(meta))

    @classmethod
    def from_folder(cls, folder: Path) -> "ModelFiles":
        missing = [name for name in _FILE_NAMES.values() if not (folder / name).is_file()]
        if missing:
            raise FileNotFoundError(
                f"{folder} is not a model folder: it lacks {', '.join(missing)}."
            )
        return cls(**{part: (folder / name).read_bytes() for part, name in _FILE_NAMES.items()})

    def to_folder(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for part, content in self.to_dict().items():
            (folder / _FILE_NAMES[part]).write_bytes(content)

    def to_dict(self) -> dict[str, bytes]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def read_meta(self) -> dict[str, Any]:
        return json.loads(self.meta)

    def read_heads(self) -> dict[str, np.ndarray]:
        """The `.weight` and `.bias` of each head.

        Format 2 adds `merging_layer` and `open_sides`, which say where and which pieces merge.
        Format 3 adds three heads, and `owner_distances`.
        """
        with np.load(io.BytesIO(self.heads), allow_pickle=False) as archive:
            return dict(archive)


def _meta_bytes(meta: Mapping[str, Any]) -> bytes:
    return (json.dumps(meta, indent=2) + "\n").encode()
