"""Saving and loading for the components whose whole state is plain data."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from spacy.pipeline import Pipe

_FILE_NAME = "state.json"

_Self = TypeVar("_Self", bound="JsonPipe")


class JsonPipe(Pipe):
    """A component saved as one JSON file. Names go there because spaCy's config alters "$"."""

    name: str
    # What is written. `set_state` also reads every earlier format.
    format_version = 1

    def get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_json(self) -> bytes:
        return json.dumps({"format": self.format_version, **self.get_state()}).encode()

    def from_json(self: _Self, data: bytes) -> _Self:
        try:
            state = json.loads(data)
            version = state["format"]
            if version in range(1, self.format_version + 1):
                self.set_state(state)
                return self
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The saved {self.name} is damaged: {error!r}") from error
        raise ValueError(
            f"The saved {self.name} has format {version!r}, and this release reads up to format "
            f"{self.format_version}. If a later release saved it, upgrade spacy-targetsent."
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.to_json()

    def from_bytes(self: _Self, data: bytes, *, exclude: Iterable[str] = ()) -> _Self:
        return self.from_json(data)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE_NAME).write_bytes(self.to_json())

    def from_disk(self: _Self, path: str | Path, *, exclude: Iterable[str] = ()) -> _Self:
        return self.from_json((Path(path) / _FILE_NAME).read_bytes())
