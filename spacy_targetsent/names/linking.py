"""Which names stand for the same target. One text and a whole file share these rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..labels import SIGILS
from .affixes import PARTICLES, SUPPORT_BEGINNINGS, SUPPORT_ENDINGS
from .entries import BRAND, PERSON, PLACE, NameEntry, gender_of_title
from .keys import commonness
from .short_forms import Shortening, short_forms

_OF_PEOPLE = (Shortening.SURNAME, Shortening.GIVEN_NAME, Shortening.NO_MIDDLE_NAME)
_MIN_BRAND_LETTERS = 3


class Linker:
    """Joins names into targets by what is safe within one text.

    There, a short form joins a full name only if it fits no other. A subclass can weigh other
    evidence in `choose`, `is_plural` and `accounts_of`.
    """

    def __init__(self, entries: Iterable[NameEntry]) -> None:
        self.entries = {entry.key: entry for entry in entries}
        # The keys that joined another as its initials, its account or its titled form.
        self.secondary: set[str] = set()
        self._parents: dict[str, str] = {}
        self._weights = {key: entry.weight for key, entry in self.entries.items()}
        self._pinned: set[str] = set()

    def find(self, key: str) -> str:
        """The key that stands for this key's whole target."""
        root = key
        while root in self._parents:
            root = self._parents[root]
        if root != key:
            self._parents[key] = root
        return root

    def pin(self, keys: Iterable[str]) -> None:
        """Make these keys one target, which never joins another pinned one."""
        first, *others = keys
        for other in others:
            self._pinned.discard(self.find(other))
            self.join(other, first)
        self._pinned.add(self.find(first))

    def join(self, key: str, into: str) -> bool:
        one, other = self.find(key), self.find(into)
        if one == other or (one in self._pinned and other in self._pinned):
            return False
        self._parents[one] = other
        self._weights[other] = self.weight(other) + self._weights.pop(one, 0)
        if one in self._pinned:
            self._pinned.add(other)
        return True

    def weight(self, key: str) -> int:
        """How often this key's whole target occurs."""
        return self._weights.get(self.find(key), 0)

    def link(self) -> None:
        plain = self._join_titled()
        for entry in self.entries.values():
            for owner in self.accounts_of(entry):
                if self.join(entry.key, owner.key):
                    self.secondary.add(entry.key)
                break
            singular = entry.key.endswith("s") and self.entries.get(entry.key[:-1])
            if singular and self.is_plural(entry, singular):
                self.join(entry.key, singular.key)
            # Handles drop the small words: @BenJerrys, @ComunidadMadrid.
            if not PARTICLES.isdisjoint(entry.words[1:]):
                bare = entry.words[0] + "".join(w for w in entry.words[1:] if w not in PARTICLES)
                for tag in filter(None, map(self.entries.get, (bare, f"{bare}s"))):
                    if len(tag.words) == 1 and (len(tag.key) > 2 or tag.is_handle):
                        self.join(tag.key, entry.key)
        self._join_short_forms(plain)

    def choose(self, short: NameEntry, fits: dict[str, Shortening]) -> str | None:
        """The one of the targets that a short form fits, by key, for which it stands."""
        (key, how), *others = fits.items()
        return None if others or how in (Shortening.RIVAL, Shortening.TEAM) else key

    def is_plural(self, entry: NameEntry, singular: NameEntry) -> bool:
        """As "McDonalds" for "McDonald's" and "iPhones", but not "Roberts" or "iPhone Xs"."""
        last = singular.words[-1]
        is_long = len(singular.key) >= 5 or singular.n_possessive > 0
        is_brand = singular.is_a(BRAND) or (entry.is_a(BRAND) and singular.n_possessive > 0)
        is_word = last.isalpha() and len(last) >= _MIN_BRAND_LETTERS and entry.words[-1] != "s"
        return is_long and is_brand and is_word and not entry.is_a(PLACE)

    def accounts_of(self, entry: NameEntry) -> Iterator[NameEntry]:
        """The brands of which this name may be the support handle."""
        if any(spelling.startswith("@") for spelling in entry.spellings):
            owners = self.stripped(entry.key, SUPPORT_BEGINNINGS, SUPPORT_ENDINGS)
            yield from (owner for owner in owners if owner.may_be(BRAND))

    def stripped(
        self, key: str, beginnings: tuple[str, ...], endings: tuple[str, ...]
    ) -> Iterator[NameEntry]:
        """The names that this key holds besides one of the beginnings or endings."""
        if key.startswith(beginnings) or key.endswith(endings):
            for rest in (*map(key.removeprefix, beginnings), *map(key.removesuffix, endings)):
                if rest != key and len(rest) >= _MIN_BRAND_LETTERS and rest in self.entries:
                    yield self.entries[rest]

    def _join_titled(self) -> dict[str, list[NameEntry]]:
        """Join the names that differ by a title or a legal form; return them by what is left."""
        plain: defaultdict[str, list[NameEntry]] = defaultdict(list)
        for entry in self.entries.values():
            plain["".join(entry.words)].append(entry)
        people = (entry for entry in self.entries.values() if len(entry.words) > 1)
        surnames = {entry.words[-1] for entry in people if entry.is_a(PERSON)}
        for key, entries in plain.items():
            if len(entries) == 1:
                continue
            # The Weinstein Company is not the Weinstein who is also called Harvey.
            if key in surnames and any(entry.is_a(PERSON) for entry in entries):
                companies = [entry for entry in entries if entry.has_legal_form]
                for company in companies:
                    self.join(company.key, companies[0].key)
                    entries.remove(company)
            entries[:] = _without_spouses(entries)
            entries.sort(key=lambda entry: entry.key != key)
            for entry in entries[1:]:
                # Miss America is not America.
                if entry.is_a(PERSON) and entries[0].kinds.keys() == {PLACE}:
                    continue
                if self.join(entry.key, entries[0].key) and entry.is_a(PERSON):
                    self.secondary.add(entry.key)
        return plain

    def _join_short_forms(self, plain: dict[str, list[NameEntry]]) -> None:
        fuller: defaultdict[str, list[tuple[NameEntry, Shortening]]] = defaultdict(list)
        for entry in self.entries.values():
            for form, how in short_forms(entry):
                if plain.get(form):
                    fuller[form].append((entry, how))
        # Long forms first, so that Barack Obama is no rival to Barack H. Obama for "Obama".
        for form in sorted(fuller, key=lambda form: (-len(form), form)):
            short = plain[form][0]
            fits: dict[str, Shortening] = {}
            for full, how in sorted(fuller[form], key=lambda fit: (fit[1].value, fit[0].key)):
                if self.find(full.key) != self.find(short.key) and _can_be(short, full, how):
                    fits.setdefault(self.find(full.key), how)
            chosen = self.choose(short, fits) if fits else None
            if chosen and self.join(short.key, chosen) and fits[chosen] is Shortening.INITIALS:
                self.secondary.add(short.key)


def _without_spouses(entries: list[NameEntry]) -> list[NameEntry]:
    """Mr Keller is not Mrs Keller. Only the commoner of the two goes with a bare "Keller"."""
    weights: defaultdict[str | None, int] = defaultdict(int)
    for entry in entries:
        weights[gender_of_title(entry.all_words[0])] += entry.weight
    male, female = weights["male"], weights["female"]
    kept = {None, "male" if male > female else "female" if female > male else None}
    return [entry for entry in entries if gender_of_title(entry.all_words[0]) in kept]


def _can_be(short: NameEntry, full: NameEntry, how: Shortening) -> bool:
    if how in _OF_PEOPLE:
        # @keller is some other Keller, though @AnnaKeller is Anna M. Keller.
        # A word that is no known brand is a surname, whatever type the model gave it.
        is_person = short.is_a(PERSON) or (
            how is Shortening.SURNAME
            and full.is_a(PERSON)
            and short.is_a(BRAND)
            and len(short.all_words) == 1
            and not commonness(short.key)
        )
        return is_person and (how is Shortening.NO_MIDDLE_NAME or not short.is_handle)
    if how is not Shortening.INITIALS:
        return short.is_a(BRAND)
    is_capitals = any(name.lstrip(SIGILS).isupper() for name in short.spellings)
    is_caseless = all(name.islower() for name in full.spellings)
    is_same_kind = any(short.is_a(kind) and full.may_be(kind) for kind in (PERSON, PLACE, BRAND))
    is_written_so = (is_capitals or is_caseless) and not short.is_handle
    return len(short.key) > 1 and short.key not in full.words and is_written_so and is_same_kind
