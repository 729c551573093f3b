"""Saving and loading for the components whose whole state is plain data."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from spacy.pipeline import Pipe

from ..saving import check_format

_FILE_NAME = "state.json"

_Self = TypeVar("_Self", bound="JsonPipe")


class JsonPipe(Pipe):
    """A component saved as one JSON file. Names go there because spaCy's config alters "$".

    `exclude` takes keys of the state. A part that is excluded on saving or on loading keeps the
    value that it has in the component that loads.
    """

    name: str
    # What is written. `set_state` also reads every earlier format.
    format_version = 1

    def get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_state(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._dump_state(exclude)

    def from_bytes(self: _Self, data: bytes, *, exclude: Iterable[str] = ()) -> _Self:
        self._load_state(data, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE_NAME).write_bytes(self._dump_state(exclude))

    def from_disk(self: _Self, path: str | Path, *, exclude: Iterable[str] = ()) -> _Self:
        self._load_state((Path(path) / _FILE_NAME).read_bytes(), exclude)
        return self

    def _dump_state(self, exclude: Iterable[str]) -> bytes:
        state = self.get_state()
        # Listed, so that a file which lacks a part for another reason is still seen to be damaged.
        if excluded := sorted(state.keys() & set(exclude)):
            state = {key: state[key] for key in state if key not in excluded}
            state["excluded"] = excluded
        return json.dumps({"format": self.format_version, **state}).encode()

    def _load_state(self, data: bytes, exclude: Iterable[str]) -> None:
        with self._explaining_damage():
            state = json.loads(data)
            version = state["format"]
        check_format(f"The saved {self.name}", version, self.format_version)
        with self._explaining_damage():
            if excluded := (state.keys() & set(exclude)) | set(state.get("excluded", ())):
                state |= {key: old for key, old in self.get_state().items() if key in excluded}
            self.set_state(state)

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The saved {self.name} is damaged: {error!r}") from error
