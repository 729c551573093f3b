"""Which of a target's themes a post belongs to, and which posts are typical of a theme."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .discovery import ThemeWords
from .reading import TermsOfPost
from .terms import Term, vocabulary

_MAX_EXAMPLE_CANDIDATES = 200
_EASY_LENGTH = range(40, 280)
# A weak theme, like "agent" in "the agent lost my bag", gives way to one this much stronger.
_CLEARLY_STRONGER = 0.1


class Membership(NamedTuple):
    theme: int
    sentiment: str
    term: Term


class ThemeIndex:
    def __init__(self, themes: Sequence[ThemeWords]) -> None:
        self._strengths = [theme.strength for theme in themes]
        self._ranks = {key: rank for theme in themes for rank, key in enumerate(theme.keys)}
        self._themes = {key: i for i, theme in enumerate(themes) for key in theme.keys}

    def memberships(self, post: TermsOfPost) -> list[Membership]:
        """The themes of the post's aspects, and the strongest of those that it merely mentions."""
        keys = [key for key in post.keys if key in self._themes]
        if not keys:
            return []
        least = max(self._strengths[self._themes[key]] for key in keys) - _CLEARLY_STRONGER
        found: dict[int, Membership] = {}
        for key in sorted(keys, key=lambda key: (key not in post.judged, self._ranks[key])):
            theme = self._themes[key]
            if key in post.judged or self._strengths[theme] >= least:
                found.setdefault(theme, Membership(theme, post.sentiment_of(key), post.keys[key]))
        return list(found.values())


def typical_posts(posts: Sequence[TermsOfPost], number: int) -> list[TermsOfPost]:
    """Those whose words are commonest in the others, preferring civil ones of an easy length."""
    posts = posts[:_MAX_EXAMPLE_CANDIDATES]
    counts = Counter(key for post in posts for key in post.keys)

    def typicality(post: TermsOfPost) -> tuple[bool, bool, float]:
        text = post.opinion.passage
        shared = sum((counts[key] - 1) ** 0.5 for key in post.keys) / (len(post.keys) + 6)
        return not vocabulary(post.lang).swears(text), len(text) in _EASY_LENGTH, shared

    return sorted(posts, key=typicality, reverse=True)[:number]
