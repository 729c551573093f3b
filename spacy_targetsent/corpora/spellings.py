"""Sentiment labels as people and annotation tools spell them."""

import re
from typing import Any

from ..labels import NEGATIVE, NEUTRAL, POSITIVE
from ..tables import text_of

_WORDS = {
    **dict.fromkeys(["negative", "neg", "-", "negativo", "negativa"], NEGATIVE),
    **dict.fromkeys(["neutral", "neu", "neut", "neutro", "neutra"], NEUTRAL),
    **dict.fromkeys(["positive", "pos", "+", "positivo", "positiva"], POSITIVE),
}
SIGNS = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
_NEGATIONS = {"not", "no", "non"}


def integer_of(cell: str) -> int | None:
    try:
        number = float(cell.replace("−", "-"))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


def spelling_of(cell: Any) -> str:
    """A label without what does not matter: "Very_Positive" is "very positive", and 1.0 is "1"."""
    text = text_of(cell)
    number = integer_of(text)
    return " ".join(text.casefold().replace("_", " ").split()) if number is None else str(number)


def sentiment_in_words(spelling: str) -> str | None:
    """The sentiment that a label such as "pos", "very negative" or "org-neutral" names."""
    words = set(re.findall(r"\w+", spelling)) or {spelling}
    named = {_WORDS[word] for word in words if word in _WORDS}
    return named.pop() if len(named) == 1 and not words & _NEGATIONS else None


def sentiment_of(cell: Any) -> str | None:
    """The sentiment of a label in words, or of -1, 0 or 1."""
    spelling = spelling_of(cell)
    return SIGNS.get(spelling) or sentiment_in_words(spelling)
