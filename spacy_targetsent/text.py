"""The one text normalisation of training and inference, with offsets into the original."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

# A URL ends before closing punctuation, and before "@" or a character that is not ASCII,
# where a glued name may begin.
URL = r"(?i:https?://|\bwww\.|\bpic\.twitter\.com/)[!#-;=?A-~]*[A-Za-z0-9/=_]"
HTML_ENTITY = r"&(?:amp;){0,3}(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,9});"
_ACCENTS = r"\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"

_WORD = re.compile(rf"{URL}|{HTML_ENTITY}|\w[\w{_ACCENTS}]*|\S")
_IRREGULAR = re.compile(
    rf"(?P<url>{URL})|{HTML_ENTITY}|[^\s{_ACCENTS}][{_ACCENTS}]{{1,8}}|[^ -~\n]"
)
_URL_WORD = " http"

_BREAKS = "p|br|div|li|ul|ol|blockquote|h[1-6]|hr|pre|table|tr|td|th|figure|figcaption"
_INLINE = "a|span|b|i|u|s|em|strong|font|code|del|ins|sup|sub|small|mark|img"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
# An HTML tag, or a line break that is spelled out. The group `breaks` ends a line.
MARKUP = (
    rf"(?P<breaks>(?i:</?(?:{_BREAKS})){_ATTRIBUTES}|(?:\\r)?\\n)"
    rf"|(?i:</?(?:{_INLINE})){_ATTRIBUTES}"
)
# R spells the characters that it cannot write like tags.
_MARKUP = re.compile(rf"{MARKUP}|<U\+[0-9A-F]{{4,8}}>|<[89a-f][0-9a-f]>")

_PLAIN_FORMS = str.maketrans(
    {
        **dict.fromkeys("‘’´", "'"),
        **dict.fromkeys("“”", '"'),
        # The first is the tokenizer's own mark for a space.
        **dict.fromkeys("▁\u200b", " "),
        # Variation selectors and skin tones say nothing about sentiment.
        **dict.fromkeys(map(chr, [0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)]), ""),
    }
)


class Normalised(NamedTuple):
    """A text as the model reads it. Character i came from `original[starts[i]:ends[i]]`."""

    text: str
    starts: Indices
    ends: Indices


def normalise(text: str) -> Normalised:
    """Shorten URLs to one word, unescape HTML entities and compose Unicode (NFKC)."""
    parts: list[str] = []
    starts: list[Indices] = []
    ends: list[Indices] = []
    offsets = np.arange(len(text) + 1, dtype=np.int64)
    done = 0

    def copy_up_to(end: int) -> None:
        parts.append(text[done:end])
        starts.append(offsets[done:end])
        ends.append(offsets[done + 1 : end + 1])

    for match in _IRREGULAR.finditer(text):
        plain = _URL_WORD if match.lastgroup == "url" else _plain_form(match[0])
        if plain != match[0]:
            copy_up_to(match.start())
            done = match.end()
            parts.append(plain)
            starts.append(offsets[match.start(), None].repeat(len(plain)))
            ends.append(offsets[done, None].repeat(len(plain)))
    if not parts:
        return Normalised(text, offsets[:-1], offsets[1:])
    copy_up_to(len(text))
    return Normalised("".join(parts), np.concatenate(starts), np.concatenate(ends))


def as_pairs(pairs: Iterable[tuple[int, int]]) -> Indices:
    """Of shape (pairs, 2). This is several times faster than `np.array` on a list of tuples."""
    return np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2)


def blank_markup(text: str) -> str:
    """White space in place of HTML tags and of line breaks spelled `\\n`. No offset moves."""
    if "<" not in text and "\\" not in text:
        return text
    return _MARKUP.sub(lambda match: ("\n" if match["breaks"] else "").rjust(len(match[0])), text)


def word_bounds(text: str) -> Indices:
    """Start and end of each word, URL, HTML entity or other lone character; shape (words, 2)."""
    return as_pairs(map(re.Match.span, _WORD.finditer(text)))


@lru_cache(maxsize=4096)
def _plain_form(stretch: str) -> str:
    if stretch.startswith("&"):
        stretch = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", stretch))
    composed = unicodedata.normalize("NFKC", stretch.translate(_PLAIN_FORMS))
    return "".join(
        " " if char.isspace() else char
        for char in composed
        if char.isspace() or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
