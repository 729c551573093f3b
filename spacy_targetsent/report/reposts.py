"""Which posts are one post in two files, and which are reposts or copies of another."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..copies import post_key
from ..text import URL
from .records import ResultPost

REPOST = re.compile(r"(?:\s*rt @\w+:?\s*)+", re.IGNORECASE)

_WORD = re.compile(rf"{URL}|@\w+|(\w+)")
_CUT_END = re.compile(rf"\S*\s?(?:…|\.\.\.)\s*(?:{URL})?\s*$")
# Platforms cut a text near this length, so a shorter one that trails off was written that way.
_MIN_CUT_LENGTH = 100
_MIN_CUT_WORDING = 40
# Many people write "Great app" without copying anyone.
_MAX_STOCK_PHRASE_WORDS = 4


def wording(text: str) -> str:
    """`post_key`, but with handles: "@Delta never again" is no copy of "@United never again"."""
    return post_key(html.unescape(_own_words(text)).replace("@", " "))


def sorting_key(post: ResultPost) -> tuple[str, bool]:
    """A key that copies share, and whether the text was cut short and so has only its start."""
    text = post.text
    # The same words about two different subjects are two opinions.
    subjects = "\t".join(sorted({name.target for name in post.names if name.place is None}))
    if len(text) >= _MIN_CUT_LENGTH and ("…" in text or (".." in text and REPOST.match(text))):
        cut = _CUT_END.search(text, len(text) - _MIN_CUT_LENGTH)
        if cut and len(start := wording(text[: cut.start()])) >= _MIN_CUT_WORDING:
            return f"{subjects}\n{start}", True
    return f"{subjects}\n{wording(text)}", False


def families(posts: Iterable[tuple[str, bool, ResultPost]]) -> Iterator[list[ResultPost]]:
    """Posts with the same wording. They must come by falling `sorting_key`, whole texts first,
    which puts each cut text just after the texts that it could be the start of."""
    family: list[ResultPost] = []
    shared = ""
    for key, is_cut, post in posts:
        if family and not (key == shared or (is_cut and shared.startswith(key))):
            yield family
            family = []
        if not family:
            shared = key
        family.append(post)
    if family:
        yield family


def without_overlap(family: list[ResultPost]) -> list[ResultPost]:
    """A post that stands in several files once, with the names and groups that each gives it."""
    if len(family) == 1 or len({post.source for post in family}) == 1:
        return sorted(family, key=_precedence)
    # A column that one of the files lacks cannot tell posts apart.
    known = [f for f in ("id", "moment", "author") if all(getattr(post, f) for post in family)]
    repeats: defaultdict[tuple, int] = defaultdict(int)
    versions = defaultdict(list)
    for post in sorted(family, key=_precedence):
        identity = (post.text, *(getattr(post, field) for field in known))
        repeats[identity, post.source] += 1
        versions[identity, repeats[identity, post.source]].append(post)
    return list(map(_joined, versions.values()))


def distinct(family: list[ResultPost]) -> list[ResultPost]:
    """The original of a family that `without_overlap` ordered, or each voice of a stock phrase."""
    if len(family) == 1:
        return family
    voices: defaultdict[object, list[ResultPost]] = defaultdict(list)
    n_words = sum(map(bool, _WORD.findall(_own_words(family[0].text))))
    for i, post in enumerate(family):
        if n_words > _MAX_STOCK_PHRASE_WORDS or REPOST.match(post.text):
            voice = next(iter(voices), None)
        else:
            # Results without a text column have nothing to tell copies by.
            voice = (post.author or post.id or post.moment) if post.text else i
        voices[voice].append(post)
    return [replace(_joined(posts), n_copies=len(posts) - 1) for posts in voices.values()]


def _own_words(text: str) -> str:
    repost = REPOST.match(text)
    return text[repost.end() :] if repost else text


def _precedence(post: ResultPost) -> tuple:
    """Originals, whole texts and early posts first. The rest only makes the order certain."""
    is_repost, is_cut = bool(REPOST.match(post.text)), "…" in post.text[-30:]
    when = (post.moment is None, post.moment or 0)
    return is_cut, is_repost, when, post.text, post.author, post.id, post.groups, repr(post.names)


def _joined(posts: list[ResultPost]) -> ResultPost:
    first = posts[0]
    if len(posts) == 1:
        return first
    names = list(first.names)
    for post in posts[1:]:
        if post.text == first.text and post.names != first.names:
            places = {name.place or name.target for name in names}
            names += [name for name in post.names if (name.place or name.target) not in places]
    groups = tuple(sorted({group for post in posts for group in post.groups}))
    return replace(first, names=names, groups=groups)
