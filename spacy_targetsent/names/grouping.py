"""Which mentions in a text are of the same target."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from spacy.tokens import Span

from .affixes import FEMALE_TITLES, MALE_TITLES, PARTICLES
from .entries import BRAND, PERSON, PLACE, SUBJECT_TYPE, NameEntry, fullest_spelling
from .keys import name_key, name_words, readable
from .linking import Linker
from .short_forms import Shortening

# spaCy's entity linker gives this to everything that it cannot link.
_UNLINKED = "NIL"
_TITLE_BEFORE = re.compile(
    rf"\b(?:{'|'.join(sorted(MALE_TITLES | FEMALE_TITLES)).replace('n', '[nñ]')})\.? $", re.I
)
_LONGEST_TITLE = 12
_FEW_NAMES = 12
# A surname that is used this often before a namesake appears is the first person's.
_USES_THAT_SETTLE = 2
# What stands between a name and its acronym, or a company and its ticker.
_OPENING = re.compile(r"""\.? ?[(\[](?:[A-Za-z]+: ?|the )?["“]?""")
_BRACKETED = re.compile(r" ?\(([A-Z]{2,8})\)")
_CAPITALS = re.compile(r"(?<![\w@#$/])[A-Z]{2,8}\b")
_ACRONYM = re.compile(r"\$?(?:[A-ZÁÉÍÓÚ][a-z]?[.&]?){2,8}[.)]*")


class NameMention(NamedTuple):
    """A name in a text. `id` and `kb_id` are spaCy's, and empty where unknown."""

    start: int
    end: int
    entity_type: str
    id: str = ""
    kb_id: str = ""

    @classmethod
    def of(cls, span: Span) -> "NameMention":
        kb_id = "" if span.kb_id_ == _UNLINKED else span.kb_id_
        return cls(span.start_char, span.end_char, span.label_, span.id_, kb_id)


def group_mentions(
    text: str, mentions: Sequence[NameMention], subject: str | None = None
) -> list[tuple[str, list[int]]]:
    """Each target's name and the positions of its mentions, in the order of first mention.

    The mentions are in text order. A `subject` is a target even if it has no mention.
    """
    spellings = [text[mention.start : mention.end] for mention in mentions]
    if not subject and _are_unrelated(text, mentions, spellings):
        return [(mentions[i].id or readable(name), [i]) for i, name in enumerate(spellings)]
    if subject:
        ids = (mention.id for mention in mentions if name_key(mention.id) == name_key(subject))
        mentions = [*mentions, NameMention(len(text), len(text), SUBJECT_TYPE, next(ids, subject))]
        spellings.append(subject)
    spellings, titled = _with_telling_titles(text, mentions, spellings)
    keys = list(map(name_key, spellings))
    entries: dict[str, NameEntry] = {}
    for position, (mention, key) in enumerate(zip(mentions, keys, strict=True)):
        entry = entries.get(key) or entries.setdefault(key, NameEntry(key))
        entry.add(spellings[position], "PERSON" if position in titled else mention.entity_type)
    linker = _TextLinker(entries.values(), keys)
    handles = _join_by_ids(linker, mentions, keys)
    if len(entries) > 1:
        for one, other in _definitions(text, mentions, [entries[key] for key in keys]):
            linker.join(one.key, other.key)
        linker.link()

    groups: dict[str, list[int]] = {}
    for position, handle in enumerate(handles):
        groups.setdefault(linker.find(handle), []).append(position)

    def name(group: list[int]) -> str:
        ids = [mentions[position].id for position in group if mentions[position].id]
        if len(group) == 1 and not ids:
            return readable(spellings[group[0]])
        members = dict.fromkeys(entries[keys[position]] for position in group)
        primary = [entry for entry in members if entry.key not in linker.secondary]
        return ids[0] if ids else fullest_spelling(primary or members)

    n_mentions = len(mentions) - bool(subject)
    return [
        (subject, group[:-1]) if subject and group[-1] == n_mentions else (name(group), group)
        for group in groups.values()
    ]


def defined_acronyms(text: str, mentions: Sequence[NameMention]) -> list[NameMention]:
    """Every use of the initials that follow a name in brackets: "Acme Bank (AB)"."""
    types = {}
    for mention in mentions:
        if bracketed := _BRACKETED.match(text, mention.end):
            words = name_words(text[mention.start : mention.end])
            if bracketed[1].lower() == "".join(w[0] for w in words if w not in PARTICLES):
                types[bracketed[1]] = mention.entity_type
    uses = _CAPITALS.finditer(text) if types else ()
    return [NameMention(*use.span(), types[use[0]]) for use in uses if use[0] in types]


class _TextLinker(Linker):
    """Articles call their main person by the surname, and relatives who come later in full."""

    def __init__(self, entries: Iterable[NameEntry], keys: Sequence[str]) -> None:
        super().__init__(entries)
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        for position, key in enumerate(keys):
            self._positions[key].append(position)
        self._firsts = {key: positions[0] for key, positions in self._positions.items()}

    def join(self, key: str, into: str) -> bool:
        roots = [root for root in (self.find(key), self.find(into)) if root in self._firsts]
        is_joined = super().join(key, into)
        if is_joined and roots:
            self._firsts[self.find(into)] = min(map(self._firsts.__getitem__, roots))
        return is_joined

    def choose(self, short: NameEntry, fits: dict[str, Shortening]) -> str | None:
        uses = self._positions[short.key]
        if len(fits) > 1 and len(uses) >= _USES_THAT_SETTLE:
            main, rival, *_ = sorted(fits, key=self._firsts.__getitem__)
            is_settled = uses[_USES_THAT_SETTLE - 1] < self._firsts[rival]
            if is_settled and fits[main] is Shortening.SURNAME:
                return main
        return super().choose(short, fits)


def _are_unrelated(text: str, mentions: Sequence[NameMention], spellings: list[str]) -> bool:
    """A quick test for the usual post, whose few names are single words that share nothing."""
    if len(mentions) < 2:
        return True
    if len(mentions) > _FEW_NAMES or "(" in text or "[" in text:
        return False
    if any(m.id or m.kb_id for m in mentions) or max(map(len, map(name_words, spellings))) > 1:
        return False
    return not any(one in other for one, other in permutations(map(name_key, spellings), 2))


def _with_telling_titles(
    text: str, mentions: Sequence[NameMention], spellings: list[str]
) -> tuple[list[str], set[int]]:
    """Put a title back on a name where it tells two people apart: Mr and Mrs Keller.

    Also returns the positions of all mentions that follow a title.
    """
    titles = {}
    is_male: defaultdict[str, set[bool]] = defaultdict(set)
    for position, mention in enumerate(mentions):
        if title := _TITLE_BEFORE.search(
            text, max(0, mention.start - _LONGEST_TITLE), mention.start
        ):
            titles[position] = title[0]
            is_male[name_key(spellings[position])].add(name_key(title[0]) in MALE_TITLES)
    full = [
        titles[position] + name if position in titles and len(is_male[name_key(name)]) > 1 else name
        for position, name in enumerate(spellings)
    ]
    return full, set(titles)


def _join_by_ids(linker: Linker, mentions: Sequence[NameMention], keys: list[str]) -> list[str]:
    """Join what shares an id, and return for each mention the key under which it is linked."""
    handles = list(keys)
    ids_by_key: defaultdict[str, list[str]] = defaultdict(list)
    for position, mention in enumerate(mentions):
        if mention.id or mention.kb_id:
            # No name's key holds a space.
            ids = [f"id {mention.id}"] if mention.id else []
            ids += [f"kb {mention.kb_id}"] if mention.kb_id else []
            linker.pin(ids)
            handles[position] = ids[0]
            ids_by_key[keys[position]].append(ids[0])
    # A name follows its id, unless it has several: then those are namesakes.
    for key, ids in ids_by_key.items():
        if len({linker.find(id_) for id_ in ids}) == 1:
            linker.join(key, ids[0])
    return handles


def _definitions(
    text: str, mentions: Sequence[NameMention], entries: Sequence[NameEntry]
) -> Iterator[tuple[NameEntry, NameEntry]]:
    """Pairs such as "Northern Development Bank (NDB)", in either order."""
    for (before, one), (after, other) in pairwise(zip(mentions, entries, strict=True)):
        if _OPENING.fullmatch(text, before.end, max(before.end, after.start)):
            for mention, short, full in ((after, other, one), (before, one, other)):
                is_capitals = _ACRONYM.fullmatch(text, mention.start, mention.end)
                if _abbreviates(short, full) if is_capitals else _blends(short, full):
                    yield short, full


def _blends(short: NameEntry, full: NameEntry) -> bool:
    """Made of the beginnings of the words, as Pemex is of Petróleos Mexicanos."""
    words = [word for word in full.words if word not in PARTICLES]
    if len(short.words) > 1 or not 1 < len(words) < 7:
        return False
    rests = {short.key}
    for word in words:
        rests = {r[n:] for r in rests for n in range(1, len(word) + 1) if r.startswith(word[:n])}
    return "" in rests


def _abbreviates(short: NameEntry, full: NameEntry) -> bool:
    # In "Sam Reed (SNP)" and "Unisys (US)" the brackets tell a party and a country.
    if short.is_a(PLACE) and full.is_a(BRAND) and len(full.words) == 1:
        return False
    initials = "".join(word[0] for word in full.words)
    if full.is_a(PERSON):
        return short.key == initials
    is_made_of_it = short.key[0] in initials and set(short.key) <= set(full.key)
    return is_made_of_it and len(short.key) < len(full.key)
