"""The one definition of "the same name", and the forms of a name that the other rules compare."""

import re
from functools import lru_cache

from ..folding import fold
from ..labels import SIGILS
from ..lexicon.words import word_frequencies
from ..text import blank_markup, normalise

POSSESSIVE = re.compile(r"(?<=\S)\s?'s$|(?<=s)'$", re.IGNORECASE)
# Symbols that normalising would spell with letters.
_MARKS = str.maketrans(dict.fromkeys("™℠®©", " "))
# The point in "GPT-3.5" and the sign in "C#" tell names apart; other punctuation does not.
_PUNCTUATION = re.compile(r"(?!(?<=\d)\.\d|(?<=\w)#)[\x00-/:-@\[-`{-¿‐-⁞]")
_WORD_GAP = re.compile(r"[\s‐–-]+|(?<=\.)(?=[^\W\d])|,")
_STRAY_END = re.compile(r"(?<=[^\W\d_]{5})\.+$|[\s,:;…]+$")


@lru_cache(maxsize=16_384)
def readable(name: str) -> str:
    """A name for display: without HTML entities, runs of spaces and stray punctuation."""
    name = blank_markup(name).strip() or name
    plain = name if name.isascii() and "&" not in name else normalise(name.translate(_MARKS)).text
    plain = " ".join(plain.split())
    if "(" not in plain:
        plain = plain.rstrip(")")
    return _STRAY_END.sub("", plain) or name


@lru_cache(maxsize=16_384)
def name_key(name: str) -> str:
    """What stays of a name without case, accents, sign, possessive, spaces and punctuation.

    "Coca-Cola", "coca cola's" and "@CocaCola" have one key.
    """
    plain = fold(readable(name))
    return _squeeze(POSSESSIVE.sub("", plain).lstrip(SIGILS)) or plain


@lru_cache(maxsize=16_384)
def name_words(name: str) -> tuple[str, ...]:
    """The key, cut into words. A handle or a hashtag is one word, however it is written."""
    plain = POSSESSIVE.sub("", fold(readable(name)))
    if plain.startswith(tuple(SIGILS)) or not plain:
        return (name_key(name),)
    return tuple(filter(None, map(_squeeze, _WORD_GAP.split(plain)))) or (name_key(name),)


def commonness(key: str) -> float:
    """A word's share of ordinary English or Spanish text, whichever is higher; 0 if it is rare."""
    return max(word_frequencies(lang).get(key, 0.0) for lang in ("en", "es"))


def _squeeze(folded: str) -> str:
    # Handles have no ñ, so @Munoz has to be Muñoz.
    return _PUNCTUATION.sub("", folded.replace("&", "and").replace("+", "plus").replace("ñ", "n"))
