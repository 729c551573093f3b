"""The words that a post sets against the target: "iPhone vs Android" (section 3.4)."""

import re
from collections.abc import Iterator
from itertools import chain

from ..labels import SIGILS
from .pile import PreparedPost

_VERSUS = ("vs", "vs.", "versus")
_CUE_WORDS = {**dict.fromkeys(_VERSUS, "vs"), "or": "or", "than": "than", "over": "over"}
_ANY_CUE = frozenset({*_CUE_WORDS, "from"})
_SWITCH = re.compile(r"(switch|mov|chang|migrat)(e|es|ed|ing)?")
_MODEL_SUFFIX = re.compile(r".*\d.*|pro|max|promax|plus|mini|ultra|lite|xr|xs|xl|se|gb|tb|.")
_FILLERS = frozenset({"a", "an", "the", "my", "your", "any", "new", "old"})
_NOUN_TAGS = ("NOUN", "PROPN")
_CLAUSE_ENDS = frozenset(".!?:;,")
# Tokens between a comparison's subject and its cue: "Android is so much better than".
_REACH = 6
_TARGET = "<target>"


def term_of(form: str) -> str:
    return form.lstrip(SIGILS)


def is_model_suffix(term: str) -> bool:
    """Numbers, single characters and such words as the last two of "iPhone 14 Pro Max"."""
    return bool(_MODEL_SUFFIX.fullmatch(term))


def versus_terms(parsed: PreparedPost) -> Iterator[tuple[str, str]]:
    """The paper's rule: "vs" and each of the two words across it from the target, up to a colon."""
    landmarks = {*_VERSUS, ":", _TARGET}
    words = [
        word
        for word, _, is_kept in _words(parsed)
        if word in landmarks or (is_kept and len(word) > 1 and word.isalnum())
    ]
    for i, word in enumerate(words):
        if word in _VERSUS:
            left, right = words[max(0, i - 2) : i][::-1], words[i + 1 : i + 3]
            for near, far in ((left, right), (right, left)):
                if near[:1] == [_TARGET]:
                    terms = far[: far.index(":")] if ":" in far else far
                    yield from (("vs", term) for term in terms if term not in landmarks)


def compared_terms(parsed: PreparedPost) -> Iterator[tuple[str, str]]:
    """Each cue with the word that it sets against the target, past articles and model names."""
    if _ANY_CUE.isdisjoint(map(term_of, parsed.post.forms)):
        return
    tagged = [
        (word, tag)
        for word, tag, _ in _words(parsed)
        if word in _CLAUSE_ENDS or not (word in _FILLERS or is_model_suffix(word))
    ]
    words = [word for word, _ in tagged]
    for i in range(1, len(words) - 1):
        pair = None
        cue = _CUE_WORDS.get(words[i])
        if cue == "than":
            pair = (_subject(tagged[max(0, i - _REACH) : i]), words[i + 1])
        elif cue:
            pair = (words[i - 1], words[i + 1])
        elif (
            {words[i], *words[i + 2 : i + 3]} == {"from", "to"}
            and i + 3 < len(words)
            and any(map(_SWITCH.fullmatch, words[max(0, i - 2) : i]))
        ):
            cue, pair = "switch", (words[i + 1], words[i + 3])
        if cue and pair and pair.count(_TARGET) == 1:
            yield cue, pair[pair[0] == _TARGET]


def _subject(before: list[tuple[str, str]]) -> str:
    for word, tag in reversed(before):
        if word == _TARGET or word in _CLAUSE_ENDS or tag in _NOUN_TAGS:
            return word
    return ""


def _words(parsed: PreparedPost) -> Iterator[tuple[str, str, bool]]:
    """Each token's term, tag and whether it is kept. A mention of the target is one word."""
    post = parsed.post
    firsts = {mention.start for mention in parsed.mentions}
    named = set(chain.from_iterable(parsed.mentions))
    for i, form in enumerate(post.forms):
        if i in firsts:
            yield _TARGET, "", True
        elif i not in named and term_of(form).strip() and post.forms[i - 1 : i + 1] != ("vs", "."):
            yield term_of(form), post.tags[i], post.kept[i]
