"""The promise about saved things: every later release opens them, and no earlier one misreads."""

import hashlib
from pathlib import Path


def check_format(what: str, found: object, latest: int) -> None:
    """Refuse a format that this release does not know. It knows all from 1 to `latest`."""
    if found not in range(1, latest + 1):
        raise ValueError(
            f"{what} has format {found!r}, and this release reads up to format {latest}. "
            "If a later release saved it, upgrade spacy-targetsent."
        )


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()
