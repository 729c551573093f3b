"""One name for each target of a whole file, from the evidence of all its posts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from .affixes import (
    COUNTRY_ENDINGS,
    OFFICE_BEGINNINGS,
    PERSONAL_BEGINNINGS,
    SUPPORT_BEGINNINGS,
    SUPPORT_ENDINGS,
)
from .entries import BRAND, GIVEN_TYPES, PERSON, PLACE, NameEntry, usual_spelling
from .keys import commonness, name_key, readable
from .linking import Linker
from .nicknames import likely_aliases
from .short_forms import Shortening

# In an alias file: "and all other names too".
ALL_OTHERS = "*"

# Beyond this many spellings the rarest are forgotten, so that memory stays flat.
_MAX_SPELLINGS = 60_000
# A short form joins the full name that has this share of the posts of all that it fits,
_MIN_DOMINANCE = 0.8
# unless that name is too rare beside the short form to account for it.
_MIN_SHARE, _MIN_SHARE_FOR_TWO_LETTERS = 0.05, 1 / 3
# Shares of running text, as of "Liz", of "star", and of "air".
_COMMON_GIVEN_NAME, _COMMON_WORD, _VERY_COMMON_WORD = 5.5e-6, 3e-5, 9e-5
_N_COMPARED = 150
_MIN_POSTS_TO_NAME = 3


class NameCensus:
    """Counts the posts that hold each name. The order of the posts does not matter."""

    def __init__(self) -> None:
        self.n_posts = 0
        self._counts: Counter[tuple[str, str]] = Counter()

    def add_post(self, names: Iterable[tuple[str, str]]) -> None:
        """Count one post's targets, each as its name and its entity type."""
        self.n_posts += 1
        self._counts.update(set(names))
        if len(self._counts) > _MAX_SPELLINGS:
            self._counts = Counter(dict(self._counts.most_common(_MAX_SPELLINGS // 2)))

    def group(self, aliases: Mapping[str, Iterable[str]] | None = None) -> "FileTargets":
        """Join the names into targets. Two names that `aliases` maps from never join."""
        entries: dict[str, NameEntry] = {}

        def entry_of(name: str) -> NameEntry:
            key = name_key(name)
            return entries.get(key) or entries.setdefault(key, NameEntry(key))

        given: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (name, entity_type), count in sorted(self._counts.items()):
            entry_of(name).add(name, entity_type, count)
            if entity_type in GIVEN_TYPES:
                given[name_key(name)][name] += count
        listed = {name: list(others) for name, others in (aliases or {}).items()}
        listed.pop(ALL_OTHERS, None)
        for name, others in listed.items():
            for spelling in (name, *others):
                entry_of(spelling).add(spelling, GIVEN_TYPES[0], 0)

        linker = _FileLinker(entries.values(), self.n_posts)
        claimed = set(map(name_key, listed))
        for name, others in listed.items():
            keys = [key for key in map(name_key, others) if key not in claimed]
            claimed.update(keys)
            linker.pin([name_key(name), *keys])
        names = {key: given[key].most_common(1)[0][0] for key in given if key not in claimed}
        for key in names:
            linker.pin([key])
        linker.link()
        names.update((name_key(name), name) for name in listed)
        return FileTargets(linker, {linker.find(key): name for key, name in names.items()})


class FileTargets:
    """The targets of a file, each with the spellings that it holds."""

    def __init__(self, linker: "_FileLinker", given_names: Mapping[str, str]) -> None:
        members: defaultdict[str, list[NameEntry]] = defaultdict(list)
        for key, entry in linker.entries.items():
            members[linker.find(key)].append(entry)
        self._members: dict[str, list[NameEntry]] = {}
        self._names: dict[str, str] = {}
        for root, entries in members.items():
            name = given_names.get(root) or _usual_name(entries, linker.secondary)
            self._members[name] = entries
            self._names.update((entry.key, name) for entry in entries)
        self._given = set(given_names.values())
        self._doubts = [(self._names[short], self._names[full]) for short, full in linker.doubts]
        self._min_posts = linker.min_posts

    def name_of(self, spelling: str) -> str:
        """The target for which a name stands. A name that was not counted stands for itself."""
        return self._names.get(name_key(spelling)) or readable(spelling)

    def spellings(self, name: str) -> list[tuple[str, int]]:
        """A target's spellings with their numbers of posts, the commonest first."""
        counts: Counter[str] = Counter()
        for entry in self.entries(name):
            for spelling, count in entry.spellings.items():
                counts[readable(spelling)] += count
        return (+counts).most_common()

    def entries(self, name: str) -> list[NameEntry]:
        return self._members.get(self.name_of(name), [])

    def kind_of(self, name: str) -> str:
        """One of "person", "place" and "brand", which is all else."""
        entries = self.entries(name)
        return max((BRAND, PERSON, PLACE), key=lambda k: sum(e.kinds.get(k, 0) for e in entries))

    def commonest(self, limit: int) -> list[tuple[str, int]]:
        """The frequent targets with their numbers of posts, the commonest first."""
        sizes = {name: sum(e.weight for e in entries) for name, entries in self._members.items()}
        frequent = [(name, size) for name, size in sizes.items() if size >= self._min_posts]
        return sorted(frequent, key=lambda item: (-item[1], item[0]))[:limit]

    def suggestions(self) -> dict[str, list[str]]:
        """Frequent names that may be one target, but not surely enough to join them unasked."""
        sizes = dict(self.commonest(_N_COMPARED))
        kinds = {name: self.kind_of(name) for name in sizes}
        doubts = [pair for pair in self._doubts if pair[0] in sizes and pair[0] != pair[1]]
        suggested: dict[str, list[str]] = {}
        heads: dict[str, str] = {}
        for alias, name in (*likely_aliases(sizes, kinds), *doubts):
            name = heads.get(name, name)
            if alias not in (name, *heads, *suggested, *self._given):
                heads[alias] = name
                suggested.setdefault(name, []).append(alias)
        # What matters is how many posts would move.
        return dict(
            sorted(
                suggested.items(),
                key=lambda item: -min(sizes.get(item[0], 0), max(sizes[n] for n in item[1])),
            )
        )


class _FileLinker(Linker):
    """Across posts a name fits many others by chance, so their numbers of posts decide."""

    def __init__(self, entries: Iterable[NameEntry], n_posts: int) -> None:
        super().__init__(entries)
        self.min_posts = max(1, int(math.log10(max(n_posts, 1))))
        # Short forms, each with the full name that it fits best though not surely.
        self.doubts: list[tuple[str, str]] = []

    def choose(self, short: NameEntry, fits: dict[str, Shortening]) -> str | None:
        key = max(fits, key=lambda key: (self.weight(key), key))
        how, weight = fits[key], self.weight(key)
        # In a large file, any name has a rival or two that occur once.
        rivals = sum(max(0, self.weight(k) - (self.min_posts > 2)) for k in fits if k != key)
        dominance = weight / max(1, weight + rivals)
        if how is Shortening.NO_MIDDLE_NAME and dominance >= _MIN_DOMINANCE:
            return key
        is_sister_brand = how is Shortening.RIVAL and weight < self.weight(short.key)
        if is_sister_brand or weight < self.min_posts or dominance < 0.5:
            return None
        is_two_letters = len(short.key) == 2 and not short.is_a(PLACE)
        min_share = _MIN_SHARE_FOR_TWO_LETTERS if is_two_letters else _MIN_SHARE
        is_enough = how is Shortening.NO_TRADE or weight >= min_share * self.weight(short.key)
        if dominance >= _MIN_DOMINANCE and is_enough and self._is_telling(short, key, how):
            return key
        self.doubts.append((short.key, key))
        return None

    def is_plural(self, entry: NameEntry, singular: NameEntry) -> bool:
        # Whatever its type, a name that is mostly written "Wendy's" is also "Wendys".
        if 2 * singular.n_possessive > singular.weight >= self.min_posts:
            return True
        is_word = commonness(singular.key) > _COMMON_WORD and not singular.n_possessive
        return super().is_plural(entry, singular) and not is_word

    def accounts_of(self, entry: NameEntry) -> Iterator[NameEntry]:
        yield from super().accounts_of(entry)
        if entry.is_a(PLACE) or commonness(entry.key):
            return
        # Exports often lose the "@", so any spelling may be an account of a commoner brand.
        for owner in self.stripped(entry.key, SUPPORT_BEGINNINGS, SUPPORT_ENDINGS):
            if self._is_larger_brand(owner, entry) and not entry.key.endswith("care"):
                yield owner
        for owner in self.stripped(entry.key, (), COUNTRY_ENDINGS):
            # Air Canada is no branch of "Air".
            if self._is_larger_brand(owner, entry) and commonness(owner.key) < _VERY_COMMON_WORD:
                yield owner
        if len(entry.all_words) == 1:
            for owner in self.stripped(entry.key, PERSONAL_BEGINNINGS + OFFICE_BEGINNINGS, ()):
                # @GovChristie is the file's Christie, but @RealSmith is any Smith.
                holds_office = entry.key.startswith(OFFICE_BEGINNINGS)
                is_known = len(owner.words) > 1 or (holds_office and owner.weight >= self.min_posts)
                if owner.is_a(PERSON) and is_known:
                    yield owner

    def _is_larger_brand(self, owner: NameEntry, entry: NameEntry) -> bool:
        return owner.may_be(BRAND) and 2 * owner.weight >= max(entry.weight, 2 * self.min_posts)

    def _is_telling(self, short: NameEntry, key: str, how: Shortening) -> bool:
        """Whether a short form of this sort points to one full name, as "Tom" does not."""
        if how is Shortening.GIVEN_NAME:
            return commonness(short.key) < _COMMON_GIVEN_NAME
        if how is Shortening.TEAM:
            if home := self.entries.get(key.removesuffix(short.key)):
                return PLACE in home.kinds or home.weight < short.weight
            return len(self.entries[key].words) > 2
        return how is not Shortening.RIVAL


def _usual_name(entries: list[NameEntry], secondary: set[str]) -> str:
    if len(entries) == 1 and len(entries[0].spellings) == 1:
        return readable(next(iter(entries[0].spellings)))
    entries = [entry for entry in entries if entry.key not in secondary] or entries
    # A person goes by the full name, however much commoner the surname is.
    full = [entry for entry in entries if len(entry.words) > 1 and entry.is_a(PERSON)]
    spellings: Counter[str] = Counter()
    heaviest = max(entry.weight for entry in full or entries)
    for entry in full or entries:
        # However well it reads, a stray form is not what the file calls the target.
        if entry.weight >= min(heaviest / 10, _MIN_POSTS_TO_NAME):
            spellings.update(entry.spellings)
    return usual_spelling(spellings)
