"""What a post sets against the target: "iPhone vs Android" (section 3.4)."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, takewhile

from ..labels import NEGATIVE, POSITIVE, SENTIMENTS, SIGILS
from .pile import OtherName, PreparedPost

_VERSUS = ("vs", "vs.", "versus")
_MODEL_SUFFIX = re.compile(r".*\d.*|pro|max|promax|plus|mini|ultra|lite|xr|xs|xl|se|gb|tb")
_FILLERS = {
    "en": {"a", "an", "the", "my", "your", "any", "new", "old"},
    "es": {"el", "la", "los", "las", "un", "una", "mi", "tu", "nuevo", "nueva"},
}
_TARGET = "<target>"
# Each cue's wordings. T is the target, N the other name, and ~ a few words of one clause.
_SWITCH_EN = r"(?:switch|mov|chang|migrat)(?:e|es|ed|ing)?"
_SWITCH_ES = r"(?:cambi|migr|mud|pas|port)(?:o|e|a|ar|ando|are|aria|amos|ate|arme|arse|abilidad)"
_WORDINGS = {
    "en": {
        "or": ("T or N", "N or T"),
        "than": ("(?:than|unlike|instead of|compared to|compared with) N", "N ~than T"),
        "over": ("T over N", "N over T"),
        "switch": (
            rf"{_SWITCH_EN} ~from (?:T to N|N to T)",
            rf"{_SWITCH_EN} ~to (?:T from N|N from T)",
            r"switch\w* (?:\w+ )?(?:from|to) N",
        ),
    },
    "es": {
        "or": ("T [ou] N", "N [ou] T"),
        "than": (
            "(?:mejor|mejores|peor|peores|mas|menos) ~que (?:en |con )?N",
            "N ~(?:mejor|mejores|peor|peores|mas|menos) ~que T",
            "(?:en vez de|en lugar de|a diferencia de|comparado con) N",
        ),
        "over": ("prefiero (?:a )?N", "T antes que N", "N antes que T"),
        "switch": (rf"{_SWITCH_ES} (?:de T a|de|a) N", "me (?:voy|fui|ire) (?:a|con) N"),
    },
}


def term_of(form: str) -> str:
    return form.lstrip(SIGILS)


def without_model(name: str) -> str:
    """ "Galaxy S23 Ultra" is "Galaxy"."""
    first, *rest = name.split()
    return " ".join(
        [first, *takewhile(lambda word: not _MODEL_SUFFIX.fullmatch(word.lower()), rest)]
    )


def versus_terms(parsed: PreparedPost) -> Iterator[str]:
    """The paper's rule: the two words across "vs" from the target, up to a colon."""
    post = parsed.post
    if not any(form in _VERSUS for form in post.forms):
        return
    landmarks = {*_VERSUS, ":", _TARGET}
    words = [
        word
        for i, word in _words(parsed)
        if word in landmarks or (post.kept[i] and len(word) > 1 and word.isalnum())
    ]
    for i, word in enumerate(words):
        if word in _VERSUS:
            left, right = words[max(0, i - 2) : i][::-1], words[i + 1 : i + 3]
            for near, far in ((left, right), (right, left)):
                if near[:1] == [_TARGET]:
                    terms = far[: far.index(":")] if ":" in far else far
                    yield from (term for term in terms if term not in landmarks)


def compared_names(parsed: PreparedPost, lang: str) -> Iterator[tuple[str, OtherName]]:
    """Each cue with the name that it sets against the target, past articles and model numbers."""
    if not parsed.names:
        return
    numbers = {i: number for number, name in enumerate(parsed.names) for i in name.tokens}
    fillers = _FILLERS.get(lang, ())
    words: list[str] = []
    for i, word in _words(parsed):
        if i in numbers and word != _TARGET:
            words += [f"<{numbers[i]}>"] if words[-1:] != [f"<{numbers[i]}>"] else []
        elif not (word in fillers or _MODEL_SUFFIX.fullmatch(word)):
            words.append(word)
    line = " ".join(words)
    for cue, pattern in _patterns(lang):
        for match in pattern.finditer(line):
            yield cue, parsed.names[int(next(filter(None, match.groups())))]
    if parsed.model_probs is not None:
        own = SENTIMENTS[parsed.model_probs.argmax()]
        opposed = (name for name in parsed.names if {own, name.sentiment} == {NEGATIVE, POSITIVE})
        yield from (("contrast", name) for name in opposed)


@cache
def _patterns(lang: str) -> list[tuple[str, re.Pattern[str]]]:
    wordings = {"vs": (r"T (?:vs\.?|versus) N", r"N (?:vs\.?|versus) T"), **_WORDINGS.get(lang, {})}
    parts = str.maketrans({"T": _TARGET, "N": r"<(\d+)>", "~": r"(?:[\w']+ ){0,5}"})
    return [
        (cue, re.compile(rf"(?<!\S){wording.translate(parts)}"))
        for cue, alternatives in wordings.items()
        for wording in alternatives
    ]


def _words(parsed: PreparedPost) -> Iterator[tuple[int, str]]:
    """Each token's number and term. A mention of the target is one word."""
    forms = parsed.post.forms
    firsts = {mention.start for mention in parsed.mentions}
    named = set(chain.from_iterable(parsed.mentions))
    for i, form in enumerate(forms):
        if i in firsts:
            yield i, _TARGET
        elif i not in named and term_of(form).strip() and forms[i - 1 : i + 1] != ("vs", "."):
            yield i, term_of(form)
