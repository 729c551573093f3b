"""When two posts are the same post: a repost, or a copy with another link."""

import re
import unicodedata

from .text import URL

# One public corpus has "{link}" in place of each link.
_NOT_CONTENT = re.compile(rf"{URL}|\{{link\}}|@\w+|\brt\b")
_NOT_WORD = re.compile(r"\W")


def post_key(text: str) -> str:
    """Equal for copies of a post: it ignores case, links, handles, "RT", spaces and punctuation.

    Emoji count, since they may be all that a post says.
    """
    kept = "" if text.isascii() else _if_picture
    return _NOT_WORD.sub(kept, _NOT_CONTENT.sub("", text.casefold()))


def _if_picture(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]) == "So" else ""
