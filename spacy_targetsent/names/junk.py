"""Stretches of a post that other models call entities, though they name nothing."""

import re

from ..text import URL

_HANDLE = r"(?<![\w.])@\w+(?:[.@][\w-]+)*"
_JUNK = re.compile(
    rf"{URL}|\bt\.co/|^RT\b(?=\W*$|\s+@)|\w@\w+\.\w"
    # A handle is a whole name, so anything more is a run of handles or of words.
    rf"|{_HANDLE}\W*\s\W*\w|\w\W*\s\W*{_HANDLE}"
)
_CHECKED_CHARACTERS = 200
_ONE_HANDLE = re.compile(_HANDLE)
_REPOST = re.compile(r"\bRT:? (@\w+)")


def is_junk(name: str) -> bool:
    """True for a link, an email address, "RT @name:", a run of handles, or mere symbols."""
    if name.isalpha():
        return name == "RT"
    if _ONE_HANDLE.fullmatch(name):
        return False
    return not any(map(str.isalnum, name)) or bool(_JUNK.search(name[:_CHECKED_CHARACTERS]))


def reposted_accounts(text: str) -> set[int]:
    """Where the handles after "RT" start. They say who wrote a post, not what it is about."""
    return {match.start(1) for match in _REPOST.finditer(text)}
