"""Which of a target's themes a post belongs to, and which posts are typical of a theme."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...labels import NEUTRAL
from .discovery import ThemeWords
from .reading import TermsOfPost
from .scoring import STRONG
from .terms import Term, vocabulary

_MAX_EXAMPLE_CANDIDATES = 200
_EASY_LENGTH = range(40, 280)


class Membership(NamedTuple):
    theme: int
    sentiment: str
    term: Term


class ThemeIndex:
    def __init__(self, themes: Sequence[ThemeWords]) -> None:
        self._leads = [theme.lead for theme in themes]
        # Each term's theme, and its rank among that theme's terms.
        self._places = {
            key: (number, rank)
            for number, theme in enumerate(themes)
            for rank, key in enumerate(theme.keys)
        }

    def memberships(self, post: TermsOfPost) -> list[Membership]:
        """The themes of the post's aspects, and the one theme that is its likeliest reason."""
        keys = [key for key in post.keys if key in self._places]
        if not keys:
            return []
        keys.sort(key=lambda key: (key not in post.judged, self._places[key]))
        leads = {key: self._leads[self._places[key][0]] for key in keys}
        # A story holds its posts whole, and a broad theme only those that have no other.
        keys = (
            [key for key in keys if leads[key].is_story]
            or [key for key in keys if not leads[key].is_broad]
            or keys
        )
        likeliest = max(keys, key=lambda key: leads[key].strength)
        # In a neutral post, only a strong term is more than a mere mention.
        is_reason = post.opinion.label != NEUTRAL or leads[likeliest].strength >= STRONG
        found: dict[int, Membership] = {}
        for key in keys:
            if key in post.judged or (is_reason and key == likeliest):
                theme = self._places[key][0]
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
