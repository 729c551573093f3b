"""Evidence words for the report's featured targets."""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.language import Language

from ..analysis.tally import target_key
from ..explain.evidence import Evidence, weigh_words
from ..text import HTML_ENTITY, URL
from .findings import Quote

_NOT_A_REASON = re.compile(rf"{URL}|{HTML_ENTITY}|@\w+|rt|\d+|[!-/:-@\[-`{{-~…“”‘’–—\ufffd]+|\w")
_WORDS_PER_POST = 2
_MIN_SHARE_OF_STRONGEST = 0.25
_MIN_WEIGHT = 0.02
_MIN_SHOWN, _MAX_SHOWN = 3, 8


class Reasons:
    """Finds each quote's evidence once. Function words and names explain nothing alone."""

    def __init__(self, nlp: Language, names: Iterable[str]) -> None:
        self.nlp = nlp
        self._names = set(map(target_key, names))
        self._found: dict[tuple[str, int], list[Evidence]] = {}

    def of(self, quote: Quote) -> list[Evidence]:
        key = (quote.text, quote.start)
        if key not in self._found:
            where = (quote.start, quote.end)
            words = weigh_words(self.nlp, quote.text, where, quote.label, self._is_content)
            least = max(0, words[0].weight * _MIN_SHARE_OF_STRONGEST) if words else 0
            self._found[key] = [w for w in words[:_WORDS_PER_POST] if w.weight > least]
        return self._found[key]

    def commonest(self, quotes: Iterable[Quote]) -> list[tuple[str, int]]:
        """Words by the number of posts whose label they drove."""
        counts: Counter[str] = Counter()
        weights: Counter[str] = Counter()
        for quote in quotes:
            strong = {e.word.lower(): e.weight for e in self.of(quote) if e.weight >= _MIN_WEIGHT}
            counts.update(strong.keys())
            weights.update(strong)
        ranked = sorted(counts, key=lambda word: (-counts[word], -weights[word]))
        # Words seen once are mostly chance, so they only fill up a list that is nearly empty.
        n_shown = max(_MIN_SHOWN, sum(count > 1 for count in counts.values()))
        return [(word, counts[word]) for word in ranked[: min(n_shown, _MAX_SHOWN)]]

    def _is_content(self, word: str) -> bool:
        if target_key(word) in self._names:
            return False
        stem = re.split("['’]", word.lower())[0] if word[0].isalpha() else word.lower()
        is_negation = word.lower().endswith(("n't", "n’t"))
        return not (is_negation or _NOT_A_REASON.fullmatch(stem) or self.nlp.vocab[stem].is_stop)
