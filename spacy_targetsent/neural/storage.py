"""The files of a model, in a folder or in memory. None of them is a pickle."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

# A format covers the files and how text is prepared for them: a model always reads the same way.
UNBATCHED_FORMAT, BATCHED_FORMAT = 1, 2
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
        version = self.read_meta().get("format")
        if version not in (UNBATCHED_FORMAT, BATCHED_FORMAT):
            raise ValueError(
                f"The model has format {version!r}, and this release reads up to format "
                f"{BATCHED_FORMAT}. If a later release saved it, upgrade spacy-targetsent."
            )

    @classmethod
    def pack(
        cls, encoder: bytes, tokenizer: str, heads: Mapping[str, Any], meta: Mapping[str, Any]
    ) -> "ModelFiles":
        archive = io.BytesIO()
        np.savez(archive, **heads)
        meta_text = json.dumps(meta, indent=2) + "\n"
        return cls(encoder, tokenizer.encode(), archive.getvalue(), meta_text.encode())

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
        """`sentiment.weight` (3, width), `entity.weight` (9, width) and their `.bias`.

        Format 2 adds `merging_layer` and `open_sides`, which say where and which pieces merge.
        """
        with np.load(io.BytesIO(self.heads), allow_pickle=False) as archive:
            return dict(archive)
