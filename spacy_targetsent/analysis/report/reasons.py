"""Evidence words for the report's featured targets."""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.language import Language

from ...text import HTML_ENTITY, URL
from ..evidence import Evidence, weigh_words
from .findings import Quote

_NOT_A_REASON = re.compile(rf"{URL}|{HTML_ENTITY}|@\w+|rt|\d+|[!-/:-@\[-`{{-~…“”‘’–—\ufffd]+|\w")
_WORDS_PER_POST = 2
_MIN_WEIGHT = 0.02
_N_COMMONEST = 8


class Reasons:
    """Finds each quote's evidence once. Function words are skipped: they explain nothing alone."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._found: dict[tuple[str, int], list[Evidence]] = {}

    def of(self, quote: Quote) -> list[Evidence]:
        key = (quote.text, quote.start)
        if key not in self._found:
            where = (quote.start, quote.end)
            words = weigh_words(self.nlp, quote.text, where, quote.label, self._is_content)
            self._found[key] = [word for word in words[:_WORDS_PER_POST] if word.weight > 0]
        return self._found[key]

    def commonest(self, quotes: Iterable[Quote]) -> list[tuple[str, int]]:
        """Words by the number of differently worded posts whose label they drove."""
        counts: Counter[str] = Counter()
        weights: Counter[str] = Counter()
        for quote in {quote.wording: quote for quote in quotes}.values():
            strong = {e.word.lower(): e.weight for e in self.of(quote) if e.weight >= _MIN_WEIGHT}
            counts.update(strong.keys())
            weights.update(strong)
        ranked = sorted(counts, key=lambda word: (-counts[word], -weights[word]))
        return [(word, counts[word]) for word in ranked[:_N_COMMONEST]]

    def _is_content(self, word: str) -> bool:
        stem = re.split("['’]", word.lower())[0] if word[0].isalpha() else word.lower()
        is_negation = word.lower().endswith(("n't", "n’t"))
        return not (is_negation or _NOT_A_REASON.fullmatch(stem) or self.nlp.vocab[stem].is_stop)
