"""How closely a term goes with the target: pointwise mutual information, Equation 4."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import log

from ..folding import fold
from ..lexicon.words import word_frequencies
from ..text import normalise
from .pile import RawPost

# Not the stem of a negation, such as the "don" of "don't".
_WORD = re.compile(r"[^\W_]+(?:'t\b)?")
# A little below the rarest word of the frequency tables.
_UNLISTED_FREQUENCY = 2e-7


@dataclass(slots=True)
class PostCount:
    """A number of posts, and when the first and the last were written if every one has a date."""

    n: float = 0
    first: datetime | None = None
    last: datetime | None = None

    def add(self, date: datetime | None) -> None:
        if not self.n:
            self.first = self.last = date
        elif date and self.first and self.last:
            self.first, self.last = min(self.first, date), max(self.last, date)
        else:
            self.first = self.last = None
        self.n += 1

    @property
    def seconds(self) -> float:
        return (self.last - self.first).total_seconds() if self.first and self.last else 0.0


def pmi(both: PostCount, target: PostCount, term: PostCount, everything: PostCount) -> float:
    """From posts per second if all four tallies span some time, and otherwise from counts."""
    tallies = (both, target, term, everything)
    is_timed = all(tally.seconds for tally in tallies)
    rates = [tally.n / tally.seconds if is_timed else tally.n for tally in tallies]
    return log(rates[0] * rates[3] / (rates[1] * rates[2]))


class WordCounts:
    """The posts of a corpus, tallied in all and for each word."""

    def __init__(self, posts: Iterable[RawPost]) -> None:
        self.posts = PostCount()
        self.by_word: defaultdict[str, PostCount] = defaultdict(PostCount)
        self.n_words = 0
        for post in posts:
            words = list(map(fold, _WORD.findall(normalise(post.text).text)))
            self.n_words += len(words)
            self.posts.add(post.date)
            for word in set(words):
                self.by_word[word].add(post.date)


def is_general(naming: Sequence[RawPost], others: Sequence[RawPost]) -> bool:
    """Whether a user's distinct posts can stand for posts in general."""
    return len(others) >= len(naming)


class Relatedness:
    """Compares the posts that name the target with the best picture of posts in general."""

    def __init__(
        self,
        naming: Sequence[RawPost],
        others: Sequence[RawPost],
        background: Iterable[RawPost] | None,
        lang: str,
    ) -> None:
        self.naming = WordCounts(naming)
        self.lang = lang
        self.general: WordCounts | None = None
        if background is not None:
            self.general, self.source = WordCounts(background), "the background posts"
            if not self.general.n_words:
                raise ValueError("The background corpus has no words. Check its text column.")
        elif is_general(naming, others):
            self.general, self.source = WordCounts([*naming, *others]), "all the posts"
        else:
            # These posts were collected by the target's name: among them every PMI is about 0.
            self.source = "general word frequencies"

    def is_above(self, term: str, threshold: float) -> bool:
        """Whether the PMI of a word, or of any word of a phrase, exceeds the threshold."""
        words = _WORD.findall(fold(term))
        return any(word in self.naming.by_word and self.pmi(word) > threshold for word in words)

    def pmi(self, term: str) -> float:
        """For a word of the posts that name the target."""
        both, target = self.naming.by_word[term], self.naming.posts
        if self.general is not None:
            unseen = PostCount(0.5)
            return pmi(both, target, self.general.by_word.get(term, unseen), self.general.posts)
        frequency = word_frequencies(self.lang).get(term, _UNLISTED_FREQUENCY)
        share_of_posts = 1 - (1 - frequency) ** (self.naming.n_words / target.n)
        return pmi(both, target, PostCount(share_of_posts), PostCount(1))
