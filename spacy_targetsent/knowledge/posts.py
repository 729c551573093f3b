"""Preprocessing (section 3.1): a parsed Doc as plain lists, which take little memory."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sys import intern

from spacy.tokens import Doc

from ..text import HTML_ENTITY, URL
from .lexicon import Lexicon
from .words import fold, shorten_repeats

_NEGATIONS = {
    "en": {"not", "n't", "nt", "no", "never", "none", "nothing", "nobody", "nowhere", "neither"}
    | {"nor", "cannot", "without"},
    "es": {"no", "ni", "nunca", "jamas", "nada", "nadie", "sin", "tampoco"},
}

_URL = re.compile(URL)
_NOT_A_WORD = re.compile(rf"{URL}|{HTML_ENTITY}")
_RETWEET = re.compile(r"\bRT:? ?@\w")
_NOT_CONTENT = re.compile(rf"{URL}|@\w+|\bRT\b|[\s.,:;\"…]")


@dataclass(frozen=True, slots=True)
class Post:
    """A text, and one item for each of its tokens in every other field."""

    text: str
    starts: tuple[int, ...]
    # Folded, with letter repeats shortened. A hashtag keeps its "#".
    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    # Universal POS tags; empty strings without a tagger.
    tags: tuple[str, ...]
    # Each token's head, and its own index for a root. Without a parser, the token before it.
    heads: tuple[int, ...]
    # False for stop words, URLs and spaces. They stay in the lists to keep the tree whole.
    kept: tuple[bool, ...]
    negates: tuple[bool, ...]

    @classmethod
    def from_doc(cls, doc: Doc) -> "Post":
        text, lang = doc.text, doc.lang_
        negations = _NEGATIONS.get(lang, set())
        skipped = {i for match in _NOT_A_WORD.finditer(text) for i in range(*match.span())}
        forms, lemmas, kept = [], [], []
        for token in doc:
            written = fold(token.text)
            form = shorten_repeats(written, lang)
            lemma = fold(token.lemma_) if token.lemma and form == written else form
            is_hashtag = text[token.idx - 1 : token.idx] == "#" and form[:1].isalpha()
            if is_hashtag:
                form = lemma = "#" + form
            forms.append(intern(form))
            lemmas.append(intern(lemma))
            is_stop = token.is_stop and not is_hashtag and form not in negations
            kept.append(not (is_stop or token.is_space or token.idx in skipped))
        is_parsed = doc.has_annotation("DEP")
        return cls(
            text,
            tuple(token.idx for token in doc),
            tuple(forms),
            tuple(lemmas),
            tuple(intern(token.pos_) for token in doc),
            tuple(token.head.i if is_parsed else max(token.i - 1, 0) for token in doc),
            tuple(kept),
            tuple(form in negations for form in forms),
        )

    def tokens_at(self, offsets: Iterable[Sequence]) -> list[range]:
        """The tokens that each (start, end, ...) stretch of characters overlaps."""
        return [
            range(bisect_right(self.starts, start) - 1, bisect_left(self.starts, end))
            for start, end, *_ in offsets
        ]

    def lexicon_scores(self, base: Lexicon, add_on: Lexicon) -> list[float]:
        """Each token's score: the add-on lexicon's if it has one, else the base's, else 0."""
        words = (self.forms, self.lemmas, self.tags)
        pairs = zip(add_on.scores(*words), base.scores(*words), self.kept, strict=True)
        return [
            added if added is not None else (known or 0.0) if is_kept else 0.0
            for added, known, is_kept in pairs
        ]


def has_url(text: str) -> bool:
    return bool(_URL.search(text))


def is_retweet(text: str) -> bool:
    return bool(_RETWEET.search(text))


def content_key(text: str) -> str:
    """Equal for copies of a post: it ignores case, links, handles, "RT" and plain punctuation."""
    return _NOT_CONTENT.sub("", text).casefold()
