"""Choose a target's themes from a sample of its posts, and name them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...labels import NEGATIVE, POSITIVE
from .reading import TermsOfPost
from .terms import is_matter, vocabulary

_MAX_CANDIDATES = 400
_MIN_SHARE = 0.004
# A word in more of a target's posts than this is what they are all about: "flight", "app".
_BROAD_SHARE = 0.2
_MIN_ASPECT_RATE = 0.25
_MIN_CONTRAST = 0.5
_MATTER_QUALITY = 0.5
# With this share of its posts in one theme, a term tells that theme's story in other words.
_SAME_STORY = 0.6
_MAX_NAMING_POSTS = 400
_MIN_PHRASE_SHARE = 0.2
_MIN_PHRASE_LIFT = 1.3
_MAX_WORDINGS = 6


@dataclass
class ThemeWords:
    """A theme's terms by key, the leading one first, and how posts put them.

    `strength` says, from 0 to 1, how surely a post with one of the terms has it for its reason.
    """

    keys: list[str]
    strength: float
    name: str = ""
    wordings: list[str] = field(default_factory=list)


def discover_themes(posts: Sequence[TermsOfPost], most_a_side: int) -> list[ThemeWords]:
    """Take the best terms in turn; each starts a theme, joins one, or adds nothing."""
    holders = _holders(posts)
    themes: list[ThemeWords] = []
    # Sets of posts are the bits of an integer.
    members: list[int] = []
    taken: set[str] = set()
    n_started: Counter[str] = Counter()
    for key, pole, strength in _ranked_terms(posts, holders):
        if key in taken or taken.intersection(key.split()):
            continue
        own = sum(1 << i for i in holders[key])
        closest = _same_story(key, own, members)
        if closest is not None:
            themes[closest].keys.append(key)
        elif n_started[pole] < most_a_side and (is_matter(key) or _is_new(own, members)):
            n_started[pole] += 1
            themes.append(ThemeWords([key], strength))
            members.append(own)
        else:
            continue
        taken.add(key)
    for theme in themes:
        _name(theme, posts, holders)
    return list({theme.name: theme for theme in reversed(themes)}.values())[::-1]


def _same_story(key: str, own: int, members: Sequence[int]) -> int | None:
    """The theme whose story the term tells in other words, as "code" does for one "promo"."""
    shared = [(own & held).bit_count() for held in members]
    if not shared or max(shared) < _SAME_STORY * own.bit_count():
        return None
    closest = shared.index(max(shared))
    # "Blocked" mostly goes with "account", but most posts about accounts are about other things.
    is_mutual = shared[closest] >= _SAME_STORY * members[closest].bit_count()
    return closest if is_mutual or not is_matter(key) else None


def _holders(posts: Sequence[TermsOfPost]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for i, post in enumerate(posts):
        for key in post.keys:
            holders[key].append(i)
    return holders


def _is_new(own: int, members: Iterable[int]) -> bool:
    rest = own
    for held in members:
        rest &= ~held
    return rest.bit_count() >= 0.3 * own.bit_count()


def _ranked_terms(
    posts: Sequence[TermsOfPost], holders: dict[str, list[int]]
) -> list[tuple[str, str, float]]:
    """Terms, each with the side that it explains and how well, by the posts that they explain."""
    labels = Counter(post.opinion.label for post in posts)
    least = {
        pole: max(2 if labels[pole] < 100 else 3, _MIN_SHARE * labels[pole])
        for pole in (NEGATIVE, POSITIVE)
    }
    scored = []
    for key, indices in holders.items():
        if len(indices) < min(least.values()):
            continue
        holding = [posts[i] for i in indices]
        for pole, n_posts in Counter(post.sentiment_of(key) for post in holding).items():
            if pole in least and n_posts >= least[pole]:
                quality = _quality(key, pole, holding, labels)
                if quality:
                    scored.append((-n_posts * quality, key, pole, quality))
    return [item[1:] for item in sorted(scored)[:_MAX_CANDIDATES]]


def _quality(key: str, pole: str, holding: Sequence[TermsOfPost], labels: Counter[str]) -> float:
    """From 0 to 1, how surely a post with this term on this side has it for its reason."""
    n_inside = sum(post.opinion.label == pole for post in holding)
    contrast = _contrast(n_inside, len(holding) - n_inside, labels[pole], labels.total())
    aspect_rate = sum(key in post.judged for post in holding) / len(holding)
    is_phrase = " " in key
    is_dominant = contrast >= 0.7 and n_inside >= max(10, 0.1 * labels[pole])
    is_broad = len(holding) > max(20, _BROAD_SHARE * labels.total())
    if is_matter(key):
        return max(_MATTER_QUALITY, contrast, aspect_rate) * (0.5 if is_broad else 1)
    if aspect_rate >= _MIN_ASPECT_RATE * (2 if is_broad else 1):
        return max(contrast, aspect_rate, _MIN_CONTRAST)
    if contrast < _MIN_CONTRAST:
        return 0
    if is_dominant:
        return contrast
    first = holding[0]
    words = first.wording(key).split()
    is_plain = all(map(vocabulary(first.lang).is_everyday, (words[0], words[-1])))
    is_name = sum(key in post.naming for post in holding) > 0.3 * len(holding)
    if is_broad or is_name or (is_plain and not is_phrase):
        return 0
    return contrast * (0.5 if is_plain or not is_phrase else 0.8)


def _contrast(n_inside: int, n_outside: int, n_side: int, n_all: int) -> float:
    """The share of a term's posts on one side that its rate in the other posts cannot explain.

    It is a lower bound, so that a rare word does not stand out by chance.
    """
    n_rest = n_all - n_side
    if not n_inside or not n_rest:
        return 0
    ratio = (n_inside / n_side) / ((n_outside + 0.5) / (n_rest + 0.5))
    error = math.sqrt(
        max(0, 1 / n_inside - 1 / n_side + 1 / (n_outside + 0.5) - 1 / (n_rest + 0.5))
    )
    return max(0, 1 - math.exp(error) / ratio)


def _name(theme: ThemeWords, sample: Sequence[TermsOfPost], holders: dict[str, list[int]]) -> None:
    """The phrase that many of the posts use, or else the leading term's commonest wordings."""
    head = theme.keys[0]
    posts = [sample[i] for i in holders[head][:_MAX_NAMING_POSTS]]
    counts = Counter(key for post in posts for key in post.keys)

    def is_telling(phrase: str) -> bool:
        """Whether the phrase adds a word that this theme's posts use more than the others do."""
        parts = phrase.split()
        if len(parts) == 1 or head not in parts:
            return False
        added = parts[parts[0] == head]
        usual = len(holders.get(added, ())) / len(sample)
        return counts[added] / len(posts) >= _MIN_PHRASE_LIFT * usual

    telling = set(filter(is_telling, counts))
    plain: defaultdict[str, Counter[str]] = defaultdict(Counter)
    phrases: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for post in posts:
        words, wording = vocabulary(post.lang), post.wording(head)
        plain[words.look_up(wording.split()[-1]).stem][wording] += 1
        for key in telling.intersection(post.keys):
            phrases[key][post.wording(key)] += 1
        if judged := words.with_verdict(post.opinion.passage, post.keys[head]):
            phrases[judged.lower()][judged.lower()] += 1
    singles, longer = _commonest(plain.values()), _commonest(phrases.values())
    enough = max(2, _MIN_PHRASE_SHARE * len(posts))
    names = [singles[0][0], *(name for name, count in singles[1:2] if count >= enough)]
    if longer and longer[0][1] >= enough:
        # "Late flight" may not stand alone for a theme whose usual word is "delayed".
        phrase, count = longer[0]
        is_outdone = singles[0][1] > count and singles[0][0][:4] not in phrase
        names = [singles[0][0], phrase] if is_outdone else [phrase]
    theme.name = ", ".join(names)
    joined = [next((p.wording(key) for p in posts if key in p.keys), "") for key in theme.keys[1:]]
    repeated = [name for name, count in (*singles[:4], *longer[:4]) if count > 1]
    others = dict.fromkeys(filter(None, [*joined[:3], *repeated]))
    theme.wordings = [w for w in others if w not in theme.name.split(", ")][:_MAX_WORDINGS]


def _commonest(groups: Iterable[Counter[str]]) -> list[tuple[str, int]]:
    """Each group's usual wording and its size, the largest first."""
    sized = [(min(group, key=lambda w: (-group[w], w)), group.total()) for group in groups]
    return sorted(sized, key=lambda item: (-item[1], item[0]))
