"""One form for the ways in which an aspect is written."""

import re
from functools import lru_cache

from ..folding import fold
from ..lexicon.words import word_frequencies
from .keys import readable

_DETERMINERS = {
    "en": {"the", "a", "an", "my", "your", "their", "its", "our", "this", "these"},
    "es": {"el", "la", "los", "las", "un", "una", "mi", "mis", "su", "sus", "tu", "tus"},
}
# Each plural ending with its singular endings. The commoner of those words is taken.
_ENDINGS = {
    "en": (
        ("ies", ("y", "ie")),
        ("ves", ("ve", "fe", "f")),
        *((f"{end}es", (end, f"{end}e")) for end in ("s", "x", "z", "ch", "sh", "o")),
        ("s", ("",)),
    ),
    "es": (
        ("ces", ("z", "ce")),
        *((f"{end}es", (end, f"{end}e")) for end in "lrndsjy"),
        ("s", ("",)),
    ),
}
# Words that only look like plurals, or that mean something else in the singular.
_UNCHANGED = {
    "en": re.compile(
        r"\w*(?:ss|us|is|ics)|news|series|species|fries|lens|canvas|goods|savings|earnings|sales"
        r"|customs|glasses|jeans|pants|shorts|clothes"
    ),
    "es": re.compile(r"\w*(?:is|us)|interes|estres|ingles|lunes|viernes|datos|gafas|vacaciones"),
}
_PLURALS_IN_US = {"menus", "cpus", "gpus", "taxis", "emojis"}


@lru_cache(maxsize=16_384)
def aspect_form(words: str, lang: str = "en") -> str:
    """An aspect in lower case, without accents and in the singular: "Batteries" is "battery"."""
    parts = re.findall(r"[^\W_]+(?:'[^\W_]+)?", fold(readable(words)))
    if len(parts) > 1 and parts[0] in _DETERMINERS.get(lang, ()):
        del parts[0]
    if lang in _ENDINGS:
        parts = [_singular(part.removesuffix("'s"), lang) for part in parts]
    return " ".join(parts) or words


def _singular(word: str, lang: str) -> str:
    if word in _PLURALS_IN_US or word == "ads":
        return word[:-1]
    if len(word) < 4 or _UNCHANGED[lang].fullmatch(word):
        return word
    frequencies = word_frequencies(lang)
    for plural, endings in _ENDINGS[lang]:
        if word.endswith(plural):
            forms = [word.removesuffix(plural) + ending for ending in endings]
            # "uses" is not the plural of "us".
            forms = [form for form in forms if len(form) > 2] or [word]
            return max(forms, key=lambda form: frequencies.get(form, 0.0))
    return word
