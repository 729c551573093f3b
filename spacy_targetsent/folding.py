"""Words without their case and accents."""

import re
import unicodedata
from functools import lru_cache

# The tilde of ñ stays, as it makes another letter: Peña is not "pena".
_LATIN_ACCENT = re.compile("(?<=[a-z])(?!(?<=n)\u0303)[\u0300-\u036f]+")


@lru_cache(maxsize=65536)
def fold(word: str) -> str:
    """A word without its case, and without the accents of Latin letters."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word.replace("’", "'")).casefold()
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", decomposed))
