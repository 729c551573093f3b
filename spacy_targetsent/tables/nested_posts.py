"""Take the posts out of nested data, each as one flat record."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .nesting import KeyPath, Nesting, members
from .records import flatten
from .table import Record

_MAX_CONTEXT = 300


class _Surroundings(NamedTuple):
    """What the objects around a post tell about it."""

    cells: Mapping[str, Any] = {}
    # What an API sends beside a page of posts, by id.
    users: Mapping[str, Any] = {}
    tweets: Mapping[str, Any] = {}
    # Where the post that this one replies to holds its text, so that both use the same columns.
    holder: KeyPath | None = None


def posts_in(collection: Any, nesting: Nesting) -> Iterator[Record]:
    return _posts_in(collection, nesting, _Surroundings())


def _posts_in(collection: Any, nesting: Nesting, around: _Surroundings) -> Iterator[Record]:
    for key, item in members(collection, nesting.is_keyed):
        here = around
        if key is not None:
            outer = around.cells.get("key")
            here = around._replace(
                cells={**around.cells, "key": f"{outer}/{key}" if outer else key}
            )
        if isinstance(item, str):
            yield {"text": item, **here.cells}, None
        elif not isinstance(item, dict):
            yield {}, "is not an object"
        elif nesting.is_post:
            yield from _post_and_replies(item, nesting, _with_directory(here, item))
        else:
            yield from _unwrapped(item, nesting, _with_directory(here, item))


def _unwrapped(item: dict[str, Any], nesting: Nesting, around: _Surroundings) -> Iterator[Record]:
    own = {"parent." + ".".join(path): _at(item, path) for path in nesting.context}
    short = {name: x for name, x in own.items() if x is not None and len(str(x)) <= _MAX_CONTEXT}
    around = around._replace(cells={**around.cells, **short})
    found = [(_at(item, path), inner) for path, inner in nesting.branches.items()]
    if all(collection is None for collection, _ in found):
        yield {}, "holds no posts"
    for collection, inner in found:
        yield from _posts_in(collection, inner, around)


def _post_and_replies(
    item: dict[str, Any], nesting: Nesting, around: _Surroundings
) -> Iterator[Record]:
    cells = flatten(item)
    own = _prefix(nesting.holder)
    cells.update((own + name, value) for name, value in _looked_up(item, nesting.holder, around))
    for name in (".".join(path) for path in nesting.branches):
        for column in [x for x in cells if x == name or x.startswith(f"{name}.")]:
            del cells[column]
    holder = nesting.holder if around.holder is None else around.holder
    if holder != nesting.holder:
        shared = _prefix(holder)
        cells = {shared + x[len(own) :] if x.startswith(own) else x: cells[x] for x in cells}
    for name, value in around.cells.items():
        cells.setdefault(name, value)
    yield cells, None
    for path, inner in nesting.branches.items():
        if isinstance(replies := _at(item, path), list | dict):
            yield from _posts_in(replies, inner, around._replace(holder=holder))


def _with_directory(around: _Surroundings, item: dict[str, Any]) -> _Surroundings:
    if "includes" not in item and "users" not in item and "globalObjects" not in item:
        return around
    included = item.get("includes") or item.get("globalObjects") or item

    def by_id(name: str) -> dict[str, Any]:
        found = members(_at(included, (name,)), is_keyed=True)
        return {str(each.get("id", key)): each for key, each in found if isinstance(each, dict)}

    return around._replace(users=by_id("users"), tweets=by_id("tweets"))


def _looked_up(
    item: dict[str, Any], holder: KeyPath, around: _Surroundings
) -> Iterator[tuple[str, Any]]:
    """The author's name and the whole text of a retweet, where a post gives only their ids."""
    post = _at(item, holder)
    if not isinstance(post, dict):
        return
    if around.users:
        user = around.users.get(str(post.get("author_id") or post.get("user_id")), {})
        if name := user.get("username") or user.get("screen_name") or user.get("name"):
            yield "author.username", name
    for _, reference in members(post["referenced_tweets"]) if "referenced_tweets" in post else ():
        if _at(reference, ("type",)) == "retweeted":
            original = around.tweets.get(str(reference.get("id")), reference)
            if text := _at(original, ("note_tweet", "text")) or original.get("text"):
                yield "retweeted.text", text


def _at(item: Any, path: KeyPath) -> Any:
    for key in path:
        item = item.get(key) if isinstance(item, dict) else None
    return item


def _prefix(path: KeyPath) -> str:
    return "".join(f"{key}." for key in path)
