"""Sentences that go on about a name without repeating it: "The company was fined." """

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ..spans import Offsets
from .affixes import LEGAL_FORMS, TITLES
from .entries import BRAND, PERSON, kind_of_type
from .grouping import NameMention
from .keys import name_key

_COMPANIES = (
    "company|firm|business|corporation|group|brand|bank|lender|insurer|airline|carrier|retailer"
    "|chain|manufacturer|maker|carmaker|automaker|drugmaker|startup|operator|provider|utility|club"
)
_EMPRESAS = (
    "empresa|compañ[ií]a|firma|marca|entidad|aerol[ií]nea|operadora|aseguradora|cadena"
    "|multinacional|banco|grupo|fabricante|operador|club"
)
_REFERENCE = (
    rf"(?P<{BRAND}>the (?:{_COMPANIES})|(?:la|el) (?:{_EMPRESAS}))(?! (?:de|del|of)\b)"
    rf"|(?P<{PERSON}>he|she|él|ella)|(?P<it>it)(?! is\b|['’]s)"
)
# What follows "He said" is about something else.
_NOT_SPEAKING = r"(?! (?:said|says|told|added|dijo|dice|añadió)\b)"
_SENTENCE_END = r"""[.!?]["”’')]*\s+|\n\s*"""
_OPENER = re.compile(
    rf"(?:(?:but|however,|pero|sin embargo,) )?(?:{_REFERENCE})\b{_NOT_SPEAKING}", re.IGNORECASE
)
_ANY_OPENER = re.compile(rf"""[.!?\n]["”’')\s]{{0,8}}{_OPENER.pattern}""", re.IGNORECASE)
_BOUNDARY = re.compile(_SENTENCE_END)
_LAST_WORD = re.compile(r"\w+$")
_ABBREVIATIONS = TITLES | LEGAL_FORMS | {"st", "jr", "vs"}
_MAX_SENTENCES_AFTER = 3


def follow_ups(text: str, mentions: Sequence[NameMention]) -> Iterator[tuple[int, Offsets]]:
    """Each reference that opens a sentence, with the position of the mention that it goes back to.

    That is the first company, or person, of the sentence before. The mentions are in text order.
    """
    if not mentions or not _ANY_OPENER.search(text, mentions[0].start):
        return
    starts = [mention.start for mention in mentions]
    # For each kind: the mention that is being talked about, and for how many sentences.
    topics: dict[str, tuple[int, int]] = {}
    for start, end in _sentences(text):
        named = range(bisect_left(starts, start), bisect_left(starts, end))
        earlier, topics = topics, {}
        for position in reversed(named):
            # A handle is whom a post speaks to, not what it speaks of.
            if text[starts[position]] != "@":
                topics.update(dict.fromkeys(_kinds(mentions[position]), (position, 0)))
        opener = _OPENER.match(text, start)
        if not opener or (kind := str(opener.lastgroup)) not in earlier:
            continue
        position, age = earlier[kind]
        # In "The airline Iberia", the words introduce another name.
        is_introduction = named and starts[named[0]] <= opener.end() + 2
        if age < _MAX_SENTENCES_AFTER and not is_introduction:
            topics.update(dict.fromkeys(_kinds(mentions[position]), (position, age + 1)))
            yield position, opener.span(kind)


def _kinds(mention: NameMention) -> tuple[str, ...]:
    """The groups of `_REFERENCE` that can go back to this mention."""
    kind = kind_of_type(mention.entity_type)
    if kind is None and mention.id:
        return BRAND, PERSON, "it"
    return (BRAND, "it") if kind == BRAND else (PERSON,) if kind == PERSON else ()


def _sentences(text: str) -> Iterator[Offsets]:
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        word = _LAST_WORD.search(text, max(start, boundary.start() - 12), boundary.start())
        is_abbreviation = word and (len(word[0]) == 1 or name_key(word[0]) in _ABBREVIATIONS)
        if boundary[0] != ". " or not is_abbreviation or _OPENER.match(text, boundary.end()):
            yield start, boundary.start()
            start = boundary.end()
    yield start, len(text)
