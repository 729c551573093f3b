"""The columns of the results."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from ..labels import SENTIMENTS


class Per(str, Enum):
    """What a result row stands for."""

    MENTION = "mention"
    TARGET = "target"


_SHARED_COLUMNS = {
    "target": str,
    "mention": str,
    "entity_type": str,
    "start": int,
    "end": int,
    "sentiment": str,
    "score": float,
}
_POST_COLUMNS = {"text_column": str, "text_lang": str, "post_key": str}
RESULT_COLUMNS: dict[Per, dict[str, type]] = {
    Per.MENTION: {**_SHARED_COLUMNS, "confidence": float, **_POST_COLUMNS},
    Per.TARGET: {**_SHARED_COLUMNS, **{f"n_{x}": int for x in SENTIMENTS}, **_POST_COLUMNS},
}
# Only the results of several files have the first, and only those of long texts the second.
FILE, EXCERPT = "file", "excerpt"
OUR_COLUMNS = {"row", FILE, EXCERPT}.union(*RESULT_COLUMNS.values())


def carried_names(columns: Sequence[Any], ours: Sequence[str]) -> list[Any]:
    """The input's column names in the output: those that clash with ours get a prefix."""
    taken = {str(column).lower() for column in columns} | set(ours)
    names = []
    for name in columns:
        # Spark and spreadsheets do not tell "Score" from "score".
        if str(name).lower() in ours:
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
        names.append(name)
    return names
