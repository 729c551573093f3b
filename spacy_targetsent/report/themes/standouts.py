"""The words that set a few days apart, for a change that no theme explains."""

from collections import Counter
from collections.abc import Sequence

from .reading import TermsOfPost

_MAX_WORDS = 3
_MIN_POSTS, _MIN_SHARE, _MIN_LIFT = 3, 0.05, 5


def standout_words(during: Sequence[TermsOfPost], rest: Sequence[TermsOfPost]) -> list[str]:
    """Wordings that are common in the first posts and rare in the others, the commonest first."""
    counts = Counter(key for post in during for key in post.keys)
    usual = Counter(key for post in rest for key in post.keys if key in counts)
    found: list[str] = []
    taken: set[str] = set()
    for key, count in sorted(counts.items(), key=lambda item: (-item[1], -len(item[0]), item[0])):
        if count < max(_MIN_POSTS, _MIN_SHARE * len(during)) or len(found) == _MAX_WORDS:
            break
        is_rare = count / len(during) >= _MIN_LIFT * (usual[key] + 1) / (len(rest) + 1)
        if is_rare and taken.isdisjoint(key.split()):
            taken.update(key.split())
            wordings = Counter(post.wording(key) for post in during if key in post.keys)
            found.append(wordings.most_common(1)[0][0])
    return found
