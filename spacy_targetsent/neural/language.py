"""Which language a text is in, by Google's Compact Language Detector 2, which runs offline."""

import re
import unicodedata
from functools import lru_cache

import pycld2

from ..text import URL

# Names say nothing of the language around them, and the detector refuses unprintable characters.
_NOT_LANGUAGE = re.compile(
    rf"{URL}|[@#$]\w+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0001ffff]"
    r"|[\U0002fffe-\U0010ffff]"
)
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]")
_LATIN = re.compile(r"[A-Za-z]")
_UNKNOWN = "un"
_LONGEST_SAMPLE = 2000
# A text with this much of an expected language, in percent, is worth reading.
_LEAST_SHARE = 30
# Most of what the detector calls Galician is Spanish.
_MISTAKEN_FOR = {"gl": "es"}


def detect_language(text: str, expected: tuple[str, ...]) -> str | None:
    """One of `expected` if much of the text is in it, else another that is clear, else None."""
    return _detect(text[:_LONGEST_SAMPLE], expected)


# A text is asked about twice: whether it is read, and how it is calibrated.
@lru_cache(maxsize=2048)
def _detect(sample: str, expected: tuple[str, ...]) -> str | None:
    # The detector does not know a letter whose accent is a character of its own.
    words = _NOT_LANGUAGE.sub(" ", unicodedata.normalize("NFC", sample))
    n_other = 0 if words.isascii() else len(_OTHER_SCRIPT.findall(words))
    # Another script is clear in a word or two, where the detector would not commit itself.
    is_other_script = n_other > 2 and 2 * n_other > len(_LATIN.findall(words))
    is_reliable, _, found = pycld2.detect(words, isPlainText=True, bestEffort=is_other_script)
    for _, code, share, _ in found:
        known = code if code in expected else _MISTAKEN_FOR.get(code)
        if known in expected and share >= _LEAST_SHARE and not is_other_script:
            return known
    codes = [code for _, code, _, _ in found if code != _UNKNOWN]
    if is_other_script:
        return next((code for code in codes if code not in ("en", "es")), None)
    return codes[0] if codes and (is_reliable or found[0][2] >= _LEAST_SHARE) else None
