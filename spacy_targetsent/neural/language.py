"""Which language a text is in, by Google's Compact Language Detector 2, which runs offline."""

import re
from collections.abc import Collection

import pycld2

from ..text import URL

# Names say nothing of the language around them, and the detector refuses unprintable characters.
_NOT_LANGUAGE = re.compile(
    rf"{URL}|[@#$]\w+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0001ffff]"
    r"|[\U0002fffe-\U0010ffff]"
)
_UNKNOWN = "un"
_LONGEST_SAMPLE = 2000


def detect_language(text: str, expected: Collection[str]) -> str | None:
    """One of `expected` if part of the text is in it, else another that is clear, else None."""
    is_reliable, _, found = pycld2.detect(
        _NOT_LANGUAGE.sub(" ", text[:_LONGEST_SAMPLE]), isPlainText=True
    )
    codes = [code for _, code, _, _ in found]
    known = next((code for code in codes if code in expected), None)
    return known or (codes[0] if is_reliable and codes[0] != _UNKNOWN else None)
