"""The features of single words (Table 5). Saved models depend on their names and meanings."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ..text import URL
from .resources import Resources, plain_form
from .syllables import Syllabifier, without_accents

# The token classes of the Jerboa toolkit, in kind. The first that matches holds.
_TOKEN_CLASS = re.compile(
    rf"(?P<url>{URL}.*|\w+\.(?:com|org|net|ly)\b.*)|(?P<mention>\W*@\w.*)|(?P<hashtag>#\w.*)"
    r"|(?P<email>[\w.+-]+@\w.*)|(?P<retweet>RT:?)|(?P<number>[$€£]?\d[\d.,:/%-]*)"
    r"|(?P<happy>[:;=]['-]?[)\]DPp3*]+|[(\[]+-?[:;=]|[xX]D+|\^[_.-]*\^|\*[-_.]\*|n[._]n"
    r"|[☺😀-😏😘-😝🙂🤗🤣🥰👍👏🎉]+)|(?P<heart>(?:<|&lt;)3+|[♥♡❤💕-💜]+)"
    r"|(?P<sad>>?[:;=]['-]?[(\[/\\|@Ss]+|[)\]]+'?-?[:;=]|D:|-[_.]+-|[Tu][._][Tu]|¬_*¬|</3"
    r"|[☹😒-😖😞-😭🙁🙄🤬🤮👎💔]+)|(?P<word>.*\w.*)|(?P<punctuation>.*)",
    re.DOTALL,
)
_REPEAT = re.compile(r"(\D)\1\1+|([!?.])\2+")
_DOUBLE = re.compile(r"(.)\1")
_LAUGH = re.compile(r"a?(?:[hj]+[aei]+){2,}[hj]*")
_MAX_CHARACTERS = 200

# The values of `Word.case` and `Word.kind`.
KINDS = (
    "edge",
    "lower",
    "title",
    "upper",
    "initial",
    "mixed",
    "function",
    *_TOKEN_CLASS.groupindex,
)


class Word(NamedTuple):
    """A word's features for itself, for tokens up to three away, and for the whole message."""

    own: list[str]
    window: list[str]
    message: list[str]
    form: str
    # For conjunctions with the neighbours.
    case: str
    kind: str
    negates: bool


class Describer:
    """Names the features of words. Words outside `known` were seen at most once in training."""

    def __init__(
        self, word_lists: dict[str, list[str]], resources: Resources, known: Container[str]
    ) -> None:
        self._resources = resources
        self._known = known
        self._syllabifier = Syllabifier(
            resources.vowels, frozenset(resources.onsets), frozenset(resources.codas)
        )
        self._lists_of: dict[str, list[str]] = defaultdict(list)
        self._prefixes: dict[str, tuple[str, ...]] = {}
        self._suffixes: dict[str, tuple[str, ...]] = {}
        for name, words in word_lists.items():
            affixes = tuple(without_accents(word.lower()) for word in words)
            if name.endswith("prefix"):
                self._prefixes[name] = affixes
            elif name.endswith(("suffix", "ending")):
                self._suffixes[name] = affixes
            else:
                for form in set(map(plain_form, words)):
                    self._lists_of[form].append(name)

    def word(self, text: str) -> Word:
        text = text[:_MAX_CHARACTERS]
        form = plain_form(text)
        token_class = str(_TOKEN_CLASS.fullmatch(text).lastgroup)  # type: ignore[union-attr]
        is_word, is_known = token_class == "word", form in self._known
        case = _case(text) if is_word else token_class
        lists = self._lists(form)
        affixes = self._affixes(form) if is_word else []
        cluster = self._resources.clusters.get(form)
        # A rare word is known only by its looks, as in the Berkeley parser.
        identity = f"word={form}" if is_known else f"rare={case},{form[-1:]}"

        own, window = _conjunctions(
            case,
            bisect_left((1, 2, 4, 6, 9), len(form)),
            is_word and self._syllabifier.split(form) is not None,
            (lists or affixes or ["none"])[0],
            self._resources.capitals.get(form),
        )
        own = [*own, f"case={case} & brown={cluster}", f"case={case} & {identity}"]
        if is_word:
            own += [f"starts={form[:n]}" for n in (2, 3, 4) if n < len(form)]
            own += [f"ends={form[-n:]}" for n in (1, 2, 3, 4) if n < len(form)]
        message = [f"list={name}" for name in lists]
        window = [*window, identity, *(f"list={name}" for name in affixes)]
        if token_class != "url":
            message += _marks(text, token_class)
            window += _surface(text, form)
        window += message
        if cluster is not None:
            window += [f"brown3={cluster[:3]}", f"brown5={cluster[:5]}", f"brown={cluster}"]
        if is_known:
            message += [identity, f"class={token_class}"]
        kind = "function" if "function" in lists else case
        return Word(own, window, message, form, case, kind, "no" in lists)

    def _lists(self, form: str) -> list[str]:
        if _LAUGH.fullmatch(form):
            return ["laugh"]
        bare = form.lstrip("#")
        spellings = [form, bare]
        # "sooo" has become "soo" by now.
        for letter in _DOUBLE.findall(bare):
            spellings.append(bare.replace(letter * 2, letter))
        for spelling in spellings:
            if spelling in self._lists_of:
                return self._lists_of[spelling]
        return []

    def _affixes(self, form: str) -> list[str]:
        """The rest of the word must have two letters."""
        head, tail = form[:-2], form[2:]
        found = [name for name, group in self._prefixes.items() if head.startswith(group)]
        return found + [name for name, group in self._suffixes.items() if tail.endswith(group)]


@lru_cache(maxsize=4096)
def _conjunctions(
    case: str, length: int, syllabifies: bool, word_list: str, capitals: int | None
) -> tuple[list[str], list[str]]:
    """Surface and linguistic features in twos and threes, for the word and for its neighbours."""
    parts = (f"case={case}", f"length={length}", f"syllabifies={syllabifies}", f"list={word_list}")
    own = [" & ".join(group) for size in (2, 3) for group in combinations(parts, size)]
    window = [*parts[:3], " & ".join(parts[:3]), f"{parts[0]} & {parts[3]}"]
    return [*own, f"capitals={capitals}"], [*window, f"{parts[0]} & capitals={capitals}"]


def _case(text: str) -> str:
    if text == text.lower():
        return "lower"
    letters = "".join(filter(str.isalpha, text))
    if letters.isupper():
        return "upper" if len(letters) > 1 else "initial"
    return "title" if letters.istitle() else "mixed"


def _surface(text: str, form: str) -> list[str]:
    names = ["3 or 4 letters"] if len(form) in (3, 4) and form.isalpha() else []
    if text[0].isupper():
        names.append("first capital")
    if text[1:] != text[1:].lower():
        names.append("several capitals" if sum(map(str.isupper, text)) > 1 else "inner capital")
    if len(text) > 1 and not text.isalpha():
        checks = {
            "has digit": "0" in form,
            "has dash": "-" in form,
            "possessive": form.endswith("'s"),
            f"opens with {text[0]}": not text[0].isalnum(),
            f"closes with {text[-1]}": not text[-1].isalnum(),
        }
        names += [name for name, holds in checks.items() if holds]
    return names


def _marks(text: str, token_class: str) -> list[str]:
    if token_class in ("happy", "sad", "heart"):
        return [f"emoticon={token_class}"]
    marks = [f"has {mark}" for mark in "!?¡¿" if mark in text]
    if repeat := _REPEAT.search(text):
        repeated = "letter" if repeat[0].isalpha() else repeat[0][0]
        marks.append(f"repeats={repeated},{bisect_left((2, 3, 5), len(repeat[0]))}")
    return marks
