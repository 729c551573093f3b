"""Guesses at which names are nicknames or misspellings of others. A user has to confirm them."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations

from .entries import BRAND, PERSON
from .keys import commonness, name_key, name_words

_MIN_LIKENESS = 0.85
_MAX_NICKNAME_LETTERS = 6
# How many times commoner than its name an alias may be.
_MAX_LEAD = 10
_EVERYDAY_WORD = 1e-4


def likely_aliases(sizes: Mapping[str, int], kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Pairs of an alias and its name. `sizes` has each name's posts, the commonest first."""
    for commoner, rarer in combinations(sizes, 2):
        one, other = name_key(commoner), name_key(rarer)
        kind = kinds[commoner]
        # Model numbers and years make different things of names that look alike.
        if kind != kinds[rarer] or _digits(one) != _digits(other):
            continue
        if (
            _is_misspelling(one, other)
            or _is_account(rarer, commoner, kind)
            or (kind == BRAND and _is_nickname(rarer, commoner))
        ):
            yield rarer, commoner
        elif sizes[commoner] <= _MAX_LEAD * sizes[rarer] and (
            _is_account(commoner, rarer, kind) or (kind == BRAND and _is_nickname(commoner, rarer))
        ):
            yield commoner, rarer


def _digits(key: str) -> list[str]:
    return re.findall(r"\d+", key)


def _is_misspelling(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 5 or abs(len(one) - len(other)) > 2:
        return False
    matcher = SequenceMatcher(None, one, other)
    return matcher.quick_ratio() >= _MIN_LIKENESS and matcher.ratio() >= _MIN_LIKENESS


def _is_account(handle: str, name: str, kind: str) -> bool:
    """@NikeStore for Nike, or @IDiazAyuso for Ayuso."""
    if len(name_words(handle)) > 1 or handle.startswith("#") or name.startswith("#"):
        return False
    key = name_key(handle)
    if kind == PERSON:
        surname = name_words(name)[-1]
        return handle.startswith("@") and len(surname) > 4 and key.endswith(surname)
    return kind == BRAND and len(name_key(name)) > 3 and key.startswith(name_key(name))


def _is_nickname(short: str, name: str) -> bool:
    """Coke for Coca-Cola, Sbux for Starbucks, or $TSLA for Tesla."""
    key, full = name_key(short), name_key(name)
    if not 3 <= len(key) <= min(_MAX_NICKNAME_LETTERS, len(full) - 1) or key[0] != full[0]:
        return False
    # Pepsi Max is a product of Pepsi's, and no other name for it.
    if short.startswith("@") or key in name_words(name) or name.startswith("#"):
        return False
    if short.startswith("$"):
        return set(key) <= set(full)
    if short.isupper() or commonness(key) > _EVERYDAY_WORD:
        return False
    sounds, all_sounds = _consonants(key), _consonants(full)
    is_clipped = (
        len(key) > 3 and key[:2] == full[:2] and len(sounds) > 1 and all_sounds.startswith(sounds)
    )
    remaining = iter(all_sounds)
    is_squeezed = len(sounds) >= len(key) > 3 and all(sound in remaining for sound in sounds)
    return is_clipped or is_squeezed


def _consonants(key: str) -> str:
    hard = re.sub(r"ck|c(?![eih])|q", "k", key.replace("x", "ks"))
    return re.sub("[aeiouy]", "", hard)
