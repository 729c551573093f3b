"""A Doc's tokens in the form in which lexicons list words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from spacy.attrs import IDX, IS_SPACE, IS_STOP, LEMMA, ORTH, POS, SPACY
from spacy.tokens import Doc

from ..folding import fold
from ..text import HTML_ENTITY, URL
from .words import shorten_repeats

NEGATIONS = {
    "en": {"not", "n't", "nt", "no", "never", "none", "nothing", "nobody", "nowhere", "neither"}
    | {"nor", "cannot", "without"},
    "es": {"no", "ni", "nunca", "jamas", "nada", "nadie", "sin", "tampoco"},
}

_NOT_A_WORD = re.compile(rf"{URL}|{HTML_ENTITY}")
_COLUMNS: list[int | str] = [ORTH, SPACY, IDX, LEMMA, POS, IS_STOP, IS_SPACE]


class Tokens(NamedTuple):
    """The fields of a `ParsedPost` that need no parse."""

    text: str
    starts: Sequence[int]
    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    kept: Sequence[bool]

    @classmethod
    def from_doc(cls, doc: Doc) -> "Tokens":
        # Token objects, and `doc.text`, which makes them, would take most of the time.
        orths, spaces, starts, lemma_ids, tag_ids, stops, blanks = doc.to_array(_COLUMNS).T.tolist()
        strings, lang = doc.vocab.strings, doc.lang_
        spellings = [strings[orth] for orth in orths]
        text = "".join([word + " " * space for word, space in zip(spellings, spaces, strict=True)])
        negations = NEGATIONS.get(lang, set())
        skipped = {i for match in _NOT_A_WORD.finditer(text) for i in range(*match.span())}
        forms, lemmas, kept = [], [], []
        for spelling, start, lemma_id, is_stop, is_blank in zip(
            spellings, starts, lemma_ids, stops, blanks, strict=True
        ):
            form, is_stretched = _plain_form(spelling, lang)
            lemma = intern(fold(strings[lemma_id])) if lemma_id and not is_stretched else form
            if start and text[start - 1] == "#" and form[:1].isalpha():
                form = lemma = intern("#" + form)
                is_stop = False
            forms.append(form)
            lemmas.append(lemma)
            kept.append(not ((is_stop and form not in negations) or is_blank or start in skipped))
        tags = [intern(strings[tag]) if tag else "" for tag in tag_ids]
        return cls(text, starts, forms, lemmas, tags, kept)


@lru_cache(maxsize=65536)
def _plain_form(spelling: str, lang: str) -> tuple[str, bool]:
    written = fold(spelling)
    form = shorten_repeats(written, lang)
    return intern(form), form != written
