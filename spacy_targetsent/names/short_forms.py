"""The shorter ways in which a full name may be written again."""

from collections.abc import Iterator
from enum import Enum, auto

from .affixes import (
    AIRLINE_ENDINGS,
    DESCRIPTIONS,
    GENERATIONS,
    PARTICLES,
    TRADE_BEGINNINGS,
    TRADE_ENDINGS,
)
from .entries import BRAND, PERSON, PLACE, NameEntry
from .keys import commonness, name_words

# Longer runs are lists or headlines that were taken for a name.
_MAX_WORDS = 7


class Shortening(Enum):
    SURNAME = auto()  # Keller, or López Obrador
    GIVEN_NAME = auto()  # Anna
    NO_MIDDLE_NAME = auto()  # Hillary Clinton, for Hillary Rodham Clinton
    NO_TRADE = auto()  # Delta, for Delta Air Lines
    TEAM = auto()  # Lakers, for Los Angeles Lakers
    MODEL = auto()  # S23, for Galaxy S23
    INITIALS = auto()
    # Never a reason to join, but "Tata" beside Tata Steel is not surely Tata Motors.
    RIVAL = auto()


def short_forms(entry: NameEntry) -> Iterator[tuple[str, Shortening]]:
    """The keys that may stand for this name."""
    words = entry.words
    if len(words) == 1:
        if entry.is_handle and entry.is_a(BRAND):
            for ending in AIRLINE_ENDINGS:
                if entry.key.endswith(ending):
                    yield entry.key.removesuffix(ending), Shortening.NO_TRADE
        return
    if len(words) > _MAX_WORDS:
        return
    if entry.may_be(PERSON):
        yield from _of_person(words)
    if entry.may_be(BRAND):
        yield from _of_brand(words, "ORG" in entry.types)
    if all(word.isalpha() for word in words) and len(entry.key) > len(words):
        initials = "".join(word[0] for word in words if word not in PARTICLES)
        for form in {initials, "".join(word[0] for word in words)}:
            yield form, Shortening.INITIALS
        if len(initials) == 2 and entry.is_a(PLACE):
            # Spanish doubles the initials of a plural: EE. UU.
            yield initials[0] * 2 + initials[1] * 2, Shortening.INITIALS


def bare_brand(subject: str) -> str | None:
    """A subject without the words that describe it, unless what is left is an ordinary word."""
    words = stem = name_words(subject)
    while len(stem) > 1 and stem[-1] in DESCRIPTIONS | TRADE_ENDINGS:
        stem = stem[:-1]
    return " ".join(stem) if stem != words and not commonness("".join(stem)) else None


def _of_person(words: tuple[str, ...]) -> Iterator[tuple[str, Shortening]]:
    # Donald Trump Jr. is a Trump and a Donald, but he is not Donald Trump.
    generation = words[-1] if words[-1] in GENERATIONS else ""
    words = words[: len(words) - bool(generation)]
    if len(words) == 1:
        return
    first, *middle, last = words
    yield first, Shortening.GIVEN_NAME
    # The first of two Spanish surnames is the usual one.
    for word in (*middle[-1:], last):
        if len(word) > 1 and word not in PARTICLES:
            yield word, Shortening.SURNAME
    for n_left_out in range(1, len(words) - (not generation)):
        yield "".join(words[n_left_out:]) + generation, Shortening.SURNAME
    yield first[0] + last + generation, Shortening.SURNAME
    if middle:
        yield first + last + generation, Shortening.NO_MIDDLE_NAME
        initials = "".join(word[0] for word in middle)
        yield first + initials + last + generation, Shortening.NO_MIDDLE_NAME
        if len(middle[-1]) > 1 and middle[-1] not in PARTICLES and not generation:
            for form in {"".join(words[:2]), "".join(words[:-1]), first + middle[-1]}:
                yield form, Shortening.SURNAME


def _of_brand(words: tuple[str, ...], is_company: bool) -> Iterator[tuple[str, Shortening]]:
    stem = words
    while len(stem) > 1 and stem[-1] in TRADE_ENDINGS:
        stem = stem[: -2 if stem[-2:] == ("air", "lines") and len(stem) > 2 else -1]
        yield "".join(stem), Shortening.NO_TRADE
    if "".join(words[len(stem) :]) in AIRLINE_ENDINGS:
        yield "".join(stem) + "air", Shortening.NO_TRADE
    if words[0] in TRADE_BEGINNINGS and words[1] not in PARTICLES:
        yield "".join(words[1:]), Shortening.NO_TRADE
    if is_company and len(stem) > 1:
        yield words[0], Shortening.RIVAL
        if stem == words and words[-1].endswith("s"):
            yield words[-1], Shortening.TEAM
    for n_left_out in range(1, len(words)):
        rest = words[n_left_out:]
        # A model number alone names a product only if it has a letter too.
        if not rest[0].isdigit() and any(char.isdigit() for word in rest for char in word):
            yield "".join(rest), Shortening.MODEL
