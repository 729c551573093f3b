"""A name with all that a text or a file shows of it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from ..labels import SIGILS
from .affixes import ARTICLES, FEMALE_TITLES, LEGAL_FORMS, MALE_TITLES, TITLES
from .keys import POSSESSIVE, name_key, name_words, readable

PERSON, PLACE, BRAND = "person", "place", "brand"
# The entity types of the names that a user gave, which may be of any kind.
GIVEN_TYPES = TARGET_TYPE, SUBJECT_TYPE = "TARGET", "SUBJECT"
_KINDS = {
    **dict.fromkeys(("PERSON", "PER"), PERSON),
    **dict.fromkeys(("LOC", "GPE", "FAC"), PLACE),
    **dict.fromkeys(("ORG", "PRODUCT"), BRAND),
}


def kind_of_type(entity_type: str) -> str | None:
    """One of "person", "place" and "brand", or None for any other entity type."""
    return _KINDS.get(entity_type)


class NameEntry:
    """The spellings that have one key, with how often each spelling and entity type occurs."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.weight = 0
        self.spellings: dict[str, int] = {}
        self.types: dict[str, int] = {}

    def add(self, spelling: str, entity_type: str, count: int = 1) -> None:
        self.weight += count
        self.spellings[spelling] = self.spellings.get(spelling, 0) + count
        self.types[entity_type] = self.types.get(entity_type, 0) + count

    @cached_property
    def kinds(self) -> dict[str | None, int]:
        if self.has_legal_form and PLACE not in map(kind_of_type, self.types):
            return {BRAND: max(1, self.weight)}
        counts: dict[str | None, int] = {}
        for entity_type, count in self.types.items():
            if entity_type not in GIVEN_TYPES:
                kind = kind_of_type(entity_type)
                counts[kind] = counts.get(kind, 0) + count
        return counts

    def is_a(self, kind: str) -> bool:
        """Models often mistake a type, so a large minority of the mentions is enough."""
        return 5 * self.kinds.get(kind, 0) >= 2 * sum(self.kinds.values()) > 0

    def may_be(self, kind: str) -> bool:
        return not self.kinds or self.is_a(kind)

    @cached_property
    def all_words(self) -> tuple[str, ...]:
        """The words of the spelling that shows the most."""
        return max(map(name_words, self.spellings), key=lambda words: (len(words), words))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those words without a person's titles, or a company's article and legal form."""
        words = self.all_words
        if len(words) == 1:
            return words
        if self.is_a(PERSON):
            while len(words) > 1 and words[0] in TITLES:
                words = words[1:]
        elif self.may_be(BRAND) or self.is_a(PLACE):
            # Only the English article: El País is not every "país".
            words = words[words[0] == "the" :]
        return words if self.is_a(PLACE) else _without_legal_form(words)

    @property
    def has_legal_form(self) -> bool:
        return _without_legal_form(self.all_words) != self.all_words

    @property
    def is_handle(self) -> bool:
        return all(spelling.startswith("@") for spelling in self.spellings)

    @property
    def n_possessive(self) -> int:
        return sum(n for name, n in self.spellings.items() if POSSESSIVE.search(readable(name)))


def _without_legal_form(words: tuple[str, ...]) -> tuple[str, ...]:
    kept = words
    while len(kept) > 1:
        # "S.A." comes as two words.
        if len(kept) > 2 and len(kept[-2]) == 1 and kept[-2] + kept[-1] in LEGAL_FORMS:
            kept = kept[:-2]
        elif kept[-1] in LEGAL_FORMS or (kept != words and kept[-1] in ("and", "de")):
            kept = kept[:-1]
        else:
            break
    return words if kept[-1] in ARTICLES else kept


def gender_of_title(word: str) -> str | None:
    return "male" if word in MALE_TITLES else "female" if word in FEMALE_TITLES else None


def fullest_spelling(entries: Iterable[NameEntry]) -> str:
    """A target's name in one text: its fullest and plainest spelling, the first on a tie."""

    def merit(entry: NameEntry, name: str) -> tuple[int, ...]:
        n_words = len(name_words(name))
        n_titles = len(entry.all_words) - len(entry.words) if entry.is_a(PERSON) else 0
        n_words = max(1, n_words - n_titles) if len(name_key(name)) > n_words else 1
        return (
            # Of full names the commonest, since one that ran into its neighbour is longer still.
            entry.weight if n_words > 1 else 0,
            n_words,
            len("".join(entry.words).removesuffix("s")),
            name[0] not in SIGILS,
            not n_titles,
            not POSSESSIVE.search(name),
            not (name.islower() or name.isupper()),
            not name.isascii(),
        )

    named = [(entry, readable(name)) for entry in entries for name in entry.spellings]
    return max(named, key=lambda pair: merit(*pair))[1]


def usual_spelling(spellings: Mapping[str, int]) -> str:
    """How to call a target in a file: as most posts do, with extra votes for what reads well."""
    votes: Counter[str] = Counter()
    for spelling, count in spellings.items():
        name = readable(spelling)
        is_cased, is_spaced = not (name.islower() or name.isupper()), len(name_words(name)) > 1
        votes[name] += count * (4 if is_cased else 1) * (4 if is_spaced else 1)
    return max(votes, key=lambda name: (name[0] not in SIGILS, votes[name], name))
