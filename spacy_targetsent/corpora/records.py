"""What every corpus reader returns."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..spans import Offsets


class Target(NamedTuple):
    """One gold judgement. It has several mentions where the corpus does not tell them apart."""

    mentions: tuple[Offsets, ...]
    sentiment: str
    entity_type: str = ""


class LabelledText(NamedTuple):
    text: str
    targets: tuple[Target, ...]


def find_mentions(text: str, pattern: str) -> tuple[Offsets, ...]:
    """Where a regular expression matches, in any letter case."""
    return tuple(match.span() for match in re.finditer(pattern, text, re.IGNORECASE))


def gather_by_text(rows: Iterable[tuple[str, Target]]) -> list[LabelledText]:
    """Join the rows that share a text, and leave out those whose target does not occur."""
    targets: dict[str, list[Target]] = {}
    for text, target in rows:
        if target.mentions:
            targets.setdefault(text, []).append(target)
    return [LabelledText(text, tuple(found)) for text, found in targets.items()]
