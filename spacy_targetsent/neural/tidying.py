"""What format 3 does to a text before it is cut into pieces."""

import gzip
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from ..text import Normalised, blank_markup

# Each word as it is most often written inside a sentence. Part of the format: it never changes.
USUAL_FORMS = Path(__file__).with_name("usual-forms.txt.gz")

# Handles, hashtags and the insides of links are written the same way in a text of any case.
WORD = re.compile(r"(?<![\w@#$/&])[^\W\d_]+(?:['’][^\W\d_]+)?(?![\w/])")
SENTENCE = re.compile(r".+?(?:[.!?:|](?=\s)|$)", re.MULTILINE)

_LONGEST_RUN = 4
_RUN = re.compile(rf"([^\w\s])\1{{{_LONGEST_RUN},}}")
# Two capitals together, or three capitalised words together.
_MANY_CAPITALS = re.compile(r"[A-ZÀ-Þ](?:[A-ZÀ-Þ]|\S{0,30} [A-ZÀ-Þ]\S{0,30} [A-ZÀ-Þ])")
# A line without a closing mark, before an empty line or one that begins like a sentence.
_OPEN_LINE = re.compile(r"(?<=[^\s.,:;!?])(?= {0,40}\n {0,40}[\nA-ZÀ-Þ@¿¡])")
_SHORTEST_SHOUTED_RUN = 4
_LONGEST_ACRONYM = 3
_FEWEST_TITLE_WORDS = 3
_TITLE_SHARE = 0.75


def tidy(text: str) -> str:
    """Without markup, long runs of a symbol or unusual capitals. No offset moves."""
    text = _RUN.sub(lambda run: run[0][:_LONGEST_RUN].ljust(len(run[0])), blank_markup(text))
    return SENTENCE.sub(_in_usual_case, text) if _MANY_CAPITALS.search(text) else text


def close_lines(plain: Normalised) -> Normalised:
    """With a full stop where only a line break ends a sentence, since pieces ignore white space."""
    if "\n" not in plain.text:
        return plain
    places = [match.start() for match in _OPEN_LINE.finditer(plain.text)]
    starts, ends = (np.insert(offsets, places, offsets[places]) for offsets in plain[1:])
    return Normalised(_OPEN_LINE.sub(".", plain.text), starts, ends)


def _in_usual_case(sentence: re.Match[str]) -> str:
    words = WORD.findall(sentence[0])
    is_shouted = "".join("x" if word.isupper() and len(word) > 1 else " " for word in words)
    must_change: Callable[[str], bool]
    if is_shouted.count("x") >= max(2, len(words) / 2) or "x" * _SHORTEST_SHOUTED_RUN in is_shouted:
        must_change = str.isupper
    elif _is_title(words):
        must_change = _is_capitalised
    elif "x" in is_shouted:
        must_change = _is_stressed
    else:
        return sentence[0]
    first = sentence[0].index(words[0])

    def respell(word: re.Match[str]) -> str:
        usual = _usual_form(word[0]) if must_change(word[0]) else word[0]
        if word.start() == first and usual.islower():
            usual = word[0][0] + usual[1:]
        # The other case of "İ" or "ß" is two characters.
        return usual if len(usual) == len(word[0]) else word[0]

    return WORD.sub(respell, sentence[0])


def _is_title(words: list[str]) -> bool:
    """Nearly every word has a capital, and half of them would not, unlike in a run of names."""
    capitalised = [word for word in words if word[0].isupper()]
    if len(capitalised) < max(_FEWEST_TITLE_WORDS, _TITLE_SHARE * len(words)):
        return False
    return 2 * sum(_usual_form(word).islower() for word in capitalised) >= len(capitalised)


def _is_capitalised(word: str) -> bool:
    return word.istitle() or word == word.capitalize()


def _is_stressed(word: str) -> bool:
    """As in "the WORST service". A word that is not known may be an acronym."""
    return word.isupper() and len(word) > _LONGEST_ACRONYM and word.lower() in _usual_forms()


def _usual_form(word: str) -> str:
    """A word that is not known is most likely a name."""
    stem, apostrophe, ending = word.replace("’", "'").partition("'")
    forms = _usual_forms()
    unknown = stem if len(stem) <= _LONGEST_ACRONYM else stem.capitalize()
    by_parts = forms.get(stem.lower(), unknown) + apostrophe + ending.lower()
    return forms.get(f"{stem}{apostrophe}{ending}".lower(), by_parts)


@cache
def _usual_forms() -> dict[str, str]:
    return {
        form.lower(): form for form in gzip.decompress(USUAL_FORMS.read_bytes()).decode().split()
    }
