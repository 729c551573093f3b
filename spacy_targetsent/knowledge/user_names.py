"""The names of accounts, which say nothing of a target and must not end up in its lists."""

import re
from collections import Counter

from ..folding import fold
from ..lexicon.words import word_frequencies
from .pile import Pile
from .posts import retweeted_accounts

_HANDLE = re.compile(r"@(\w+)")


class UserNames:
    """Holds each author, handle and retweeted account of a pile, folded and without its "@".

    An ordinary word stays out although someone took it for a name, unless posts mostly use it so.
    """

    def __init__(self, pile: Pile) -> None:
        self._n_signed: Counter[str] = Counter()
        self._n_plain: Counter[str] = Counter()
        self._accounts: set[str] = set()
        self._words = word_frequencies(pile.lang)
        for raw, parsed, _ in pile.samples:
            self._n_signed.update(map(fold, _HANDLE.findall(raw.text)))
            self._n_plain.update(parsed.post.forms)
            self._accounts.update(map(fold, retweeted_accounts(raw.text)))
        authors = {raw.author for raw in (*pile.others, *(s.raw for s in pile.samples))}
        self._accounts.update(fold(author.lstrip("@")) for author in authors if author)
        self._accounts.update(self._n_signed)

    def __contains__(self, term: object) -> bool:
        return term in self._accounts and (term not in self._words or self.is_handle(str(term)))

    def is_handle(self, term: str) -> bool:
        """Whether posts mostly write it with "@". A brand has an account too, but also a name."""
        return self._n_signed[term] > self._n_plain[term]
