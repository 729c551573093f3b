"""One error for a binary file that its library cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def damage_explained(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Damage shows as any of a dozen zip, XML and Arrow errors.
        raise ValueError(f"it is damaged, cut short or not {kind} ({error}).") from error
