"""Where nested data keeps its posts: in pages, inside wrappers, under ids, or as replies."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain, islice
from typing import Any

from .cells import CellKind, is_missing
from .headings import is_foreign, rank_for, words_of
from .limits import check_width
from .records import joined_if_styled
from .sample import SAMPLE_ROWS, ColumnSample

# The keys that lead from an object to one of its fields.
KeyPath = tuple[str, ...]

# Lists under these names may hold text, but not posts.
_BESIDE_POSTS = {
    *("includes", "errors", "meta", "schema", "twarc", "places", "entities", "hashtags", "tags"),
    *("urls", "images", "attachments", "polls", "facets", "awardings", "richtext", "reactions"),
    *("labels", "options", "tokens", "spans", "annotations", "predictions"),
}
_REPLIES = {"replies", "comments", "children", "answers", "respuestas", "comentarios"}
_PAGING = {
    *("token", "cursor", "etag", "kind", "page", "next", "after", "before", "total", "count"),
    *("limit", "offset"),
}


class _Likeness(IntEnum):
    """How much a field looks like a post's text."""

    NONE = 0
    WORDS = 1
    PROSE = 2
    LOOSELY_NAMED = 3
    NAMED = 4


@dataclass
class Nesting:
    """What the objects at one level of a document are."""

    is_post: bool
    # For posts, the path to the object that holds the text.
    holder: KeyPath = ()
    # The collections that hold posts or, for posts, replies.
    branches: dict[KeyPath, "Nesting"] = field(default_factory=dict)
    # Whether these objects stand in a dictionary under their ids.
    is_keyed: bool = False
    # A wrapper's own fields, such as the product that its reviews are about.
    context: list[KeyPath] = field(default_factory=list)
    likeness: _Likeness = _Likeness.NONE
    volume: float = 0


def find_nesting(items: Sequence[Any], name: str = "text") -> Nesting:
    """`items` are the members of one collection, and `name` is that collection's."""
    objects = [item for item in items if isinstance(item, dict)]
    if 2 * len(objects) < len(items):
        likeness, volume = _judge(name, items)
        return Nesting(True, likeness=likeness, volume=volume)
    level = _Level(objects)
    judged = {path: _judge(".".join(path), values) for path, values in level.fields.items()}
    own = max(judged, key=judged.__getitem__, default=())
    likeness, volume = judged.get(own, (_Likeness.NONE, 0))
    # Rows with offsets into their own text, such as results, only carry their lists along.
    if {("row",), ("start",), ("end",)} <= level.fields.keys():
        return Nesting(True, likeness=_Likeness.NAMED, volume=volume)
    inner = {}
    for path, found in level.collections.items():
        inner[path] = find_nesting(found, path[-1] if path else name)
        inner[path].is_keyed = path in level.keyed
    replies = {
        path: each
        for path, each in inner.items()
        if _REPLIES & _words_in(path) and each.likeness >= _Likeness.LOOSELY_NAMED
    }
    # An API's "message" is its status, and the same on every page.
    is_status = own[-1:] == ("message",) and len(set(map(str, level.fields[own]))) == 1
    if is_status and inner and not replies:
        likeness = min(likeness, _Likeness.PROSE)
    best = max(inner.values(), key=lambda each: (each.likeness, each.volume), default=None)
    if best is None or not _outweighs(best, likeness, volume, len(objects)):
        return Nesting(True, own[:-1], replies, likeness=likeness, volume=volume)
    # Posts and comments may stand in two lists side by side.
    chosen = {path: x for path, x in inner.items() if x is best or x.likeness == _Likeness.NAMED}
    context = [path for path in level.fields if len(objects) > 1 and not _PAGING & _words_in(path)]
    return Nesting(False, (), chosen, context=context, likeness=best.likeness, volume=best.volume)


def members(collection: Any, is_keyed: bool = False) -> Iterator[tuple[str | None, Any]]:
    """A collection's items with their keys, if any. Lists inside a list are opened too."""
    if isinstance(collection, list):
        for item in collection:
            yield from members(item) if isinstance(item, list) else [(None, item)]
    elif is_keyed and isinstance(collection, dict):
        for key, value in collection.items():
            yield from ((key, item) for _, item in members(value))
    elif not is_missing(collection):
        yield None, collection


def are_ids(keys: Sequence[str]) -> bool:
    """Whether keys such as "17" and "post_17" are data, and not the names of fields."""
    return 2 * sum(bool(re.search(r"\d", key)) for key in keys) > len(keys)


class _Level:
    """The fields and the collections of some objects, at any depth of objects within them."""

    def __init__(self, objects: Sequence[dict[str, Any]]) -> None:
        self.fields: dict[KeyPath, list[Any]] = {}
        self.collections: dict[KeyPath, list[Any]] = {}
        self.keyed: set[KeyPath] = set()
        self._add(objects, ())

    def _add(self, objects: Sequence[dict[str, Any]], path: KeyPath) -> None:
        if _are_keyed(objects):
            self.keyed.add(path)
            self.collections[path] = [item for x in objects for _, item in members(x, True)]
            return
        by_key = defaultdict(list)
        for each in objects:
            for key, value in each.items():
                by_key[key].append(joined_if_styled(key, value) if type(value) is list else value)
        check_width(len(by_key) + len(self.fields))
        for key, values in by_key.items():
            if _BESIDE_POSTS.intersection(words_of(key)[-1:]):
                continue
            if inner := [value for value in values if isinstance(value, dict)]:
                self._add(inner, (*path, key))
            if found := [item for _, item in members([x for x in values if isinstance(x, list)])]:
                self.collections[(*path, key)] = found
            if plain := [value for value in values if not isinstance(value, dict | list)]:
                self.fields[(*path, key)] = plain


def _are_keyed(objects: Sequence[dict[str, Any]]) -> bool:
    """Whether the objects are collections, such as {"1": {…}, "2": {…}} or {"Nike": […], …}."""
    pairs = list(islice(chain.from_iterable(each.items() for each in objects), SAMPLE_ROWS))
    keys = list({key: None for key, _ in pairs})
    have_fixed_keys = len(objects) > 1 and 2 * len(keys) <= len(pairs)
    if all(isinstance(value, str) for _, value in pairs):
        return len(keys) > 1 and not have_fixed_keys and all(key.isdecimal() for key in keys)
    n_plain = sum(not isinstance(value, dict | list) for _, value in pairs)
    if are_ids(keys) and n_plain <= len(pairs) / 5:
        return True
    if n_plain or have_fixed_keys or len(keys) < 2 or any(rank_for("text", key) for key in keys):
        return False
    firsts = [item for _, value in pairs for _, item in islice(members(value), 1)]
    shapes = [set(item) if isinstance(item, dict) else {type(item)} for item in firsts]
    return all(2 * len(shape & shapes[0]) > len(shape | shapes[0]) for shape in shapes)


def _judge(name: str, values: Sequence[Any]) -> tuple[_Likeness, float]:
    """How much values look like texts, and about how many words they have."""
    filled = islice((value for value in values if not is_missing(value)), SAMPLE_ROWS)
    column = ColumnSample(name, dict(enumerate(filled)))
    if not column.is_mostly(CellKind.WORD, CellKind.PHRASE):
        return _Likeness.NONE, 0
    rank = 0 if is_foreign("text", name) else rank_for("text", name)
    if rank >= rank_for("text", "body"):
        return _Likeness.NAMED, column.volume
    if rank > rank_for("text", "description") and column.mean_words >= 2:
        return _Likeness.LOOSELY_NAMED, column.volume
    return _Likeness.PROSE if column.mean_words >= 4 else _Likeness.WORDS, column.volume


def _outweighs(inner: Nesting, likeness: _Likeness, volume: float, n_objects: int) -> bool:
    """Whether objects with such a text of their own are only wrappers around `inner`."""
    if likeness <= _Likeness.WORDS:
        return n_objects == 1 or inner.likeness >= _Likeness.PROSE
    is_larger = n_objects == 1 or inner.volume > 2 * volume
    return inner.likeness > likeness or (
        is_larger and likeness == inner.likeness == _Likeness.PROSE
    )


def _words_in(path: KeyPath) -> set[str]:
    return {word for key in path for word in words_of(key)}
