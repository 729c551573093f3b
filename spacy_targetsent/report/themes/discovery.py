"""Choose a target's themes from a sample of its posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .naming import name_theme
from .reading import TermsOfPost
from .scoring import Candidate, rank_candidates
from .terms import is_matter

# A term tells a theme's story in other words if this share of its posts are in that theme,
_SAME_STORY = 0.6
# which is this many times what chance gives, and it is more than a detail of that theme.
_MIN_LIFT, _MIN_PART = 2.5, 0.1
_MIN_NEW_SHARE = 0.3


@dataclass
class ThemeWords:
    """A theme's leading term, the keys of all its terms, and how posts put them."""

    lead: Candidate
    keys: list[str]
    name: str = ""
    wordings: list[str] = field(default_factory=list)


def discover_themes(posts: Sequence[TermsOfPost], most_a_side: int) -> list[ThemeWords]:
    """Take the best terms in turn; each starts a theme, joins one, or adds nothing."""
    holders = defaultdict(list)
    for i, post in enumerate(posts):
        for key in post.keys:
            holders[key].append(i)
    themes: list[ThemeWords] = []
    # Sets of posts are the bits of an integer.
    members: list[int] = []
    taken: set[str] = set()
    n_started: Counter[str] = Counter()
    for candidate in rank_candidates(posts, holders):
        key = candidate.key
        if key in taken or taken.intersection(key.split()):
            continue
        own = sum(1 << i for i in holders[key])
        closest = _same_story(key, own, themes, members, len(posts))
        if closest is not None:
            closest.keys.append(key)
        elif n_started[candidate.pole] < most_a_side and (is_matter(key) or _is_new(own, members)):
            n_started[candidate.pole] += 1
            themes.append(ThemeWords(candidate, [key]))
            members.append(own)
        else:
            continue
        taken.add(key)

    named: dict[str, ThemeWords] = {}
    for theme in themes:
        # A story is told in the other themes' words: a partner's name, "not working", "promo".
        told_in = [other.lead.key for other in themes if other is not theme and theme.lead.is_story]
        theme.name, theme.wordings = name_theme(
            [*theme.keys, *told_in], posts, holders, theme.lead.is_story
        )
        named.setdefault(theme.name, theme)
    return list(named.values())


def _same_story(
    key: str, own: int, themes: Sequence[ThemeWords], members: Sequence[int], n_posts: int
) -> ThemeWords | None:
    """The theme whose story the term tells in other words, as "code" does for one "promo"."""
    shared = [(own & held).bit_count() for held in members]
    if not shared:
        return None
    n_shared = max(shared)
    theme, size = themes[shared.index(n_shared)], members[shared.index(n_shared)].bit_count()
    if n_shared < own.bit_count() * max(_SAME_STORY, min(0.95, _MIN_LIFT * size / n_posts)):
        return None
    # "Blocked" mostly goes with "account", but most posts about accounts are about other things.
    needed = _SAME_STORY if is_matter(key) and not theme.lead.is_story else _MIN_PART
    return theme if n_shared >= needed * size else None


def _is_new(own: int, members: Iterable[int]) -> bool:
    rest = own
    for held in members:
        rest &= ~held
    return rest.bit_count() >= _MIN_NEW_SHARE * own.bit_count()
