"""The columns of the results."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from ..labels import SENTIMENTS


class Per(str, Enum):
    """What a result row stands for."""

    MENTION = "mention"
    TARGET = "target"
    ASPECT = "aspect"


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
# `aspects` holds a list, which formats without lists get as JSON.
_LAST_COLUMNS = {"aspects": str, **_POST_COLUMNS}
RESULT_COLUMNS: dict[Per, dict[str, type]] = {
    Per.MENTION: {**_SHARED_COLUMNS, "confidence": float, **_LAST_COLUMNS},
    Per.TARGET: {**_SHARED_COLUMNS, **{f"n_{x}": int for x in SENTIMENTS}, **_LAST_COLUMNS},
    Per.ASPECT: {
        "target": str,
        "aspect": str,
        **{name: kind for name, kind in _SHARED_COLUMNS.items() if name != "entity_type"},
        "confidence": float,
        **_POST_COLUMNS,
    },
}
# Only the results of several files have the first, and only those of long texts the second.
FILE, EXCERPT = "file", "excerpt"
OUR_COLUMNS = {"row", FILE, EXCERPT}.union(RESULT_COLUMNS[Per.MENTION], RESULT_COLUMNS[Per.TARGET])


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
