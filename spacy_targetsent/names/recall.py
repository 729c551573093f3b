"""Finding a file's frequent names in the posts where the model missed them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..folding import fold
from ..lexicon.words import word_frequencies
from ..text import blank_markup
from .census import FileTargets
from .entries import BRAND, PERSON, PLACE, NameEntry, kind_of_type
from .finding import NameFinder
from .grouping import NameMention
from .keys import POSSESSIVE, name_key, name_words, readable

_MAX_NAMES = 200
_MIN_POSTS, _MIN_SHARE_OF_POSTS = 3, 0.002
# A spelling is matched if the model takes this share of its uses for a name,
_NEARLY_ALWAYS = 0.8
# or this share, while as an ordinary word it would explain next to none of them.
_SOMETIMES, _MAX_ORDINARY_USES = 0.15, 0.05
# A brand that is a word as common as this is not looked for in longer names: "Manchester United".
_MAX_INNER_COMMONNESS = 9e-5
_WORD = re.compile(r"[^\W\d_]+(?:['’][sS]\b)?|\d+")
_MAX_INNER_WORDS, _MAX_OUTER_WORDS = 3, 12
_LETTERS = re.compile(r"[^\W\d_]+")
_BEGINNING = 5


class FrequentName(NamedTuple):
    target: str
    entity_type: str
    n_posts: int
    # Whether a longer name that holds it counts for it too, as "Nike Air Max" does for Nike.
    is_family: bool


class FrequentNames:
    """The names that a file holds often, and that are safe to match wherever they stand.

    `sample` has some of the file's texts, each with the names that the model found in it.
    """

    def __init__(
        self,
        targets: FileTargets,
        n_posts: int,
        sample: Iterable[tuple[str, Sequence[NameMention]]],
        lang: str,
    ) -> None:
        frequencies = word_frequencies(lang)
        least = max(_MIN_POSTS, _MIN_SHARE_OF_POSTS * n_posts)
        candidates: dict[str, FrequentName] = {}
        spellings = {}
        for target, size in targets.commonest(_MAX_NAMES):
            if size < least:
                break
            for entry in targets.entries(target):
                if entry.weight >= _MIN_POSTS and (spelling := _plain_spelling(entry)):
                    is_family = (
                        targets.kind_of(target) == BRAND
                        and entry.key.isalpha()
                        and frequencies.get(entry.key, 0) < _MAX_INNER_COMMONNESS
                    )
                    entity_type = max(entry.types, key=entry.types.__getitem__)
                    candidates[spelling] = FrequentName(target, entity_type, size, is_family)
                    spellings[spelling] = entry.key

        finder = NameFinder(list(candidates))
        uses, as_name, n_words = Counter[str](), Counter[str](), 0
        for text, mentions in sample:
            n_words += text.count(" ") + 1
            for start, end, spelling in finder.find(text):
                uses[spelling] += 1
                as_name[spelling] += any(m.start < end and start < m.end for m in mentions)

        def is_safe(spelling: str) -> bool:
            ordinary_uses = frequencies.get(spellings[spelling], 0) * n_words
            is_distinct = ordinary_uses <= _MAX_ORDINARY_USES * as_name[spelling]
            return as_name[spelling] >= uses[spelling] * (
                _SOMETIMES if is_distinct else _NEARLY_ALWAYS
            )

        # "Pepsi Zero" is itself of the Pepsi family, and would only repeat "Pepsi Zero Sugar".
        families = {
            spellings[spelling] for spelling in candidates if candidates[spelling].is_family
        }
        for spelling, candidate in candidates.items():
            if len(words := name_words(spelling)) > 1 and words[0] in families:
                candidates[spelling] = candidate._replace(is_family=False)
        safe = [spelling for spelling in candidates if uses[spelling] and is_safe(spelling)]
        self._finder = NameFinder(safe)
        self._by_spelling = {spelling: candidates[spelling] for spelling in safe}
        self._by_beginning: dict[str, set[str]] = {}
        for spelling in safe:
            key = spellings[spelling]
            for form in (spelling, key, key.removesuffix("s")):
                for beginning in _beginnings(form)[:1]:
                    self._by_beginning.setdefault(beginning, set()).add(candidates[spelling].target)
        self._by_key = {spellings[spelling]: candidates[spelling] for spelling in safe}

    def missed(
        self, text: str, mentions: Sequence[NameMention], present: Iterable[str]
    ) -> list[NameMention]:
        """Mentions of the frequent targets that the text names, but that are not `present`.

        One may take the place of rarer names inside it, as "Burger King" does of "King".
        """
        found: list[NameMention] = []
        present = set(present)
        # A look at the beginnings of the words rules out most posts at a fraction of the cost.
        likely = self._by_beginning.keys() & _beginnings(text)
        if all(self._by_beginning[beginning] <= present for beginning in likely):
            return found
        for start, end, spelling in self._finder.find(text):
            name = self._by_spelling[spelling]
            if name.target in present or (found and start < found[-1].end):
                continue
            rivals = (m for m in mentions if m.start < end and start < m.end)
            if all(self._gives_way(text, rival, start, end, name) for rival in rivals):
                found.append(NameMention(start, end, name.entity_type))
        return found

    def inside(self, name: str, entity_type: str) -> Iterator[tuple[int, int, FrequentName]]:
        """The frequent brands within a longer name, with their offsets in it."""
        if name.isalpha() or name.startswith("@"):
            return
        # "Michael Jordan" is no mention of the shoes. In lower case, types are too unsure to tell.
        if kind_of_type(entity_type) in (PERSON, PLACE) and not name.islower():
            return
        # "Fox" beside a commoner "Fox News" is short for it, and no family.
        outer = self._by_key.get(name_key(name))
        least = outer.n_posts if outer else 0
        words = [word.span() for word in _WORD.finditer(name)][:_MAX_OUTER_WORDS]
        for first, (start, _) in enumerate(words):
            for _, end in words[first : first + _MAX_INNER_WORDS]:
                frequent = self._by_key.get(name_key(name[start:end]))
                is_family = frequent and frequent.is_family and frequent.n_posts > least
                if frequent and is_family and "_" not in name[max(0, start - 1) : end + 1]:
                    yield start, end, frequent

    def _gives_way(
        self, text: str, rival: NameMention, start: int, end: int, name: FrequentName
    ) -> bool:
        known = self._by_key.get(name_key(text[rival.start : rival.end]))
        is_inside = start <= rival.start and rival.end <= end and not rival.id
        return is_inside and (known is None or known.n_posts < name.n_posts)


def _beginnings(text: str) -> list[str]:
    return [fold(word[:_BEGINNING]) for word in _LETTERS.findall(blank_markup(text))]


def _plain_spelling(entry: NameEntry) -> str | None:
    """A spelling that matches the others, or None if it is known only as a handle or a hashtag."""
    plain = [POSSESSIVE.sub("", readable(name)) for name in entry.spellings]
    plain = [name for name in plain if name[:1].isalnum() and "http" not in name]
    if len(entry.key) < 2 or not plain:
        return None
    return max(plain, key=lambda name: (len(name_words(name)), -len(name), name))
