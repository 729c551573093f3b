"""Preprocessing (section 3.1): a parsed Doc as plain lists, which take little memory."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..lexicon.lexicon import Lexicon, layered_scores
from ..lexicon.tokens import NEGATIONS, Tokens
from ..text import URL

_URL = re.compile(URL)
# Some exports are in lower case, and have lost every "@".
_RETWEET = re.compile(r"\bRT:? ?@(\w+)|^\s*(?i:rt) @?(\w+):")


@dataclass(frozen=True, slots=True)
class ParsedPost:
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
    def from_doc(cls, doc: Doc) -> "ParsedPost":
        tokens = Tokens.from_doc(doc)
        negations = NEGATIONS.get(doc.lang_, set())
        is_parsed = doc.has_annotation("DEP")
        return cls(
            tokens.text,
            tuple(tokens.starts),
            tuple(tokens.forms),
            tuple(tokens.lemmas),
            tuple(tokens.tags),
            tuple(token.head.i if is_parsed else max(token.i - 1, 0) for token in doc),
            tuple(tokens.kept),
            tuple(form in negations for form in tokens.forms),
        )

    def tokens_at(self, offsets: Iterable[Sequence]) -> list[range]:
        """The tokens that each (start, end, ...) stretch of characters overlaps."""
        return [
            range(bisect_right(self.starts, start) - 1, bisect_left(self.starts, end))
            for start, end, *_ in offsets
        ]

    def text_of(self, tokens: range) -> str:
        end = self.starts[tokens.stop] if tokens.stop < len(self.starts) else None
        return self.text[self.starts[tokens.start] : end].strip()

    def lexicon_scores(self, base: Lexicon, add_on: Lexicon) -> list[float]:
        """Each token's score: the add-on lexicon's if it has one, else the base's, else 0."""
        return layered_scores(base, add_on, (self.forms, self.lemmas, self.tags), self.kept)


def has_url(text: str) -> bool:
    return bool(_URL.search(text))


def is_retweet(text: str) -> bool:
    return bool(_RETWEET.search(text))


def retweeted_accounts(text: str) -> list[str]:
    return [match[1] or match[2] for match in _RETWEET.finditer(text)]
