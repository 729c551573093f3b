"""User-aware features (section 3.6.3): how each author's other posts about the target lean."""

import re
from collections import Counter
from hashlib import blake2b

from ..labels import SENTIMENTS
from ..text import URL

# Saved histories hold digests of what this leaves of a post, so it is part of their format.
_NOT_DIGESTED = re.compile(rf"{URL}|@\w+|\bRT\b|[\s.,:;\"…]")


class AuthorHistory:
    """The label of each author's posts. It holds digests, and so no name or text."""

    def __init__(self, labels: dict[str, dict[str, str]] | None = None) -> None:
        self.labels = labels or {}
        self._counts = {author: Counter(posts.values()) for author, posts in self.labels.items()}

    def add(self, author: object, text: str, label: str) -> None:
        key, content = _author_digest(author), _post_digest(text)
        if content not in self.labels.setdefault(key, {}):
            self.labels[key][content] = label
            self._counts.setdefault(key, Counter())[label] += 1

    def other_posts(self, author: object, text: str) -> list[int]:
        """The author's negative, neutral and positive posts, without this text and its copies."""
        key = _author_digest(author)
        if author is None or key not in self.labels:
            return [0] * len(SENTIMENTS)
        own = self.labels[key].get(_post_digest(text))
        return [self._counts[key][label] - (label == own) for label in SENTIMENTS]


def _author_digest(author: object) -> str:
    return _digest(str(author).strip().removeprefix("@").casefold())


def _post_digest(text: str) -> str:
    return _digest(_NOT_DIGESTED.sub("", text).casefold())


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
