"""Name a theme in the words that its posts use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .reading import TermsOfPost
from .terms import vocabulary

_MAX_POSTS = 400
# The shares of a theme's posts that a wording needs to be listed, to be in the name, and to be it.
_LISTED, _NAMED, _SOLE_NAME = 0.02, 0.2, 0.35
_TOLD = 0.05
_MIN_LIFT = 1.3
_MAX_WORDINGS = 6


def name_theme(
    keys: Sequence[str],
    sample: Sequence[TermsOfPost],
    holders: Mapping[str, Sequence[int]],
    is_story: bool,
) -> tuple[str, list[str]]:
    """A name of a few words, and other wordings that the theme holds."""
    head, *others = keys
    posts = [sample[i] for i in holders[head][:_MAX_POSTS]]
    counts = Counter(key for post in posts for key in post.keys)

    def is_telling(key: str) -> bool:
        """Whether this theme's posts use the term more than the others do."""
        usual = len(holders.get(key, ())) / len(sample)
        return counts[key] / len(posts) >= _MIN_LIFT * usual

    pairs = {key: parts for key in counts if len(parts := key.split()) == 2 and head in parts}
    telling = {key for key, parts in pairs.items() if is_telling(parts[parts[0] == head])}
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
    joined = _commonest(
        Counter(post.wording(key) for post in posts if key in post.keys)
        for key in filter(is_telling, others)
    )

    if is_story and joined:
        names = [singles[0][0], *(w for w, n in joined[:2] if n >= _TOLD * len(posts))]
    else:
        names = _names(singles, longer, len(posts))
    least = max(2, _LISTED * len(posts))
    wordings = [w for w, count in (*joined[:4], *singles[:4], *longer[:4]) if count >= least]
    return ", ".join(names), [w for w in dict.fromkeys(wordings) if w not in names][:_MAX_WORDINGS]


def _names(singles: list[tuple[str, int]], longer: list[tuple[str, int]], size: int) -> list[str]:
    """The phrase that many of the posts use, or else the commonest one or two synonyms."""
    (word, n_word), (phrase, n_phrase) = singles[0], (longer or [("", 0)])[0]
    # "Late flight" cannot stand alone for a theme whose usual word is "delayed".
    is_about_word = word[:4] in phrase
    if n_phrase >= max(2, _SOLE_NAME * size) and (is_about_word or n_phrase >= n_word):
        return [phrase]
    if n_phrase >= max(2, _NAMED * size) and not is_about_word:
        return [word, phrase]
    second = [other for other, n in singles[1:2] if n >= max(2, _NAMED * size)]
    return [word, *(other for other in second if other[:5] != word[:5])]


def _commonest(groups: Iterable[Counter[str]]) -> list[tuple[str, int]]:
    """Each group's usual wording, a short one if there is a choice, and its size; largest first."""
    sized = [
        (min(group, key=lambda w: (-group[w] / len(w.split()), len(w), w)), group.total())
        for group in groups
        if group
    ]
    return sorted(sized, key=lambda item: (-item[1], item[0]))
